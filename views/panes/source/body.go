package source

import (
	"context"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
)

// compiled is a compilation, with what is read on demand about it.
type compiled struct {
	*jit.Compilation
	vm          jvm.VM
	annotations []jit.Annotation
	// listing and code are nil if the compilation wasn't printed.
	listing *asm.Listing
	code    *asm.Code
	loops   []asm.Loop
	// scopes holds the inlining chain of each instruction.
	scopes [][]jit.Frame
	// showsAllTraps is set if a trap that code lacks was removed.
	showsAllTraps bool
	// graphs is nil unless they embed bytecodes, of which root is the compiled method's.
	graphs *ir.Compilation
	root   *ir.Body
	// logErr says why the annotations or the code are missing.
	logErr error
}

func readCompiled(ctx context.Context, library *classes.Library, vm jvm.VM, c *jit.Compilation, listing *asm.Listing, graphs *ir.Compilation) *compiled {
	whole := &compiled{Compilation: c, vm: vm, listing: listing, graphs: graphs}
	if c.Annotations != nil {
		whole.annotations, whole.logErr = c.Annotations()
	}
	if graphs != nil {
		root, err := graphs.LoadBody(ctx)
		whole.root, whole.logErr = root, errors.Join(whole.logErr, err)
	}
	if listing == nil {
		return whole
	}
	code, err := listing.Load(ctx)
	if err != nil {
		whole.logErr = errors.Join(whole.logErr, err)
		return whole
	}
	whole.code, whole.scopes = code, make([][]jit.Frame, len(code.Instructions))
	whole.showsAllTraps, whole.loops = showsAllTraps(code), code.Loops(library)
	for i, in := range code.Instructions {
		for depth := range in.Scope {
			whole.scopes[i] = append(whole.scopes[i], jit.Frame{Method: &in.Scope[depth].Method, BCI: in.Scope[depth].BCI})
		}
	}
	return whole
}

// body is a method as one compilation used it: the compiled method itself, or one that is inlined through a chain.
type body struct {
	*compiled
	method *jvm.Method
	// callers is the chain that leads to the method, innermost first.
	callers []jit.Frame

	// bytecodes holds the class file's or, if classErr says why there is none, the embedded ones or else the bcis that
	// the logs name.
	bytecodes []classes.Instruction
	classErr  error
	embedded  *ir.Body
	// lines is the whole source file, of which the method takes first to last. Those are 0 if nothing places it.
	lines       []diagram.Line
	first, last int
	// indent is that of the declaration, which the narrow column does without.
	indent     int
	sourceName string
	// origin is the file in which the profile's lines are counted.
	origin    string
	sourceErr error

	// shares is nil without a profile. weight is the method's, and sampledLines the line of each bci in its stacks.
	shares       *profile.Shares
	weight       profile.Weight
	sampledLines map[int]int

	// notes is sorted by bci.
	notes []note
	// instructions holds the indices of the machine code that belongs to the method, in order.
	instructions []int
}

func readBody(library *classes.Library, shares *profile.Shares, whole *compiled, frames []jit.Frame) *body {
	b := &body{compiled: whole, method: whole.Method, shares: shares}
	if len(frames) > 0 && frames[0].Method != nil {
		b.method, b.callers = frames[0].Method, frames[1:]
	}
	b.findEmbedded()
	if shares != nil {
		b.origin = originOf(library, b.method.Class)
		b.weight, b.sampledLines = shares.Method(b.method), shares.LineTable(b.method)
	}
	size, calls := b.inTree()
	if b.Tree == nil && b.embedded != nil {
		calls = b.embeddedCalls()
	}
	b.takeNotes(calls)
	for i, scope := range b.scopes {
		if _, within := b.depthIn(scope); within || len(b.callers) == 0 {
			b.instructions = append(b.instructions, i)
		}
	}
	var sourceFile string
	method, err := library.Method(*b.method, size)
	if err == nil && !b.fitsEmbedded(method.Code) {
		err = errNotAsEmbedded
	}
	if err == nil {
		b.bytecodes, sourceFile = method.Code, method.SourceFile
	} else if b.bytecodes, b.classErr = b.loggedBytecodes(), err; b.embedded != nil {
		b.bytecodes = b.embeddedBytecodes()
	}
	if file, err := library.Source(b.method.Class, sourceFile); err == nil {
		b.lines, b.sourceName = highlight(file.Lines, path.Ext(file.Origin)), path.Base(filepath.ToSlash(file.Origin))
		b.place()
	} else {
		b.sourceErr = err
	}
	return b
}

// inTree returns the method's size and calls, as far as the log gives them.
func (b *body) inTree() (size int, calls []jit.Call) {
	at, ok := b.Locate(b.frames(jit.Unknown))
	switch {
	case len(b.callers) == 0 && b.method.Same(*b.Method):
		if b.Tree != nil {
			calls = b.Tree.Calls
		}
		return b.BytecodeSize, calls
	case ok && len(at) > 0:
		site, _ := b.Site(at)
		return int(site.Call.Size), site.Call.Calls
	}
	return jit.Unknown, nil
}

// loggedBytecodes stands in for a class file: it returns the bcis that have a note, a sample or an instruction.
func (b *body) loggedBytecodes() []classes.Instruction {
	known := map[int]classes.Instruction{}
	for _, n := range b.notes {
		known[n.bci] = classes.Instruction{BCI: n.bci}
	}
	for bci, line := range b.sampledLines {
		known[bci] = classes.Instruction{BCI: bci, Line: line}
	}
	for _, i := range b.instructions {
		depth, within := b.depthIn(b.scopes[i])
		if !within || b.scopes[i][depth].BCI < 0 {
			continue
		}
		in := &b.code.Instructions[i]
		bytecode := known[in.Scope[depth].BCI]
		bytecode.BCI, bytecode.Line = in.Scope[depth].BCI, max(0, in.Scope[depth].Line)
		if depth == 0 && in.Bytecode != "" {
			bytecode.Mnemonic, bytecode.Operands, _ = strings.Cut(in.Bytecode, " ")
		}
		known[bytecode.BCI] = bytecode
	}
	return slices.SortedFunc(maps.Values(known), func(a, b classes.Instruction) int { return a.BCI - b.BCI })
}

// place finds the method's lines. Line numbers cover only its statements, so it looks for the declaration just
// before them and the closing brace just after.
func (b *body) place() {
	const longestHead = 4
	for _, bytecode := range b.bytecodes {
		if line := bytecode.Line; line > 0 && (b.first == 0 || line < b.first) {
			b.first = line
		}
		b.last = max(b.last, bytecode.Line)
	}
	for line := min(b.first, len(b.lines)); line > max(0, b.first-longestHead); line-- {
		if text := plainText(b.lines[line-1]); strings.Contains(text, " "+b.method.Name+"(") && strings.Contains(text, "{") {
			b.first, b.indent = line, indentOf(text)
			if b.last < len(b.lines) && plainText(b.lines[b.last]) == text[:b.indent]+"}" {
				b.last++
			}
			return
		}
	}
}

// differsFromProfile reports whether the class file puts a sampled bytecode on another line than the JVM did.
func (b *body) differsFromProfile() bool {
	for bci, line := range b.sampledLines {
		if b.classErr == nil && b.first > 0 && b.lineOf(bci) != line {
			return true
		}
	}
	return false
}

// frames returns the chain of one of the method's bytecodes.
func (b *body) frames(bci int) []jit.Frame {
	return append([]jit.Frame{{Method: b.method, BCI: bci}}, b.callers...)
}

// spot returns the spot of a bytecode, or of the method if that is jit.Unknown.
func (b *body) spot(bci int) report.Spot {
	if bci == jit.Unknown && len(b.callers) == 0 && b.method.Same(*b.Method) {
		return report.CompilationSpot(b.Compilation)
	}
	return report.Spot{ID: b.ID, Frames: b.frames(bci), Method: b.method}
}

// depthIn returns the index of this method's frame in a chain, and false if the chain doesn't pass through it.
func (b *body) depthIn(chain []jit.Frame) (int, bool) {
	depth := len(chain) - len(b.callers) - 1
	return depth, depth >= 0 && jvm.CouldBe(chain[depth].Method, b.method) && slices.EqualFunc(chain[depth+1:], b.callers, func(a, b jit.Frame) bool {
		return a.BCI == b.BCI && jvm.CouldBe(a.Method, b.Method)
	})
}

// lineOf returns the source line of a bytecode, or 0.
func (b *body) lineOf(bci int) int {
	if i, ok := slices.BinarySearchFunc(b.bytecodes, bci, func(in classes.Instruction, bci int) int { return in.BCI - bci }); ok {
		return max(0, b.bytecodes[i].Line)
	}
	return 0
}
