package analysis

import (
	"strconv"
	"testing"

	"github.com/hotlens/hotlens/analysis/internal/scan"
)

const manyLines = 3 * batchesInFlight * batchLines

func TestRelayCopiesLinesInOrder(t *testing.T) {
	taken := 0
	r := startRelay(func(line *scan.Line) {
		if want := strconv.Itoa(taken); string(line.Text) != want || string(line.Tags) != want || string(line.Level) != want {
			t.Errorf("line %s has text %q, tags %q and level %q", want, line.Text, line.Tags, line.Level)
		}
		taken++
	})
	var reused []byte
	for i := range int64(manyLines) {
		reused = strconv.AppendInt(reused[:0], i, 10)
		r.pass(&scan.Line{Text: reused, Decorators: scan.Decorators{Decorated: true, Level: reused, Tags: reused}})
	}
	if r.stop(); taken != manyLines {
		t.Errorf("%d lines were taken, want %d", taken, manyLines)
	}
}

func TestRelayBringsAPanicBack(t *testing.T) {
	r := startRelay(func(*scan.Line) { panic("broken") })
	for range manyLines {
		r.pass(new(scan.Line))
	}
	defer func() {
		if fault := recover(); fault != "broken" {
			t.Errorf("recovered %v, want the reader's panic", fault)
		}
	}()
	r.stop()
}
