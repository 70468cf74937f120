package ir

import (
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// Body is a method's bytecodes as a dump embeds them, with the methods that were inlined into it while it was parsed.
type Body struct {
	// Method has no descriptor.
	Method jvm.Method
	// BCI is the call's place in the caller, or Unknown for the compiled method.
	BCI       int
	Bytecodes []Bytecode
	Inlined   []*Body
}

// Bytecode is one instruction of a Body.
type Bytecode struct {
	BCI int
	// Mnemonic is that of the class file, where the interpreter had put a faster form of its own.
	Mnemonic, Operands string
	// Profile holds the lines of counts and types that the JVM printed below it.
	Profile []string
	At      source.Pos
}

// Callee returns the method that is inlined at a bci and could be the one named. It is nil unless there is just one.
func (b *Body) Callee(bci int, method *jvm.Method) *Body {
	var found *Body
	for _, callee := range b.Inlined {
		if callee.BCI == bci && jvm.CouldBe(&callee.Method, method) {
			if found != nil {
				return nil
			}
			found = callee
		}
	}
	return found
}
