// Package nmethod reads the listings that PrintAssembly gives: the text of an hsdis library, or MachCode's hex.
//
// A Reader only notes where each listing lies and what it is of. The instructions are parsed when it is loaded.
package nmethod

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/source"
)

// Reader finds the listings in the lines of one file.
type Reader struct {
	text     *scan.Text
	listings []*asm.Listing
	// open is the listing that the current thread is printing, or nil, and waiting holds those of the other threads.
	// Outside a LogCompilation file there is one thread.
	open    *openListing
	thread  int
	waiting map[int]*openListing
	// deoptimizing is set after the lines with which the JVM announces a header that no code follows.
	deoptimizing bool
	// lacksHsdis is set once the JVM has said so while printing code, and not while reporting a crash.
	lacksHsdis bool
	// withoutHsdis and withoutCode hold the headers that no code follows.
	withoutHsdis, withoutCode []source.Pos
}

// NewReader returns a reader for the lines of a file.
func NewReader(text *scan.Text) *Reader {
	return &Reader{text: text.Quiet(), waiting: map[int]*openListing{}}
}

// Line reads a line and reports whether it was part of a listing. Lines must come in order.
func (r *Reader) Line(line *scan.Line) bool {
	if len(line.Tags) > 0 {
		return false
	}
	if line.Escaped && line.Thread != r.thread {
		r.switchTo(line.Thread)
	}
	text := line.Text
	if r.open != nil {
		var whole bool
		if text, whole = r.open.split.join(text); !whole {
			return false
		}
	}
	parsed := parseLine(text)
	if parsed.kind == foreign && r.open != nil {
		r.open.finishHeading(parsed.text)
		parsed = parseLine(cutProgramOutput(text))
	}
	switch {
	case parsed.kind == foreign, parsed.kind == closing && r.open == nil:
		return r.readHeader(line, parsed.text)
	case r.open != nil && r.open.accepts(parsed):
	case startsListing(parsed):
		r.start(line)
	default:
		return false
	}
	d := r.open
	d.add(line, parsed)
	if parsed.kind == closing || parsed.kind == gaveUp {
		r.end()
		// Neither JDK 11's last oop map nor FCML's error ends with a line break.
		r.readHeader(line, parsed.text)
		if address, ok := decodedAddress(parsed.text); ok {
			r.start(line)
			r.open.Address, r.open.marked, r.open.opensMidLine = address, true, true
		}
	}
	return d.isListing()
}

func (r *Reader) switchTo(thread int) {
	if r.open != nil {
		r.open.interrupted, r.waiting[r.thread] = true, r.open
	}
	r.open, r.thread = r.waiting[thread], thread
	delete(r.waiting, thread)
}

// readHeader reads a listing's title and ranges. The title is never claimed, since other logs have the same line.
func (r *Reader) readHeader(line *scan.Line, text []byte) bool {
	deoptimizing := r.deoptimizing
	r.deoptimizing = scan.HasPrefix(text, "Marked for deoptimization") ||
		deoptimizing && (scan.HasPrefix(text, "dependee = ") || scan.HasPrefix(text, "context supers = "))
	if title := findTitle(text); title != nil {
		if r.end(); !deoptimizing && !line.Decorated {
			r.start(line)
			r.open.readTitle(title)
		}
		return false
	}
	if scan.HasPrefix(text, "Could not load hsdis") && (r.open == nil || inPrintout(line)) {
		r.lacksHsdis = true
	}
	if r.open == nil || r.open.codeLines > 0 {
		return false
	}
	name, addresses, ok := parseRange(text)
	if ok {
		r.open.addRange(name, addresses)
	}
	return ok
}

func (r *Reader) start(line *scan.Line) {
	r.end()
	r.open = &openListing{listing: &listing{
		Listing: asm.Listing{ID: asm.Unknown, Tier: asm.Unknown, At: r.text.File.At(line.Offset)},
		text:    r.text, escaped: line.Escaped,
	}}
	if inPrintout(line) {
		r.open.ID = line.Within.CompileID
	}
}

func inPrintout(line *scan.Line) bool {
	return line.Within != nil && line.Within.Name == "print_nmethod"
}

func (r *Reader) end() {
	d := r.open
	r.open = nil
	switch {
	case d == nil:
	case d.codeLines > 0 && d.isListing():
		d.Read = d.read
		r.listings = append(r.listings, &d.Listing)
	case d.hasHeader() && d.Version.Min < markedCode.Min && !d.marked:
		// A crash leaves the headers of the code that its registers point into in a LogCompilation file, without its banner.
		if !d.escaped || r.lacksHsdis {
			r.withoutHsdis = append(r.withoutHsdis, d.At)
		}
	case d.hasHeader():
		r.withoutCode = append(r.withoutCode, d.At)
	}
}

// Finish returns the listings in order of appearance. Call it once, after the last line.
func (r *Reader) Finish() (listings []*asm.Listing, notices []source.Notice) {
	r.end()
	for _, r.open = range r.waiting {
		r.end()
	}
	slices.SortFunc(r.listings, func(a, b *asm.Listing) int { return byOffset(a.At, b.At) })
	shareVersion(r.listings)
	return r.listings, slices.Concat(
		reportHeaders(r.withoutHsdis, "JDK 8 and 11 print code only with an hsdis library: put one in the JDK's lib folder, or run on JDK 17 or later, which needs none."),
		reportHeaders(r.withoutCode, "The output may have been cut. -XX:CompileCommand=print,Class::method prints a method's code."))
}

func byOffset(a, b source.Pos) int { return cmp.Compare(a.Offset, b.Offset) }

func reportHeaders(headers []source.Pos, advice string) []source.Notice {
	slices.SortFunc(headers, byOffset)
	lines := scan.Evidence{Count: len(headers), Lines: headers}
	return lines.Warning("compiled method has a header but no code. "+advice, "compiled methods have a header but no code. "+advice)
}
