package findings

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// scope is a run, and the part of it that the rules are asked about.
type scope struct {
	*analysis.Run
	Options
	lives []*jit.Life
	// reported holds the runs whose findings are listed apart from those of the class files.
	reported []*analysis.Run
	// descriptors holds those of each method name, once isOverloaded has been asked.
	descriptors map[jvm.Method][]string
	// samples is nil where the time asked about has no CPU samples.
	samples *samples
	// cases holds what the rules have found so far.
	cases map[Kind][]candidate
}

func newScope(run *analysis.Run, lives []*jit.Life, opts Options) *scope {
	s := &scope{Run: run, Options: opts, lives: lives}
	s.samples = newSamples(s)
	return s
}

// find applies every rule, and returns the findings in order of cost.
func (s *scope) find() []Finding {
	s.cases = map[Kind][]candidate{}
	recorded, reached := s.hasRecorder(), sync.OnceValue(s.reachedByBenchmark)
	for _, r := range rules {
		s.cases[r.kind] = slices.DeleteFunc(withoutCutNames(r.find(s)), func(c candidate) bool { return recorded && s.isRecorders(c) })
	}
	var all []candidate
	for _, r := range rules {
		cases := s.cases[r.kind]
		if s.IsFork() {
			cases = s.withoutHarness(cases, reached)
		}
		if s.Own {
			cases = slices.DeleteFunc(cases, func(c candidate) bool { return !s.concernsProgram(c.Finding) })
		}
		if !s.All {
			cases = fold(cases, r.more)
		}
		all = append(all, cases...)
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.cost, a.cost) })
	return lists.Map(all, func(c candidate) Finding { return c.finish(s.All) })
}

// take removes the cases of an earlier rule that another now stands for, and returns them.
func (s *scope) take(kind Kind, matches func(candidate) bool) (taken []candidate) {
	taken = lists.Filter(s.cases[kind], matches)
	s.cases[kind] = slices.DeleteFunc(s.cases[kind], matches)
	return taken
}

// covers reports whether an event is within the time asked about. One with no time is.
func (s *scope) covers(t time.Duration) bool { return s.overlaps(t, t) }

// overlaps reports whether any of a span is within the time asked about. An Unknown end is open.
func (s *scope) overlaps(first, last time.Duration) bool {
	return (last == jit.Unknown || last >= s.From) && (s.To == 0 || first <= s.To)
}

// concernsProgram reports whether a finding is about the whole JVM, or names any code of the program's own. For a
// call, that is the caller or the callee, not the compilation into which the caller was inlined.
func (s *scope) concernsProgram(f Finding) bool {
	if slices.Contains([]Kind{CodeCacheFull, CodeCachePressure, CompilerBacklog, CacheNotUsed, JVMCrash, VectorFallback, AOTNotLinked}, f.Kind) {
		return true
	}
	methods := []*jvm.Method{f.Method, f.Callee}
	for _, e := range f.Evidence {
		if e.Class != "" && s.isOwn(e.Class) || e.Missed != "" && s.isOwn(e.Missed) {
			return true
		}
		if e.Compilation == nil {
			continue
		}
		if site, ok := e.Compilation.Site(e.Path); ok {
			methods = append(methods, site.Caller)
		} else {
			methods = append(methods, e.Compilation.Method)
		}
	}
	return slices.ContainsFunc(methods, func(m *jvm.Method) bool { return m != nil && s.isOwn(m.Class) })
}

// isOwn reports whether a class is the program's, or one of its libraries' other than its language's. A tool of the JDK, such as javac, is the
// program where its main class was run, but the source launcher only starts another.
func (s *scope) isOwn(class string) bool {
	if !jvm.InJDK(class) {
		return !jvm.InRuntime(class)
	}
	main, _, _ := strings.Cut(s.VM.Command, " ")
	main = main[strings.IndexByte(main, '/')+1:] // after the module
	tool := jvm.Package(main)
	return jvm.InJDK(main) && !strings.HasSuffix(tool, ".launcher") && strings.HasPrefix(class, tool+".")
}

// withoutCutNames leaves out the cases that may come from a name or a reason that a mailer cut. What the JVM says of
// itself holds all the same.
func withoutCutNames(cases []candidate) []candidate {
	kept := cases[:0]
	for _, c := range cases {
		switch {
		case !slices.ContainsFunc(c.Evidence, func(e Evidence) bool { return e.At.Wrapped() }):
		case c.Kind == CodeCacheFull, c.Kind == CacheNotUsed:
		case c.Kind == JVMCrash:
			c.Title, c.Method, c.Try = crashSites[jit.UnknownSite].title, nil, nil
			c.Advice = "The report's lines look wrapped, so the names in it can be cut. Open the JVM's own hs_err file."
		default:
			continue
		}
		kept = append(kept, c)
	}
	return kept
}
