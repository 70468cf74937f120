package igv

import (
	"bytes"
	"context"
	"unicode/utf8"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// mark is the place of a tag. A line's offset alone would not do, since a line can hold a whole document.
type mark struct {
	line int64
	tag  int // counts from 1 in the line
}

// cursor walks the tags of a file across its lines.
type cursor struct {
	scan.Tags
	mark
	file  *source.File
	lines *scan.Scanner
	// held makes the next call of next return the current tag again.
	held bool

	// text gathers what stands between tags while gathering is set.
	text      []byte
	gathering bool
	strings   map[string]string
}

// newCursor returns a cursor whose first tag is the one at from. It reads the lines that start before to.
func newCursor(ctx context.Context, text *scan.Text, from mark, to int64) *cursor {
	c := &cursor{file: text.File, lines: text.Lines(ctx, from.line, to), strings: map[string]string{}}
	for range from.tag - 1 {
		c.next()
	}
	return c
}

// next moves to the next tag and reports whether there is one.
func (c *cursor) next() bool {
	if c.held {
		c.held = false
		return true
	}
	for !c.Next() {
		if c.gathering {
			if rest := c.Text(); len(rest) > 0 || len(c.text) > 0 {
				c.text = append(scan.AppendUnescaped(c.text, rest), '\n')
			}
		}
		if !c.lines.Scan() {
			c.Reset(nil)
			return false
		}
		line := c.lines.Line()
		c.Reset(line.Text)
		c.mark = mark{line: line.Offset}
	}
	if c.gathering {
		c.text = scan.AppendUnescaped(c.text, c.Text())
	}
	c.tag++
	return true
}

func (c *cursor) pos() source.Pos { return c.file.At(c.line) }

func (c *cursor) is(name string) bool { return string(c.Name()) == name }

// opens reports whether the tag starts an element, with or without content.
func (c *cursor) opens() bool { return c.Kind() == scan.StartTag || c.Kind() == scan.EmptyTag }

// skip moves to the end of the element that has just started.
func (c *cursor) skip(name string) {
	for c.next() {
		if c.is(name) && c.Kind() == scan.EndTag {
			return
		}
	}
}

// properties appends the content of the <properties> that has just started. It stops before any tag that doesn't
// belong there.
func (c *cursor) properties(list []ir.Property) []ir.Property {
	for c.next() {
		if !c.is("p") {
			c.held = !c.is("properties")
			break
		}
		if !c.opens() {
			continue
		}
		p := ir.Property{Name: c.attribute("name")}
		if c.Kind() == scan.StartTag {
			c.text, c.gathering = c.text[:0], true
			more := c.next()
			c.gathering = false
			c.held = more && (c.Kind() != scan.EndTag || !c.is("p"))
			if !more || c.Kind() == scan.BrokenTag {
				continue // the value may be cut
			}
			p.Value = c.intern(c.text)
		}
		list = append(list, p)
	}
	return list
}

// attribute returns the unescaped value of one of the tag's attributes, or "".
func (c *cursor) attribute(name string) string {
	c.text = scan.AppendUnescaped(c.text[:0], c.Attr(name))
	return c.intern(c.text)
}

// intern trims a text and returns the one copy of it.
func (c *cursor) intern(text []byte) string {
	text = bytes.TrimSpace(text)
	if len(text) == 0 {
		return ""
	}
	s, ok := c.strings[string(text)]
	if !ok {
		if !utf8.Valid(text) {
			return jvm.DecodeName(text)
		}
		s = string(text)
		c.strings[s] = s
	}
	return s
}

func property(list []ir.Property, name string) string {
	return (&ir.Node{Properties: list}).Property(name)
}
