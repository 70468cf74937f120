package asm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
)

// Doubt is something that could hide a difference between two methods whose code matches.
type Doubt struct {
	// Kind is "trap:" or "handler-behind:" and a trap's reason, or one of "callee", "object", "string",
	// "hidden-class", "unresolved", "rounded-float", "jump-table", "constants", "operation", "external-data",
	// "runtime-call", "lost-relocation", "handler-table", "undecoded" and "overload".
	Kind string
	// Text names the thing, and Remedy says what would settle it. Both are clauses, without a full stop.
	Text, Remedy string
	// Instruction is an index into Code.Instructions, or Unknown.
	Instruction int
}

const (
	useMachineCode = "compare machine code, from -XX:CompileCommand=print"
	useBytecode    = "compare the bytecode at that place"
	useRecipe      = "compile with " + CompleteCodeFlags
	usePreloading  = "initialize the classes and resolve the constant pool before the method is compiled"
)

func (n *normalizer) doubt(instruction int, kind, text, remedy string) {
	n.Doubts = append(n.Doubts, Doubt{Kind: kind, Text: text, Remedy: remedy, Instruction: instruction})
}

func (n *normalizer) doubtTrap(trap *Trap) {
	reason := cmp.Or(trap.Reason, "unknown")
	name := "the " + cmp.Or(trap.Reason, strings.Join(trap.Candidates, " or "), "uncommon") + " trap"
	if len(trap.Scope) > 0 {
		name += fmt.Sprintf(" at %s bci %d", trap.Scope[0].Method.Short(), trap.Scope[0].BCI)
	}
	switch trap.Class {
	case Uncompiled:
		n.doubt(trap.Instruction, "trap:"+reason, name+" leaves bytecode uncompiled", n.trapRemedy(trap))
	case Bet:
		n.doubt(trap.Instruction, "trap:"+reason, name+" leaves some inputs to the interpreter", n.trapRemedy(trap))
	case Guard:
		n.doubtGuard(trap, "handler-behind:"+reason, name)
	}
}

// doubtGuard adds a Doubt for a trap after which the interpreter only throws, unless nothing can catch that.
func (n *normalizer) doubtGuard(trap *Trap, kind, name string) {
	switch handlers := n.handlers(); {
	case handlers == HasHandlers:
		n.doubt(trap.Instruction, kind, name+" can hide the method's catch or finally", n.trapRemedy(trap))
	case len(trap.Scope) != 1:
		n.doubt(trap.Instruction, kind, name+" can hide a catch or finally in an inlined method",
			"keep that method apart with -XX:CompileCommand=dontinline, or "+useBytecode)
	case handlers == HandlersUnknown:
		n.doubt(trap.Instruction, kind, name+" can hide a catch or finally, if the method has one",
			"add -XX:+PrintCompilation, which tells")
	}
}

func (n *normalizer) handlers() Handlers {
	if n.Code.Listing == nil {
		return HandlersUnknown
	}
	return n.Code.Listing.Handlers
}

func (n *normalizer) trapRemedy(trap *Trap) string {
	switch {
	case trap.Reason == "unloaded" || trap.Reason == "uninitialized":
		return usePreloading
	case trap.Reason == "range_check" && trap.Class == Guard:
		return "no flag removes this trap, so compare the bytecode of the handlers"
	case trap.Reason == "range_check" && n.Code.Syntax == OptoSyntax:
		return useMachineCode + ", which tells an array access from an if"
	}
	return useRecipe
}

// doubtHandlerTable adds a Doubt for code from C1, which finds its handlers in a table that no listing shows.
func (n *normalizer) doubtHandlerTable() {
	if n.Code.Listing == nil || n.Code.Listing.Compiler != jit.C1 {
		return
	}
	inlines := slices.ContainsFunc(n.Code.Instructions, func(in Instruction) bool { return len(in.Scope) > 1 })
	if inlines || n.handlers() != NoHandlers {
		n.doubt(Unknown, "handler-table", "C1's code doesn't show which exceptions are caught", useRecipe)
	}
}

func (n *normalizer) doubtCallee(i int, name, missing string) {
	n.doubt(i, "callee", "the call to "+cmp.Or(name, "a Java method")+" doesn't show "+missing,
		"have the callee inlined with -XX:CompileCommand=inline, or "+useBytecode)
}

func (n *normalizer) doubtObject(i int, description string) {
	remedy := useBytecode
	if n.Code.Syntax == OptoSyntax && (description == "a 'java/lang/String'" || description == "a 'java/lang/Class'") {
		remedy = useMachineCode + ", which names strings and classes"
	}
	n.doubt(i, "object", "the listing doesn't say which object the code uses, only that it is "+description, remedy)
}

func (n *normalizer) doubtString(i int) {
	n.doubt(i, "string", "a string is cut, or has characters that the listing doesn't print exactly", useBytecode)
}

func (n *normalizer) doubtHiddenClass(i int, description string) {
	n.doubt(i, "hidden-class", "the code uses "+description+", which has no name that lasts from run to run", useBytecode)
}

func (n *normalizer) doubtUnresolved(i int) {
	n.doubt(i, "unresolved", "a class, field or constant was unresolved, and is patched in later", usePreloading)
}

func (n *normalizer) doubtRounded(i int) {
	n.doubt(i, "rounded-float", "a floating-point constant is rounded to six decimals", useMachineCode)
}

func (n *normalizer) doubtJumpTable(i int) {
	n.doubt(i, "jump-table", "the table of a switch isn't shown", useMachineCode)
}

func (n *normalizer) doubtConstants(i int) {
	n.doubt(i, "constants", "the code reads its constant section, which isn't shown", useMachineCode+", on JDK 17 or later")
}

func (n *normalizer) doubtOperation(i int, mnemonic string) {
	n.doubt(i, "operation", mnemonic+" stands for several operations", useMachineCode)
}

func (n *normalizer) doubtExternalData(i int) {
	n.doubt(i, "external-data", "the code uses data in the JVM that the listing doesn't name", useBytecode)
}

func (n *normalizer) doubtRoutine(i int) {
	n.doubt(i, "runtime-call", "the code calls a routine of the JVM that the listing doesn't name",
		"use a newer JDK, which names more of them, or "+useBytecode)
}

func (n *normalizer) doubtLostRelocation(i int) {
	text := fmt.Sprintf("the constant at %#x can be an object or a class, for whose name the hex listing has no room",
		n.Code.Instructions[i].Address)
	n.doubt(i, "lost-relocation", text, "print both listings with hsdis")
}

func (n *normalizer) doubtUndecoded(i int) {
	n.doubt(i, "undecoded", fmt.Sprintf("the bytes at %#x didn't decode", n.Code.Instructions[i].Address),
		"print both listings with hsdis")
}
