package source

import (
	"slices"
	"sort"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/fault"
)

// EventBlock is a stretch of a binary file that starts with an event. Keeping only these saves an offset for each event.
type EventBlock struct {
	Start, End int64
	// Before is the number of events ahead of it in the file.
	Before int
}

// events shows a binary file as text, one event a line.
type events struct {
	blocks []EventBlock
	starts func(EventBlock) ([]int64, error)
	decode func(start int64) (string, error)
}

// SetEvents makes positions in a binary file show as decoded events. blocks is in ascending order, starts lists the
// offsets of the events in one, and decode words the event at an offset. Both must be safe for concurrent use.
func (f *File) SetEvents(blocks []EventBlock, starts func(EventBlock) ([]int64, error), decode func(start int64) (string, error)) {
	f.events.Store(&events{blocks, starts, decode})
}

// number returns the number of the last event that starts at or before an offset, from 1, or 0.
func (e *events) number(offset int64) int {
	i := sort.Search(len(e.blocks), func(i int) bool { return e.blocks[i].Start > offset }) - 1
	if i < 0 {
		return 0
	}
	starts, err := e.starts(e.blocks[i])
	if err != nil {
		return 0
	}
	within, _ := slices.BinarySearch(starts, offset+1)
	return e.blocks[i].Before + within
}

// excerpt decodes those of the events from first to last that there are.
func (e *events) excerpt(first, last int) (lines []Line, err error) {
	defer fault.Catch(&err) // a decoder meets the file's bytes long after the load
	from := sort.Search(len(e.blocks), func(i int) bool { return e.blocks[i].Before >= first }) - 1
	for _, block := range e.blocks[max(from, 0):] {
		if block.Before >= last {
			break
		}
		starts, err := e.starts(block)
		if err != nil {
			return nil, err
		}
		for n := max(first, block.Before+1); n <= min(last, block.Before+len(starts)); n++ {
			text, err := e.decode(starts[n-block.Before-1])
			if err != nil {
				return nil, err
			}
			lines = append(lines, Line{Number: n, Text: strings.ReplaceAll(text, "\n", " ")})
		}
	}
	return lines, nil
}
