// Package classfile reads the parts of a Java class file that say what its methods do and where they came from.
// It verifies only as much as it needs to read them safely.
package classfile

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
)

// Magic starts every class file.
const Magic = "\xca\xfe\xba\xbe"

// maxCode is the JVM's limit on a method's bytecode.
const maxCode = 1<<16 - 1

// Class is a parsed class file.
type Class struct {
	// Name has dots: java.util.Map$Entry.
	Name string
	// SourceFile is empty if the compiler recorded none.
	SourceFile string
	// Supers names the superclass, if there is one, and then the interfaces.
	Supers  []string
	Methods []Method

	version, flags int
	fields         []Method
	attributes     []attribute
	pool           pool
	// written and called say where the code of Kotlin's inline functions is written, and where they are called.
	written, called []mappedLines
}

// Major returns the major version of the file's format.
func (c *Class) Major() int { return c.version & 0xffff }

type attribute struct {
	name string
	body []byte
}

// Method is a method of a Class.
type Method struct {
	Name, Descriptor string
	// Code is empty for a native or abstract method.
	Code []byte

	flags      int
	attributes []attribute
	handlers   []byte      // the exception table
	lines      []lineStart // by bci
}

type lineStart struct{ bci, line int }

// Parse reads a class file of any version. The Class points into data.
func Parse(data []byte) (*Class, error) {
	if !bytes.HasPrefix(data, []byte(Magic)) {
		return nil, errors.New("it doesn't start as a class file does")
	}
	in := &cursor{data: data}
	in.take(len(Magic))
	c := &Class{version: in.s4(), pool: readPool(in), flags: in.u2()}
	c.Name = c.pool.class(in, in.u2())
	if super := in.u2(); super != 0 {
		c.Supers = append(c.Supers, c.pool.class(in, super))
	}
	for range in.count() {
		c.Supers = append(c.Supers, c.pool.class(in, in.u2()))
	}
	for range in.count() {
		c.fields = append(c.fields, c.readMember(in))
	}
	for range in.count() {
		c.Methods = append(c.Methods, c.readMember(in))
	}
	c.attributes = c.readAttributes(in, "SourceFile", func(body *cursor) { c.SourceFile = c.pool.text(body, body.u2()) })
	if in.err != nil {
		return nil, in.err
	}
	for _, a := range c.attributes {
		if a.name == "SourceDebugExtension" {
			c.written, c.called = readStratum(string(a.body), "Kotlin"), readStratum(string(a.body), "KotlinDebug")
		}
	}
	return c, nil
}

func (c *Class) readMember(in *cursor) Method {
	m := Method{flags: in.u2(), Name: c.pool.text(in, in.u2()), Descriptor: c.pool.text(in, in.u2())}
	m.attributes = c.readAttributes(in, "Code", func(body *cursor) { c.readCode(body, &m) })
	slices.SortStableFunc(m.lines, func(a, b lineStart) int { return cmp.Compare(a.bci, b.bci) })
	return m
}

func (c *Class) readCode(in *cursor, m *Method) {
	in.take(4) // the sizes of the stack and the locals
	if m.Code = in.take(in.s4()); len(m.Code) > maxCode {
		in.fail("a method has %d bytes of bytecode, more than a JVM allows", len(m.Code))
	}
	m.handlers = in.take(8 * in.u2())
	c.readAttributes(in, "LineNumberTable", func(body *cursor) {
		for range body.count() {
			m.lines = append(m.lines, lineStart{bci: body.u2(), line: body.u2()})
		}
	})
}

// readAttributes reads the attributes of one name in a list, and returns the others.
func (c *Class) readAttributes(in *cursor, wanted string, read func(body *cursor)) (others []attribute) {
	for range in.count() {
		name := c.pool.text(in, in.u2())
		if body := in.take(in.s4()); name == wanted && in.err == nil {
			part := &cursor{data: body}
			read(part)
			in.err = part.err
		} else {
			others = append(others, attribute{name, body})
		}
	}
	return others
}

// Line returns the source line of a bci, or -1. Where several lines start at one bci, it chooses as a stack trace
// does: the first for that very bci, and the last for those after it.
func (m *Method) Line(bci int) int {
	i, exact := slices.BinarySearchFunc(m.lines, bci, func(l lineStart, bci int) int { return cmp.Compare(l.bci, bci) })
	switch {
	case exact:
		return m.lines[i].line
	case i > 0:
		return m.lines[i-1].line
	}
	return -1
}
