// Package jvms reads the chain of inlined methods that C2 prints for a JVM state.
package jvms

import (
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// Mark stands between the method and the bci of each frame.
const Mark = " @ bci:"

// unknown is the value that the models give to a missing bci or line.
const unknown = -1

// Frame is the shape that the models' frames share.
type Frame interface {
	~struct {
		Method    jvm.Method
		BCI, Line int
	}
}

// Parse reads the frames in "A::f @ bci:9 (line 806) reexecute B::g @ bci:4", innermost first. It skips what stands
// before a frame, and returns what follows the last.
func Parse[F Frame](text string) (frames []F, rest string) {
	for {
		before, after, found := strings.Cut(text, Mark)
		colons := strings.LastIndex(before, "::")
		if !found || colons < 0 {
			return frames, text
		}
		// A method's name can hold spaces, as Kotlin's tests do.
		class, name := before[strings.LastIndexByte(before[:colons], ' ')+1:colons], before[colons+len("::"):]
		bci, after := cutNumber(after, " ")
		line := unknown
		text = after
		if after, ok := strings.CutPrefix(strings.TrimPrefix(text, "reexecute "), "(line "); ok {
			line, text = cutNumber(after, ")")
		}
		method := jvm.Method{Class: jvm.ClassName([]byte(class)), Name: jvm.DecodeName([]byte(name))}
		frames = append(frames, F{Method: method, BCI: bci, Line: line})
	}
}

func cutNumber(text, end string) (number int, rest string) {
	digits, rest, _ := strings.Cut(text, end)
	number, err := strconv.Atoi(digits)
	if err != nil {
		return unknown, rest
	}
	return number, rest
}

// OfNode picks the chain of an ideal node. A call's details end in its own; the other, which says where the node was
// made, can name another site.
func OfNode(details, madeAt string) string {
	if strings.Contains(details, Mark) {
		return details
	}
	return madeAt
}
