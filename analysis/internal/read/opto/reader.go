// Package opto reads PrintOptoAssembly, which is C2's own notation for the code that it made.
//
// A Reader only notes where each listing lies and whose it is. The instructions are parsed when they are loaded.
package opto

import (
	"bytes"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/source"
)

// maxGap is the most foreign lines in a row that a listing without a closing rule outlasts.
const maxGap = 50

// Reader finds the listings in the lines of one file.
type Reader struct {
	text     *scan.Text
	listings []*asm.Listing
	// open is the listing being printed. The JVM prints one at a time, under a lock.
	open *openListing

	// banners holds C2's banners, which are all that a product JVM prints.
	banners []source.Pos
	// filled is set once anything has shown what the banners were for.
	filled bool
}

// NewReader returns a reader for the lines of a file.
func NewReader(text *scan.Text) *Reader {
	return &Reader{text: text.Quiet()}
}

// Line reads a line and reports whether it was part of a listing. Lines must come in order.
func (r *Reader) Line(line *scan.Line) bool {
	if len(line.Tags) > 0 {
		return false
	}
	if e := r.open; e != nil && line.Escaped && line.Thread == e.thread && line.Within != e.within {
		r.end()
	}
	text := unbold(line.Text)
	switch {
	case scan.HasPrefix(text, "====="):
		r.readBanner(line)
		return false // it heads a listing of machine code too
	case scan.HasPrefix(text, "-----"):
		return r.readRule(line, text)
	case scan.HasPrefix(text, "{method}") && len(scan.TrimBlanks(text)) == len("{method}"):
		if r.open == nil || r.open.stage != title {
			r.start(line)
		}
		r.open.stage = record
		return true
	case r.open == nil:
		return r.readOutside(line)
	case line.Escaped && line.Thread != r.open.thread:
		return false
	}
	return r.readInside(line)
}

func (r *Reader) readBanner(line *scan.Line) {
	if !r.filled && bytes.Contains(line.Text, []byte("= C2-compiled nmethod =")) {
		r.banners = append(r.banners, r.text.File.At(line.Offset))
	}
}

// readRule reads a row of dashes, with or without a title in it.
func (r *Reader) readRule(line *scan.Line, text []byte) bool {
	words := bytes.Trim(text, "- ")
	if id, ok := bytes.CutPrefix(words, []byte("MetaData before Compile_id = ")); ok {
		r.start(line).setTitle(id, title)
		return true
	}
	if id, ok := bytes.CutPrefix(words, []byte("OptoAssembly for Compile_id = ")); ok {
		if e := r.open; e == nil || e.stage > record || e.ID != asm.Unknown && e.ID != leadingNumber(id) {
			r.start(line)
		}
		r.open.setTitle(id, signature)
		return true
	}
	switch {
	case scan.HasPrefix(words, "RuntimeStub "):
		r.start(line).stub = true
		return true
	case string(words) == "Assembly":
		r.filled = true
		r.end()
	case len(words) == 0 && r.open != nil && r.open.titled && len(text) >= ruleLength:
		r.open.closed = true
		r.end()
		return true
	}
	return false
}

// readOutside reads the frame layout that follows a banner, and finds pasted code that has no heading.
func (r *Reader) readOutside(line *scan.Line) bool {
	text := line.Text
	if len(text) <= minOffsetDigits || scan.IsBlank(text[0]) {
		return false
	}
	if text[0] == '#' {
		layout := len(r.banners) > 0 && (text[1] == 'r' && scan.IsDigit(text[2]) || scan.HasPrefix(text, "# -- Old "))
		r.filled = r.filled || layout
		return layout
	}
	if _, digits := leadingHex(unbold(text)); digits < minOffsetDigits {
		return false
	}
	row := parseRow(text, false)
	if row.kind != header && (row.kind != node || !bytes.Contains(row.text, []byte(trapCall))) {
		return false
	}
	return r.start(line).add(line, row)
}

func (r *Reader) readInside(line *scan.Line) bool {
	e := r.open
	if scan.HasPrefix(line.Text, "Compiled method (") || scan.HasPrefix(line.Text, "Decoding ") {
		r.end()
		return false
	}
	if e.stage != body && e.readHeading(line.Text) {
		return true
	}
	row := e.rows.parse(line.Text, e.squeezed)
	if row.kind == header && !e.continuesWith(row.text) {
		e = r.start(line)
	}
	ours := e.add(line, row)
	if e.gap > maxGap && !e.titled {
		r.end()
	}
	return ours
}

func (r *Reader) start(line *scan.Line) *openListing {
	r.end()
	r.open = newOpenListing(r.text, line)
	return r.open
}

func (r *Reader) end() {
	e := r.open
	if r.open = nil; e == nil || !e.titled && e.stage != body {
		return // other options print a {method} record too
	}
	if r.filled = true; !e.stub {
		r.listings = append(r.listings, e.listing())
	}
}

// Finish returns the listings in order of appearance. Call it once, after the last line.
func (r *Reader) Finish() (listings []*asm.Listing, notices []source.Notice) {
	r.end()
	if r.filled || len(r.banners) == 0 {
		return r.listings, nil
	}
	const text = "C2's listings are empty: PrintOptoAssembly needs a debug JVM, and a product JVM prints only its banners. " +
		"Use -XX:CompileCommand=print,Class::method instead, which works on a product JVM from JDK 17 on without hsdis."
	return lists.Map(r.banners, emptyListing), []source.Notice{scan.NewNotice(source.Warning, text, r.banners...)}
}
