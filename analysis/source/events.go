package source

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/fault"
)

// events shows a binary file as text, one event a line.
type events struct {
	starts []int64
	decode func(start int64) (string, error)
}

// SetEvents makes positions in a binary file show as decoded events. starts holds the offset of each event, in
// ascending order, and decode words the event at one of them. It must be safe for concurrent use.
func (f *File) SetEvents(starts []int64, decode func(start int64) (string, error)) {
	f.events.Store(&events{starts, decode})
}

// number returns the number of the last event that starts at or before an offset, from 1, or 0.
func (e *events) number(offset int64) int {
	i, _ := slices.BinarySearch(e.starts, offset+1)
	return i
}

// excerpt decodes those of the events from first to last that there are.
func (e *events) excerpt(first, last int) (lines []Line, err error) {
	defer fault.Catch(&err) // a decoder meets the file's bytes long after the load
	for n := max(first, 1); n <= min(last, len(e.starts)); n++ {
		text, err := e.decode(e.starts[n-1])
		if err != nil {
			return nil, err
		}
		lines = append(lines, Line{Number: n, Text: strings.ReplaceAll(text, "\n", " ")})
	}
	return lines, nil
}
