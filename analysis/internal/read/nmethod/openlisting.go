package nmethod

import (
	"bytes"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// longestInstruction is the most bytes that an instruction has on any CPU.
const longestInstruction = 15

// openListing is a listing whose lines are still coming.
type openListing struct {
	*listing
	codeLines int
	// address is that of the latest line of code, and steps counts those that closely followed the one before.
	address uint64
	steps   int
	// marked is set once a line has been seen that only a listing has.
	marked bool
	// inStubs is set from the first label of the stubs on, after which an entry point is another listing's.
	inStubs bool
	// interrupted is set if another thread wrote since the latest line.
	interrupted bool
	// outermost is the method of the latest scope line, while nothing else names the listing.
	outermost *jvm.Method
	split     splitLine
	// heading is the start of a "# {method}" line that other output ran into.
	heading []byte
}

// startsListing reports whether a listing, or a pasted part of one, can start with a line.
func startsListing(line parsedLine) bool {
	switch line.kind {
	case opening, label, groupNote:
		return true
	case frameLine:
		return parseMethodLine(line.text) != nil
	case codeLine:
		return startsRow(line.text) || startsInstruction(line.text)
	default:
		return false
	}
}

func (d *openListing) hasHeader() bool { return d.layout.whole.to != 0 }

// isListing reports whether the lines are more than other output that happens to start with an address.
func (d *openListing) isListing() bool { return d.marked || d.hasHeader() || d.steps > 0 }

// accepts reports whether a line can continue the listing.
func (d *openListing) accepts(line parsedLine) bool {
	switch line.kind {
	case opening, constantRow:
		// A disassembler that gives up at once leaves an opening with no code, and the next listing has its own.
		_, another := decodedAddress(line.text)
		return d.codeLines == 0 && (!another || d.Address == 0)
	case label:
		return d.codeLines == 0 || string(line.text) != firstLabel && !d.inStubs || isStubLabel(string(line.text))
	case codeLine, groupNote:
		if end := d.layout.codeEnd(); end != 0 && (line.address < d.layout.whole.from || line.address >= end) {
			return false
		}
		return d.codeLines == 0 || line.address > d.address && (d.isListing() || startsListing(line))
	default:
		return true
	}
}

func (d *openListing) add(line *scan.Line, parsed parsedLine) {
	if len(d.spans) == 0 || d.interrupted {
		d.spans, d.interrupted = append(d.spans, scan.Span{From: line.Offset}), false
	}
	d.spans[len(d.spans)-1].To = line.Offset + 1
	switch parsed.kind {
	case codeLine:
		d.addCode(parsed)
		if i := bytes.IndexByte(parsed.text, ';'); i >= 0 {
			d.addComment(parsed.text[i:])
		}
	case opening, label:
		d.addMark(string(parsed.text))
		if address, ok := decodedAddress(parsed.text); ok {
			d.Address = address
		}
	case frameLine:
		if d.Method == nil || d.Method.Descriptor == "" {
			d.addMethod(parseMethodLine(parsed.text))
		}
		if d.heading = nil; d.Method == nil {
			d.heading = bytes.Clone(parsed.text)
		}
	case comment, groupNote:
		d.addComment(parsed.text)
	case closing:
		d.hintFromOopMap(parsed.text)
	}
}

func (d *openListing) addCode(line parsedLine) {
	if d.codeLines == 0 {
		if startsRow(line.text) {
			d.Form, d.marked = asm.MachCode, true
			d.hint(markedCode)
		} else if startsInstruction(line.text) || !d.marked {
			d.Form = asm.Hsdis
		}
	} else if line.address-d.address <= longestInstruction {
		d.steps++
	}
	if d.Method == nil {
		d.Method = d.outermost // the chain is whole, since code follows it
	}
	d.codeLines++
	d.address = line.address
}

func (d *openListing) addMark(mark string) {
	d.marked = true
	d.inStubs = d.inStubs || isStubLabel(mark)
	switch mark {
	case machCodeMark:
		d.Form = asm.MachCode
		d.hint(markedCode)
	case hsdisMark:
		d.Form = asm.Hsdis
		d.hint(markedCode)
	case deoptLabel:
		d.hint(deoptCode)
	case deoptLabel26:
		d.hint(deoptEntryPoint)
	}
}

func (d *openListing) addMethod(method *jvm.Method) {
	if method != nil {
		d.Method, d.marked = method, true
	}
}

func (d *openListing) addComment(text []byte) {
	d.hintFromOopMap(text)
	if d.Method == nil {
		if _, scope := cutScope(string(text)); scope != "" {
			if frame, ok := parseFrame(scope); ok {
				d.outermost, d.marked = &frame.Method, true
			}
		}
	}
}

func isStubLabel(text string) bool {
	switch text {
	case stubsLabel, handlerLabel, deoptLabel, deoptLabel26, deoptMHLabel:
		return true
	}
	return false
}
