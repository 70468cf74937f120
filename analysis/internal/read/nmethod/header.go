package nmethod

import (
	"bytes"
	"regexp"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
)

var (
	// The groups are the compiler, the time with its padding, the id, the flags, the tier, the class, the name and the size.
	titleLine = regexp.MustCompile(
		`^Compiled method \(([^)]+)\) ( *\d+) +(?:\w+: *)?(\d+)((?: +[%s!bn]+)*)(?: +([0-4-]))? +(\S.*?)::([^(]+?)(?:\(\S*)?(?: @ -?\d+)? +\((?:(\d+) bytes|native)\)`)
)

// addressRange excludes its end. It is zero where the header doesn't give it.
type addressRange struct{ from, to uint64 }

// layout is where the parts of an nmethod lie.
type layout struct{ whole, constants, main, stubs addressRange }

// codeEnd returns where the instructions end, or 0.
func (l *layout) codeEnd() uint64 { return max(l.main.to, l.stubs.to) }

// findTitle returns the "Compiled method" part of a line. JDK 11 puts it at the end of other output.
func findTitle(text []byte) []byte {
	if len(text) == 0 || text[len(text)-1] != ')' {
		return nil
	}
	if i := bytes.Index(text, []byte("Compiled method (")); i >= 0 {
		return text[i:]
	}
	return nil
}

func (l *listing) readTitle(title []byte) {
	match := titleLine.FindSubmatch(title)
	if match == nil {
		return
	}
	l.Compiler = contract.CompilerNamed(string(match[1]))
	if match[2][0] == ' ' { // a time without padding tells nothing, as some builds of JDK 17 have it too
		l.hint(paddedTime)
	}
	l.ID, l.Tier, l.BytecodeSize = scan.Value(match[3]).Int(l.ID), scan.Value(match[5]).Int(l.Tier), scan.Value(match[8]).Int(0)
	l.OSR = bytes.ContainsRune(match[4], '%')
	if l.Handlers = asm.NoHandlers; bytes.ContainsRune(match[4], '!') {
		l.Handlers = asm.HasHandlers
	}
	l.Method = &jvm.Method{Class: jvm.ClassName(match[6]), Name: jvm.DecodeName(match[7])}
}

// decodedAddress returns the nmethod's address in the line with which JDK 8 opens its code.
func decodedAddress(text []byte) (uint64, bool) {
	for _, start := range [...]string{"Decoding compiled method ", "Decoding CodeBlob "} {
		if rest, ok := scan.CutPrefix(text, start); ok {
			address, _, ok := cutHex(rest)
			return address, ok
		}
	}
	return 0, false
}

// parseRange reads a line such as "main code [0x…,0x…] = 104".
func parseRange(text []byte) (name []byte, r addressRange, ok bool) {
	name, rest, _ := bytes.Cut(text, []byte("["))
	if r.from, rest, ok = cutHex(rest); !ok || !scan.HasPrefix(rest, ",") {
		return nil, r, false
	}
	r.to, rest, ok = cutHex(rest[1:])
	return scan.TrimBlanks(name), r, ok && scan.HasPrefix(rest, "] = ") && r.from <= r.to
}

func (l *listing) addRange(name []byte, r addressRange) {
	switch string(name) {
	case "total in heap":
		l.layout.whole = r
	case "constants":
		l.layout.constants = r
	case "main code":
		l.layout.main = r
	case "stub code":
		l.layout.stubs = r
	case "mutable data":
		l.hint(mutableData)
	case "immutable data":
		if l.Version.Min < mutableData.Min {
			l.hint(noMutableData)
		}
		l.hint(immutableData)
	case "scopes pcs":
		if l.Version.Min < immutableData.Min {
			l.hint(noImmutableData)
		}
	}
}

// parseMethodLine reads "# {method} {0x…} 'rare' '(I)I' in 'Subject'".
func parseMethodLine(text []byte) *jvm.Method {
	head, names, _ := bytes.Cut(text, []byte(" '"))
	names, closed := bytes.CutSuffix(names, []byte("'"))
	if !closed || !scan.HasPrefix(head, "#") || !scan.HasPrefix(scan.TrimBlanks(head[1:]), "{method}") {
		return nil
	}
	// A name can hold quotes and blanks, so the separators are sought from the end.
	const beforeDescriptor, beforeClass = "' '", "' in '"
	descriptorEnd := bytes.LastIndex(names, []byte(beforeClass))
	nameEnd := bytes.LastIndex(names[:max(descriptorEnd, 0)], []byte(beforeDescriptor+"("))
	if nameEnd <= 0 || descriptorEnd+len(beforeClass) == len(names) {
		return nil
	}
	return &jvm.Method{
		Class: jvm.ClassName(names[descriptorEnd+len(beforeClass):]), Name: jvm.DecodeName(names[:nameEnd]),
		Descriptor: jvm.DecodeName(names[nameEnd+len(beforeDescriptor) : descriptorEnd]),
	}
}
