package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
)

// printLives writes each method's versions, and then what the reasons among them mean.
func printLives(ctx context.Context, p *printer, lives []methodLife, nameRuns bool) error {
	for i, life := range lives {
		if err := ctx.Err(); err != nil {
			return err
		}
		if i > 0 {
			p.line(plain, "")
		}
		p.line(heading, life.title(nameRuns))
		p.table(lifeRows(life.Life))
	}
	printReasonGlossary(p, lives)
	return p.flush()
}

func (l methodLife) signature() string {
	if l.Method == nil {
		return methodName(nil)
	}
	return l.Method.String() + l.Method.Descriptor
}

// title returns "Storm::vent(I)I: 4 compilations, 3 deoptimizations, 28 traps fired".
func (l methodLife) title(nameRun bool) string {
	name := l.signature()
	if nameRun {
		name += fmt.Sprintf(", run %d", l.run.Index)
	}
	name += ": " + plural(len(l.Versions), "compilation")
	if l.Deopts > 0 {
		name += ", " + plural(l.Deopts, "deoptimization")
	}
	if l.Traps > 0 {
		name += ", " + plural(l.Traps, "trap") + " fired"
	}
	return name
}

func lifeRows(life *jit.Life) [][]cell {
	var rows [][]cell
	add := func(id, kind string, when time.Duration, s style, event string) {
		stamp := cell{style: routine, alignRight: true}
		if when != jit.Unknown {
			stamp.text = fmt.Sprintf("%.3f s", when.Seconds())
		}
		rows = append(rows, []cell{{text: "  " + id}, {text: kind}, stamp, {text: event, style: s}})
	}
	for _, v := range life.Versions {
		id := "#?"
		if v.ID != jit.Unknown {
			id = fmt.Sprintf("#%d", v.ID)
		}
		when, s, event := versionOutcome(v)
		add(id, versionKind(v), when, s, event)
		for _, site := range v.TrapSites() {
			add("", "", site.First, caution, trapSiteText(site))
		}
		if v.Ending != nil {
			s = trouble
			if v.Ending.Routine {
				s = routine
			}
			add("", "", v.Invalidation.Time, s, endingText(v.Ending))
		}
	}
	for _, n := range life.NotCompilable {
		add("", "", n.Time, trouble, notCompilableText(n))
	}
	return rows
}

func versionKind(v *jit.Version) string {
	words := []string{v.Compiler.String()}
	switch {
	case v.Native:
		words = append(words, "native wrapper")
	case v.Tier != jit.Unknown:
		words = append(words, fmt.Sprintf("tier %d", v.Tier))
	}
	if v.OSR {
		words = append(words, "OSR"+atBCI(v.EntryBCI))
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

// versionOutcome returns the last that is known of the compilation itself.
func versionOutcome(v *jit.Version) (when time.Duration, s style, event string) {
	when, event = max(v.Queued, v.Started, v.Finished), v.State.String()
	switch {
	case v.State == jit.Failed:
		s = trouble
	case when == jit.Unknown && v.Method == nil:
		event = "the log lacks this compilation"
	case v.State == jit.Installed && v.Finished == jit.Unknown:
		event = "compiled" // the time is that of the start
	}
	if v.Failure != "" {
		event += ": " + v.Failure
	}
	return when, s, event
}

func atBCI(bci int) string {
	if bci == jit.Unknown {
		return ""
	}
	return fmt.Sprintf(" @%d", bci)
}

func trapSiteText(site jit.TrapSite) string {
	text := fmt.Sprintf("trap %s (%s)", site.Reason, site.Action)
	if site.Count > 1 {
		text += fmt.Sprintf(" %d times", site.Count)
	}
	link := " at "
	for _, frame := range site.Frames {
		name := methodName(nil)
		if frame.Method != nil {
			name = frame.Method.Short()
		}
		text, link = text+link+name+atBCI(frame.BCI), " in "
	}
	return text
}

func endingText(e *jit.Ending) string {
	text := "invalidated: " + cmp.Or(e.Reason, "reason unknown")
	if e.Inferred {
		text += " (inferred)"
	}
	switch {
	case e.Successor != nil:
		text += fmt.Sprintf(", replaced by #%d", e.Successor.ID)
	case e.Trap != nil:
		text += strings.TrimRight(", "+e.Trap.Reason+" "+e.Trap.Class, " ")
	case e.Dependency != nil:
		text += ", " + dependencyText(e.Dependency)
	}
	return text
}

func dependencyText(d *jit.FailedDependency) string {
	text := cmp.Or(d.Witness, "something") + " broke " + d.Type
	switch {
	case d.Method != nil:
		text += " of " + d.Method.String()
	case d.Context != "":
		text += " of " + d.Context
	}
	return text
}

func notCompilableText(n jit.NotCompilable) string {
	text := "made not compilable"
	if n.OSR {
		text += " for OSR"
	}
	if n.Tier != jit.Unknown {
		text += fmt.Sprintf(" at tier %d", n.Tier)
	}
	if n.Reason != "" {
		text += ": " + n.Reason
	}
	return text
}

func printReasonGlossary(p *printer, lives []methodLife) {
	var entries []string
	add := func(term, meaning string) {
		if entry := term + ": " + meaning; meaning != "" && !slices.Contains(entries, entry) {
			entries = append(entries, entry)
		}
	}
	for _, life := range lives {
		for _, v := range life.Versions {
			for _, site := range v.TrapSites() {
				meaning, advice := jit.ExplainTrap(site.Reason)
				add(site.Reason, strings.TrimSpace(meaning+" "+advice))
				add("action "+site.Action, jit.ExplainAction(site.Action))
			}
			if v.Ending == nil {
				continue
			}
			if meaning, _, known := jit.ExplainInvalidation(v.Ending.Reason); known {
				add(v.Ending.Reason, meaning)
			}
			if d := v.Ending.Dependency; d != nil {
				add(d.Type, jit.ExplainDependency(d.Type))
			}
		}
	}
	if len(entries) > 0 {
		p.line(plain, "")
	}
	slices.Sort(entries)
	for _, entry := range entries {
		p.line(routine, entry)
	}
}
