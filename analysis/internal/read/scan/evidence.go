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

// Notice returns a notice about the lines, or nil if there are none. Its text is their count, and then one or many.
func (e *Evidence) Notice(severity source.Severity, one, many string) []source.Notice {
	if e.Count == 0 {
		return nil
	}
	return []source.Notice{NewNotice(severity, Counted(e.Count, one, many), e.Lines...)}
}

// Warning is Notice for a warning.
func (e *Evidence) Warning(one, many string) []source.Notice {
	return e.Notice(source.Warning, one, many)
}

// NewNotice returns a notice that points to as many of the lines as it may.
func NewNotice(severity source.Severity, text string, lines ...source.Pos) source.Notice {
	return source.Notice{Severity: severity, Text: text, Evidence: lines[:min(len(lines), source.MaxEvidence)]}
}

// Counted returns a number and the words that go with it.
func Counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}
