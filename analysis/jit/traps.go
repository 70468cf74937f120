package jit

import (
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/source"
)

// TrapSite is the firings of one uncommon trap in one compilation.
type TrapSite struct {
	Reason, Action string
	// Frames is the inlining chain, innermost first.
	Frames []Frame
	// Resumed, DebugID and Guard are as in FiredTrap.
	Resumed     bool
	DebugID     int
	Guard       *Guard
	Count       int
	First, Last time.Duration
	// At is the first firing.
	At source.Pos
}

// TrapSites groups the fired traps by reason, action, inlining chain and debug id, in order of first firing.
func (c *Compilation) TrapSites() []TrapSite {
	type key struct {
		reason, action string
		bci, debugID   int
	}
	var sites []TrapSite
	alike := map[key][]int{}
	for _, trap := range c.Traps {
		k := key{trap.Reason, trap.Action, Unknown, trap.DebugID}
		if len(trap.Frames) > 0 {
			k.bci = trap.Frames[0].BCI
		}
		i := slices.IndexFunc(alike[k], func(i int) bool { return slices.EqualFunc(sites[i].Frames, trap.Frames, Frame.sameAs) })
		if i < 0 {
			i, alike[k] = len(alike[k]), append(alike[k], len(sites))
			sites = append(sites, TrapSite{
				Reason: trap.Reason, Action: trap.Action, Frames: trap.Frames, Resumed: trap.Resumed, DebugID: trap.DebugID,
				Guard: trap.Guard, First: trap.Time, At: trap.At,
			})
		}
		site := &sites[alike[k][i]]
		site.Count++
		site.Last = trap.Time
	}
	return sites
}

func (f Frame) sameAs(other Frame) bool {
	return f.BCI == other.BCI && (f.Method == other.Method || f.Method != nil && other.Method != nil && f.Method.Same(*other.Method))
}

// KeepCause is why C2 made a trap keep its code, however often it fires.
type KeepCause uint8

// The causes. Each has its own marker in LogCompilation.
const (
	KeepUnexplained KeepCause = iota
	HotThrow                  // an implicit exception is thrown often, and no preallocated one can stand in
	MethodCutoff              // the compilation's methods lost their code too often: PerMethodRecompilationCutoff
	BytecodeCutoff            // traps that had cost code before did so too often: PerBytecodeRecompilationCutoff
)

// Advice that several reasons share.
const (
	warmUpBothWays  = "Once is harmless. If it hurts latency, let the warm-up take this path too, or move the rare case to a method of its own."
	warmUpAllTypes  = "Once is harmless. If it hurts latency, let the warm-up use every class that reaches this place, or give each class a call site of its own."
	testBeforeUse   = "If the program relies on the exception, test for the case instead."
	loadEarly       = "Harmless during start-up. If it comes later, load and initialize the class, or run this path once, during warm-up."
	recompilesAlone = "As a rule the next compilation does without this bet, so act only if it keeps coming back."
)

var trapReasons = map[string]struct{ meaning, advice string }{
	"unstable_if":       {"A branch or a switch went a way that it never had while it was profiled.", warmUpBothWays},
	"unstable_fused_if": {"Two tests had been merged into one, and one of them went the way that it never had.", warmUpBothWays},
	"unreached":         {"The program got to code that had never run and was left out, such as a cold branch or a catch block.", warmUpBothWays},
	"class_check":       {"A call, a cast or an instanceof met a class that the profile had not shown, or a cast failed.", warmUpAllTypes},
	"bimorphic":         {"A call that had seen two receiver classes met a third.", warmUpAllTypes},

	"not_compiled_exception_handler": {"An exception was thrown where none had been, so the way to its handler was not compiled.", warmUpBothWays},

	"null_check":  {"A reference was null: either it was used, which throws, or the profile had never shown null there.", testBeforeUse},
	"range_check": {"An index was out of bounds, or a check that stands for several indexes or comparisons failed.", testBeforeUse},
	"div0_check":  {"An integer division or remainder had a divisor of zero. Graal gives the same reason to an overflow in Math.addExact and its like.", testBeforeUse},
	"array_check": {"A store into an array failed its type check, or the array was not of the exact type assumed.", "Avoid passing an array of a subtype where the code stores into an array of its supertype."},
	"null_assert": {"A value was not null. It was taken to be, because the profile had shown only null there or because its class was not loaded.", "Once is harmless. If it hurts latency, let the warm-up pass a value that is not null."},

	"speculate_class_check": {"A class guessed from the profile of another place was wrong here.", recompilesAlone},
	"speculate_null_check":  {"A value guessed to be non-null from the profile of another place was null.", recompilesAlone},
	"speculate_null_assert": {"A value guessed to be null from the profile of another place was not null.", recompilesAlone},

	"unloaded":      {"The code needed a class or constant that was not loaded or resolved when it was compiled.", loadEarly},
	"uninitialized": {"The code needed a class that was not initialized: not yet, not fully, or never, because its initializer threw.", "Harmless during start-up. If it keeps coming back, look for a static initializer that failed or is still running."},
	"initialized":   {"The code was compiled while a class was initializing, and the class is ready now.", "Harmless: the next compilation needs no initialization checks."},

	"predicate":                {"A check that had been hoisted out of a loop failed.", recompilesAlone},
	"profile_predicate":        {"A check that had been hoisted out of a loop on the strength of the profile failed.", recompilesAlone},
	"loop_limit_check":         {"A loop's bounds failed the check that its counter gets to the limit without overflowing.", "Count with < to a limit well below Integer.MAX_VALUE."},
	"auto_vectorization_check": {"A condition of the vectorized loop, such as alignment or arrays that do not overlap, did not hold.", recompilesAlone},
	"short_running_loop":       {"A loop that was compiled for few iterations ran for many.", "Warm up with inputs as large as the real ones."},
	"intrinsic":                {"The compiler's own code for a library method got arguments that it does not cover.", "Look for unusual arguments at this call, such as an overflow or a bad range."},

	"constraint":          {"On entry to C2's OSR code, a local did not have the type that the compiler had worked out for it. A JVMCI compiler also gives this reason to other conditions of its own.", "Once is harmless: as a rule, a path to the loop had not run when it was compiled."},
	"receiver_constraint": {"The receiver of an inlined virtual call was not of the class that declares the target.", "That should never happen: look for unverified bytecode, or a fault in the JVM."},
	"unhandled":           {"The program got to something that compiled code leaves to the interpreter, such as a bytecode that must throw a linkage error, or a throw that a debugger or an agent watches.", "If it is hot, look for such an error that is caught, and run without the debugger or agent."},
	"age":                 {"The code was held to be too old.", "Harmless, unless it keeps coming back."},
	"tenured":             {"The code's age counter ran out, which tells the JVM that it is still in use.", "Harmless, unless the code cache is short of room."},
	"rtm_state_change":    {"The JVM changed its mind on eliding locks with hardware transactions.", "If it repeats, run without -XX:+UseRTMLocking."},
	"none":                {"The compiler gave no reason.", "Look at the bytecode at this place."},

	"unreached0":              {"Code from a JVMCI compiler got to a branch that had never been taken, and so had been left out.", warmUpBothWays},
	"type_checked_inlining":   {"A call that a JVMCI compiler had inlined for the receiver classes in its profile met another.", warmUpAllTypes},
	"optimized_type_check":    {"A type test that a JVMCI compiler had cut down to the classes in its profile met another.", warmUpAllTypes},
	"aliasing":                {"References that a JVMCI compiler took to be different were the same.", recompilesAlone},
	"transfer_to_interpreter": {"Code from a JVMCI compiler asked to go on in the interpreter.", "With Truffle, look for a node that keeps specializing."},
	"unresolved":              {"Code from a JVMCI compiler needed a class, field or method that was not resolved when it was compiled.", loadEarly},
	"jsr_mismatch":            {"A JVMCI compiler met jsr and ret bytecodes that do not pair up.", "Rebuild the class for Java 7 or later, which has no such bytecodes."},
}

// ExplainTrap says what happened when a trap with this reason fired, and what to do about it. Both are empty for an
// unknown reason. A name with "_or_" is taken as C2's: for a JVMCI compiler's code, pass the second part.
func ExplainTrap(reason string) (meaning, advice string) {
	reason, _, _ = strings.Cut(reason, "_or_")
	entry := trapReasons[reason]
	return entry.meaning, entry.advice
}

// The actions that need not discard the code.
const (
	actionNone           = "none"
	actionMaybeRecompile = "maybe_recompile"
)

var trapActions = map[string]string{
	actionNone:            "The call goes on in the interpreter and the code is kept, so every firing pays again.",
	actionMaybeRecompile:  "The code is discarded: by the fourth firing for checks such as class_check (PerBytecodeTrapLimit), otherwise at the first.",
	"reinterpret":         "The code is discarded, and the method gathers a new profile before it is compiled again.",
	"make_not_entrant":    "The code is discarded, and the method can be compiled again at once.",
	"make_not_compilable": "The code is discarded, and the method is not compiled at tier 4 again.",
}

// ExplainAction says what a trap's action does to the code. It is empty for an unknown action.
func ExplainAction(action string) string { return trapActions[action] }
