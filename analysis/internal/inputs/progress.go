package inputs

import (
	"sync"
	"time"
)

const progressInterval = 50 * time.Millisecond

// meter turns the bytes that readers consume into throttled reports.
type meter struct {
	report func(path string, fraction float64)

	mu          sync.Mutex
	done, total float64
	path        string // the last that was reported
	fraction    float64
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
			m.path, m.fraction = path, min(1, max(m.fraction, m.done/m.total))
			m.report(m.path, m.fraction)
		}
	}
	advance(0)
	return advance
}

func (m *meter) finish() {
	if m.report != nil {
		m.report(m.path, 1)
	}
}
