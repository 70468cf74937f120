package logcompilation

import (
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// cursor is the tag that a reader stands on, with the attributes that tasks and events have in common.
type cursor struct {
	text  *scan.Text
	line  *scan.Line
	tag   scan.Tags
	names *names
}

func (c *cursor) start(line *scan.Line) {
	c.line = line
	c.tag.Reset(line.Text)
}

func (c *cursor) pos() source.Pos { return c.text.File.At(c.line.Offset) }

// cutShort reports whether the line is the last of a file or of a fragment, where a broken tag is no surprise.
func (c *cursor) cutShort() bool {
	const fragmentEnd = "]]>"
	text := c.line.Text
	return c.line.Last || string(text[max(0, len(text)-len(fragmentEnd)):]) == fragmentEnd
}

// number returns an id, count, size or bci, or jit.Unknown.
func (c *cursor) number(attr string) int { return max(c.tag.Attr(attr).Int(jit.Unknown), jit.Unknown) }

func (c *cursor) word(attr string) string { return c.names.word(c.tag.Attr(attr)) }

func (c *cursor) is(attr, value string) bool { return string(c.tag.Attr(attr)) == value }

func (c *cursor) stamp() time.Duration { return c.tag.Attr("stamp").Seconds(jit.Unknown) }

// className returns the class that an attribute spells out, if the tag has it.
func (c *cursor) className(attr string) string {
	if class := c.tag.Attr(attr); class != nil {
		return c.names.class(class).name
	}
	return ""
}

// trapReason returns a trap's reason without what builds with JVMCI add to it.
func (c *cursor) trapReason() string {
	reason, _, _ := strings.Cut(c.word("reason"), "_or_")
	return reason
}

func (c *cursor) codeCache() jit.CodeCacheSample {
	return jit.CodeCacheSample{Time: c.stamp(), Free: int64(c.number("free_code_cache")), At: c.pos()}
}

// namedMethod returns the method that the tag spells out, or nil.
func (c *cursor) namedMethod() *jvm.Method { return c.names.spelledMethod(c.tag.Attr("method")) }

// describe copies what the tag says about a compilation.
func (c *cursor) describe(comp *jit.Compilation) {
	if method := c.namedMethod(); method != nil {
		comp.Method, comp.BytecodeSize = method, c.number("bytes")
		if comp.Invocations = c.number("count"); comp.Invocations != jit.Unknown {
			comp.Backedges = c.tag.Attr("backedge_count").Int(0)
		}
	}
	if tier := c.number("level"); tier >= 0 && tier <= jit.TopTier {
		comp.Tier = tier
	}
	if compiler := compilerNamed(c.word("compiler")); compiler != jit.NoCompiler {
		comp.Compiler = compiler
	}
	switch string(c.tag.Attr("compile_kind")) {
	case "osr":
		comp.OSR = true
		comp.EntryBCI = max(comp.EntryBCI, c.number("osr_bci"))
	case "c2n", "cnt": // "cnt" marks the natives of Continuation
		comp.Native, comp.Tier, comp.Compiler = true, 0, jit.NoCompiler
	}
}

// compilerThread is what a <start_compile_thread> says.
type compilerThread struct {
	name    string
	id, pid int
}

func (c *cursor) compilerThread() *compilerThread {
	return &compilerThread{name: c.word("name"), id: c.number("thread"), pid: c.tag.Attr("process").Int(0)}
}

// compilerNamed returns the compiler whose name starts a text, such as "c1" or "JVMCI-native CompilerThread0".
func compilerNamed(text string) jit.Compiler {
	for _, compiler := range [...]jit.Compiler{jit.C1, jit.C2, jit.JVMCI} {
		if name := compiler.String(); strings.EqualFold(text[:min(len(text), len(name))], name) {
			return compiler
		}
	}
	return jit.NoCompiler
}

// puzzles counts the lines that were not understood.
type puzzles struct {
	count    int
	evidence []source.Pos
	last     source.Pos
}

func (p *puzzles) add(line source.Pos) {
	if line != p.last {
		p.addAll(puzzles{count: 1, evidence: []source.Pos{line}})
		p.last = line
	}
}

func (p *puzzles) addAll(later puzzles) {
	p.count += later.count
	room := source.MaxEvidence - len(p.evidence)
	p.evidence = append(p.evidence, later.evidence[:min(room, len(later.evidence))]...)
}
