package formats

import (
	"strconv"
	"testing"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

const manyLines = 3 * batchesInFlight * batchLines

func TestRelayCopiesLinesInOrder(t *testing.T) {
	taken := 0
	r := startRelay(func(line *scan.Line) bool {
		if want := strconv.Itoa(taken); string(line.Text) != want || string(line.Tags) != want || string(line.Level) != want {
			t.Errorf("line %s has text %q, tags %q and level %q", want, line.Text, line.Tags, line.Level)
		}
		taken++
		return true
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

func TestRelayPassesOnWhatIsNotTaken(t *testing.T) {
	next := int64(0)
	r := startRelay(func(line *scan.Line) bool { return line.Offset%3 != 0 }, func(line *scan.Line) bool {
		if line.Offset != next {
			t.Errorf("got line %d, want %d", line.Offset, next)
		}
		next += 3
		return true
	})
	for i := range int64(manyLines) {
		r.pass(&scan.Line{Offset: i})
	}
	if r.stop(); next != manyLines {
		t.Errorf("the lines stopped before %d, want %d", next, manyLines)
	}
}

func TestRelayBringsAPanicBack(t *testing.T) {
	decline := func(*scan.Line) bool { return false }
	r := startRelay(decline, func(*scan.Line) bool { panic("broken") }, decline)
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
