package findings

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jit"
)

// jvmCrash gives one case for a JVM that died, whatever time is asked about. It outranks all else.
func jvmCrash(s *scope) []candidate {
	crash := s.Crash
	if crash == nil {
		return nil
	}
	f := Finding{Kind: JVMCrash, Evidence: crashEvidence(s)}
	c := s.JIT.ByID(crash.CompileID)
	if crash.Site == jit.InCompiler || crash.Site == jit.InCompiledCode || crash.Site == jit.InInterpreter {
		if f.Method = crash.Method; c != nil {
			f.Method = cmp.Or(c.Method, f.Method)
		}
	}
	switch exclude := s.compileCommand("exclude", f.Method); {
	case crash.Site == jit.InCompiler && c != nil:
		f.Title, f.Try = fmt.Sprintf("The JVM died in %s compilation %d of %s", compilerOf(c), c.ID, shortName(f.Method)), exclude
		f.Advice = "The compiler failed while it worked on this method. Excluding the method keeps it from both compilers, so it runs " +
			"in the interpreter. If the trouble is in a method that was inlined, the crash can come back in another caller. " +
			"Unless an option of this run asked for the crash, try the JDK's latest update, and report it with the replay_pid file."
	case crash.Site == jit.InCompiledCode:
		f.Title = "The JVM died in the compiled code of " + shortName(f.Method)
		if c != nil {
			f.Title += fmt.Sprintf(", %s compilation %d", compilerOf(c), c.ID)
		}
		f.Advice = "The report doesn't say who is at fault. The code, or a method inlined in it, may have used a bad address through " +
			"Unsafe or foreign memory, something else may have damaged the heap, or the compiler may have made wrong code."
		if exclude != nil {
			f.Advice += " If the JVM dies with " + exclude[0] + " too, this compilation was not the cause."
		}
	default:
		f.Title, f.Advice = crashSites[crash.Site].title, crashSites[crash.Site].advice
		if f.Method != nil {
			f.Title += ", in " + f.Method.Short()
		}
	}
	if crash.HeaderOnly {
		if crash.Site == jit.InVM || crash.Site == jit.InNativeCode {
			f.Advice = "This text doesn't name the thread, so it may have been a compiler's or the collector's."
		}
		f.Advice = sentences(f.Advice, "Open the JVM's whole hs_err file for the rest.")
	} else if crash.Site == jit.InVM || crash.Site == jit.InNativeCode {
		f.Title += ", outside the JIT"
	}
	return []candidate{{Finding: f, cost: math.Inf(1)}}
}

const stackTells = "The report's stack shows how the thread got there."

var crashSites = map[jit.CrashSite]struct{ title, advice string }{
	jit.UnknownSite:   {"The JVM died of a fatal error", "The report doesn't say in what code."},
	jit.InCompiler:    {"The JVM died in a compiler's thread", "This text doesn't name the compilation."},
	jit.InInterpreter: {"The JVM died in the interpreter, outside the JIT", "The frame that failed was not compiled. " + stackTells},
	jit.InStub:        {"The JVM died in one of its stubs", "The JVM generates such routines for compiled and interpreted code alike. " + stackTells},
	jit.InNativeCode:  {"The JVM died in native code", "The frame that failed is a library's, and the thread was not compiling. " + stackTells},
	jit.InVM:          {"The JVM died in the VM's own code", "The thread was not compiling. " + stackTells},
	jit.InCollector: {"The JVM died in the garbage collector, outside the JIT",
		"The report doesn't say whether the collector is at fault, or met a heap that something else had damaged."},
	jit.OutOfJavaMemory: {"The JVM ran out of memory and ended itself, outside the JIT",
		"-XX:+CrashOnOutOfMemoryError turns the first OutOfMemoryError into a crash. The message says what ran out."},
	jit.OutOfNativeMemory: {"The JVM ran out of native memory",
		"The system refused the JVM memory. The thread that asked need not be the one that had used it up."},
	jit.BySentSignal: {"The JVM died of a signal that was sent to it, outside the JIT",
		"No instruction failed: the signal came from kill or its like. The report's siginfo line can name the sender."},
}

// compilerOf returns "C2's", or "its" where the compiler is unknown.
func compilerOf(c *jit.Compilation) string {
	if c.Compiler == jit.NoCompiler {
		return "its"
	}
	return c.Compiler.String() + "'s"
}

func crashEvidence(s *scope) []Evidence {
	crash := s.Crash
	c := s.JIT.ByID(crash.CompileID)
	failure := Evidence{Label: cmp.Or(crash.Error, "A fatal error") + when(crash.Time), At: crash.At}
	if crash.Message != "" {
		failure.Label += ": " + crash.Message
	}
	evidence := []Evidence{failure}
	if crash.TaskAt.Valid() && c != nil {
		evidence = append(evidence, Evidence{Label: "The thread was compiling " + codeName(c), At: crash.TaskAt, Compilation: c})
	}
	if crash.FrameAt.Valid() && crash.Site != jit.BySentSignal {
		frame := Evidence{Label: "The frame: " + crash.Frame, At: crash.FrameAt}
		if !crash.TaskAt.Valid() {
			frame.Compilation = c
		}
		evidence = append(evidence, frame)
	}
	if i := slices.IndexFunc(s.Listings, func(l *asm.Listing) bool { return l.CrashPC != 0 }); i >= 0 {
		l := s.Listings[i]
		evidence = append(evidence, Evidence{Label: fmt.Sprintf("The instruction at %#x", l.CrashPC), At: l.At, Compilation: c, Listing: l})
	}
	if crash.Thread != "" {
		evidence = append(evidence, Evidence{Label: "The thread: " + crash.Thread, At: crash.ThreadAt})
	}
	return evidence
}
