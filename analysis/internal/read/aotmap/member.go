package aotmap

import (
	"bytes"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

const (
	resolvedReferences = "resolved_references"
	mirrorsClassField  = "klass"
	staticsMark        = "- ---- static fields"
)

// memberKind is the sort of a line below a heap object.
type memberKind uint8

const (
	notMember memberKind = iota
	typeMember
	fieldMember
	elementMember
	rootMember
	captionMember // says nothing that the other lines don't
)

// member is one line below a heap object. Its slices point into the line.
type member struct {
	name, descriptor, value []byte
	index                   int32
	kind                    memberKind
	static, injected        bool
}

func parseMember(text []byte) member {
	switch {
	case scan.HasPrefix(text, " -"):
		if index, rest, ok := cutNumber(text[len(" -"):]); ok && scan.HasPrefix(rest, ":") {
			return member{kind: elementMember, index: index, value: scan.SkipSpaces(rest[1:])}
		}
		return parseNamedMember(text[len(" -"):])
	case scan.HasPrefix(text, " root["), scan.HasPrefix(text, "roots["):
		if index, rest, ok := cutNumber(text[len("roots["):]); ok && scan.HasPrefix(rest, "]:") {
			return member{kind: rootMember, index: index, value: scan.SkipSpaces(rest[2:])}
		}
	case scan.HasPrefix(text, staticsMark):
		return member{kind: captionMember}
	}
	return member{}
}

func parseNamedMember(text []byte) member {
	switch {
	case scan.HasPrefix(text, " klass: "):
		return member{kind: typeMember, value: text[bytes.LastIndexByte(text, ' ')+1:]}
	case scan.HasPrefix(text, " fields ("), scan.HasPrefix(text, " ---- static fields"):
		return member{kind: captionMember}
	case scan.HasPrefix(text, " <") && bytes.Contains(text, []byte(" more elements")): // ends a long primitive array
		return member{kind: fieldMember, name: []byte("[…]"), value: text[1:]}
	case scan.HasPrefix(text, " signature:"):
		name, value, _ := bytes.Cut(text[1:], []byte(":"))
		return member{kind: fieldMember, name: name, value: scan.SkipSpaces(value)}
	case scan.HasPrefix(text, " resolved_references:"), scan.HasPrefix(text, " archived_resolved_references:"):
		name, value, _ := bytes.Cut(text, []byte(":"))
		value, _, _ = bytes.Cut(value, []byte(staticsMark)) // a null lacks its line break
		return member{kind: fieldMember, name: name[len(name)-len(resolvedReferences):], value: scan.SkipSpaces(value)}
	}
	return parseField(text)
}

// parseField reads ` private final 'value' '[B' @20 0x…`.
func parseField(text []byte) member {
	modifiers, rest, _ := bytes.Cut(text, []byte("'"))
	name, rest, _ := bytes.Cut(rest, []byte("' '"))
	descriptor, rest, _ := bytes.Cut(rest, []byte("' @"))
	_, value, ok := cutNumber(rest)
	if !ok {
		return member{}
	}
	return member{
		kind: fieldMember, name: name, descriptor: descriptor, value: scan.SkipSpaces(value),
		static: bytes.Contains(modifiers, []byte(" static ")), injected: bytes.Contains(modifiers, []byte(" injected ")),
	}
}

// reference returns the heap object that the member refers to, and the description of it.
func (m *member) reference() (address uint64, description []byte, ok bool) {
	if m.kind == typeMember || len(m.descriptor) == 1 {
		return 0, nil, false
	}
	address, rest, ok := cutAddress(m.value)
	// An element of a long[] has 16 digits too, but a number follows it.
	if !ok || len(rest) < 2 || rest[0] != ' ' || rest[1] == '-' || '0' <= rest[1] && rest[1] <= '9' {
		return 0, nil, false
	}
	return address, trimNarrow(rest[1:]), true
}

// pointer returns the metadata address in an object's type line, or in a field that the JVM added for one.
func (m *member) pointer() (uint64, bool) {
	if m.kind != typeMember && (!m.injected || string(m.descriptor) != "J") {
		return 0, false
	}
	address, _, ok := cutAddress(m.value[max(0, bytes.Index(m.value, []byte("0x"))):])
	return address, ok
}

// stringState follows a heap string over the line breaks that the low bytes of its characters can put in it.
type stringState uint8

const (
	noString     stringState = iota
	closedString             // the line ended in a quote, which may yet be part of the text
	openString
)

func stringStateAfter(description []byte) stringState {
	if !scan.HasPrefix(description, stringClass+` "`) {
		return noString
	}
	return stringStateAfterText(description[len(stringClass+` "`):])
}

func stringStateAfterText(text []byte) stringState {
	if _, closed := cutClosingQuote(text); closed {
		return closedString
	}
	return openString
}

// continuedBy reports whether a line that is not one of the map's own is more of the string.
func (s stringState) continuedBy(text []byte) bool {
	return s == openString || s == closedString && stringStateAfterText(text) == closedString
}
