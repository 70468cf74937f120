package scan

import (
	"strconv"

	"github.com/hotlens/hotlens/analysis/source"
)

// Evidence counts the lines that a notice will be about, and keeps as many as the notice can point to.
type Evidence struct {
	Count int
	Lines []source.Pos
}

// Add counts a line. A position that is not valid is counted and not kept.
func (e *Evidence) Add(at source.Pos) {
	if e.Count++; at.Valid() && len(e.Lines) < source.MaxEvidence {
		e.Lines = append(e.Lines, at)
	}
}

// AddAll counts lines that come after those so far.
func (e *Evidence) AddAll(later Evidence) {
	e.Count += later.Count
	e.Lines = append(e.Lines, later.Lines[:min(len(later.Lines), source.MaxEvidence-len(e.Lines))]...)
}

// Warning returns a warning about the lines, or nil if there are none. Its text is their count, and then one or many.
func (e *Evidence) Warning(one, many string) []source.Notice {
	if e.Count == 0 {
		return nil
	}
	if e.Count == 1 {
		many = one
	}
	return []source.Notice{{Severity: source.Warning, Text: strconv.Itoa(e.Count) + " " + many, Evidence: e.Lines}}
}
