package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
)

// Pos is a place in a File. The zero Pos is nowhere.
type Pos struct {
	File   *File
	Offset int64
}

// Valid reports whether p is somewhere.
func (p Pos) Valid() bool { return p.File != nil }

// String returns the position as "batch.log:1841".
func (p Pos) String() string {
	if !p.Valid() {
		return ""
	}
	return fmt.Sprintf("%s:%d", filepath.Base(p.File.Path), p.Line())
}

// lineStride is how many bytes Line has to count at most, once the file has been walked that far.
const lineStride = 64 << 10

// Line returns the number of p's line, from 1, or 0 if it can't be read. Lines are counted on demand, which
// lets readers work on parts of a file at once.
func (p Pos) Line() int {
	if !p.Valid() || p.Offset < 0 {
		return 0
	}
	f := p.File
	f.mu.Lock()
	defer f.mu.Unlock()
	buf := make([]byte, lineStride)
	breaks := func(from int64, n int) (int, bool) {
		got, _ := f.ReadAt(buf[:n], from)
		return bytes.Count(buf[:got], []byte{'\n'}), got == n
	}
	if f.linesAhead == nil {
		f.linesAhead = []int{0}
	}
	stride := int(p.Offset / lineStride)
	for last := len(f.linesAhead) - 1; last < stride; last++ {
		n, ok := breaks(int64(last)*lineStride, lineStride)
		if !ok {
			return 0
		}
		f.linesAhead = append(f.linesAhead, f.linesAhead[last]+n)
	}
	n, ok := breaks(int64(stride)*lineStride, int(p.Offset%lineStride))
	if !ok {
		return 0
	}
	return f.linesAhead[stride] + n + 1
}

// Line is one raw line of a file, without its line break.
type Line struct {
	Number int
	Text   string
}

// excerptReach bounds how far Excerpt looks on each side, whatever the length of the lines.
const excerptReach = 256 << 10

// Excerpt returns p's line with up to before lines ahead of it and after lines behind it.
func (p Pos) Excerpt(before, after int) ([]Line, error) {
	number := p.Line()
	if number == 0 {
		return nil, errors.New("the lines of this position can no longer be read")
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
