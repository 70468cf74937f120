package ir_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/analysis/internal/read/igv"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestInferredCategoriesAgreeWithC2(t *testing.T) {
	t.Run("small", func(t *testing.T) { checkCategories(t, fixture.Path("graph/small.xml.gz")) })
	for _, name := range []string{"loops", "together", "cut", "large"} {
		t.Run(name, func(t *testing.T) { checkCategories(t, fixture.Corpus(t, "graph/"+name+".xml.gz")) })
	}
}

func checkCategories(t *testing.T, path string) {
	text, err := scan.NewText(fixture.Open(t, path))
	if err != nil {
		t.Fatal(err)
	}
	documents, err := igv.Read(t.Context(), text)
	if err != nil {
		t.Fatal(err)
	}
	nodes, wrong, mistakes := 0, 0, map[string]int{}
	for _, c := range documents[0].Compilations {
		for _, phase := range c.Phases {
			g, err := phase.Load(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			stated := slices.Clone(g.Nodes)
			ir.InferCategories(g)
			nodes += len(stated)
			for i, n := range g.Nodes {
				if stated[i].CategoryInferred || !n.CategoryInferred {
					t.Fatalf("wrongly marked: %s", n.Dump)
				}
				if n.Category != stated[i].Category {
					wrong++
					mistakes[fmt.Sprintf("%s %.12s is %s, not %s;", n.Name, n.Spec, stated[i].Category, n.Category)]++
				}
			}
		}
	}
	if nodes == 0 || wrong > 0 {
		t.Errorf("%d of %d nodes are wrong: %v", wrong, nodes, mistakes)
	}
}
