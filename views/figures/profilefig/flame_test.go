package profilefig

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/layout"
)

func TestOnlyCallsFromCompiledCodeAreMarked(t *testing.T) {
	var b profile.Builder
	frame := func(name string, mode profile.Mode) int32 {
		return b.Frame(b.Method(jvm.Method{Class: "A", Name: name}), 1, 1, mode)
	}
	main, loop, small, big := frame("main", profile.Interpreted), frame("loop", profile.Compiled), frame("small", profile.Inlined), frame("big", profile.Compiled)
	whole := b.Stack(profile.Stack{Frames: []int32{big, small, loop, main}})
	cut := b.Stack(profile.Stack{Frames: []int32{big}, Truncated: true})
	b.CPU.Samples = []profile.Sample{{Stack: whole}, {Stack: cut}, {Stack: whole}}
	f := NewFlame(b.Select(profile.Scope{}).Tree(profile.Shape{}))
	var got []string
	for i, node := range f.Nodes {
		got = append(got, fmt.Sprint(f.Names(i)[2], " ", node.Total, " ", node.Called))
	}
	if want := []string{"all 3 0", "main 2 0", "loop 2 0", "small 2 0", "big 2 2", "truncated 1 0", "big 1 0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestExportListsTheNamesThatHaveNoRoom(t *testing.T) {
	const leaves = 25
	var b profile.Builder
	frame := func(name string) int32 {
		return b.Frame(b.Method(jvm.Method{Class: "A", Name: name}), 1, 1, profile.Interpreted)
	}
	for i := range leaves {
		stack := []int32{frame(fmt.Sprint("aLeafWithALongName", i))}
		for depth := range 40 {
			stack = append(stack, frame(fmt.Sprint("aCallerWithALongName", depth)))
		}
		b.CPU.Samples = append(b.CPU.Samples, profile.Sample{Stack: b.Stack(profile.Stack{Frames: stack})})
	}
	scene := Scene(b.Select(profile.Scope{}), profile.Shape{BottomUp: true})
	listed := 0
	for _, line := range scene.Boxes[len(scene.Boxes)-1].Lines[1:] {
		entry := strings.Fields(line.String())
		if !slices.ContainsFunc(scene.Boxes, func(box diagram.Box) bool {
			return len(box.Lines) == 1 && box.Lines[0].String() == entry[0] && strings.HasPrefix(box.Tip, entry[1])
		}) {
			t.Errorf("no box goes with %q", line)
		}
		listed += strings.Count(line.String(), "aLeaf")
	}
	if listed != leaves {
		t.Errorf("%d of the %d running methods are listed", listed, leaves)
	}
}

// million returns samples of 200,000 stacks that are 30 to 90 deep, and fork unevenly among 20,000 methods.
func million() *profile.Selection {
	var b profile.Builder
	random, frames := rand.New(rand.NewPCG(1, 2)), make([]int32, 20_000)
	for i := range frames {
		method := b.Method(jvm.Method{Class: fmt.Sprint("org.example.Class", i/10), Name: fmt.Sprint("method", i), Descriptor: "(I)V"})
		frames[i] = b.Frame(method, 1, 1, []profile.Mode{profile.Compiled, profile.Inlined, profile.Inlined, profile.Interpreted}[i%4])
	}
	for range 200_000 {
		stack, at := make([]int32, 30+random.IntN(60)), 0
		for depth := range slices.Backward(stack) {
			if at = (at*31 + 7) % len(frames); at%3 == 0 {
				at = (at + int(random.ExpFloat64())) % len(frames)
			}
			stack[depth] = frames[at]
		}
		sample := profile.Sample{Stack: b.Stack(profile.Stack{Frames: stack})}
		b.CPU.Samples = append(b.CPU.Samples, sample, sample, sample, sample, sample)
	}
	return b.Select(profile.Scope{})
}

func BenchmarkMillionSamples(b *testing.B) {
	s := million()
	var f *Flame
	b.Run("build", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			f = NewFlame(s.Tree(profile.Shape{}))
		}
		b.ReportMetric(float64(len(f.Nodes)), "nodes")
	})
	if f == nil {
		f = NewFlame(s.Tree(profile.Shape{}))
	}
	b.Run("zoom and paint", func(b *testing.B) {
		var painter diagram.Painter
		icicle, img := f.Icicle(nil), image.NewRGBA(image.Rect(0, 0, 1400, 800))
		for b.Loop() {
			scene := icicle.Scene(layout.Whole, diagram.Size{W: 1400, H: 800})
			diagram.Light.Clear(img)
			painter.Paint(img, scene, diagram.Frame{Viewport: diagram.Viewport{Zoom: 1}, Scale: 1, Palette: diagram.Light})
		}
	})
}
