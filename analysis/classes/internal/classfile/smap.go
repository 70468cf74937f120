package classfile

import (
	"cmp"
	"strconv"
	"strings"
)

// mappedLines is an entry of a source map (JSR 45). From the line table's line first on, count lines of a file take
// step numbers each.
type mappedLines struct {
	file                     string
	line, count, first, step int
}

// readStratum returns one of the tables in a SourceDebugExtension. Its files read "+ 2 Maps.kt", and its entries
// "line#file,count:first,step".
func readStratum(smap, name string) (table []mappedLines) {
	_, rest, _ := strings.Cut(smap, "\n*S "+name+"\n")
	rest, _, _ = strings.Cut(rest, "\n*S ")
	files := map[string]string{}
	number := func(text string) int { n, _ := strconv.ParseUint(cmp.Or(text, "1"), 10, 16); return int(n) }
	for entry := range strings.SplitSeq(rest, "\n") {
		if named, ok := strings.CutPrefix(entry, "+ "); ok {
			id, file, _ := strings.Cut(named, " ")
			files[id] = file
		} else if from, to, ok := strings.Cut(entry, ":"); ok {
			from, count, _ := strings.Cut(from, ",")
			line, id, _ := strings.Cut(from, "#")
			first, step, _ := strings.Cut(to, ",")
			table = append(table, mappedLines{files[id], number(line), number(count), number(first), number(step)})
		}
	}
	return table
}

func lookUp(table []mappedLines, line int) (file string, written int) {
	for _, e := range table {
		if e.first <= line && line < e.first+e.count*e.step {
			return e.file, e.line + (line-e.first)/e.step
		}
	}
	return "", line
}

// MapsLines reports whether the class has lines that OwnLine changes.
func (c *Class) MapsLines() bool { return c.written != nil }

// OwnLine turns a line of a line table into one of SourceFile, or -1. Kotlin numbers the code of inline functions past
// the file's end. For that, it is the line of the call, and from says where the code is written, as "Maps.kt:410".
func (c *Class) OwnLine(line int) (own int, from string) {
	file, written := lookUp(c.written, line)
	if file == "" || file == c.SourceFile && written == line {
		return line, ""
	}
	if file != "fake.kt" { // a mark for debuggers
		from = file + ":" + strconv.Itoa(written)
	}
	switch caller, called := lookUp(c.called, line); {
	case caller == c.SourceFile:
		return called, from
	case file == c.SourceFile:
		return written, ""
	}
	return -1, from
}
