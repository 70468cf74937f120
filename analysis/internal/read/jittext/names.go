package jittext

import (
	"bytes"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// nameTable holds each name and message of a file once.
type nameTable struct {
	callees   []callee
	calleeOf  map[string]int32
	methods   map[jvm.Method]*jvm.Method
	messages  []message
	messageOf map[string]int32
	classes   map[string]string
	// reasons holds why compilations were skipped or their code invalidated.
	reasons  []string
	reasonOf map[string]int32
}

// callee is a method with its size, which is all that tells overloads apart in text.
type callee struct {
	method *jvm.Method
	size   int32
}

// noCallee stands for a method that the line doesn't name.
const noCallee = 0

// noReason stands for a reason that the line doesn't give.
const noReason = 0

// message is an inlining message.
type message struct {
	jit.Wording
	text  string
	known bool
}

const refusalPrefix = "failed to inline: "

func newNameTable() nameTable {
	return nameTable{
		callees:  []callee{noCallee: {size: jit.Unknown}},
		calleeOf: map[string]int32{}, methods: map[jvm.Method]*jvm.Method{},
		messageOf: map[string]int32{}, classes: map[string]string{},
		reasons: []string{noReason: ""}, reasonOf: map[string]int32{"": noReason},
	}
}

// cutCallee reads "a.B::c (12 bytes)" from the start of text. A name can hold blanks and parentheses, so it ends
// only at a size, and at the last of several that single blanks lead on to.
func (v *nameTable) cutCallee(text []byte) (id int32, rest []byte, ok bool) {
	open, size, rest := findSize(text, 0)
	if open < 0 {
		return noCallee, text, false
	}
	for scan.Spaces(rest) == 1 {
		next, nextSize, after := findSize(text, len(text)-len(rest))
		if next < 0 || bytes.Contains(text[open:next], []byte("  ")) || bytes.Contains(text[open:next], []byte("::")) {
			break
		}
		open, size, rest = next, nextSize, after
	}
	whole := text[:len(text)-len(rest)]
	if id, ok := v.calleeOf[string(whole)]; ok {
		return id, rest, true
	}
	method := v.method(text[:open-1])
	if method == nil {
		return noCallee, text, false
	}
	id = int32(len(v.callees))
	v.callees = append(v.callees, callee{method, int32(size)})
	v.calleeOf[string(whole)] = id
	return id, rest, true
}

// findSize returns where the next size after a blank opens, or -1.
func findSize(text []byte, from int) (open, size int, rest []byte) {
	for {
		i := bytes.IndexByte(text[from:], '(')
		if i < 0 {
			return -1, 0, nil
		}
		open, from = from+i, from+i+1
		if size, rest, ok := cutSize(text[open:]); ok && open > 0 && text[open-1] == ' ' {
			return open, size, rest
		}
	}
}

func cutSize(text []byte) (size int, rest []byte, ok bool) {
	if size, rest, ok = scan.CutNumber(text[1:]); ok && size >= 0 {
		rest, ok = scan.CutPrefix(rest, " bytes)")
		return size, rest, ok
	}
	if rest, ok = scan.CutPrefix(text, "(native)"); ok {
		return 0, rest, true
	}
	rest, ok = scan.CutPrefix(text, "(not loaded)")
	return jit.Unknown, rest, ok
}

// method returns the method "a.B::c", or nil for text that is no name or is the mixed-up pieces of two lines.
func (v *nameTable) method(text []byte) *jvm.Method {
	class, name, ok := bytes.Cut(text, []byte("::"))
	if !ok || len(class) == 0 || len(name) == 0 || name[0] == ' ' || name[len(name)-1] == ' ' ||
		bytes.Contains(name, []byte("::")) || bytes.Contains(text, []byte("  ")) || lastBCI(text) >= 0 || scan.HasPrefix(text, "@ ") {
		return nil
	}
	return v.intern(class, name)
}

// intern returns the one Method for a class and a name, which may end in a descriptor.
func (v *nameTable) intern(class, name []byte) *jvm.Method {
	m := jvm.Method{Class: v.class(class)}
	m.Name, m.Descriptor = cutDescriptor(jvm.DecodeName(name))
	if m.Class == "java.lang.invoke.MethodHandle" && !strings.Contains(m.Descriptor, ";") {
		m.Descriptor = "" // "(IL)I" only sketches the types
	}
	if v.methods[m] == nil {
		v.methods[m] = &m
	}
	return v.methods[m]
}

func (v *nameTable) class(raw []byte) string { return scan.Intern(v.classes, raw, jvm.ClassName) }

// cutDescriptor splits "get(I)V", and leaves alone a Kotlin name such as "adds (twice)".
func cutDescriptor(text string) (name, descriptor string) {
	open, end := strings.LastIndexByte(text, '('), strings.LastIndexByte(text, ')')
	if open <= 0 || end < open || end == len(text)-1 {
		return text, ""
	}
	const typeLetters = "BCDFIJLSVZ["
	result := strings.TrimLeft(text[end+1:], "[")
	takes := open+1 == end || strings.Contains(typeLetters, text[open+1:open+2])
	gives := len(result) == 1 && strings.Contains(typeLetters, result) || strings.HasPrefix(result, "L") && strings.HasSuffix(result, ";")
	if !takes || !gives {
		return text, ""
	}
	return text[:open], text[open:]
}

// reason returns the index of the reason in a header.
func (v *nameTable) reason(raw []byte) int32 {
	return scan.Intern(v.reasonOf, raw, func(raw []byte) int32 {
		v.reasons = append(v.reasons, string(raw))
		return int32(len(v.reasons) - 1)
	})
}

// message returns the index of an inlining message.
func (v *nameTable) message(raw []byte) int32 {
	return scan.Intern(v.messageOf, raw, func(raw []byte) int32 {
		v.messages = append(v.messages, classify(string(raw)))
		return int32(len(v.messages) - 1)
	})
}

func classify(raw string) message {
	text, prefixed := strings.CutPrefix(raw, refusalPrefix)
	m := message{text: strings.ToValidUTF8(text, "\uFFFD")}
	if m.Wording, m.known = jit.Classify(text); !m.known {
		m = classifyUnknown(m.text, prefixed)
	}
	if prefixed {
		m.Version.Min = max(m.Version.Min, firstWithRefusalPrefix)
	}
	return m
}

// classifyUnknown guesses the verdict of a message that is not in the table. It may be a known one with a program's
// output stuck to its end.
func classifyUnknown(text string, prefixed bool) message {
	const longest = 80
	for n := min(len(text)-1, longest); n > 0; n-- {
		if wording, ok := jit.Classify(text[:n]); ok {
			if text[n] == ' ' || text[n] == ',' || text[n] == ':' {
				break
			}
			return message{Wording: wording, text: text[:n]}
		}
	}
	m := message{text: text}
	switch {
	case prefixed:
		m.Verdict = jit.Refused
	case strings.HasPrefix(text, "late inline succeeded"):
		m.Late = true
	case strings.HasPrefix(text, "inline "), strings.HasPrefix(text, "force inline"):
		m.Verdict = jit.Accepted
	case strings.HasPrefix(text, "(intrinsic"):
		m.Verdict = jit.Replaced
	}
	return m
}
