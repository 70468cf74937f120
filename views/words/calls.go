package words

import (
	"cmp"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
)

// Look is how a call's outcome is shown everywhere: a colour, and a sign, word and shape that say the same.
type Look struct {
	Sign, Word string
	diagram.Style
}

// The looks of calls.
var (
	Inlined        = Look{Sign: "✓", Word: "inlined", Style: diagram.Style{Tone: diagram.Good}}
	Intrinsic      = Look{Sign: "◆", Word: "intrinsic", Style: diagram.Style{Tone: diagram.Special, Shape: diagram.Chamfered}}
	Devirtualized  = Look{Sign: "→", Word: "devirtualized", Style: diagram.Style{Tone: diagram.Caution, Shape: diagram.Square, Stroke: diagram.Dashed}}
	Refused        = Look{Sign: "✗", Word: "not inlined", Style: diagram.Style{Tone: diagram.Trouble, Shape: diagram.Square, Stroke: diagram.Dashed}}
	RoutineRefusal = Look{Sign: "✗", Word: "not inlined", Style: diagram.Style{Tone: diagram.Routine, Shape: diagram.Square, Fill: diagram.Hollow, Stroke: diagram.Dotted}}
)

// LookOf returns the look of a call's outcome in a compiler's code. The JVM's flags decide which refusals are routine.
func LookOf(call *jit.Call, compiler jit.Compiler, vm jvm.VM) Look {
	switch call.Outcome {
	case jit.Inlined:
		return Inlined
	case jit.Intrinsic:
		return Intrinsic
	case jit.Devirtualized:
		return Devirtualized
	}
	if why, _ := jit.Explain(call.Reason(), compiler, vm); why.Routine {
		return RoutineRefusal
	}
	return Refused
}

// Verdict returns a call's outcome in few words. For a refusal, those are the JVM's reason.
func Verdict(call *jit.Call, look Look) string {
	if call.Outcome == jit.NotInlined && call.Reason() != "" {
		return look.Sign + " " + call.Reason()
	}
	return look.Sign + " " + look.Word
}

// VerdictTitle returns "Inlined late: inline (hot)", and the tone that goes with it.
func VerdictTitle(call *jit.Call, look Look) (string, diagram.Tone) {
	title := strings.ToUpper(look.Word[:1]) + look.Word[1:]
	if call.Late == jit.Late {
		title, look.Tone = title+" late", diagram.Late
	}
	if call.Reason() != "" {
		title += ": " + call.Reason()
	}
	return title, look.Tone
}

// LateMark returns what follows the Verdict of a late call, and "" for any other.
func LateMark(call *jit.Call) string {
	if call.Late == jit.Late {
		return " LATE"
	}
	return ""
}

// Shares returns the receivers that stand behind a call: its own class, or all that are known if it stayed virtual.
func Shares(call *jit.Call) []jit.Receiver {
	if call.Profile == nil || call.Profile.Total <= 0 {
		return nil
	} else if own, ok := OwnReceiver(call); ok {
		return []jit.Receiver{own}
	}
	return call.Profile.Receivers
}

// CallCount returns how often a call's bytecode ran while it was profiled, or jit.Unknown. A text log tells that only
// where it prints receivers.
func CallCount(call *jit.Call) int {
	if call.Count < 0 && call.Profile != nil {
		return call.Profile.Total
	}
	return int(call.Count)
}

// Share returns "97% Kiln$Matte".
func Share(receiver jit.Receiver, profile *jit.Profile) string {
	return Percent(receiver.Count, profile.Total) + " " + profile.Declared.Receiver(receiver.Class)
}

// SharesText returns a call's Shares as "97% Kiln$Matte, 3% Kiln$Gloss".
func SharesText(call *jit.Call) string {
	var shares []string
	for _, receiver := range Shares(call) {
		shares = append(shares, Share(receiver, call.Profile))
	}
	return strings.Join(shares, ", ")
}

// RefusalName returns "C2: too big".
func RefusalName(refusal jit.Refusal) string {
	reason := cmp.Or(refusal.Reason, "no reason given")
	if refusal.Compiler == jit.NoCompiler {
		return reason
	}
	return refusal.Compiler.String() + ": " + reason
}

// TallyText returns "12 inlined, 1 intrinsic, 3 not inlined".
func TallyText(tally jit.Tally) string {
	var parts []string
	for _, part := range []struct {
		count int
		look  Look
	}{{tally.Inlined, Inlined}, {tally.Intrinsic, Intrinsic}, {tally.Devirtualized, Devirtualized}, {tally.Failed, Refused}} {
		if part.count > 0 {
			parts = append(parts, Number(part.count)+" "+part.look.Word)
		}
	}
	if len(parts) == 0 {
		return "no calls"
	}
	return strings.Join(parts, ", ")
}

// OwnReceiver returns the profiled class that leads to a call's target.
func OwnReceiver(call *jit.Call) (jit.Receiver, bool) {
	if call.Profile == nil || call.Receiver < 0 || int(call.Receiver) >= len(call.Profile.Receivers) {
		return jit.Receiver{}, false
	}
	return call.Profile.Receivers[call.Receiver], true
}

// GraalTraceOff explains code from a JVMCI compiler that has no inline tree.
const GraalTraceOff = "Graal prints an inline tree for each method that has calls, but only " +
	"with -Dgraal.TraceInlining=true, or from JDK 22 on with -Djdk.graal.TraceInlining=true."
