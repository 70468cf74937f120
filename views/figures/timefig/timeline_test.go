package timefig

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/figuretest"
)

func timeModelOf(log *jit.Log) *Model { return NewModel(log, log.Lives()) }

// busyLog has a C1 and a C2 version of each method. A compilation is queued every 10 ms, waits 15 and compiles for 5.
func busyLog(compilations int) *jit.Log {
	log := &jit.Log{}
	var method *jvm.Method
	for i := range compilations {
		c, at := jit.NewCompilation(i+1), time.Duration(i)*10*time.Millisecond
		c.Queued, c.Started, c.Finished, c.State = at, at+15*time.Millisecond, at+20*time.Millisecond, jit.Installed
		c.Tier, c.Compiler = 4, jit.C2
		if i%2 == 0 {
			method, c.Tier, c.Compiler = &jvm.Method{Class: "app.Busy", Name: fmt.Sprint("m", i/2)}, 3, jit.C1
			c.Invalidation = &jit.Invalidation{Time: at + 30*time.Millisecond, Reason: "not used"}
		}
		c.Method, c.Thread = method, c.Compiler.String()+" CompilerThread0"
		log.Compilations = append(log.Compilations, c)
		log.CodeCache = append(log.CodeCache, jit.CodeCacheSample{Time: c.Finished, Free: int64(250e6 - 1000*i)})
	}
	return log
}

func boxesOfStyle(scene *diagram.Scene, style diagram.Style) []diagram.Box {
	return slices.DeleteFunc(slices.Clone(scene.Boxes), func(box diagram.Box) bool { return box.Style != style })
}

func TestTimelineOfATrapStorm(t *testing.T) {
	m := timeModelOf(figuretest.LoadRun(t, "cases/trap-storm.log").JIT)
	f := m.Frame(Options{})
	deopts := boxesOfStyle(f.Scene, deoptStyle)
	if len(deopts) != 3 {
		t.Fatalf("%d deoptimizations are marked, want the log's 3", len(deopts))
	}
	for i, want := range []float64{0.176, 0.180, 0.192} {
		center := deopts[i].Rect.Center()
		life, v := f.At(center)
		if got := f.TimeAt(center.X); math.Abs(got-want) > 1e-5 || life != m.Lives()[0] || v != life.Versions[i] {
			t.Errorf("mark %d is at %v s and picks %v, want %v s and version %d of the first lane", i, got, v, want, i)
		}
	}
	traps := 0
	for _, box := range f.Scene.Boxes {
		if n := 1; box.Tone == diagram.Caution && box.Fill == diagram.Solid {
			_, _ = fmt.Sscanf(strings.ReplaceAll(box.Tip, ",", ""), "%d traps", &n)
			traps += n
		}
	}
	if want := m.Lives()[0].Traps; traps != want {
		t.Errorf("the marks stand for %d traps, want %d", traps, want)
	}
	figuretest.WantBox(t, f.Scene, "Storm::vent ×3")
}

func TestTouchesCountsEventsAndNotLiveCode(t *testing.T) {
	m := timeModelOf(busyLog(100))
	v := m.Lives()[0].Versions[1] // queued at 10 ms, in the compiler from 25 to 30
	for r, want := range map[Range]bool{
		{}: true, {0.009, 0.011}: true, {0.012, 0.024}: false, {0.026, 0.027}: true, {0.031, 0.9}: false, {-2, 0.005}: false,
	} {
		if got := m.Touches(v, r); got != want {
			t.Errorf("Touches(%v) = %v, want %v", r, got, want)
		}
	}
}

func TestChartsGiveScalesAndValues(t *testing.T) {
	f := timeModelOf(busyLog(100)).Frame(Options{Window: Range{0.2, 0.6}})
	for _, text := range []string{"0–1 per 2 ms", "0–2 tasks", "C1 thread 0 25% busy", "0–250.0 MB, least 249.9 MB"} {
		figuretest.WantBox(t, f.Scene, text)
	}
	var tips []string
	for y := f.Plot.Y; y < f.LanesTop; y++ {
		tips = append(tips, f.TipAt(diagram.Point{X: f.x(0.317), Y: y}))
	}
	for _, want := range []string{
		"1 task queued at 0.317 s", "C1 CompilerThread0: #31 Busy::m15\n0.315 s to 0.320 s",
		"C2 CompilerThread0: idle at 0.317 s", "250.0 MB free at 0.317 s",
	} {
		if !slices.Contains(tips, want) {
			t.Errorf("no tip %q in %q", want, slices.Compact(slices.Clone(tips)))
		}
	}
}

func TestTimelineWithoutTimesKeepsTheOrderOfLines(t *testing.T) {
	log := busyLog(2)
	log.CodeCache = nil
	for i, c := range log.Compilations {
		c.Queued, c.Started, c.Finished, c.At = jit.Unknown, jit.Unknown, jit.Unknown, source.Pos{Offset: int64(100 * (i + 1))}
	}
	log.Compilations[0].Invalidation = &jit.Invalidation{Time: jit.Unknown, Reason: "not used", At: source.Pos{Offset: 5000}}
	m := timeModelOf(log)
	f := m.Frame(Options{})
	if !m.Ordered || !strings.Contains(f.Scene.Subtitle, "events 1 to 3. The log has no times") {
		t.Errorf("Ordered is %v, and the subtitle %q", m.Ordered, f.Scene.Subtitle)
	}
	figuretest.WantBox(t, f.Scene, "No times: event order")
	bar := f.Scene.Boxes[f.Scene.Find(m.Key(nil, m.Lives()[0].Versions[0]))].Rect
	if from, to := f.TimeAt(bar.X), f.TimeAt(bar.Right()); math.Abs(from-1) > 0.01 || math.Abs(to-3) > 0.01 {
		t.Errorf("the first bar runs from event %v to %v, want 1 to 3", from, to)
	}
	next := f.Scene.Boxes[f.Scene.Find(m.Key(nil, m.Lives()[0].Versions[1]))].Rect
	if math.Abs(float64(next.X-bar.Right())) > 0.01 {
		t.Errorf("the successor's bar starts at x %v, want %v, where the first ends", next.X, bar.Right())
	}
	if texts := figuretest.BoxTexts(f.Scene); slices.Contains(texts, "Queue length") || slices.Contains(texts, "Free code cache") {
		t.Errorf("charts without data are drawn: %q", texts)
	}
}

func TestTimelineDrawsOnlyWhatCanBeSeen(t *testing.T) {
	log := busyLog(20_000)
	m, size := timeModelOf(log), diagram.Size{W: 1000, H: 600}
	f := m.Frame(Options{Size: size, Charts: true, FirstLane: math.MaxInt})
	if n := len(f.Scene.Boxes); n > 1000 || f.FirstLane+f.WholeLanes != 10_000 {
		t.Errorf("%d boxes for lanes %d to %d, want under 1,000 and the last lanes", n, f.FirstLane, f.FirstLane+f.WholeLanes)
	}
	if got := Timeline(m, Options{}).Subtitle; !strings.HasPrefix(got, "30 of 10,000 methods") {
		t.Errorf("an export's subtitle is %q", got)
	}

	for _, c := range log.Compilations {
		c.Method, c.Invalidation = log.Compilations[0].Method, &jit.Invalidation{Time: c.Finished + time.Millisecond, Reason: "not used"}
	}
	m = timeModelOf(log)
	picked := m.Lives()[0].Versions[12_345]
	scene := Timeline(m, Options{Size: size, Picked: picked})
	if n := len(scene.Boxes); n > 3000 || scene.Find(m.Key(nil, picked)) == diagram.NoBox {
		t.Errorf("%d boxes for one crowded lane, want under 3,000 and the picked version among them", n)
	}
}

func TestOSRCodeHasRowsOfItsOwn(t *testing.T) {
	log := busyLog(2)
	log.Compilations[1].OSR = true
	m := timeModelOf(log)
	scene := Timeline(m, Options{})
	bar := func(i int) diagram.Box { return scene.Boxes[scene.Find(m.Key(nil, m.Lives()[0].Versions[i]))] }
	if bar(1).Rect.Y <= bar(0).Rect.Bottom() || bar(1).Shape == bar(0).Shape || !strings.HasPrefix(bar(1).Lines[0].String(), "C2 t4%") {
		t.Errorf("the OSR bar is %+v, beside %+v", bar(1), bar(0))
	}
}

func BenchmarkTimelineFrame(b *testing.B) {
	m := timeModelOf(busyLog(50_000))
	img := image.NewRGBA(image.Rect(0, 0, 1000, 600))
	var painter diagram.Painter
	for name, window := range map[string]Range{"whole": {}, "zoomed": {0, 1}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				scene := Timeline(m, Options{Size: diagram.Size{W: 1000, H: 600}, Window: window, Charts: true})
				diagram.Light.Clear(img)
				painter.Paint(img, scene, diagram.Frame{Viewport: diagram.Viewport{Zoom: 1}, Scale: 1, Palette: diagram.Light})
			}
		})
	}
}
