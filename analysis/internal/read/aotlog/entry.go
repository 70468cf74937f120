package aotlog

import (
	"bytes"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

// entry is a "CP entry" line taken apart. Its byte slices point into the line.
type entry struct {
	aot.Slot
	holder, class, name, descriptor, reason []byte
	holderLoader, loader                    string
	supertype                               bool
	// classesOnly is set for JDK 21's form, which has no loaders and doesn't mark supertypes.
	classesOnly bool
}

// cutKind reads "interface method CP entry " and the like.
func (e *entry) cutKind(text []byte) (rest []byte, ok bool) {
	text, e.Interface = scan.CutPrefix(text, "interface ")
	kind, rest := cutWord(text)
	switch string(kind) {
	case "klass":
		e.Kind = aot.ClassEntry
	case "field":
		e.Kind = aot.FieldEntry
	case "method":
		e.Kind = aot.MethodEntry
	case "indy":
		e.Kind = aot.IndyEntry
	default:
		return nil, false
	}
	return scan.CutPrefix(scan.SkipSpaces(rest), "CP entry ")
}

// parse reads the line from its index on.
func (e *entry) parse(text []byte) (ok bool) {
	if e.Index, text, ok = cutNumber(text, '[', ']'); !ok {
		return false
	}
	if text, ok = scan.CutPrefix(text, ": "); !ok {
		return false
	}
	if e.holder, text = cutWord(bytes.TrimRight(text, " ")); len(e.holder) == 0 {
		return false
	}
	switch e.Kind {
	case aot.ClassEntry:
		return e.parseClass(text)
	case aot.IndyEntry:
		if e.RawIndex, text, ok = cutNumber(text, '(', ')'); !ok {
			return false
		}
	}
	text, _ = scan.CutPrefix(scan.SkipSpaces(text), "=> ")
	return e.parseMember(text)
}

// parseClass reads "app => C boot (not supertype)".
func (e *entry) parseClass(text []byte) (ok bool) {
	var word []byte
	if !e.classesOnly {
		word, text = cutWord(text)
		e.holderLoader = loaderNamed(word)
	}
	text, ok = scan.CutPrefix(text, "=> ")
	if e.class, text = cutWord(text); !ok || len(e.class) == 0 {
		return false
	}
	if e.classesOnly || e.State != aot.Archived {
		e.parseNotes(text)
		return true
	}
	word, text = cutWord(text)
	e.loader, e.supertype = loaderNamed(word), len(text) == 0
	return len(word) > 0
}

// parseMember reads "C.name:descriptor => C *** static (reason)".
func (e *entry) parseMember(text []byte) bool {
	e.class, text, _ = bytes.Cut(text, []byte("."))
	separator := []byte(":(")
	if e.Kind == aot.FieldEntry {
		separator = separator[:1]
	}
	colon := bytes.Index(text, separator)
	if len(e.class) == 0 || colon <= 0 {
		return false
	}
	e.name = text[:colon]
	e.descriptor, text = cutWord(text[colon+1:])
	e.parseNotes(text)
	if e.Kind == aot.MethodEntry && e.State == aot.Archived && !scan.HasPrefix(text, "=> ") {
		return false
	}
	return endsInType(e.descriptor, e.Kind != aot.FieldEntry)
}

func (e *entry) parseNotes(text []byte) {
	e.Static = bytes.Contains(text, []byte("*** static"))
	if from, to := bytes.IndexByte(text, '('), bytes.LastIndexByte(text, ')'); from >= 0 && to > from {
		e.reason = text[from+1 : to]
	}
}

// endsInType tells a whole descriptor from one that was cut.
func endsInType(descriptor []byte, method bool) bool {
	if method {
		_, descriptor, _ = bytes.Cut(descriptor, []byte(")"))
	}
	descriptor = bytes.TrimLeft(descriptor, "[")
	if scan.HasPrefix(descriptor, "L") {
		return descriptor[len(descriptor)-1] == ';'
	}
	return len(descriptor) == 1
}

// cutNumber reads a padded number in brackets.
func cutNumber(text []byte, opening, closing byte) (n int32, rest []byte, ok bool) {
	if len(text) == 0 || text[0] != opening {
		return 0, nil, false
	}
	number, rest, ok := scan.CutNumber(scan.SkipSpaces(text[1:]))
	if !ok || number < 0 || len(rest) == 0 || rest[0] != closing {
		return 0, nil, false
	}
	return int32(number), rest[1:], true
}
