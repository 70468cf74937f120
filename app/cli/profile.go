package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/profilefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/profilereport"
	"github.com/hotlens/hotlens/views/words"
)

type profileCommand struct {
	*command
	scope profile.Scope
	shape profile.Shape
	top   int
	calls bool
}

// sampledRun is the chosen samples of a run.
type sampledRun struct {
	*profile.Selection
	run *analysis.Run
}

func newProfileCommand(env Env) *cobra.Command {
	c := &profileCommand{command: newCommand(env, &cobra.Command{
		Use:   "profile FILE...",
		Short: "Show where the time went, and what the JIT did there",
		Example: `  hotlens profile profile.jfr --calls
  hotlens profile profile.jfr jit.log --from 10 -o flame.svg`,
	})}
	c.drawsOrWritesData()
	flags := c.Flags()
	c.choosesMethods("methods")
	flags.BoolVar(&c.scope.Allocations, "alloc", false, "weigh by allocated bytes, in place of CPU samples")
	flags.IntVar(&c.top, "top", 25, "list `N` methods in the text, or all with 0")
	flags.BoolVar(&c.calls, "calls", false, "also list the hottest calls that weren't inlined, with their reasons")
	flags.BoolVar(&c.shape.BottomUp, "bottom-up", false, "with -o, start from the running methods and lead to their callers")
	flags.BoolVar(&c.shape.ByThread, "threads", false, "with -o, draw each thread apart")
	c.choosesTimes(&c.scope.From, &c.scope.To)
	c.check(func() error {
		c.loadOptions.HotMethodsOnly = !c.calls && !c.asPicture()
		switch {
		case c.top < 0:
			return errors.New("--top can't be negative")
		case c.shape != (profile.Shape{}) && !c.asPicture():
			return errors.New("--bottom-up and --threads shape the flame graph, so they need -o")
		}
		return nil
	})
	return c.readsFiles(c.report)
}

func (c *profileCommand) report() error {
	found, err := c.find()
	if err != nil {
		return err
	}
	var methods []hotMethodJSON
	if c.asData() || c.method != "" {
		methods = c.methods(found)
	}
	if len(c.runs) > 0 && (len(found) == 0 || c.method != "" && len(methods) == 0) {
		if err := c.explainEmpty(c.whyEmpty(found)); err != nil || !c.asData() {
			return err
		}
	}
	var calls []hotCallJSON
	if c.calls && c.asData() {
		calls = c.hotCalls(found)
	}
	switch {
	case c.asJSON:
		return c.writeJSON(newHotMethodsJSON(found, methods, calls, c.scope))
	case c.asCSV:
		for _, s := range found {
			c.tellEach(fmt.Sprintf("run %d: ", s.run.Index), s.Doubts())
		}
		if c.calls {
			return c.writeCSV(rowsOf(calls, asIs))
		}
		return c.writeCSV(rowsOf(methods, asIs))
	case len(found) == 0:
		return nil
	case c.asPicture():
		return c.drawFlames(found)
	}
	for i, s := range found {
		c.showSection(i, c.describe(s)...)
	}
	return nil
}

func (c *profileCommand) find() (found []sampledRun, err error) {
	for _, run := range c.runs {
		if run.Profile == nil {
			continue
		}
		if !run.Profile.Timed() && c.scope.From+c.scope.To > 0 {
			return nil, errors.New("--from and --to need samples with times, and collapsed stacks have none")
		}
		if s := run.Profile.Select(c.scope); s.Samples > 0 {
			found = append(found, sampledRun{s, run})
		}
	}
	return found, nil
}

func (c *profileCommand) whyEmpty(found []sampledRun) error {
	has := func(scope profile.Scope) bool {
		return slices.ContainsFunc(c.runs, func(r *analysis.Run) bool { return r.Profile != nil && r.Profile.Select(scope).Samples > 0 })
	}
	switch {
	case len(found) > 0:
		return noMethodMatches("sampled", c.method)
	case has(profile.Scope{Allocations: c.scope.Allocations}):
		return errors.New("no sample lies between --from and --to, which count from the JVM's start")
	case c.scope.Allocations:
		return errors.New("the files hold no allocation samples; the Flight Recorder takes them with settings=profile")
	case has(profile.Scope{Allocations: true}):
		return errors.New("the files hold no CPU samples; --alloc shows their allocations")
	}
	return errors.New(`the files hold no samples; "hotlens record --for profile" and "hotlens attach" take them`)
}

// matching describes the methods, and if wanted the calls, that match the pattern.
func (c *profileCommand) matching(s sampledRun) *profilereport.Describer {
	d := profilereport.NewMethods(s.run, c.workspace.Library, s.Selection)
	if c.calls {
		d.ListCalls()
	}
	d.Methods = slices.DeleteFunc(d.Methods, func(m *profilereport.Method) bool { return !c.matches(m.Method) })
	d.Calls = slices.DeleteFunc(d.Calls, func(call *profilereport.Call) bool {
		return !c.matches(call.Callee) && !c.matches(call.Outcome.Arc.Caller.Method)
	})
	return d
}

func (c *profileCommand) describe(s sampledRun) report.Page {
	d, name := c.matching(s), words.RunName(s.run)
	if c.hasSeveralRuns() {
		name += fmt.Sprintf(", run %d", s.run.Index)
	}
	p := report.Page{report.Title(name + ": " + d.Words.Extent())}
	for _, doubt := range s.Doubts() {
		p.Add(report.Prose(doubt).Toned(diagram.Trouble).Indented(1))
	}
	most := cmp.Or(c.top, len(d.Methods)+len(d.Calls))
	p.Add(report.Gap(), d.MethodTable(most).Indented(1))
	if rest := len(d.Methods) - most; rest > 0 {
		p.Line(diagram.Routine, "  and "+words.Count(rest, "more method")+"; --top 0 lists all")
	}
	switch {
	case len(d.Calls) > 0:
		p.Add(report.Gap(), report.Title("The hottest calls that weren't inlined"), d.CallTable((most+1)/2).Indented(1))
		p.Line(diagram.Routine, "  Own is the callee's own code. It is not the cost of the call, nor what inlining would save.")
	case c.calls:
		p.Add(report.Gap(), report.Prose("No sample is known to be in a call that optimized code didn't inline."))
	default:
		p.Line(diagram.Routine, "  --calls adds the hottest calls that weren't inlined, and why")
	}
	return p
}

// drawFlames draws one run and, given a pattern, only its stacks that have such a method.
func (c *profileCommand) drawFlames(found []sampledRun) error {
	s := found[0]
	if len(found) > 1 {
		c.tell("several runs have samples; drawing run %d. --run picks another.", s.run.Index)
	}
	notes := words.JVMNotes(s.run.VM)
	if c.method != "" {
		all := s.Total
		if s.Selection = s.Through(c.matches); s.Total == 0 {
			return fmt.Errorf("nothing to draw: no method of run %d matches %q", s.run.Index, c.method)
		}
		notes = append(notes, fmt.Sprintf("Only the stacks with a method that matches %q, which are %s of all.", c.method, words.SampleShare(s.Total, all)))
	}
	return c.draw(profilefig.Scene(s.Selection, c.shape).WithNotes(notes))
}
