package idealtext

import (
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// parseFrames reads "A::f @ bci:9 (line 806) reexecute B::g @ bci:4".
func parseFrames(text string) []ir.Frame {
	var frames []ir.Frame
	for {
		name, rest, found := strings.Cut(text, " @ bci:")
		class, method, named := strings.Cut(strings.TrimPrefix(strings.TrimSpace(name), "reexecute "), "::")
		if !found || !named {
			return frames
		}
		frame := ir.Frame{Method: jvm.Method{Class: jvm.ClassName([]byte(class)), Name: jvm.DecodeName([]byte(method))}, Line: ir.Unknown}
		frame.BCI, text = cutNumber(rest, " ")
		if rest, ok := strings.CutPrefix(text, "(line "); ok {
			frame.Line, text = cutNumber(rest, ")")
		}
		frames = append(frames, frame)
	}
}

func cutNumber(text, end string) (number int, rest string) {
	digits, rest, _ := strings.Cut(text, end)
	number, err := strconv.Atoi(digits)
	if err != nil {
		return ir.Unknown, rest
	}
	return number, rest
}
