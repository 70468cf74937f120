package analysis

import (
	"sync"
	"time"
)

// Progress says how far a load has got.
type Progress struct {
	// Path is a file that is being read.
	Path string
	// Fraction goes from 0 to 1 over all the files, and never back.
	Fraction float64
}

const progressInterval = 50 * time.Millisecond

// meter turns the bytes that readers consume into throttled reports.
type meter struct {
	report func(Progress)

	mu          sync.Mutex
	done, total float64
	last        Progress
	reported    time.Time
}

func (m *meter) expect(weight int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.total += float64(weight)
}

// track announces a file, and returns a function that is told of each further share of it that was read. Shares
// beyond the whole are ignored, since a reader may look at some bytes twice.
func (m *meter) track(path string, weight int64) (advance func(share float64)) {
	if m.report == nil {
		return func(float64) {}
	}
	left := 1.0
	advance = func(share float64) {
		m.mu.Lock()
		defer m.mu.Unlock()
		share = min(share, left)
		left -= share
		m.done += share * float64(weight)
		if now := time.Now(); now.Sub(m.reported) >= progressInterval {
			m.reported = now
			m.last = Progress{Path: path, Fraction: min(1, max(m.last.Fraction, m.done/m.total))}
			m.report(m.last)
		}
	}
	advance(0)
	return advance
}

func (m *meter) finish() {
	if m.report != nil {
		m.report(Progress{Path: m.last.Path, Fraction: 1})
	}
}
