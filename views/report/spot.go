package report

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// Spot is a place in the program, as any view can name it and any other may have something on it. It is the subject
// of "show in…". The more of it is set, the more exact the answer.
type Spot struct {
	// ID is a compile id, or jit.Unknown.
	ID int
	// Frames is a bytecode in that compilation with its inlining chain, innermost first, or empty.
	Frames []jit.Frame
	// Method is what the user picked: a call's callee, or else the method that was compiled or holds the bytecode.
	Method *jvm.Method
	// Class is set where there is no Method.
	Class string
}

// CompilationSpot returns the spot of a compilation, or of a bytecode in it. Graphs and listings leave out packages
// or descriptors, so the frames are completed from the inline tree where there is one.
func CompilationSpot(c *jit.Compilation, frames ...jit.Frame) Spot {
	spot := Spot{ID: c.ID, Frames: slices.Clone(frames), Method: c.Method}
	if len(frames) == 0 {
		return spot
	}
	if outermost := frames[len(frames)-1].Method; c.Method != nil && (outermost == nil || outermost.Name == c.Method.Name) {
		spot.Frames[len(frames)-1].Method = c.Method
	}
	if body, ok := c.Locate(spot.Frames); ok && len(body) > 0 {
		site, _ := c.Site(body)
		spot.Frames = slices.Concat([]jit.Frame{{Method: site.Call.Callee, BCI: frames[0].BCI}}, site.Frames())
	}
	spot.Method = spot.Frames[0].Method
	return spot
}

// printedFrame is a frame as graphs and listings both give it.
type printedFrame = struct {
	Method    jvm.Method
	BCI, Line int
}

// Chain returns the frames of a node or an instruction as those of a Spot.
func Chain[F ~printedFrame](frames []F) []jit.Frame {
	chain := make([]jit.Frame, len(frames))
	for i, f := range frames {
		frame := printedFrame(f)
		chain[i] = jit.Frame{Method: &frame.Method, BCI: frame.BCI}
	}
	return chain
}

// SiteSpot returns the spot of a call.
func SiteSpot(site jit.Site) Spot {
	return Spot{ID: site.Compilation.ID, Frames: site.Frames(), Method: site.Call.Callee}
}

// Names reports whether a compilation, known by its id and method, is the spot's or, if that has no id, of its method.
func (s Spot) Names(id int, method *jvm.Method) bool {
	if s.ID != jit.Unknown {
		return id == s.ID
	}
	return s.Method != nil && method != nil && s.Method.Same(*method)
}

// Covers reports whether a chain of frames, innermost first, lies at the spot's bytecode or is inlined there.
func (s Spot) Covers(frames []jit.Frame) bool {
	inlined := len(frames) - len(s.Frames)
	return len(s.Frames) > 0 && inlined >= 0 && slices.EqualFunc(frames[inlined:], s.Frames, func(a, b jit.Frame) bool {
		return a.BCI == b.BCI && (a.Method == nil || b.Method == nil || a.Method.Name == "" || a.Method.Name == b.Method.Name)
	})
}
