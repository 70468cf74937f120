package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/unpack"
)

// Pos is a place in a File. The zero Pos is nowhere.
type Pos struct {
	File   *File
	Offset int64
}

// Valid reports whether p is somewhere.
func (p Pos) Valid() bool { return p.File != nil }

// Wrapped reports whether p is in a file with wrapped lines, from which nothing may be concluded.
func (p Pos) Wrapped() bool { return p.Valid() && p.Unjoined().File.Wrapped }

// String returns the position as "batch.log:1841" or, in a binary file, as "run.jfr:event 12". A member is named with
// its archive, and a line that can't be read is left out.
func (p Pos) String() string {
	if !p.Valid() {
		return ""
	}
	name, line := unpack.ShortPath(p.File.Path), p.Line()
	switch {
	case line == 0:
		return name
	case p.File.events.Load() != nil:
		return fmt.Sprintf("%s:event %d", name, line)
	}
	return fmt.Sprintf("%s:%d", name, line)
}

const (
	// lineStride is how many bytes Line has to count at most, once the file has been walked that far.
	lineStride = 4 << 10
	// walkSize is how much is read at a time to get there.
	walkSize = 32 * lineStride
)

// Line returns the number of p's line, from 1, or 0 if it can't be read. Lines are counted on demand, which
// lets readers work on parts of a file at once. In a binary file, each event is a line.
func (p Pos) Line() int {
	if p = p.Unjoined(); !p.Valid() || p.Offset < 0 || p.Offset > p.File.size {
		return 0
	}
	f := p.File
	if p.isChanged() {
		return 0
	}
	if e := f.events.Load(); e != nil {
		return e.number(p.Offset)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	stride := int(p.Offset / lineStride)
	if !f.walkTo(stride) {
		return 0
	}
	ahead := f.counted[:p.Offset%lineStride]
	if n, _ := f.ReadAt(ahead, int64(stride)*lineStride); n < len(ahead) {
		return 0
	}
	return f.linesAhead[stride] + bytes.Count(ahead, []byte{'\n'}) + 1
}

// LineCounter gives what Pos.Line does, without reading the file again for a position near the last one. The zero value
// is ready, and is for one goroutine.
type LineCounter struct {
	start Pos // of text
	line  int // of start
	text  []byte
	room  [3 * lineStride]byte
}

// Line returns the number of p's line.
func (c *LineCounter) Line(p Pos) int {
	if p = p.Unjoined(); !p.Valid() || p.Offset < 0 || p.File.events.Load() != nil {
		return p.Line()
	}
	if p.File != c.start.File || p.Offset < c.start.Offset || p.Offset >= c.start.Offset+int64(len(c.text)) {
		c.start = Pos{p.File, p.Offset - p.Offset%lineStride}
		n, _ := p.File.ReadAt(c.room[:], c.start.Offset)
		c.line, c.text = p.File.lineOfStride(int(p.Offset/lineStride)), c.room[:n]
	}
	if ahead := p.Offset - c.start.Offset; c.line > 0 && ahead < int64(len(c.text)) {
		return c.line + bytes.Count(c.text[:ahead], []byte{'\n'})
	}
	return p.Line()
}

// lineOfStride returns the number of the line in which a stride starts, or 0 if the text can't be read that far.
func (f *File) lineOfStride(stride int) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.walkTo(stride) {
		return 0
	}
	return f.linesAhead[stride] + 1
}

func (p Pos) isChanged() bool {
	text, ok := p.File.text.(*unpack.Text)
	return ok && text.Changed()
}

// walkTo fills linesAhead up to a stride, and reports whether the text could be read that far.
func (f *File) walkTo(stride int) bool {
	if f.linesAhead == nil {
		f.linesAhead, f.counted = []int{0}, make([]byte, min(f.size, walkSize))
	}
	for len(f.linesAhead) <= stride {
		n, _ := f.ReadAt(f.counted, int64(len(f.linesAhead)-1)*lineStride)
		if n < lineStride {
			return false
		}
		for text := range slices.Chunk(f.counted[:n-n%lineStride], lineStride) {
			f.linesAhead = append(f.linesAhead, f.linesAhead[len(f.linesAhead)-1]+bytes.Count(text, []byte{'\n'}))
		}
	}
	return true
}

// Line is one raw line of a file, without its line break, or one decoded event of a binary file.
type Line struct {
	Number int
	Text   string
}

// excerptReach bounds how far Excerpt looks on each side, whatever the length of the lines.
const excerptReach = 256 << 10

// Excerpt returns p's line with up to before lines ahead of it and after lines behind it.
func (p Pos) Excerpt(before, after int) ([]Line, error) {
	p = p.Unjoined()
	number := p.Line()
	if number == 0 && p.Valid() && p.isChanged() {
		return nil, unpack.Changed(p.File.Path)
	} else if number == 0 {
		return nil, errors.New("the lines of this position can no longer be read")
	}
	if e := p.File.events.Load(); e != nil {
		return e.excerpt(number-before, number+after)
	}
	from := max(0, p.Offset-excerptReach)
	ahead := make([]byte, p.Offset-from)
	if _, err := p.File.ReadAt(ahead, from); err != nil {
		return nil, err
	}
	start, first := bytes.LastIndexByte(ahead, '\n')+1, number
	for ; start > 0 && number-first < before; first-- {
		start = bytes.LastIndexByte(ahead[:start-1], '\n') + 1
	}
	from += int64(start)
	scanner := bufio.NewScanner(io.NewSectionReader(p.File, from, min(p.File.size, p.Offset+excerptReach)-from))
	scanner.Buffer(nil, 2*excerptReach+1)
	var lines []Line
	for n := first; n <= number+after && scanner.Scan(); n++ {
		lines = append(lines, Line{Number: n, Text: scanner.Text()})
	}
	return lines, scanner.Err()
}
