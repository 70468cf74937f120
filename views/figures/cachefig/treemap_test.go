package cachefig

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/figuretest"
)

// longTailMap has JDK classes of falling size in packages of falling size, and one small class of an application.
func longTailMap() *aot.Map {
	m := &aot.Map{Regions: []aot.Region{{Name: "header", Size: 1000}, {Name: "rw", Size: 3e6}, {Name: "ro", Size: 1e6}}}
	for i := range 2000 {
		name := fmt.Sprintf("jdk.p%d.ConcurrentNavigableTable%d", i/20, i)
		m.Assets = append(m.Assets, aot.Asset{Type: aot.Class, Name: name, Size: uint32(400_000 / (i + 1)), Owner: aot.NoAsset})
	}
	m.Assets = append(m.Assets, aot.Asset{Type: aot.Class, Name: "kiln.Oven", Size: 1000, Owner: aot.NoAsset},
		aot.Asset{Type: aot.Symbol, Size: 1e6, Owner: aot.NoAsset})
	return m
}

func wantUnclipped(t *testing.T, scene *diagram.Scene) {
	t.Helper()
	for _, box := range scene.Boxes {
		need := diagram.Measure(box.Lines...)
		need.W, need.H = need.W-diagram.PaddingX, need.H-2*diagram.PaddingY
		if box.Centered {
			need.W -= diagram.PaddingX
		}
		if len(box.Lines) > 0 && (need.W > box.Rect.W+0.01 || need.H > box.Rect.H) {
			t.Errorf("%v doesn't fit in %v", box.Lines, box.Rect)
		}
	}
}

func TestTreemapFitsAndNeverOverlaps(t *testing.T) {
	m := longTailMap()
	root := m.Usage()
	for _, path := range []string{"all", "package jdk", "package jdk.p9", "class kiln.Oven", "group symbols"} {
		for _, size := range []diagram.Size{{W: 760, H: 560}, {W: 240, H: 300}} {
			scene := Treemap(m, root.Find(path), size)
			wantUnclipped(t, scene)
			if bounds := scene.Bounds(); bounds.X < 0 || bounds.Y < 0 || bounds.Right() > size.W+0.01 || bounds.Bottom() > size.H+0.01 {
				t.Errorf("%s: %v is not within %v", path, bounds, size)
			}
			cells := slices.DeleteFunc(slices.Clone(scene.Boxes), func(box diagram.Box) bool { return box.Backdrop || box.Tip == "" })
			for i, cell := range cells {
				for _, other := range cells[:i] {
					if cell.Rect.Grow(-0.01).Overlaps(other.Rect) {
						t.Errorf("%s: %q overlaps %q", path, cell.Tip, other.Tip)
					}
				}
			}
		}
	}
}

func TestTreemapShowsProportionsAndTheApplication(t *testing.T) {
	m := longTailMap()
	root := m.Usage()
	scene := Treemap(m, root, diagram.Size{W: 760, H: 560})
	area := func(key diagram.Key) float64 {
		rect := scene.Boxes[scene.Find(key)].Rect.Grow(1)
		return float64(rect.W * rect.H)
	}
	if got, want := area("package jdk")/area("group symbols"), float64(root.Find("package jdk").Bytes)/1e6; math.Abs(got-want) > 0.001 {
		t.Errorf("the JDK has %.3f times the area of the symbols, want %.3f", got, want)
	}
	if box := scene.Boxes[scene.Find("package kiln")]; box.Style != appCellStyle || box.Tip != "kiln\n1,000 B in 1 asset, 0.02% of all" {
		t.Errorf("the application's package is %+v", box)
	}
	if !slices.ContainsFunc(figuretest.BoxTexts(scene), func(text string) bool { return strings.Contains(text, " more") }) {
		t.Error("the small packages are not merged")
	}
	figuretest.WantBox(t, scene, "rw 75%")
	figuretest.WantBox(t, scene, "ro 1.0 MB")
}

func TestTreemapOfAMapWithoutAssets(t *testing.T) {
	m := &aot.Map{}
	figuretest.WantBox(t, Treemap(m, m.Usage(), diagram.Size{W: 760, H: 560}), "No sizes of assets.  -Xlog:aot+map=debug adds them (cds+map up to JDK 24).")
}

func TestExportedTreemapNamesSmallCellsInFootnotes(t *testing.T) {
	m := longTailMap()
	scene, err := Treemap(m, m.Usage().Find("package jdk"), diagram.Size{W: 240, H: 300}).Exported(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	wantUnclipped(t, scene)
	all, numbered := strings.Join(figuretest.BoxTexts(scene), "\n"), 0
	for _, box := range scene.Boxes {
		if box.Key != "" && len(box.Lines) == 1 && strings.HasPrefix(box.Lines[0].String(), "[") {
			numbered++
			if name, _, _ := strings.Cut(box.Tip, "\n"); !strings.Contains(all, box.Lines[0].String()+" "+name+" ") {
				t.Errorf("no footnote says that %s is %s", box.Lines[0], name)
			}
		}
	}
	if numbered == 0 || strings.Contains(all, "…") {
		t.Errorf("%d numbered cells in\n%s", numbered, all)
	}
}
