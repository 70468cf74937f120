package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// The costs of a huge method that is not known to be hot.
const (
	calledHugeCost  = 30
	loopingHugeCost = 20
	idleHugeCost    = 10
)

// hugeMethods finds the methods that are too large to be compiled: those that compiled code calls, and then the
// others of the class files.
func hugeMethods(s *scope) []candidate {
	isLimited := func(run *analysis.Run) bool { return !compilesHugeMethods(run) }
	if !isLimited(s.Run) || len(s.reported) > 0 && !slices.ContainsFunc(s.reported, isLimited) {
		return nil
	}
	var cases []candidate
	inFiles := s.Library.Scan().Huge
	for _, sites := range lists.GroupBy(hugeCalls(s.Run), func(site jit.Site) jit.Target { return site.Call.Target() }) {
		call := sites[0].Call
		isCallee := func(m classes.HugeMethod) bool { return isCalledAt(m, call) }
		copies := lists.Filter(inFiles, func(m classes.HugeMethod) bool { return isCallee(m) && m.Size == int(call.Size) })
		inFiles = slices.DeleteFunc(inFiles, isCallee)
		sites = slices.DeleteFunc(sites, func(site jit.Site) bool {
			c := site.Compilation
			return !s.overlaps(max(c.Started, c.Finished), endOf(&jit.Version{Compilation: c}))
		})
		if len(sites) > 0 {
			cases = append(cases, s.calledHugeMethod(sites, copies))
		}
	}
	for _, run := range s.reported {
		for _, site := range hugeCalls(run) {
			inFiles = slices.DeleteFunc(inFiles, func(m classes.HugeMethod) bool { return isCalledAt(m, site.Call) })
		}
	}
	inFiles = slices.DeleteFunc(inFiles, func(m classes.HugeMethod) bool { return isInitializer(m.Method) && !m.Loops })
	for _, copies := range lists.GroupBy(inFiles, func(m classes.HugeMethod) jvm.Method { return m.Method }) {
		if !s.compiledAnotherBuild(copies[0].Method) {
			cases = append(cases, s.hugeMethodInFiles(copies, len(s.JIT.Compilations) > 0 || len(s.reported) > 0))
		}
	}
	return cases
}

// isInitializer reports whether a method sets up a class, or a namespace of Clojure's, and so runs once.
func isInitializer(m jvm.Method) bool {
	return m.Name == "<clinit>" || strings.HasSuffix(m.Class, "__init") && (m.Name == "load" || strings.HasPrefix(m.Name, "__init"))
}

// compilesHugeMethods reports whether the limit was off in a run. Text has no flags, but can show that it was.
func compilesHugeMethods(run *analysis.Run) bool {
	// JDK 17 to 25 apply the limit only on the way through C1.
	skipsC1 := !isTiered(run.VM) && run.VM.Version.Min >= 17 && run.VM.Version.Min <= 25
	return hasFlag(run.VM, "DontCompileHugeMethods", "false") || skipsC1 ||
		slices.ContainsFunc(run.JIT.Compilations, func(c *jit.Compilation) bool { return c.BytecodeSize > classes.HugeMethodLimit })
}

// isTiered reports whether the command line leaves C1 in front of C2.
func isTiered(vm jvm.VM) bool {
	return !hasFlag(vm, "TieredCompilation", "false") && !hasFlag(vm, "CompilationMode", "high-only")
}

// hugeCalls returns the calls of huge methods in a run's compiled code, the hottest first.
func hugeCalls(run *analysis.Run) []jit.Site {
	code := lists.Filter(run.JIT.Compilations, func(c *jit.Compilation) bool {
		return c.Tree != nil && c.State != jit.Failed && c.State != jit.Unfinished
	})
	slices.Reverse(code) // without counts, the later code tells more
	return remainingCalls(code, func(call *jit.Call) bool { return isHugeCallee(call) && call.Callee != nil })
}

func isHugeCallee(call *jit.Call) bool { return call.Size > classes.HugeMethodLimit }

func isCalledAt(m classes.HugeMethod, call *jit.Call) bool {
	return m.Same(*call.Callee) && (call.Callee.Descriptor != "" || m.Size == int(call.Size))
}

// compiledAnotherBuild reports whether the run compiled a method, which was then smaller than in the class file.
func (s *scope) compiledAnotherBuild(m jvm.Method) bool {
	return slices.ContainsFunc(s.lives, func(l *jit.Life) bool { return l.Method != nil && *l.Method == m && len(l.Versions) > 0 })
}

// isHotCall reports whether a call often reaches its callee. A virtual call's count may all be an override's.
func isHotCall(site jit.Site) bool {
	if call := site.Call; call.Weight != jit.Unknown {
		return call.Weight >= hotWeight && call.Reason() != "virtual call"
	}
	return site.Call.Reason() == "hot method too big"
}

func (s *scope) calledHugeMethod(sites []jit.Site, copies []classes.HugeMethod) candidate {
	call := sites[0].Call
	heat, cost := "Compiled code has a call of it, but the log doesn't show that it is hot. Check with a profiler.", float64(calledHugeCost)
	var includes []Kind
	if i := slices.IndexFunc(sites, isHotCall); i >= 0 {
		includes = []Kind{HotCallNotInlined}
		heat, cost = "C2 found a call of it hot.", 65+12*magnitude(max(int(sites[i].Call.Weight), hotWeight))
	}
	if s.samples.areEnough() {
		heat = ""
	}
	label := func(site jit.Site) string {
		if !hasSureTree(site.Compilation) {
			return "Called from a compilation that the text leaves open"
		}
		return "Called from " + s.siteName(site)
	}
	// The hottest call comes first, and the class file next, where a short list still shows it.
	evidence := slices.Insert(s.callEvidence(sites, label), 1, classFileEvidence(copies)...)
	f := hugeFinding(call.Callee, int(call.Size), heat, evidence)
	f.Includes = includes
	return s.samples.weighSlow(candidate{Finding: f, cost: cost}, 0, f.Method)
}

func (s *scope) hugeMethodInFiles(copies []classes.HugeMethod, hasLog bool) candidate {
	m := copies[0]
	heat, cost := "A class file can't show whether it is hot, or runs at all.", float64(idleHugeCost)
	if hasLog {
		heat = "No call of it is logged, so whether it is hot, or runs at all, is unknown."
	}
	if m.Loops {
		heat, cost = heat+" It has a loop, so even one call can take long.", loopingHugeCost
	}
	if heat += " Check with a profiler."; s.samples.areEnough() {
		heat = ""
	}
	return s.samples.weighSlow(candidate{Finding: hugeFinding(&m.Method, m.Size, heat, classFileEvidence(copies)), cost: cost}, 0, &m.Method)
}

func hugeFinding(m *jvm.Method, size int, heat string, evidence []Evidence) Finding {
	limit := number(classes.HugeMethodLimit)
	return Finding{
		Kind: HugeMethod, Method: m, Evidence: evidence, Try: []string{"-XX:-DontCompileHugeMethods"},
		Title: fmt.Sprintf("%s is too large to be compiled: %s bytes", m.Short(), number(size)),
		Advice: sentences("By default, HotSpot leaves a method with over "+limit+" bytes of bytecode to the interpreter, however hot it gets.",
			heat, "Split it, or lift the limit for all methods."),
	}
}

func classFileEvidence(copies []classes.HugeMethod) []Evidence {
	return lists.Map(firstOfEach(copies, func(m classes.HugeMethod) string { return m.Origin }), func(m classes.HugeMethod) Evidence {
		return Evidence{Label: fmt.Sprintf("%s has %s bytes of bytecode", m.Name, number(m.Size)), ClassFile: m.Origin, Method: &m.Method}
	})
}
