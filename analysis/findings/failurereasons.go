package findings

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// harmlessFailures are parts of the reasons that say nothing about the method: the user's own orders, and a change in
// the JVM during the compilation, after which it is simply tried again.
var harmlessFailures = []string{
	"compilecommand", "compileroracle", "stale task", "concurrent class loading", "invalid non-klass dependency",
	"call site target change", "jvmti state change", "dtrace flags change", "rtm state change", "redefined method",
	"compilation is disabled", "retry without", "retry class loading", "dependencies failed", "dependencies invalid",
}

func isHarmless(reason string) bool { return mentions(reason, harmlessFailures) }

func mentions(reason string, parts []string) bool {
	reason = strings.ToLower(reason)
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(reason, part) })
}

// failureReasons is searched in order for a part of the JVM's wording.
var failureReasons = []struct {
	parts  []string
	advice string
	try    func(*scope, *jit.Version) []string
}{
	{parts: []string{"breakpoint"}, advice: "A debugger had a breakpoint in it, or in a method that it inlines. Measure without breakpoints."},
	{parts: []string{"holder is in error state"}, advice: "Its class failed to initialize. Look for the first ExceptionInInitializerError in the program's output."},
	{parts: []string{"method counters", "mdo allocation failed"},
		advice: "The JVM had no room in Metaspace for the method's counters or profile. Check -XX:MaxMetaspaceSize, and look for a leak of classes."},
	{parts: []string{"scratch buffer"}, advice: "The code cache had no room for C2's working buffer. Raise -XX:ReservedCodeCacheSize."},
	{parts: []string{"out of nodes", "too many nodes"}, try: moreNodes,
		advice: "C2's graph came too near to MaxNodeLimit, and the log doesn't say how many nodes would do. " +
			"Raise the limit, split the method, or keep a large callee out with -XX:CompileCommand=dontinline."},
	{parts: []string{"hit memory limit"}, try: noMemoryLimit,
		advice: "The compilation needed more memory than -XX:CompileCommand=MemLimit allows. Lift the limit, or split the method."},
	{parts: []string{"recompilationcutoff"}, advice: "It was deoptimized and recompiled too often. Its traps show why."},
	{parts: []string{"give up compiling"}, advice: "A trap with the action make_not_compilable fired in its code."},
	{parts: []string{"unbalanced monitors"},
		advice: "HotSpot could not prove that its monitorenter and monitorexit bytecodes pair up. Look at the compiler or agent that made the bytecode."},
	{parts: []string{"osr starts with non-empty stack", "stack not empty at osr"},
		advice: "Compiled code can't be entered at a loop that runs with values on the operand stack. Move the loop to a method of its own."},
	{parts: []string{"osr in finally clause"},
		advice: "Compiled code can't be entered at a loop in a jsr subroutine. Move the loop to a method of its own."},
	{parts: []string{"osr starts with an immediate trap"},
		advice: "The loop begins with code that C2 would leave to the interpreter, such as the use of a class that is not loaded. Calls of the method can still be compiled."},
	{parts: []string{"calling sequence"}, advice: "It, or a method that it calls, has more arguments than C2 can pass. Pass them in an object."},
	{parts: []string{"maxlabelrootdepth"}, advice: "An expression is nested deeper than -XX:MaxLabelRootDepth allows."},
	{parts: []string{
		"too many basic blocks", "too many local variables", "too many stack slots", "frame too large", "too large frame",
		"out of virtual registers", "inlining is too large", "codebuffer overflow", "code is too large",
	}, advice: "The method, with what was inlined into it, is over one of the compiler's limits on size. Split it."},
}

// explainFailure says what a reason means, and gives the flags that overcome it. failed may be nil.
func (s *scope) explainFailure(reason string, failed *jit.Version) (advice string, try []string) {
	if reason == "" {
		return "The log gives no reason, so the cause is unknown.", nil
	}
	for _, known := range failureReasons {
		if mentions(reason, known.parts) {
			if known.try != nil && failed != nil {
				try = known.try(s, failed)
			}
			return known.advice, try
		}
	}
	return "Hotlens knows no remedy for this reason.", nil
}

const defaultNodeLimit = 80_000

// moreNodes triples the highest limit on nodes that the run can have had.
func moreNodes(s *scope, failed *jit.Version) (flags []string) {
	limit, setForMethods := defaultNodeLimit, false
	for _, arg := range s.VM.Args {
		if n, err := strconv.Atoi(arg[strings.LastIndexAny(arg, "=, ")+1:]); err == nil && strings.Contains(arg, "MaxNodeLimit") {
			limit, setForMethods = max(limit, n), setForMethods || strings.Contains(arg, "CompileCommand")
		}
	}
	limit *= 3
	var narrow []string
	if s.VM.Version.Min >= 17 {
		narrow = s.methodOption("MaxNodeLimit", failed.Method, strconv.Itoa(limit))
	}
	// At a method handle or an invokedynamic, C2 drops the method's own limit for three times the global one. That
	// matters if it got that far, or if the global one is low.
	global, _ := s.VM.Flag("MaxNodeLimit")
	n, err := strconv.Atoi(global)
	if lowered := err == nil && n < defaultNodeLimit; narrow != nil && !lowered && failed.Tree != nil && !callsMethodHandle(failed.Tree) {
		return narrow
	}
	// The JVM doesn't start unless the fudge factor is at least 2% of the limit.
	flags = []string{"-XX:MaxNodeLimit=" + strconv.Itoa(limit), "-XX:NodeLimitFudgeFactor=" + strconv.Itoa(limit/40)}
	if setForMethods {
		flags = append(flags, narrow...)
	}
	return flags
}

func callsMethodHandle(tree *jit.Tree) bool {
	for _, call := range tree.All() {
		if call.Callee != nil && jvm.Package(call.Callee.Class) == "java.lang.invoke" {
			return true
		}
	}
	return false
}

func noMemoryLimit(s *scope, failed *jit.Version) []string {
	return s.methodOption("MemLimit", failed.Method, "0")
}

// methodOption returns the flag that gives an option a value for one method, if the method can be named.
func (s *scope) methodOption(option string, m *jvm.Method, value string) []string {
	flags := s.compileCommand(option, m)
	for i := range flags {
		flags[i] += "," + value
	}
	return flags
}
