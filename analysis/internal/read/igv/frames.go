package igv

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/read/jvms"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// frameReader finds where nodes came from. Nodes with the same chain share its frames.
type frameReader struct {
	compiled jvm.Method
	chains   map[string][]ir.Frame
}

func newFrameReader(compiled *jvm.Method) *frameReader {
	r := &frameReader{chains: map[string][]ir.Frame{}}
	if compiled != nil {
		r.compiled = jvm.Method{Class: jvm.SimpleName(compiled.Class), Name: compiled.Name}
	}
	return r
}

func (r *frameReader) of(n *ir.Node) []ir.Frame {
	chain := jvms.OfNode(n.Spec, n.Property("jvms"))
	if chain == "" {
		return r.fromLists(strings.Fields(n.Property("bci")), strings.Fields(n.Property("line")))
	}
	frames, ok := r.chains[chain]
	if !ok {
		frames, _ = jvms.Parse[ir.Frame](chain)
		r.chains[chain] = frames
	}
	return frames
}

// fromLists serves JDKs that name no methods, so that only the outermost frame's is known. The oldest give the line
// of that frame alone.
func (r *frameReader) fromLists(bcis, lines []string) []ir.Frame {
	if len(bcis) == 0 && len(lines) == 0 {
		return nil
	}
	frames := make([]ir.Frame, max(len(bcis), len(lines)))
	at := func(list []string, frame int) int {
		if i := frame - (len(frames) - len(list)); i >= 0 {
			return number(list[i])
		}
		return ir.Unknown
	}
	for i := range frames {
		frames[i] = ir.Frame{BCI: at(bcis, i), Line: at(lines, i)}
	}
	frames[len(frames)-1].Method = r.compiled
	return frames
}
