package jit

import (
	"slices"
	"strconv"
)

// Guard is the node of a Graal dump at which a trap fired.
type Guard struct {
	// Graph is an ir.Phase.Index. Node and Name are the node's ID and Name in that graph.
	Graph      int
	Node, Name string
	// Frames is the bytecode that the node stands for, innermost first, and Lines is parallel to it. They are empty
	// if the dump has no position for the node.
	Frames []Frame
	Lines  []SourceLine
	// Inferred is set where Frames is not the node's own position: it is the call that the nodes around it point to,
	// or a later check whose stricter test the node has taken over.
	Inferred bool
	// Merged is set, in place of Frames, where the node stands for the same check on several branches. It has their lines.
	Merged []SourceLine
	// ResumedAt is the frames of the log, which say where the interpreter resumed.
	ResumedAt []Frame
}

// SourceLine is a line of a source file. Its Number is Unknown for a class without line numbers.
type SourceLine struct {
	File   string
	Number int
}

// String returns "Kiln.java:41", or "" for an unknown line.
func (l SourceLine) String() string {
	if l.Number == Unknown {
		return ""
	}
	return l.File + ":" + strconv.Itoa(l.Number)
}

// GuardLine returns the source line that a failed guard gives for the innermost of some frames, or "".
func (c *Compilation) GuardLine(frames []Frame) string {
	for _, guard := range c.Guards {
		if i := len(guard.Frames) - len(frames); len(frames) > 0 && i >= 0 && slices.EqualFunc(guard.Frames[i:], frames, Frame.sameAs) {
			return guard.Lines[i].String()
		}
	}
	return ""
}
