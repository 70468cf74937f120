package classes

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unique"

	"github.com/hotlens/hotlens/analysis/classes/internal/classfile"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// CallLine returns where a call is written, as "Parser.java:177". It returns "" unless a class file fits the log. The
// first question about a method reads that file.
func (l *Library) CallLine(site jit.Site) string {
	if l.Empty() || site.Call.ParentInferred {
		return ""
	}
	if line, isCall := l.linesOf(site.Caller, site.CallerSize()).at(int(site.Call.BCI)); isCall {
		return line
	}
	return ""
}

// FrameLine is CallLine for the innermost frame of an inlining chain in a compilation. The line of a failed guard
// comes from Graal's dump, and needs no class file.
func (l *Library) FrameLine(c *jit.Compilation, frames []jit.Frame) string {
	if c == nil || len(frames) == 0 {
		return ""
	}
	if line := c.GuardLine(frames); line != "" || l.Empty() {
		return line
	}
	line, _ := l.linesOf(frames[0].Method, frameSize(c, frames)).at(frames[0].BCI)
	return line
}

// OwnLine returns the line that the JVM gave for a bytecode, unless the class file shows that Kotlin made it up for the
// code of an inline function. Then it is the Line of that Instruction.
func (l *Library) OwnLine(m *jvm.Method, bci, line int) int {
	if l.Empty() || m == nil || line <= 0 || jvm.InJDK(m.Class) {
		return line
	}
	if class := l.mappingClass(m.Class); class != nil {
		own, _ := class.OwnLine(line)
		if own != line && slices.ContainsFunc(methodsNamed(class, *m), func(named *classfile.Method) bool { return named.Line(max(bci, 0)) == line }) {
			return own
		}
	}
	return line
}

// mappingClass returns a class's file if it has a source map, and otherwise nil.
func (l *Library) mappingClass(name string) (found *classfile.Class) {
	if known, ok := l.mapping.Load(name); ok {
		found, _ = known.(*classfile.Class)
		return found
	}
	for _, e := range l.classFiles(name) {
		if class, err := load(l, e, parseClass); err == nil && class.Name == name && class.MapsLines() {
			found = cmp.Or(found, class)
		}
	}
	l.mapping.Store(name, found)
	return found
}

// FileLine returns "Parser.java:177" for a line that a sample gives, or "line 177" unless a class file names the file.
func (l *Library) FileLine(m *jvm.Method, line int) string {
	if file := l.recordedSourceFile(m.Class); file != "" {
		return file + ":" + strconv.Itoa(line)
	}
	return "line " + strconv.Itoa(line)
}

// frameSize returns the bytes of bytecode that the log gives for a chain's innermost method, or jit.Unknown.
func frameSize(c *jit.Compilation, frames []jit.Frame) int {
	method, size := c.Method, c.BytecodeSize
	switch path, found := c.Locate(frames); {
	case found && len(path) > 0:
		site, _ := c.Site(path)
		method, size = site.Call.Callee, int(site.Call.Size)
	case len(frames) > 1:
		return jit.Unknown
	}
	if method == nil || frames[0].Method == nil || !jvm.CouldBe(method, frames[0].Method) {
		return jit.Unknown
	}
	return size
}

type sizedMethod struct {
	jvm.Method
	size int
}

// lineTable is the little of a Method that is kept for naming its sites.
type lineTable []bytecodeLine

type bytecodeLine struct {
	place  unique.Handle[string]
	bci    int32
	isCall bool
}

// linesOf needs the method's size, since nothing else in a log shows that a class file is the one that ran.
func (l *Library) linesOf(m *jvm.Method, size int) (table lineTable) {
	if m == nil || size == jit.Unknown {
		return table
	}
	key := sizedMethod{*m, size}
	if known, ok := l.lines.Load(key); ok {
		table, _ = known.(lineTable)
		return table
	}
	if method, err := l.Method(*m, size); err == nil && method.SourceFile != "" {
		for _, in := range method.Code {
			place := in.InlinedFrom
			if in.Line > 0 {
				place = method.SourceFile + ":" + strconv.Itoa(in.Line)
			}
			if place != "" {
				table = append(table, bytecodeLine{unique.Make(place), int32(in.BCI), strings.HasPrefix(in.Mnemonic, "invoke")})
			}
		}
	}
	l.lines.Store(key, table)
	return table
}

func (t lineTable) at(bci int) (line string, isCall bool) {
	i, ok := slices.BinarySearchFunc(t, bci, func(in bytecodeLine, bci int) int { return cmp.Compare(int(in.bci), bci) })
	if !ok {
		return "", false
	}
	return t[i].place.Value(), t[i].isCall
}
