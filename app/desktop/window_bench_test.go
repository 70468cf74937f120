package desktop

import (
	"runtime"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
)

// These measure the window's own work on a large log, without OpenGL.

// first returns the first widget of a kind in the current view.
func first[W any](b *testing.B, s testShell) (none W) {
	for _, object := range test.LaidOutObjects(s.current.Content()) {
		if w, ok := object.(W); ok {
			return w
		}
	}
	b.Fatalf("%s has no such widget", s.current.name)
	return none
}

type anyTable interface {
	fyne.Widget
	Step(rows int)
	SortBy(title string, descending bool)
}

// BenchmarkWindowDrop goes from the drop to a drawn tree, and reports the longest that the UI goroutine was kept busy.
func BenchmarkWindowDrop(b *testing.B) {
	s, log := newTestShell(b), fixture.Large(b)
	var longest time.Duration
	for b.Loop() {
		s.closeAll()
		s.openPaths([]string{log})
		for s.busy() {
			job := <-s.queue
			start := time.Now()
			job()
			longest = max(longest, time.Since(start))
		}
	}
	b.ReportMetric(longest.Seconds()*1000, "longest-stall-ms")
}

func benchmarkActions(b *testing.B, s testShell, view report.View, sortBy []string, filters []string) {
	s.Go(report.Place{View: view})
	table, filter := first[anyTable](b, s), first[*widgets.Search](b, s)
	for _, action := range []struct {
		name string
		do   func(turn int)
	}{
		{"select", func(int) { table.Step(-1) }},
		{"sort", func(turn int) { table.SortBy(sortBy[turn%len(sortBy)], true) }},
		{"filter", func(turn int) { filter.SetText(filters[turn%len(filters)]) }},
		{"switch", func(turn int) { s.Go(report.Place{View: []report.View{report.OverviewView, view}[turn%2]}) }},
	} {
		b.Run(string(view)+"/"+action.name, func(b *testing.B) {
			for turn := 0; b.Loop(); turn++ {
				action.do(turn)
				s.settle()
			}
		})
	}
}

func BenchmarkWindowActions(b *testing.B) {
	s := newTestShell(b)
	s.drop(fixture.Large(b))
	benchmarkActions(b, s, report.InliningView, []string{"method", "native"}, []string{"e", "Type*visit", ""})
	benchmarkActions(b, s, report.LifecycleView, []string{"method", "traps"}, []string{"e", "Type*visit", ""})
}

func BenchmarkWindowAssets(b *testing.B) {
	s := newTestShell(b)
	s.drop(fixture.Corpus(b, "aot/jdk25/trace.map.zst"))
	first[*widgets.Choice](b, s).Press(1)
	benchmarkActions(b, s, report.AOTCacheView, []string{"name", "type", "bytes"}, []string{"e", "String*get", ""})
}

// BenchmarkWindowReopen opens and closes the log 20 times, and reports how the heap has grown since the first.
func BenchmarkWindowReopen(b *testing.B) {
	s, log := newTestShell(b), fixture.Large(b)
	reopen := func() float64 {
		s.drop(log)
		s.closeAll()
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / (1 << 20)
	}
	before := reopen()
	after := before
	for b.Loop() {
		for range 19 {
			after = reopen()
		}
	}
	b.ReportMetric(before, "closed-MiB")
	b.ReportMetric(after-before, "growth-MiB")
}
