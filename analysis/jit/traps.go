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
	Frames      []Frame
	Count       int
	First, Last time.Duration
	// At is the first firing.
	At source.Pos
}

// TrapSites groups the fired traps by reason, action and inlining chain, in order of first firing.
func (c *Compilation) TrapSites() []TrapSite {
	type key struct {
		reason, action string
		bci            int
	}
	var sites []TrapSite
	alike := map[key][]int{}
	for _, trap := range c.Traps {
		k := key{trap.Reason, trap.Action, Unknown}
		if len(trap.Frames) > 0 {
			k.bci = trap.Frames[0].BCI
		}
		i := slices.IndexFunc(alike[k], func(i int) bool { return slices.EqualFunc(sites[i].Frames, trap.Frames, Frame.sameAs) })
		if i < 0 {
			i, alike[k] = len(alike[k]), append(alike[k], len(sites))
			sites = append(sites, TrapSite{Reason: trap.Reason, Action: trap.Action, Frames: trap.Frames, First: trap.Time, At: trap.At})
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

// Advice that several reasons share.
const (
	warmUpBothWays  = "Once is harmless. If it hurts latency, let the warm-up take this path too, or move the rare case to a method of its own."
	warmUpAllTypes  = "Once is harmless. If it hurts latency, let the warm-up use every class that reaches this place, or give each class a call site of its own."
	testBeforeUse   = "If the program relies on the exception, test for the case instead."
	loadEarly       = "Harmless during start-up. If it comes later, load and initialize the class, or run this path once, during warm-up."
	recompilesAlone = "The next compilation does without this bet, so act only if it keeps coming back."
)

var trapReasons = map[string]struct{ meaning, advice string }{
	"unstable_if":       {"A branch went the way that it never had while it was profiled.", warmUpBothWays},
	"unstable_fused_if": {"Two tests had been merged into one, and one of them went the way that it never had.", warmUpBothWays},
	"unreached":         {"The program got to code that the compiler had left out as dead.", warmUpBothWays},
	"class_check":       {"A call or cast met a class that the compiler did not expect from the profile.", warmUpAllTypes},
	"bimorphic":         {"A call that had seen two receiver classes met a third.", warmUpAllTypes},

	"not_compiled_exception_handler": {"An exception went to a catch block that had never run, and so was not compiled.", warmUpBothWays},

	"null_check":  {"A reference that had never been null was null.", testBeforeUse},
	"range_check": {"An array index was out of bounds, or a check that stands for several indexes failed.", testBeforeUse},
	"div0_check":  {"An integer was divided by zero.", testBeforeUse},
	"array_check": {"A store into an array failed its type check, or the array was not of the exact type assumed.", "Avoid passing an array of a subtype where the code stores into an array of its supertype."},
	"null_assert": {"A value was taken to be null because its class was not loaded, and it was not null.", loadEarly},

	"speculate_class_check": {"A class guessed from the profile of another place was wrong here.", recompilesAlone},
	"speculate_null_check":  {"A value guessed to be non-null from the profile of another place was null.", recompilesAlone},
	"speculate_null_assert": {"A value guessed to be null from the profile of another place was not null.", recompilesAlone},

	"unloaded":      {"The code needed a class or constant that was not loaded or resolved when it was compiled.", loadEarly},
	"uninitialized": {"The code needed a class that was not initialized when it was compiled.", "Keep hot loops out of static initializers, and initialize the class before the hot code runs."},
	"initialized":   {"The code was compiled while a class was initializing, and the class is ready now.", "Harmless: the next compilation needs no initialization checks."},

	"predicate":                {"A check that had been hoisted out of a loop failed.", recompilesAlone},
	"profile_predicate":        {"A check that had been hoisted out of a loop on the strength of the profile failed.", recompilesAlone},
	"loop_limit_check":         {"The loop's bounds failed the check that its counter cannot overflow.", "Count with < to a limit well below Integer.MAX_VALUE."},
	"auto_vectorization_check": {"A condition of the vectorized loop, such as alignment or arrays that do not overlap, did not hold.", recompilesAlone},
	"short_running_loop":       {"A loop that was compiled for few iterations ran for many.", "Warm up with inputs as large as the real ones."},
	"intrinsic":                {"The compiler's own code for a library method got arguments that it does not cover.", "Look for unusual arguments at this call, such as an overflow or a bad range."},

	"constraint":          {"The runtime forced the frame back to the interpreter.", "Look for a class load, a debugger or an agent at the same time."},
	"receiver_constraint": {"The receiver of an interface call failed its type check.", "Look for generated bytecode or a method handle that passes an object of the wrong type."},
	"unhandled":           {"The program got to something that the compiler cannot translate.", "If it is hot, move that bytecode to a method of its own."},
	"age":                 {"The code's age counter ran out, which tells the JVM that it is still in use.", "Harmless, unless the code cache is short of room."},
	"tenured":             {"The code reached the age limit that the JVM set for it.", "Harmless, unless the code cache is short of room."},
	"rtm_state_change":    {"The JVM changed its mind on eliding locks with hardware transactions.", "If it repeats, run without -XX:+UseRTMLocking."},
	"none":                {"The compiler gave no reason.", "Look at the bytecode at this place."},

	"transfer_to_interpreter": {"Code from a JVMCI compiler asked to go on in the interpreter.", "With Truffle, look for a node that keeps specializing."},
	"unresolved":              {"Code from a JVMCI compiler needed a class, field or method that was not resolved when it was compiled.", loadEarly},
	"jsr_mismatch":            {"A JVMCI compiler met jsr and ret bytecodes that do not pair up.", "Rebuild the class for Java 7 or later, which has no such bytecodes."},
}

// ExplainTrap says what happened when a trap with this reason fired, and what to do about it. Both are empty for an
// unknown reason.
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
	actionMaybeRecompile:  "The code is discarded: for checks such as class_check at the fourth firing (PerBytecodeTrapLimit), otherwise at the first.",
	"reinterpret":         "The code is discarded, and the method gathers a new profile before it is compiled again.",
	"make_not_entrant":    "The code is discarded, and the method can be compiled again at once.",
	"make_not_compilable": "The code is discarded, and C2 will not compile the method again.",
}

// ExplainAction says what a trap's action does to the code. It is empty for an unknown action.
func ExplainAction(action string) string { return trapActions[action] }
