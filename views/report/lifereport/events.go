// Package lifereport describes a method's versions, their traps and their endings. It is part of the Hotlens program,
// not of its public interface.
package lifereport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// Counts returns "4 compilations, 3 deoptimizations, 28 traps fired", and the share of its code unless shares is nil.
func Counts(life *jit.Life, shares *profile.Shares) string {
	text := words.PlainCount(len(life.Versions), "compilation")
	if life.Deopts > 0 {
		text += ", " + words.PlainCount(life.Deopts, "deoptimization")
	}
	if life.Traps > 0 {
		text += ", " + words.PlainCount(life.Traps, "trap") + " fired"
	}
	if shares != nil {
		if self, measured := Samples(life, shares); measured {
			text += ", " + words.OfSamples(self, shares.Total) + " in its code"
		} else {
			text += ", not sampled"
		}
	}
	return text
}

// Samples counts those in any version of a method's code, and reports whether any version could have had some.
func Samples(life *jit.Life, shares *profile.Shares) (self int64, measured bool) {
	for _, v := range life.Versions {
		self, measured = self+shares.Compilation(v.Compilation).Self, measured || shares.Gap(v.Compilation) == profile.NoGap
	}
	return self, measured
}

// versionShare returns "7.0% of samples", "not sampled", or nothing if there is no profile or no sample fell on it.
func versionShare(v *jit.Version, shares *profile.Shares) string {
	switch {
	case shares == nil:
		return ""
	case shares.Gap(v.Compilation) != profile.NoGap:
		return "not sampled"
	}
	return words.CodeOfSamples(shares, v.Compilation, shares.Compilation(v.Compilation).Self)
}

// Events is a table of what happened to each version of a method.
func Events(life *jit.Life, library *classes.Library, shares *profile.Shares) report.Block {
	var rows []report.Row
	add := func(id, kind string, when time.Duration, tone diagram.Tone, event string) {
		stamp := report.Cell{Tone: diagram.Routine, Right: true}
		if when != jit.Unknown {
			stamp.Text = words.Uptime(when)
		}
		rows = append(rows, report.Row{{Text: id}, {Text: kind}, stamp, {Text: event, Tone: tone}})
	}
	for _, v := range life.Versions {
		when, tone, event := versionOutcome(v)
		if share := versionShare(v, shares); share != "" {
			event += " [" + share + "]"
		}
		add(words.CompileID(v.Compilation), versionKind(v), when, tone, event)
		for _, site := range v.TrapSites() {
			add("", "", site.First, diagram.Caution, trapSiteText(v.Compilation, site, library))
		}
		switch end, _ := v.End(); {
		case v.EndedByFlush():
			add("", "", end, diagram.Routine, words.EndText(v))
		case v.Ending != nil:
			add("", "", end, words.EndingTone(v.Ending), endingText(v.Ending))
		}
	}
	for _, n := range life.NotCompilable {
		add("", "", n.Time, diagram.Trouble, notCompilableText(n))
	}
	return report.Table(rows...)
}

func versionKind(v *jit.Version) string {
	parts := []string{v.Compiler.String()}
	switch {
	case v.Native:
		parts = append(parts, "native wrapper")
	case v.Tier != jit.Unknown:
		parts = append(parts, fmt.Sprintf("tier %d", v.Tier))
	}
	if v.OSR {
		parts = append(parts, "OSR"+atBCI(v.EntryBCI))
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

// versionOutcome returns the last that is known of the compilation itself.
func versionOutcome(v *jit.Version) (when time.Duration, tone diagram.Tone, event string) {
	when, event = max(v.Queued, v.Started, v.Finished), v.State.String()
	switch {
	case v.State == jit.Failed:
		tone = diagram.Trouble
	case when == jit.Unknown && v.Method == nil:
		event = "the log lacks this compilation"
	case v.State == jit.Installed && v.Finished == jit.Unknown:
		event = "compiled" // the time is that of the start
	}
	if v.Failure != "" {
		event += ": " + v.Failure
	}
	return when, tone, event
}

func atBCI(bci int) string {
	if bci == jit.Unknown {
		return ""
	}
	return fmt.Sprintf(" @%d", bci)
}

const resumedMeaning = "A JVMCI compiler's trap is logged where the interpreter resumed. The guard that failed can be anywhere after that, or in a callee."

// whereGuardIs says how to learn the place of a trap that is known only by where the interpreter resumed.
func whereGuardIs(site jit.TrapSite) string {
	if site.Guard != nil && site.Guard.Merged != nil {
		return "Graal has made one guard of the same check on several branches, so it is unknown which of those was meant."
	} else if site.Guard != nil {
		return "Graal's dump has the guard, but no position for it. Most have one with Graal's option TrackNodeSourcePosition=true, " +
			"but not the type switch of a call that was inlined for several classes."
	}
	return "Graal names most guards, though not a division's, while it dumps their method's graphs: see \"hotlens record --for jit,graphs\"."
}

func guardText(guard *jit.Guard) string {
	text := fmt.Sprintf("node %s %s of graph %d", guard.Node, guard.Name, guard.Graph)
	if guard.Inferred {
		text += " (place inferred)"
	} else if guard.Merged != nil {
		text += " (for " + mergedText(guard) + ")"
	}
	return text
}

func mergedText(guard *jit.Guard) string {
	var lines []string
	for _, line := range guard.Merged {
		if line.Number == jit.Unknown {
			return "several checks"
		}
		lines = append(lines, line.String())
	}
	return strings.Join(lines, " or ")
}

func trapSiteText(c *jit.Compilation, site jit.TrapSite, library *classes.Library) string {
	text := fmt.Sprintf("trap %s (%s)", site.Reason, site.Action)
	if site.Count > 1 {
		text += fmt.Sprintf(" %d times", site.Count)
	}
	link := " at "
	if site.Resumed {
		link = ", resumed at "
	}
	for i := range site.Frames {
		text, link = text+link+words.FrameSite(library, c, site.Frames[i:]), " in "
	}
	if site.Guard != nil {
		text += ", " + guardText(site.Guard)
	}
	return text
}

func endingText(e *jit.Ending) string {
	text := "invalidated: " + words.EndingText(e)
	switch {
	case e.Successor != nil:
		text += fmt.Sprintf(", replaced by #%d", e.Successor.ID)
	case e.Trap != nil:
		text += strings.TrimRight(", "+e.Trap.Reason+" "+e.Trap.Class, " ")
	case e.Dependency != nil:
		text += ", " + dependencyText(e)
	case e.ByFlightRecorder():
		text += ", by " + words.FlightRecorderStart
	}
	return text
}

func wholeClass(class string) string { return class }

func dependencyText(e *jit.Ending) string {
	d := e.Dependency
	text := words.Breaker(e, wholeClass) + " broke " + cmp.Or(d.Type, "a dependency")
	switch {
	case d.Method != nil && d.Breach() != jit.NewImplementor:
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

// Glossary explains the reasons and actions in the Events of some lives.
func Glossary(lives []*jit.Life) []report.Block {
	var entries []string
	add := func(term, meaning string) {
		if entry := term + ": " + meaning; meaning != "" && !slices.Contains(entries, entry) {
			entries = append(entries, entry)
		}
	}
	for _, life := range lives {
		for _, v := range life.Versions {
			if v.Recorded {
				add("Flight Recorder", words.EndsUnrecorded)
			}
			for _, site := range v.TrapSites() {
				meaning, advice := jit.ExplainTrap(site.Reason)
				add(site.Reason, strings.TrimSpace(meaning+" "+advice))
				add("action "+site.Action, jit.ExplainAction(site.Action))
				if site.Resumed {
					add("resumed at", resumedMeaning+" "+whereGuardIs(site))
				}
			}
			if v.Ending == nil {
				if v.Flush != nil {
					meaning, _, _ := jit.ExplainInvalidation(words.FlushReason(v.Flush))
					add(words.FlushReason(v.Flush), meaning)
				}
				continue
			}
			if meaning, _, known := jit.ExplainInvalidation(v.Ending.Reason); known {
				add(v.Ending.Reason, meaning)
			}
			if v.Ending.ByFlightRecorder() {
				add(words.FlightRecorderStart, words.FlightRecorderMeaning)
			}
			if d := v.Ending.Dependency; d != nil {
				add(d.Type, jit.ExplainDependency(d.Type))
			}
		}
	}
	var p report.Page
	if len(entries) > 0 {
		p.Add(report.Gap())
	}
	slices.Sort(entries)
	for _, entry := range entries {
		p.Line(diagram.Routine, entry)
	}
	return p
}
