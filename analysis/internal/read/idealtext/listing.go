package idealtext

import (
	"bytes"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/jvms"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// layout is the way that a listing was printed, as its heading tells.
type layout uint8

const (
	bare       layout = iota // no heading: an old JDK's graph, or a fragment
	byPhase                  // "AFTER: …"
	byBlock                  // "BB#000:"
	byDistance               // dump_bfs
)

// listing is where a graph lies in its file, and what can be said of it without loading it.
type listing struct {
	text    *scan.Text
	at      source.Pos
	spans   []scan.Span
	escaped bool
	layout  layout
	// columns names what dump_bfs prints before each idx.
	columns []string

	phase        string
	compileID    int
	method       *jvm.Method
	osr          bool
	nodes, edges int
	// incomplete is set on what should be a whole graph but lacks nodes.
	incomplete bool
}

// listingCounter counts a listing while its lines arrive.
type listingCounter struct {
	*listing
	within *scan.Element
	block  int
	seen   map[nodeKey]struct{}
	// missingInputs holds the inputs that had no line yet when they were named.
	missingInputs []nodeKey
}

func (t *listingCounter) has(key nodeKey) bool {
	_, seen := t.seen[key]
	return seen
}

// accepts reports whether a node can be part of the listing. Nothing else marks the end of one.
func (t *listingCounter) accepts(n *nodeLine) bool {
	return !t.has(n.key) && (t.layout != byDistance || len(splitColumns(n.columns)) >= len(t.columns))
}

func (t *listingCounter) add(n *nodeLine) {
	t.seen[n.key] = struct{}{}
	for _, in := range n.inputs {
		if t.has(in.key) {
			t.edges++
		} else {
			t.missingInputs = append(t.missingInputs, in.key)
		}
	}
	if t.method == nil && bytes.Contains(n.details, []byte(jvmsMark)) {
		_, _, madeAt := splitDetails(string(n.details))
		if frames, _ := jvms.Parse[ir.Frame](madeAt); len(frames) > 0 {
			t.method = &frames[len(frames)-1].Method
		}
	}
	// The final code has no line for its start node, but still has the call that frees the interpreter's frame.
	t.osr = t.osr || string(n.name) == "StartOSR" ||
		bytes.HasPrefix(n.name, []byte("CallLeaf")) && bytes.Contains(n.details, []byte("OSR_migration_end"))
}

// endsWith reports whether a node is a Root that comes after all its exits, which is how old JDKs end a graph.
func (t *listingCounter) endsWith(n *nodeLine) bool {
	return string(n.name) == "Root" && len(n.inputs) > 1 &&
		!slices.ContainsFunc(n.inputs, func(in input) bool { return !t.has(in.key) })
}

func (t *listingCounter) finish() *listing {
	t.nodes = len(t.seen)
	for _, key := range t.missingInputs {
		switch {
		case t.has(key):
			t.edges++
		case t.layout == byPhase || t.layout == bare && t.within != nil:
			t.incomplete = true
		}
	}
	return t.listing
}
