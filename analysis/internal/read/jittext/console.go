package jittext

import (
	"time"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/source"
)

// startError bounds the error in a start that is worked out from a line's wall-clock time and uptime.
const startError = 5 * time.Millisecond

var (
	printCompilationClock = &contract.Clock{Exact: true, InText: true, StartError: startError}
	// Two outputs of -Xlog can have decorators that round differently.
	xlogClock = &contract.Clock{StartError: startError}
)

// NewLineReader returns a Reader for a console that other formats share.
func NewLineReader(text *scan.Text) contract.LineReader { return NewReader(text.File) }

// Take is Line, for a console.
func (r *Reader) Take(line *scan.Line) bool {
	taken := r.Line(line)
	if taken && line.Decorated {
		r.clock = xlogClock
	}
	return taken
}

// Finish adds the runs to a console.
func (r *Reader) Finish(c *contract.Console) (notices []source.Notice) {
	traits, found := contract.Traits{Rank: contract.RankText, Clock: r.clock, Sequential: true}, 0
	for _, run := range r.Runs() {
		notices = append(notices, run.Notices...)
		if log := run.JIT; len(log.Compilations)+len(log.Dependencies)+len(log.NotCompilable)+len(log.CodeCache)+len(log.VectorReasons) > 0 {
			c.AddRecord(found, contract.NewRecord(c.File, traits, run.VM, log))
			found++
		}
	}
	c.NothingFlushed = found == 0 && r.sawCodeCacheLog
	return notices
}
