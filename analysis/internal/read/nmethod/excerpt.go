package nmethod

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

// Excerpt is a stretch of an hsdis listing that another tool has quoted.
type Excerpt struct {
	lines []quotedLine
	// Hex is set if the code is MachCode, in which an excerpt need not start at an instruction, or has bytes before
	// its mnemonics, as that of Azul Prime does.
	Hex bool
}

type quotedLine struct {
	text   []byte
	offset int64
	// wanted is set on the lines for which the excerpt was made, and starts on the first of another method's.
	wanted, starts bool
}

// Add takes the next line, without what the tool added to it. It reports whether that is a line of code.
func (e *Excerpt) Add(text []byte, offset int64, wanted bool) bool {
	line := parseLine(text)
	e.lines = append(e.lines, quotedLine{slices.Clone(text), offset, wanted, line.kind == opening || line.kind == closing})
	e.Hex = e.Hex || line.kind == codeLine && (startsRow(line.text) || startsWithBytes(line.text))
	return line.kind == codeLine
}

func startsWithBytes(text []byte) bool {
	return len(text) > len("c5 db") && allHex(text[:2]) && text[2] == ' ' && allHex(text[3:5]) && text[5] == ' '
}

// own returns the lines without those of the methods before and after, into which a tool's margin can reach.
func (e *Excerpt) own() []quotedLine {
	from, to, found := 0, len(e.lines), false
	for i, line := range e.lines {
		switch {
		case line.wanted:
			to, found = len(e.lines), true
		case line.starts && !found:
			from = i
		case line.starts:
			to = min(to, i)
		}
	}
	if !found {
		return e.lines
	}
	return e.lines[from:to]
}

// Describe gives a listing what the lines tell of its method and its JDK.
func (e *Excerpt) Describe(l *asm.Listing) {
	d := openListing{listing: &listing{Listing: asm.Listing{Version: l.Version}}}
	for _, line := range e.own() {
		d.add(new(scan.Line), parseLine(line.text))
	}
	l.Version = d.Version
	if l.Method != nil && d.Method != nil && d.Method.WithoutDescriptor() == *l.Method {
		l.Method = d.Method
	}
}

// Code parses the instructions, as part of a listing in a file.
func (e *Excerpt) Code(l *asm.Listing, text *scan.Text) *asm.Code {
	b := body{listing: &listing{Listing: *l, text: text}}
	for _, line := range e.own() {
		b.add(line.text, line.offset)
	}
	b.parseInstructions()
	b.link()
	b.markSections()
	b.code.Cut = true
	return new(b.code)
}
