package scan

import (
	"bytes"
	"maps"
	"slices"
	"sync"

	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/source"
)

// zeroBlock is more NUL bytes in a row than a program prints, and far fewer than a disk's sector.
var zeroBlock = make([]byte, 16)

// zeroedLines holds the offsets of the lines in which scanners met a zeroBlock.
type zeroedLines struct {
	mu      sync.Mutex
	offsets map[int64]bool
}

// skipsZeroed reports whether the line at an offset has a zeroBlock, and notes that. What is left of such a line is the
// head of one and the tail of another.
func (s *Scanner) skipsZeroed(line []byte, offset int64) bool {
	if !bytes.Contains(line, zeroBlock) {
		return false
	}
	if z := s.text.zeroed; z != nil && !s.probing {
		z.mu.Lock()
		defer z.mu.Unlock()
		if len(z.offsets) < source.MaxEvidence {
			z.offsets[offset] = true
		}
	}
	return true
}

// Damage returns a warning about the blocks of NUL bytes in the lines that were scanned so far, or nil.
func (t *Text) Damage() []source.Notice {
	t.zeroed.mu.Lock()
	defer t.zeroed.mu.Unlock()
	if len(t.zeroed.offsets) == 0 {
		return nil
	}
	const text = "Part of the file is NUL bytes, as after a power cut, or when a log is truncated while the JVM writes it. " +
		"What stood there is lost, and the lines that the NUL bytes touch were left out."
	return []source.Notice{NewNotice(source.Warning, text, lists.Map(slices.Sorted(maps.Keys(t.zeroed.offsets)), t.File.At)...)}
}
