package join

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// jvmciReasons holds what a JVMCI compiler means by the trap numbers that it shares with C2. Logs spell them
// "null_assert_or_unreached0", and readers keep the first part.
var jvmciReasons = map[string]string{
	"null_assert":        "unreached0",
	"intrinsic":          "type_checked_inlining",
	"bimorphic":          "optimized_type_check",
	"short_running_loop": "aliasing",
}

// withJVMCI returns the log with JVMCI code read as that compiler means it. It comes after the merge, since the file
// that has a trap need not be the one that names the compiler. If isTopTier is set, what a text log took for C2's code
// is that compiler's.
func withJVMCI(log *jit.Log, isTopTier bool) *jit.Log {
	affected := func(c *jit.Compilation) bool {
		return c.Compiler == jit.JVMCI || isTopTier && c.Compiler == jit.C2 || endedByExit(c)
	}
	if log == nil || !slices.ContainsFunc(log.Compilations, affected) {
		return log
	}
	// Other snapshots share what the readers made.
	result := *log
	result.Compilations = slices.Clone(log.Compilations)
	callees, atExit := calleesOf(log), map[jvm.Method]bool{}
	for i, c := range log.Compilations {
		if !affected(c) {
			continue
		}
		own := *c
		own.Compiler, own.Traps = jit.JVMCI, slices.Clone(c.Traps)
		for j := range own.Traps {
			trap := &own.Traps[j]
			trap.Reason, trap.Resumed = cmp.Or(jvmciReasons[trap.Reason], trap.Reason), true
		}
		if c.Tree != nil {
			own.Tree = new(*c.Tree)
			own.Tree.Calls = callees.describe(c.Tree.Calls, c.Method)
		}
		if endedByExit(c) {
			own.State, own.Failure, own.Finished = jit.Unfinished, "", jit.Unknown
			if c.Method != nil {
				atExit[c.Method.WithoutDescriptor()] = true
			}
		}
		result.Compilations[i] = &own
	}
	result.NotCompilable = slices.DeleteFunc(slices.Clone(log.NotCompilable), func(n jit.NotCompilable) bool {
		return n.Method != nil && atExit[n.Method.WithoutDescriptor()] && n.Reason == "MethodCompilable_never"
	})
	return &result
}

// endedByExit reports whether a task failed only because the JVM was exiting. It then fails all that JVMCI has not
// done, and bans the methods of those in the queue.
func endedByExit(c *jit.Compilation) bool {
	return c.State == jit.Failed && (strings.Contains(c.Failure, "JVMCI shutdown") || strings.Contains(c.Failure, "compilation during shutdown"))
}

// callees holds a method with the descriptor that each invoke has. Graal's trace has no descriptors, but C1 has
// mostly compiled the same bytecode.
type callees map[invoke]*jvm.Method

type invoke struct {
	caller jvm.Method
	bci    int32
}

func calleesOf(log *jit.Log) callees {
	all := callees{}
	var add func(calls []jit.Call, caller *jvm.Method)
	add = func(calls []jit.Call, caller *jvm.Method) {
		for i := range calls {
			if call := &calls[i]; caller != nil && caller.Descriptor != "" && call.Callee != nil && call.BCI != jit.Unknown {
				all[invoke{*caller, call.BCI}] = call.Callee
				add(call.Calls, call.Callee)
			}
		}
	}
	for _, c := range log.Compilations {
		if c.Compiler == jit.C1 && c.Tree != nil {
			add(c.Tree.Calls, c.Method)
		}
	}
	return all
}

// describe returns a copy of a method's calls in which the callees have descriptors, as far as those are known.
func (all callees) describe(calls []jit.Call, caller *jvm.Method) []jit.Call {
	if caller == nil || caller.Descriptor == "" {
		return calls
	}
	calls = slices.Clone(calls)
	for i := range calls {
		call := &calls[i]
		if known := all[invoke{*caller, call.BCI}]; known != nil && call.Callee != nil && known.Name == call.Callee.Name {
			if known.Class != call.Callee.Class { // an override
				known = &jvm.Method{Class: call.Callee.Class, Name: known.Name, Descriptor: known.Descriptor}
			}
			call.Callee = known
		}
		call.Calls = all.describe(call.Calls, call.Callee)
	}
	return calls
}
