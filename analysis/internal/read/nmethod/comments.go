package nmethod

import (
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jvm"
)

const faultComment = "implicit exception: dispatches to "

// commentSet is what the comments say about one instruction or, in MachCode, one group of four bytes.
type commentSet struct {
	address     uint64
	relocations []string
	bytecode    string
	scope       []asm.Frame
	// comments holds the oop map and whatever is unknown, and fault the comment on an implicit exception.
	comments []string
	fault    string
}

// add reads a comment, which starts with its semicolon.
func (r *commentSet) add(text string) {
	body := strings.TrimLeft(text, "; \t")
	if strings.HasPrefix(body, "{") {
		r.relocations = append(r.relocations, body)
		return
	}
	before, scope := cutScope(text)
	if frame, ok := parseFrame(scope); ok {
		r.scope = append(r.scope, frame)
		body = strings.Trim(before, "; \t")
	}
	switch {
	case body == "":
	case body[0] == '*':
		r.bytecode, _, _ = strings.Cut(body[1:], " {reexecute=")
	case strings.HasPrefix(body, faultComment):
		r.fault = body
	default:
		r.comments = append(r.comments, body)
	}
}

// inString reports whether the latest relocation stops inside a string constant, which can hold line breaks.
// After JDK 8, a string ends with its address.
func (r *commentSet) inString(jdk jvm.Version) bool {
	if len(r.relocations) == 0 {
		return false
	}
	text, isString := strings.CutPrefix(r.relocations[len(r.relocations)-1], `{oop("`)
	if !isString {
		return false
	}
	text = strings.TrimRight(text, " \t")
	return !strings.HasSuffix(text, "})}") && (jdk.Min > plainOopMap.Max || !strings.HasSuffix(text, `")}`))
}

func (r *commentSet) continueString(line []byte) {
	r.relocations[len(r.relocations)-1] += "\n" + string(line)
}

func (r *commentSet) hasOopMap() bool {
	return len(r.comments) > 0 && strings.Contains(r.comments[0], "OopMap")
}

// copyRelocations, copyScope and copyFault copy to an instruction. In MachCode each can go to another.
func (r *commentSet) copyRelocations(to *asm.Instruction) {
	for _, text := range r.relocations {
		to.Relocations = append(to.Relocations, strings.TrimSuffix(strings.TrimRight(text[1:], " \t"), "}"))
	}
}

func (r *commentSet) copyScope(to *asm.Instruction) {
	to.Comments = append(to.Comments, r.comments...)
	if r.bytecode != "" || r.scope != nil {
		to.Bytecode, to.Scope = r.bytecode, r.scope
	}
}

func (r *commentSet) copyFault(to *asm.Instruction) {
	if r.fault != "" {
		to.Comments = append(to.Comments, r.fault)
	}
}

// faultTarget returns the address in a comment on an implicit exception.
func faultTarget(comment string) (uint64, bool) {
	text, ok := strings.CutPrefix(comment, faultComment)
	if !ok {
		return 0, false
	}
	address, _, ok := cutHex([]byte(text))
	return address, ok
}

// cutScope splits off the scope that a comment is or, in JDK 8, ends with.
func cutScope(comment string) (before, scope string) {
	before, scope, _ = strings.Cut(comment, "; - ")
	return before, scope
}

// parseFrame reads "(reexecute) Subject::rare@1 (line 15)".
func parseFrame(text string) (asm.Frame, bool) {
	frame := asm.Frame{Line: asm.Unknown}
	class, rest, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(text), "(reexecute) "), "::")
	at := strings.LastIndexByte(rest, '@')
	if at < 0 {
		return frame, false
	}
	bci, line, _ := strings.Cut(rest[at+1:], " ")
	var err error
	if frame.BCI, err = strconv.Atoi(bci); err != nil {
		return frame, false
	}
	if digits, ok := strings.CutSuffix(strings.TrimPrefix(line, "(line "), ")"); ok {
		if number, err := strconv.Atoi(digits); err == nil {
			frame.Line = number
		}
	}
	name, _, _ := strings.Cut(rest[:at], "(") // a method handle intrinsic has its signature here
	frame.Method = jvm.Method{Class: jvm.ClassName([]byte(class)), Name: jvm.DecodeName([]byte(name))}
	return frame, true
}
