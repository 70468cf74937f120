package findings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// minVictims is how many compilations one event must invalidate.
const minVictims = 10

// dependencyStorms finds the class loads, and other broken assumptions, that invalidated much code.
func dependencyStorms(s *scope) []candidate {
	var ended []*jit.Version
	for _, life := range s.lives {
		for _, v := range life.Versions {
			if e := v.Ending; e != nil && (e.Dependency != nil || e.Burst != nil) && !e.ByFlightRecorder() && s.covers(v.Invalidation.Time) {
				ended = append(ended, v)
			}
		}
	}
	storms := lists.Filter(lists.GroupBy(ended, eventOf), func(victims []*jit.Version) bool { return len(victims) >= minVictims })
	return lists.Map(storms, func(victims []*jit.Version) candidate { return dependencyStorm(victims, s.VM.Version) })
}

// breakingEvent is the same for all the code that one class, one kind of assumption or one burst invalidated.
type breakingEvent struct {
	breach jit.Breach
	name   string
	burst  *jit.Burst
}

func eventOf(v *jit.Version) breakingEvent {
	switch d := v.Ending.Dependency; {
	case d == nil:
		return breakingEvent{burst: v.Ending.Burst}
	case v.Ending.Implementor != nil:
		return breakingEvent{breach: d.Breach(), name: d.Witness + " " + v.Ending.Implementor.Class}
	default:
		return breakingEvent{breach: d.Breach(), name: cmp.Or(d.Witness, d.Type)}
	}
}

func dependencyStorm(victims []*jit.Version, version jvm.Version) candidate {
	slices.SortStableFunc(victims, func(a, b *jit.Version) int { return cmp.Compare(b.CompileTime(), a.CompileTime()) })
	f, e := Finding{Kind: DependencyStorm}, victims[0].Ending
	switch d := e.Dependency; {
	case d == nil:
		f.Title = fmt.Sprintf("%s compilations were invalidated together%s", number(len(victims)), when(e.Burst.Time))
		f.Advice = burstAdvice(version)
	case e.Implementor != nil:
		class := e.Implementor.Class
		f.Title = fmt.Sprintf("%s compilations were invalidated by the loading of %s (inferred)", number(len(victims)), jvm.SimpleName(class))
		f.Method, f.Advice = d.Method, sentences(jit.ExplainDependency(d.Type), secondImplementor(d),
			fmt.Sprintf("The class-load log has only one class that it can be: %s.", class), loadEarly)
		f.Evidence = []Evidence{{Label: "Loaded " + class + when(e.Implementor.Time), At: e.Implementor.At}}
	default:
		f.Title = fmt.Sprintf("%s compilations were invalidated by %s", number(len(victims)), breach(d))
		if d.Breach() == jit.NewTarget {
			f.Title = fmt.Sprintf("%s compilations were invalidated by changes to the targets of call sites", number(len(victims)))
		}
		f.Method, f.Advice = d.Method, dependencyAdvice(d)
	}
	evidence := lists.Map(victims, func(v *jit.Version) Evidence {
		return Evidence{Label: codeName(v.Compilation) + when(v.Invalidation.Time), At: v.Invalidation.At, Compilation: v.Compilation}
	})
	// The first piece stands for the finding in a list, and should lead to a compilation.
	f.Evidence = slices.Insert(evidence, 1, f.Evidence...)
	return candidate{Finding: f, cost: 50*magnitude(len(victims)) - 15}
}

func burstAdvice(version jvm.Version) string {
	advice := "The log doesn't name the cause. It can be a class that was loaded, or one that an agent or a debugger redefined: " +
		"-Xlog:class+load and -Xlog:redefine+class+load show those."
	if version.Allows(17) {
		advice += " JDK 17 logs the unloading of classes in the same way, which -Xlog:class+unload shows."
	}
	return advice
}

// breach names the event that broke an assumption.
func breach(d *jit.FailedDependency) string {
	switch d.Breach() {
	case jit.NewTarget:
		return "a new target for a call site"
	case jit.Redefinition:
		return "a redefinition or a breakpoint"
	case jit.NewImplementor:
		return "a second implementor of " + jvm.SimpleName(d.Witness)
	case jit.NewClass:
		return "the loading of " + jvm.SimpleName(d.Witness)
	default:
		return "a failed " + d.Type + " dependency"
	}
}

const loadEarly = "If this comes after start-up, initialize that class before the code is hot, for instance with Class.forName."

func secondImplementor(d *jit.FailedDependency) string {
	return fmt.Sprintf("That was given up when %s got a second implementor%s. The JVM names only the interface.", d.Witness, when(d.Time))
}

func dependencyAdvice(d *jit.FailedDependency) string {
	assumed := jit.ExplainDependency(d.Type)
	switch d.Breach() {
	case jit.NewTarget:
		return sentences(assumed, "Set the targets of call sites, and invalidate SwitchPoints, before the code that uses them is hot, and seldom afterwards.")
	case jit.NewImplementor:
		return sentences(assumed, secondImplementor(d), "To find the class, see what -Xlog:class+load:file=load.log:uptime,pid,tags lists at that time.", loadEarly)
	case jit.NewClass:
		subject := d.Context
		if d.Method != nil {
			subject = d.Method.String()
		}
		if subject != "" {
			// From JDK 17, assumptions about methods are checked as a class is linked, which can be long after it loads.
			subject = fmt.Sprintf("That held for %s until %s was loaded or linked%s.", subject, d.Witness, when(d.Time))
		}
		return sentences(assumed, subject, loadEarly)
	default:
		return assumed
	}
}
