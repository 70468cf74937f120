package figures

import (
	"cmp"
	"fmt"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
)

// Look is how a call's outcome is shown everywhere: a colour, and a sign, word and shape that say the same.
type Look struct {
	Sign, Word string
	diagram.Style
}

var (
	inlinedLook   = Look{"✓", "inlined", diagram.Style{Tone: diagram.Good}}
	intrinsicLook = Look{"◆", "intrinsic", diagram.Style{Tone: diagram.Special, Shape: diagram.Chamfered}}
	boundLook     = Look{"→", "devirtualized", diagram.Style{Tone: diagram.Caution, Shape: diagram.Square, Stroke: diagram.Dashed}}
	refusedLook   = Look{"✗", "not inlined", diagram.Style{Tone: diagram.Trouble, Shape: diagram.Square, Stroke: diagram.Dashed}}
	routineLook   = Look{"✗", "not inlined", diagram.Style{Tone: diagram.Routine, Shape: diagram.Square, Fill: diagram.Hollow, Stroke: diagram.Dotted}}
	lateStyle     = diagram.Style{Tone: diagram.Late, Stroke: diagram.Thick}
	subjectStyle  = diagram.Style{Tone: diagram.Accent, Stroke: diagram.Thick}
	contextStyle  = diagram.Style{Tone: diagram.Routine, Fill: diagram.Hollow}
)

// LookOf returns the look of a call's outcome in a compiler's code.
func LookOf(call *jit.Call, compiler jit.Compiler) Look {
	switch call.Outcome {
	case jit.Inlined:
		return inlinedLook
	case jit.Intrinsic:
		return intrinsicLook
	case jit.Devirtualized:
		return boundLook
	}
	if why, _ := jit.Explain(call.Reason(), compiler, jvm.VM{}); why.Routine {
		return routineLook
	}
	return refusedLook
}

// outcomeLegend explains the looks, in a fixed order, of which a picture uses any.
func outcomeLegend(boxes []diagram.Box) []diagram.LegendEntry {
	var legend []diagram.LegendEntry
	for _, entry := range []diagram.LegendEntry{
		{Label: inlinedLook.Word, Style: inlinedLook.Style},
		{Label: intrinsicLook.Word, Style: intrinsicLook.Style},
		{Label: "late", Style: lateStyle},
		{Label: boundLook.Word, Style: boundLook.Style},
		{Label: refusedLook.Word, Style: refusedLook.Style},
		{Label: "routine refusal", Style: routineLook.Style},
	} {
		for _, box := range boxes {
			if box.Tone == entry.Tone && box.Stroke == entry.Stroke {
				legend = append(legend, entry)
				break
			}
		}
	}
	return legend
}

// maxName is the most characters of a name that a box shows.
const maxName = 34

// Verdict returns a call's outcome in few words. For a refusal, those are the JVM's reason.
func Verdict(call *jit.Call, look Look) string {
	if call.Outcome == jit.NotInlined && call.Reason() != "" {
		return look.Sign + " " + call.Reason()
	}
	return look.Sign + " " + look.Word
}

// CalleeSize returns "365 B", or "? B".
func CalleeSize(size int32) string {
	if size == jit.Unknown {
		return "? B"
	}
	return Number(size) + " B"
}

// callBox returns the box of a call, named for the method at one of its ends.
func callBox(name string, call *jit.Call, compiler jit.Compiler) diagram.Box {
	look := LookOf(call, compiler)
	box := diagram.Box{Style: look.Style, Lines: []diagram.Line{
		{{Text: fmt.Sprintf("@%d ", call.BCI), Tone: diagram.Routine}, {Text: diagram.Shorten(name, maxName), Bold: true}},
		diagram.Text(diagram.Shorten(Verdict(call, look), maxName+10), look.Tone),
	}}
	if call.Late == jit.Late {
		box.Tone, box.Stroke = lateStyle.Tone, lateStyle.Stroke
		box.Lines[1] = append(box.Lines[1], diagram.Span{Text: " LATE", Tone: diagram.Late, Bold: true})
	}
	return box
}

// Shares returns the receivers that stand behind a call: its own class, or all that are known if it stayed virtual.
func Shares(call *jit.Call) []jit.Receiver {
	switch {
	case call.Profile == nil || call.Profile.Total <= 0:
		return nil
	case call.Receiver >= 0 && int(call.Receiver) < len(call.Profile.Receivers):
		return call.Profile.Receivers[call.Receiver : call.Receiver+1]
	}
	return call.Profile.Receivers
}

// Share returns "97% Kiln$Matte".
func Share(receiver jit.Receiver, profile *jit.Profile) string {
	return Percent(receiver.Count, profile.Total) + " " + jvm.SimpleName(receiver.Class)
}

// RefusalName returns "C2: too big".
func RefusalName(refusal jit.Refusal) string {
	reason := cmp.Or(refusal.Reason, "no reason given")
	if refusal.Compiler == jit.NoCompiler {
		return reason
	}
	return refusal.Compiler.String() + ": " + reason
}
