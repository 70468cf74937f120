// Package profilereport says where a profile's time went, and what the JIT did there. It is part of the Hotlens
// program, not of its public interface.
package profilereport

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views/figures/profilefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// Describer describes one selection of a run's samples. It never changes.
type Describer struct {
	Run     *analysis.Run
	Library *classes.Library
	Words   profilefig.Wording
	// Methods has the most self time first, and Calls the most time in the callee's own code.
	Methods []*Method
	Calls   []*Call

	mix profile.Mix
}

// Method is a method that has samples, with what the compilers did with it.
type Method struct {
	profile.MethodWeight
	// Life is nil if the files have no compilation of it.
	Life *jit.Life
	// Tier is "t4" for its last code, "none", or "?" where the files can't tell. Deopts is a count, "≥2" or "?".
	// Both are empty outside Java.
	Tier, Deopts string

	last *jit.Compilation
}

// Call is a call that optimized code still makes.
type Call struct {
	*profile.Call
	// Outcome is the heaviest.
	Outcome *Outcome
	// Callee is the method that the tree names or, without one, the heaviest target. Targets holds the Java methods
	// that samples show to be called, heaviest first.
	Callee  *jvm.Method
	Targets []Target
}

// Target is a method that a Call reached.
type Target struct {
	Method *jvm.Method
	Weight int64
}

// CallName names a Call in any snapshot of its run. It is the subject of a link.
type CallName struct {
	Caller, Callee jvm.Method
	BCI            int32
}

// Name returns the call's name.
func (c *Call) Name() CallName {
	caller := c.Outcome.Arc.Caller
	name := CallName{Caller: *caller.Method, BCI: caller.BCI}
	if caller.BCI == jit.Unknown {
		name.Callee = *c.Callee
	}
	return name
}

// New walks a selection's stacks.
func New(run *analysis.Run, library *classes.Library, s *profile.Selection) *Describer {
	d := NewMethods(run, library, s)
	d.ListCalls()
	return d
}

// NewMethods is New without the Calls.
func NewMethods(run *analysis.Run, library *classes.Library, s *profile.Selection) *Describer {
	d := &Describer{Run: run, Library: library, Words: profilefig.WordingOf(s), mix: s.Mix()}
	d.listMethods()
	return d
}

// ListCalls completes what NewMethods gave, before it is shared.
func (d *Describer) ListCalls() {
	for _, call := range d.Words.RealCalls() {
		d.Calls = append(d.Calls, d.newCall(call))
	}
}

func (d *Describer) listMethods() {
	lives, covered := map[jvm.Method][]*jit.Life{}, d.Run.JIT.Coverage()
	for _, life := range d.Run.JIT.Lives() {
		if life.Method != nil {
			lives[life.Method.StableName()] = append(lives[life.Method.StableName()], life)
		}
	}
	inJava := map[*jvm.Method]bool{}
	for i := range d.Words.Profile.Frames {
		if frame := &d.Words.Profile.Frames[i]; frame.Mode < profile.Native {
			inJava[frame.Method] = true
		}
	}
	for _, weight := range d.Words.Methods() {
		m, namesakes := &Method{MethodWeight: weight}, lives[weight.Method.StableName()]
		d.Methods = append(d.Methods, m)
		if !inJava[m.Method] {
			continue
		}
		namesakes = slices.DeleteFunc(slices.Clone(namesakes), func(life *jit.Life) bool {
			return !(profile.Label{Method: m.Method}).Names(life.Method)
		})
		m.Tier, m.Deopts = "?", "?"
		if len(namesakes) <= 1 { // overloads are one method in samples without descriptors
			m.setLife(namesakes, covered)
		}
	}
}

func (m *Method) setLife(lives []*jit.Life, covered jit.Coverage) {
	deopts := 0
	for _, m.Life = range lives {
		deopts = m.Life.Deopts
		for _, v := range m.Life.Versions {
			if v.State == jit.Installed && (m.last == nil || v.Finished >= m.last.Finished) {
				m.last = v.Compilation
			}
		}
	}
	complete := covered.Compilations == jit.Complete
	switch {
	case m.last == nil && complete && !covered.MidRun:
		m.Tier = "none"
	case m.last == nil || !complete && !m.last.Optimized():
	case m.last.Tier != jit.Unknown:
		m.Tier = "t" + strconv.Itoa(m.last.Tier)
	case m.last.Compiler != jit.NoCompiler:
		m.Tier = m.last.Compiler.String()
	}
	switch {
	case covered.Invalidations == jit.Complete && !covered.MidRun:
		m.Deopts = words.Number(deopts)
	case deopts > 0:
		m.Deopts = "≥" + words.Number(deopts)
	}
}

func (d *Describer) newCall(call *profile.Call) *Call {
	c := &Call{Call: call, Outcome: d.Outcomes(call.Arcs)[0]}
	for _, arc := range call.Arcs {
		if arc.Callee == nil || arc.Callee.Mode >= profile.Native {
			continue
		}
		i := slices.IndexFunc(c.Targets, func(t Target) bool { return t.Method == arc.Callee.Method })
		if i < 0 {
			i, c.Targets = len(c.Targets), append(c.Targets, Target{Method: arc.Callee.Method})
		}
		c.Targets[i].Weight += arc.Weight
	}
	slices.SortStableFunc(c.Targets, func(a, b Target) int { return cmp.Compare(b.Weight, a.Weight) })
	switch o := c.Outcome; {
	case o.Site.Call != nil && o.Site.Call.Callee != nil:
		c.Callee = o.Site.Call.Callee
	case len(c.Targets) > 0:
		c.Callee = c.Targets[0].Method
	case o.Arc.Callee != nil:
		c.Callee = o.Arc.Callee.Method
	default:
		c.Callee = &jvm.Method{Name: words.ShortName(nil)}
	}
	return c
}

// Reason says in few words why the call wasn't inlined.
func (c *Call) Reason() string {
	if c.Outcome.Site.Call == nil && len(c.Targets) > 1 {
		return c.Outcome.Reason + ", " + words.Count(len(c.Targets), "target")
	}
	return c.Outcome.Reason
}

// MethodTable lists the hottest methods.
func (d *Describer) MethodTable(most int) report.Block {
	table := report.TableOf(d.Methods[:min(most, len(d.Methods))], func(m *Method) report.Row {
		return report.Row{
			{Text: d.Words.Percent(m.Self), Right: true}, {Text: d.Words.Percent(m.Total), Right: true},
			{Text: m.Tier}, {Text: m.Deopts, Right: true}, {Text: methodNames(m.Method)[0]},
		}
	})
	table.Header = report.Row{{Text: "Self", Right: true}, {Text: "Total", Right: true}, {Text: "Tier"}, {Text: "Deopts", Right: true}, {Text: "Method"}}
	return table
}

// CallTable lists the hottest calls that weren't inlined.
func (d *Describer) CallTable(most int) report.Block {
	table := report.TableOf(d.Calls[:min(most, len(d.Calls))], func(c *Call) report.Row {
		return report.Row{
			{Text: d.Words.Percent(c.Own), Right: true}, {Text: d.Words.Percent(c.Total), Right: true},
			{Text: methodNames(c.Callee)[1]}, {Text: d.place(c.Outcome)}, {Text: c.Reason(), Tone: c.Outcome.Tone},
		}
	})
	table.Header = report.Row{{Text: "Own", Right: true}, {Text: "Total", Right: true}, {Text: "Callee"}, {Text: "Called by"}, {Text: "Reason"}}
	return table
}

func methodNames(m *jvm.Method) [3]string {
	return profilefig.Names(profile.Label{Kind: profile.MethodLabel, Method: m})
}
