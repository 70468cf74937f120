package layout

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/views/diagram"
)

var twoBoxes = Graph{Nodes: []diagram.Size{{W: 40, H: 20}, {W: 40, H: 20}}, Edges: []Edge{{From: 0, To: 1}}}

func replyWithEdges(edges string) []byte {
	return []byte(`{"bb":"0,0,40,100","objects":[{"pos":"20,90"},{"pos":"20,10"}],"edges":[` + edges + `]}`)
}

func TestUnroutedEdgeIsDrawnStraight(t *testing.T) {
	result, err := readGeometry(replyWithEdges(`{"id":"0"}`), twoBoxes)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]Route{{Points: []diagram.Point{{X: 20, Y: 20}, {X: 20, Y: 80}}}}, result.Edges); diff != "" {
		t.Error(diff)
	}
}

func TestBadReplyIsAnError(t *testing.T) {
	for edges, want := range map[string]string{
		``:                               "0 of 1 edges",
		`{`:                              "invalid character",
		`{"id":"7"}`:                     "unknown edge 7",
		`{"id":"0","pos":"e,1,2 3,4 x"}`: `point "x"`,
		`{"id":"0","pos":"e,1,2"}`:       "not a curve",
	} {
		if _, err := readGeometry(replyWithEdges(edges), twoBoxes); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("edges %s: got %v, want %q", edges, err, want)
		}
	}
}
