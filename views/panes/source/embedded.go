package source

import (
	"errors"
	"slices"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/report"
)

var errNotAsEmbedded = errors.New("its bytecodes are not those in the graph file, so it is of another version")

func embedsBytecodes(c *ir.Compilation) bool { return c.LoadBody != nil && c.Method != nil }

// findEmbedded looks for the method among those that the compilation's graphs embed. A node's frames lack packages,
// and from old JDKs even names, so it completes the chain on the way.
func (b *body) findEmbedded() {
	chain, at := b.frames(jit.Unknown), b.root
	if at == nil || chain[len(chain)-1].Method != nil && chain[len(chain)-1].Method.Name != at.Method.Name {
		return
	}
	for i := len(chain) - 2; i >= 0; i-- {
		if at = at.Callee(chain[i+1].BCI, chain[i].Method); at == nil {
			return
		}
		if chain[i].Method == nil || chain[i].Method.Descriptor == "" {
			chain[i].Method = &at.Method
		}
	}
	b.method, b.callers = chain[0].Method, chain[1:]
	if len(at.Bytecodes) > 0 {
		b.embedded = at
	}
}

// embeddedCalls stands in for a log's inline tree.
func (b *body) embeddedCalls() (calls []jit.Call) {
	for _, callee := range b.embedded.Inlined {
		calls = append(calls, jit.Call{Callee: &callee.Method, BCI: int32(callee.BCI), Outcome: jit.Inlined})
	}
	return calls
}

// fitsEmbedded reports whether a class file's bytecodes start where the embedded ones do.
func (b *body) fitsEmbedded(code []classes.Instruction) bool {
	return b.embedded == nil || slices.EqualFunc(code, b.embedded.Bytecodes, func(a classes.Instruction, b ir.Bytecode) bool { return a.BCI == b.BCI })
}

// embeddedBytecodes stands in for a class file. Its lines are those of the bytecodes that b has from the logs.
func (b *body) embeddedBytecodes() (code []classes.Instruction) {
	for _, in := range b.embedded.Bytecodes {
		code = append(code, classes.Instruction{BCI: in.BCI, Line: b.lineOf(in.BCI), Mnemonic: in.Mnemonic, Operands: in.Operands})
	}
	return code
}

// embeddedAt returns the embedded bytecode at a bci, or nil.
func (b *body) embeddedAt(bci int) *ir.Bytecode {
	if b.embedded != nil {
		if i := slices.IndexFunc(b.embedded.Bytecodes, func(in ir.Bytecode) bool { return in.BCI == bci }); i >= 0 {
			return &b.embedded.Bytecodes[i]
		}
	}
	return nil
}

func profileBlocks(in *ir.Bytecode) []report.Block {
	const most = 16
	blocks := lists.Map(in.Profile[:min(len(in.Profile), most)], report.Code)
	return report.Section("Profile in the graph file", append(blocks, report.AndMore(len(in.Profile)-most)...)...)
}
