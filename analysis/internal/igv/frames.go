package igv

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// frameReader finds where nodes came from. Nodes with the same chain share its frames.
type frameReader struct {
	compiled jvm.Method
	chains   map[string][]ir.Frame
	methods  map[string]jvm.Method
}

func newFrameReader(compiled *jvm.Method) *frameReader {
	r := &frameReader{chains: map[string][]ir.Frame{}, methods: map[string]jvm.Method{}}
	if compiled != nil {
		r.compiled = jvm.Method{Class: jvm.SimpleName(compiled.Class), Name: compiled.Name}
	}
	return r
}

func (r *frameReader) of(n *ir.Node) []ir.Frame {
	jvms := n.Property("jvms")
	if jvms == "" {
		return r.fromLists(strings.Fields(n.Property("bci")), strings.Fields(n.Property("line")))
	}
	frames, ok := r.chains[jvms]
	if !ok {
		frames = r.fromChain(jvms)
		r.chains[jvms] = frames
	}
	return frames
}

// fromChain reads "HashMap::remove @ bci:9 (line 806) T::work @ bci:4 (line 12) reexecute".
func (r *frameReader) fromChain(jvms string) []ir.Frame {
	const separator = " @ bci:"
	frames := make([]ir.Frame, 0, strings.Count(jvms, separator))
	for {
		method, rest, ok := strings.Cut(jvms, separator)
		if !ok {
			return frames
		}
		bci, rest, _ := strings.Cut(rest, " ")
		frame := ir.Frame{Method: r.method(method), BCI: number(bci), Line: ir.Unknown}
		rest = strings.TrimPrefix(rest, "reexecute ")
		if line, ok := strings.CutPrefix(rest, "(line "); ok {
			line, rest, _ = strings.Cut(line, ")")
			frame.Line = number(line)
		}
		frames, jvms = append(frames, frame), strings.TrimPrefix(rest, " reexecute ")
	}
}

func (r *frameReader) method(text string) jvm.Method {
	m, ok := r.methods[text]
	if !ok {
		class, name, _ := strings.Cut(strings.TrimSpace(text), "::")
		m = jvm.Method{Class: jvm.DecodeName([]byte(class)), Name: jvm.DecodeName([]byte(name))}
		r.methods[text] = m
	}
	return m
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
