package nmethod

import (
	"bytes"
	"encoding/binary"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

// lineKind is what a line can be in a listing, going by its looks alone.
type lineKind uint8

const (
	foreign     lineKind = iota
	opening              // [MachCode], or another line that stands before all code
	closing              // [/MachCode], or the oop maps that follow the code in JDK 8 and 11
	label                // [Entry Point]
	frameLine            // # parm0: rsi = int
	blockNote            // ;; B1: …
	comment              // ; …
	groupNote            // 0x…: ; …
	constantRow          // 0x…: 0x9999999a
	codeLine             // 0x…: and an instruction, or a row of hex
	gaveUp               // 0x…: and FCML's error, after which it prints no more of the method
)

// fcmlError is followed by a number, and by no line break.
const fcmlError = "Fatal error: Disassembling failed with error code: "

// The labels and marks that mean something to the reader.
const (
	machCodeMark  = "[MachCode]"
	hsdisMark     = "[Disassembly]"
	firstLabel    = "[Instructions begin]"
	entryLabel    = "[Entry Point]"
	verifiedLabel = "[Verified Entry Point]"
	strayLabel    = "[Constants]"
	stubsLabel    = "[Stub Code]"
	handlerLabel  = "[Exception Handler]"
	deoptLabel    = "[Deopt Handler Code]"
	deoptLabel26  = "[Deopt Handler Entry Point]"
	deoptMHLabel  = "[Deopt MH Handler Code]"
)

// parsedLine is a line without its indentation. Its text leaves out the address.
type parsedLine struct {
	kind    lineKind
	address uint64
	text    []byte
}

func parseLine(text []byte) parsedLine {
	text = scan.TrimBlanks(text)
	line := parsedLine{text: text}
	if len(text) == 0 {
		return line
	}
	switch text[0] {
	case '0':
		return parseAddressed(text)
	case ';':
		if line.kind = comment; scan.HasPrefix(text, ";;") {
			line.kind = blockNote
		}
	case '[':
		line.kind = bracketKind(text)
	case '#':
		rest := scan.TrimBlanks(text[1:])
		if scan.HasPrefix(rest, "{method}") || scan.HasPrefix(rest, "parm") || scan.HasPrefix(rest, "this:") || scan.HasPrefix(rest, "[sp+") {
			line.kind = frameLine
		}
	case 'D':
		if _, ok := decodedAddress(text); ok {
			line.kind = opening
		}
	case 'O', 'I':
		if scan.HasPrefix(text, "OopMapSet contains ") || scan.HasPrefix(text, "ImmutableOopMap{") {
			line.kind = closing
		}
	}
	return line
}

func bracketKind(text []byte) lineKind {
	switch string(text) {
	case machCodeMark, hsdisMark, "[Constant Pool]", "[Constant Pool (empty)]":
		return opening
	case "[/MachCode]", "[/Disassembly]":
		return closing
	case firstLabel, entryLabel, verifiedLabel, strayLabel, stubsLabel, handlerLabel, deoptLabel, deoptLabel26, deoptMHLabel,
		"[Inline Entry Point]", "[Verified Inline Entry Point]", "[Verified Inline Entry Point (RO)]":
		return label
	}
	return foreign
}

func parseAddressed(text []byte) parsedLine {
	const shortest = len("0x12345678")
	address, rest, ok := cutHex(text)
	if !ok || len(text)-len(rest) < shortest {
		return parsedLine{text: text}
	}
	if scan.HasPrefix(rest, " (offset:") { // a constant of JDK 8 and 11
		_, rest, _ = bytes.Cut(rest, []byte(")"))
	}
	if len(rest) < 2 || rest[0] != ':' {
		return parsedLine{text: text}
	}
	line := parsedLine{kind: codeLine, address: address, text: scan.TrimBlanks(rest[1:])}
	if line.text[0] == ';' {
		line.kind = groupNote
	} else if scan.HasPrefix(line.text, "0x") {
		line.kind = constantRow
	} else if code, failed := scan.CutPrefix(line.text, fcmlError); failed {
		line.kind, line.text = gaveUp, bytes.TrimLeft(code, "0123456789")
	}
	return line
}

// appendConstant appends the four bytes of a row of the constant section.
func appendConstant(dst, row []byte) ([]byte, bool) {
	value, rest, ok := cutHex(row)
	if !ok || len(row)-len(rest) != len("0x9999999a") {
		return dst, false
	}
	return binary.LittleEndian.AppendUint32(dst, uint32(value)), true
}

// appendRow appends the bytes of a row such as "8984 2400 | c0fe", and reports whether that is all there is in it.
// Of a row that is not, it keeps the groups that a bar ends.
func appendRow(dst, row []byte) ([]byte, bool) {
	sure, digits := len(dst), 0
	for i := 0; i < len(row); i++ {
		switch c := row[i]; {
		case c == '|':
			sure, digits = len(dst), 0
		case scan.IsBlank(c):
			digits = 0
		case i+1 < len(row) && digits < 4 && hexValue[c]|hexValue[row[i+1]] < 16:
			dst = append(dst, hexValue[c]<<4|hexValue[row[i+1]])
			digits += 2
			i++
		default:
			return dst[:sure], false
		}
	}
	return dst, true
}

// startsRow reports whether text starts with a whole group of MachCode.
func startsRow(text []byte) bool {
	const size = len("8984 2400")
	return len(text) >= size && text[4] == ' ' && allHex(text[:4]) && allHex(text[5:size]) &&
		(len(text) == size || scan.HasPrefix(text[size:], " |"))
}

// startsInstruction reports whether text starts with a word that is a mnemonic rather than part of a hex dump.
func startsInstruction(text []byte) bool {
	size := 0
	for size < len(text) && ('a' <= text[size] && text[size] <= 'z' || size > 0 && (hexValue[text[size]] < 10 || text[size] == '.')) {
		size++
	}
	if size == 0 || size < len(text) && !scan.IsBlank(text[size]) && text[size] != ';' {
		return false
	}
	return size%2 == 1 || !allHex(text[:size])
}

// hexValue holds 0xff for a byte that is no hex digit.
var hexValue = func() (values [256]byte) {
	for c := range values {
		values[c] = 0xff
	}
	for i := range byte(16) {
		values["0123456789abcdef"[i]], values["0123456789ABCDEF"[i]] = i, i
	}
	return values
}()

func allHex(text []byte) bool {
	for _, c := range text {
		if hexValue[c] > 15 {
			return false
		}
	}
	return true
}

// cutHex reads the "0x…" that text starts with.
func cutHex(text []byte) (value uint64, rest []byte, ok bool) {
	if !scan.HasPrefix(text, "0x") {
		return 0, text, false
	}
	i := 2
	for ; i < len(text) && hexValue[text[i]] < 16; i++ {
		value = value<<4 | uint64(hexValue[text[i]])
	}
	return value, text[i:], i > 2 && i <= 2+16
}
