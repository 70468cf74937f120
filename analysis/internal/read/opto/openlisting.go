package opto

import (
	"bytes"
	"context"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/jvms"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

const (
	ruleLength = 72
	// mailWidth is the widest that a mailer leaves a line which it can break.
	mailWidth = 80
)

// stage is how far a listing has got.
type stage uint8

const (
	title stage = iota
	record
	signature
	body
)

// openListing is a listing that is being indexed.
type openListing struct {
	asm.Listing
	bodyRange
	thread int
	within *scan.Element
	stage  stage
	method jvm.Method
	// stub is set for one of the JVM's own routines, which C2 compiles as it starts.
	stub bool
	// awaitsNmethod is set when the next line describes the method's older code, in the form of PrintCompilation.
	awaitsNmethod bool
	// scope is the latest scope line, kept while nothing has named the method.
	scope []byte
	block int
	rows  rowParser
	// gap counts the lines since the last one of ours, and detached is set if there was any, even a blank one.
	gap      int
	detached bool
}

func newListing(at source.Pos) asm.Listing {
	return asm.Listing{ID: asm.Unknown, Compiler: jit.C2, Tier: jit.TopTier, Form: asm.Opto, At: at}
}

func emptyListing(at source.Pos) *asm.Listing {
	l := newListing(at)
	l.Read = func(context.Context) (*asm.Code, error) { return &asm.Code{Syntax: asm.OptoSyntax}, nil }
	return &l
}

func newOpenListing(text *scan.Text, line *scan.Line) *openListing {
	e := &openListing{
		Listing: newListing(text.File.At(line.Offset)), bodyRange: bodyRange{text: text, escaped: line.Escaped},
		thread: line.Thread, within: line.Within,
	}
	if line.Within != nil && line.Within.Name == "opto_assembly" {
		e.ID = line.Within.CompileID
	}
	return e
}

func (e *openListing) setTitle(id []byte, next stage) {
	if e.titled, e.stage = true, next; len(id) > 0 && scan.IsDigit(id[0]) {
		e.ID = leadingNumber(id)
	}
}

func (e *openListing) listing() *asm.Listing {
	l := e.Listing
	if e.method.Class != "" && e.method.Name != "" {
		l.Method = new(e.method)
	}
	where := e.bodyRange // a copy, so that the rest of e can be freed
	l.Read = where.read
	return &l
}

// readHeading reads a line of the {method} record, the signature or the frame layout.
func (e *openListing) readHeading(line []byte) bool {
	text := scan.TrimBlanks(unbold(line))
	switch {
	case e.awaitsNmethod && len(text) > 0 && scan.IsDigit(text[0]):
		e.awaitsNmethod = false
	case scan.HasPrefix(text, "- "):
		e.readField(text[len("- "):])
	case scan.HasPrefix(text, "#"):
		// An OSR method's one argument is the interpreter's buffer.
		e.OSR = e.OSR || bytes.HasSuffix(text, []byte("( rawptr:BotPTR )"))
	default:
		return false
	}
	e.measure(line)
	e.gap = 0
	return true
}

func (e *openListing) readField(field []byte) {
	name, value, _ := bytes.Cut(field, []byte(":"))
	value = scan.TrimBlanks(value)
	e.awaitsNmethod = string(name) == "compiled code" && string(value) == "nmethod"
	if string(name) == "code size" && len(value) > 0 && scan.IsDigit(value[0]) {
		e.BytecodeSize = leadingNumber(value)
	}
	if len(value) < len("''") || value[0] != '\'' || value[len(value)-1] != '\'' {
		return
	}
	switch value = value[1 : len(value)-1]; string(name) {
	case "method holder":
		e.method.Class = jvm.ClassName(value)
	case "name":
		e.method.Name = jvm.DecodeName(value)
	case "signature":
		e.method.Descriptor = jvm.DecodeName(value)
	}
}

func (e *openListing) measure(line []byte) {
	e.wide = e.wide || len(line) > mailWidth && bytes.IndexByte(scan.TrimBlanks(line[mailWidth:]), ' ') >= 0
}

// continuesWith reports whether a block can be the next: the root comes first, and the numbers of the rest rise.
func (e *openListing) continuesWith(header []byte) bool {
	return e.stage != body || header[0] == 'B' && leadingNumber(header[1:]) > e.block
}

// add reads what may be a line of the body, and reports whether it is one.
func (e *openListing) add(line *scan.Line, r row) bool {
	if !e.accepts(r) {
		if r.kind == foreign && e.stage == body && !e.wide && !e.detached {
			e.to = line.Offset + 1 // it may be the rest of a wrapped line
		} else {
			e.detached = true
		}
		e.gap++
		return false
	}
	if e.stage != body {
		e.stage, e.from = body, line.Offset
	}
	e.to, e.gap, e.detached = line.Offset+1, 0, false
	e.measure(line.Text)
	switch {
	case r.kind == header:
		if e.squeezed = e.squeezed || r.tight; r.text[0] == 'B' {
			e.block = leadingNumber(r.text[1:])
		}
	case r.kind == node && bytes.HasSuffix(r.text, []byte(" OSR_migration_end")):
		e.OSR = true
	case e.method.Name == "":
		e.findMethod(r.text)
	}
	return true
}

func (e *openListing) accepts(r row) bool {
	if r.kind == indented {
		// With no closing rule to come, an indented line further down is more likely the program's.
		return e.stage == body && (e.titled || !e.detached)
	}
	return r.kind == header || r.kind == node
}

// findMethod names the method after the outermost frame of a scope, which the oop map follows.
func (e *openListing) findMethod(text []byte) {
	if bytes.Contains(text, []byte(jvms.Mark)) {
		e.scope = append(e.scope[:0], text...)
	} else if scan.HasPrefix(text, "# OopMap") {
		if frames, _ := jvms.Parse[asm.Frame](string(e.scope)); len(frames) > 0 {
			e.method = frames[len(frames)-1].Method
		}
	}
}
