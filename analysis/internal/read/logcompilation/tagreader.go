package logcompilation

import (
	"bytes"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// tagReader holds the current tag, and reads the attributes that tasks and events have in common.
type tagReader struct {
	text  *scan.Text
	line  *scan.Line
	tag   scan.Tags
	names *names
	// lastUnread is the latest line that had a tag which was not understood.
	lastUnread source.Pos
}

func (c *tagReader) start(line *scan.Line) {
	c.line = line
	c.tag.Reset(line.Text)
}

func (c *tagReader) pos() source.Pos { return c.text.File.At(c.line.Offset) }

// addUnread counts the current line as not understood, once however many of its tags are.
func (c *tagReader) addUnread(unread *scan.Evidence) {
	if at := c.pos(); at != c.lastUnread {
		unread.Add(at)
		c.lastUnread = at
	}
}

// atCut reports whether the line is the last of a file or of a fragment, where a broken tag is no surprise.
func (c *tagReader) atCut() bool {
	return c.line.Last || bytes.HasSuffix(c.line.Text, []byte("]]>"))
}

// intAttr returns an id, count, size or bci, or jit.Unknown.
func (c *tagReader) intAttr(attr string) int {
	return max(c.tag.Attr(attr).Int(jit.Unknown), jit.Unknown)
}

func (c *tagReader) textAttr(attr string) string { return c.names.text(c.tag.Attr(attr)) }

func (c *tagReader) attrIs(attr, value string) bool { return string(c.tag.Attr(attr)) == value }

func (c *tagReader) stamp() time.Duration { return c.tag.Attr("stamp").Seconds(jit.Unknown) }

// className returns the class that an attribute spells out, if the tag has it.
func (c *tagReader) className(attr string) string {
	if class := c.tag.Attr(attr); class != nil {
		return c.names.class(class).name
	}
	return ""
}

// trapReason returns a trap's reason without what builds with JVMCI add to it.
func (c *tagReader) trapReason() string {
	reason, _, _ := strings.Cut(c.textAttr("reason"), "_or_")
	return reason
}

func (c *tagReader) codeCache() jit.CodeCacheSample {
	return jit.CodeCacheSample{Time: c.stamp(), Free: int64(c.intAttr("free_code_cache")), At: c.pos()}
}

// namedMethod returns the method that the tag spells out, or nil.
func (c *tagReader) namedMethod() *jvm.Method { return c.names.spelledMethod(c.tag.Attr("method")) }

// fillCompilation copies the tag's method, counts, tier, compiler and kind to a compilation.
func (c *tagReader) fillCompilation(comp *jit.Compilation) {
	if method := c.namedMethod(); method != nil {
		comp.Method, comp.BytecodeSize = method, c.intAttr("bytes")
		if comp.Invocations = c.intAttr("count"); comp.Invocations != jit.Unknown {
			comp.Backedges = c.tag.Attr("backedge_count").Int(0)
		}
	}
	if tier := c.intAttr("level"); tier >= 0 && tier <= jit.TopTier {
		comp.Tier = tier
	}
	if compiler := compilerNamed(c.textAttr("compiler")); compiler != jit.NoCompiler {
		comp.Compiler = compiler
	}
	switch string(c.tag.Attr("compile_kind")) {
	case "osr":
		comp.OSR = true
		comp.EntryBCI = max(comp.EntryBCI, c.intAttr("osr_bci"))
	case "c2n", "cnt": // "cnt" marks the natives of Continuation
		comp.Native, comp.Tier, comp.Compiler = true, 0, jit.NoCompiler
	}
}

// compilerThread is what a <start_compile_thread> says.
type compilerThread struct {
	name    string
	id, pid int
}

func (c *tagReader) compilerThread() *compilerThread {
	return &compilerThread{name: c.textAttr("name"), id: c.intAttr("thread"), pid: c.tag.Attr("process").Int(0)}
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
