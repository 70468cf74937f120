package nmethod

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

// listing is what it takes to read a listing's code again.
type listing struct {
	asm.Listing
	text    *scan.Text
	escaped bool
	layout  layout
	spans   []scan.Span
	// opensMidLine is set if its opening is at the end of another listing's line, and so not in spans.
	opensMidLine bool
}

// body is the lines of a listing, sorted by kind.
type body struct {
	*listing
	code asm.Code
	// lines are the instructions of hsdis or the rows of MachCode.
	lines   []addressedLine
	remarks []commentSet
	// labels waits for the next line of code.
	labels []string
	// opened and closed are set if the lines that stand before and after all code were there.
	opened, closed bool
	// damaged is set if something is missing between them.
	damaged bool
	split   splitLine
}

// addressedLine is a line of code with the labels above it.
type addressedLine struct {
	address uint64
	offset  int64
	text    string
	// wrapped is the text that follows on lines without an address.
	wrapped []byte
	labels  []string
}

func (l *listing) read(ctx context.Context) (*asm.Code, error) {
	b := body{listing: l, opened: l.opensMidLine, code: asm.Code{Start: l.layout.whole.from, End: l.layout.whole.to}}
	if err := l.text.Reread(ctx, l.spans, l.escaped, b.add); err != nil {
		return nil, err
	}
	if l.Form == asm.MachCode {
		b.decodeRows()
	} else {
		b.parseInstructions()
	}
	b.link()
	b.markSections()
	b.code.Cut = b.damaged || !b.hasConstants() || !b.hasStart() || !b.hasEnd()
	return new(b.code), nil
}

func (b *body) add(text []byte, offset int64) {
	text, whole := b.split.join(text)
	if !whole {
		return
	}
	line := parseLine(text)
	if n := len(b.remarks); n > 0 && b.remarks[n-1].inString(b.Version) {
		if line.kind != codeLine && line.kind != groupNote {
			b.remarks[n-1].continueString(text)
			return
		}
		b.damaged = true
	}
	if line.kind == foreign {
		text = cutProgramOutput(text)
		line = parseLine(text)
	}
	switch line.kind {
	case opening:
		b.opened = true
	case closing:
		b.closed = true
	case gaveUp:
		b.damaged = true
	case label, frameLine, blockNote:
		if string(line.text) != strayLabel {
			b.labels = append(b.labels, string(line.text))
		}
	case constantRow:
		b.addConstant(line)
	case codeLine:
		b.addCode(line, offset)
		if bytes.IndexByte(text, ';') >= 0 {
			b.addComment(line.address, fromSemicolon(text))
		}
	case groupNote:
		b.addComment(line.address, fromSemicolon(text))
	case comment:
		b.continueComment(fromSemicolon(text))
	case foreign:
		if n := len(b.lines); n > 0 && b.Form == asm.MachCode && len(line.text) > 0 {
			b.lines[n-1].wrapped = append(append(b.lines[n-1].wrapped, ' '), line.text...)
		}
	}
}

// fromSemicolon returns a line's comment with the blanks at its end, which can be part of a string constant.
func fromSemicolon(text []byte) string {
	comment := string(text[bytes.IndexByte(text, ';'):])
	if strings.Contains(comment, `{oop("`) {
		return comment
	}
	return strings.TrimRight(comment, " \t")
}

func (b *body) addConstant(line parsedLine) {
	if len(b.lines) > 0 {
		return
	}
	if len(b.code.Constants) == 0 {
		b.code.ConstantsAt = line.address
	}
	ok := line.address == b.code.ConstantsAt+uint64(len(b.code.Constants))
	if ok {
		b.code.Constants, ok = appendConstant(b.code.Constants, line.text)
	}
	b.damaged = b.damaged || !ok
}

func (b *body) addCode(line parsedLine, offset int64) {
	if n := len(b.lines); n > 0 && line.address <= b.lines[n-1].address {
		b.damaged = true
		return
	}
	text, _, _ := bytes.Cut(line.text, []byte(";"))
	b.lines = append(b.lines, addressedLine{address: line.address, offset: offset, text: string(text), labels: b.labels})
	b.labels = nil
}

func (b *body) addComment(address uint64, text string) {
	if n := len(b.remarks); n == 0 || b.remarks[n-1].address != address {
		b.remarks = append(b.remarks, commentSet{address: address})
	}
	b.remarks[len(b.remarks)-1].add(text)
}

// continueComment reads a comment on a line of its own, which is about the latest address above it.
func (b *body) continueComment(text string) {
	var address uint64
	if n := len(b.lines); n > 0 {
		address = b.lines[n-1].address
	}
	if n := len(b.remarks); n > 0 {
		address = max(address, b.remarks[n-1].address)
	}
	b.addComment(address, text)
}

// search returns the index of the first instruction at or after an address, and whether it is at it.
func (b *body) search(address uint64) (int, bool) {
	all := b.code.Instructions
	i := sort.Search(len(all), func(i int) bool { return all[i].Address >= address }) // slices.BinarySearchFunc would copy each
	return i, i < len(all) && all[i].Address == address
}

// link turns the addresses of jumps and implicit exceptions into indexes.
func (b *body) link() {
	indexOf := func(address uint64) int {
		if i, ok := b.search(address); ok {
			return i
		}
		return asm.Unknown
	}
	for i := range b.code.Instructions {
		in := &b.code.Instructions[i]
		in.Target, in.OnFault, in.Probability = asm.Unknown, asm.Unknown, asm.Unknown
		if in.TargetAddress != 0 && (in.Flow == asm.Branch || in.Flow == asm.Jump) {
			in.Target = indexOf(in.TargetAddress)
		}
		for _, comment := range in.Comments {
			if address, ok := faultTarget(comment); ok {
				in.OnFault = indexOf(address)
			}
		}
	}
}

func (b *body) markSections() {
	all := b.code.Instructions
	section := asm.Main
	if b.hasLabel(entryLabel, verifiedLabel) {
		section = asm.Entry
	}
	// MachCode leaves out a label that doesn't start a group, so the header's ranges count too.
	stubs := cmp.Or(b.layout.stubs.from, b.layout.main.to)
	for i := range all {
		in := &all[i]
		if stubs != 0 && in.Address >= stubs || slices.ContainsFunc(in.Labels, isStubLabel) {
			section = asm.Stubs
		} else if section == asm.Entry && slices.Contains(in.Labels, verifiedLabel) {
			section = asm.Main
		}
		in.Section = section
	}
}

func (b *body) hasLabel(either, or string) bool {
	return slices.ContainsFunc(b.lines, func(line addressedLine) bool {
		return slices.Contains(line.labels, either) || slices.Contains(line.labels, or)
	})
}

// hasConstants reports whether the constant section is whole. JDK 8 and 11 need not show it.
func (b *body) hasConstants() bool {
	size := uint64(len(b.code.Constants))
	return size == 0 && b.Version.Min < markedCode.Min || b.code.ConstantsAt+size >= b.layout.constants.to
}

// hasStart reports whether the first line of code is the method's first.
func (b *body) hasStart() bool {
	if len(b.lines) == 0 {
		return false
	}
	first := b.lines[0]
	if b.layout.main.to != 0 {
		return first.address <= b.layout.main.from
	}
	// What precedes a verified entry point is the same in all methods.
	return b.opened || slices.ContainsFunc(first.labels, func(label string) bool {
		return label == firstLabel || label == entryLabel || label == verifiedLabel
	})
}

// hasEnd reports whether the last instruction is the method's last.
func (b *body) hasEnd() bool {
	if len(b.code.Instructions) == 0 {
		return false
	}
	last := &b.code.Instructions[len(b.code.Instructions)-1]
	if end := b.layout.codeEnd(); end != 0 {
		return last.Address+uint64(last.Size) >= end
	}
	return b.closed || last.Flow == asm.Stop && b.hasLabel(deoptLabel, deoptLabel26)
}
