// Package asm models listings of compiled code: their instructions, blocks and uncommon traps, and whether two are
// the same. Values are read-only once loaded.
package asm

import (
	"context"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// Unknown stands for an id, index, bci, line or figure that the listing doesn't give.
const Unknown = -1

// Listing is one printed compilation, whose code stays in its file until it is needed.
type Listing struct {
	// ID is the compile id of the other JIT logs, or Unknown.
	ID int
	// Method is nil where nothing names it.
	Method   *jvm.Method
	Compiler jit.Compiler
	Tier     int
	OSR      bool
	// Handlers says whether the compiled method itself has exception handlers.
	Handlers Handlers
	// BytecodeSize is the length of the compiled method's bytecode, or 0 where nothing gives it.
	BytecodeSize int
	Form         Form
	// Version is what the listing, or its run, tells of the JDK. Trap numbers depend on it.
	Version jvm.Version
	At      source.Pos
	// Address is that of the nmethod in a listing of JDK 8, which may have no id, and otherwise 0.
	Address uint64
	// Region is nil unless the listing is one of perfasm's.
	Region *Region
	// CrashPC is the address in this code at which the JVM died, or 0.
	CrashPC uint64
	// Read parses the instructions, afresh at each call. It is safe for concurrent use. Callers want Load.
	Read func(context.Context) (*Code, error)
}

// Optimized is jit.Compilation.Optimized for a listing.
func (l *Listing) Optimized() bool { return jit.IsOptimized(l.Compiler, l.Tier) }

// Load returns the listing's code, with its traps and blocks.
func (l *Listing) Load(ctx context.Context) (*Code, error) {
	code, err := l.Read(ctx)
	if err != nil {
		return nil, err
	}
	code.Listing, code.Cut = l, code.Cut || l.At.Wrapped()
	code.findTraps()
	code.findBlocks()
	return code, nil
}

// Handlers is whether a method has a catch or a finally.
type Handlers uint8

// The answers. An Opto listing alone doesn't tell.
const (
	HandlersUnknown Handlers = iota
	NoHandlers
	HasHandlers
)

// Form is the notation of a listing.
type Form uint8

// The forms.
const (
	MachCode Form = iota // hex, which Hotlens disassembles
	Hsdis
	Opto
)

func (f Form) String() string { return [...]string{"machcode", "hsdis", "opto"}[f] }

// Syntax is the CPU and the spelling of a listing's instructions.
type Syntax uint8

// The syntaxes.
const (
	UnknownSyntax Syntax = iota
	Intel
	ATT
	AArch64
	OptoSyntax
)

// Code is the content of a Listing.
type Code struct {
	Listing *Listing
	// Syntax is that of each Instruction's Text.
	Syntax       Syntax
	Instructions []Instruction
	// Constants is the constant section, which starts at ConstantsAt. Opto doesn't show it.
	Constants   []byte
	ConstantsAt uint64
	// Start and End bound the addresses of the whole nmethod, where the header gives them.
	Start, End uint64
	// Cut is set if part of the listing is missing or its lines are wrapped, so that Traps may lack some.
	Cut bool

	// Traps and Blocks are in the order of the instructions. The Opto reader gives them itself.
	Traps  []Trap
	Blocks []Block
}

// Instruction is one machine instruction or, in Opto, one line of a node.
type Instruction struct {
	// Text is the mnemonic and the operands, without comments and with single spaces.
	Text string
	// ATT is Text in AT&T syntax, for the x86 code that Hotlens decodes.
	ATT string
	// Bytes is set for the code that Hotlens decodes.
	Bytes []byte
	// Labels holds what stands above it, such as "[Verified Entry Point]" or "# parm0: rsi = int".
	Labels []string
	// Relocations holds the texts between a comment's braces, such as "runtime_call UncommonTrapBlob".
	Relocations []string
	// Bytecode is "invokestatic step" or "ifge", and Comments is all else that was said about it.
	Bytecode string
	Comments []string
	// Scope is the inlining chain, innermost first.
	Scope []Frame
	// Shares holds its fraction of all samples of each of the Region's Events, or is nil.
	Shares []float64
	At     source.Pos

	// Address is an offset in Opto. Size is 0 where it isn't known.
	Address uint64
	Size    int
	// TargetAddress is where a direct jump or call leads, or what a pc-relative operand refers to, or 0.
	TargetAddress uint64
	// Target is the index of the instruction that a jump leads to, and OnFault of the one that a fault on null does.
	// Each is otherwise Unknown.
	Target, OnFault int
	// Probability is that of a jump being taken, or Unknown.
	Probability float64
	Flow        Flow
	Section     Section
	// Undecoded is set for bytes that are no instruction that Hotlens knows, or that follow such bytes out of step.
	Undecoded bool
}

// Frame is a bytecode in the chain of inlined methods.
type Frame struct {
	Method    jvm.Method
	BCI, Line int
}

// Flow is what an instruction does to control.
type Flow uint8

// The kinds of flow.
const (
	Next   Flow = iota
	Branch      // to Target, or on
	Jump        // to Target, or out of the method
	Switch      // through a register or a table
	Call
	Return
	Stop // never goes on: hlt, int3, ud2, brk
)

// Section is a part of an nmethod.
type Section uint8

// The sections, in the order of their addresses.
const (
	Entry Section = iota // before the verified entry point: the check of the receiver's class
	Main
	Stubs // call stubs, and the handlers for exceptions and deoptimization
)

func (s Section) String() string { return [...]string{"entry", "main", "stubs"}[s] }

// Trap is a place at which the code hands over to the interpreter for good.
type Trap struct {
	// Instruction is the index of the call.
	Instruction int
	// Reason is the short name. It is empty if the request can't be found, or if its number means different things in
	// the JDKs that the listing can be from; Candidates then lists those.
	Reason, Action string
	Candidates     []string
	// PoolIndex is the constant-pool entry that an "unloaded" trap waits for, or Unknown.
	PoolIndex int
	// Scope is where the interpreter takes over, innermost first.
	Scope []Frame
	Class TrapClass
}

// TrapClass is how much a trap can hide.
type TrapClass uint8

// The classes, least first.
const (
	Guard      TrapClass = iota // the interpreter will only throw
	Bet                         // the code covers only the inputs that pass
	Uncompiled                  // bytecode was left out
)

func (c TrapClass) String() string { return [...]string{"guard", "bet", "uncompiled"}[c] }

// Block is a run of instructions that control enters only at the top.
type Block struct {
	// Name is "B3": Opto's own, or else counted from 1. It is "L3" in code that NotesCompilerBlocks, whose B3 is
	// another block.
	Name string
	// First and End bound its instructions; End is not one of them.
	First, End int
	Successors []Successor
	// Frequency is its runs for each entry of the method, or Unknown.
	Frequency float64
	// LoopDepth is the number of loops around it.
	LoopDepth int
}

// Successor is an edge between blocks.
type Successor struct {
	Block int
	Kind  EdgeKind
	// Probability is Unknown outside Opto.
	Probability float64
	// Back is set on an edge that closes a loop.
	Back bool
}

// EdgeKind is how control gets to a successor.
type EdgeKind uint8

// The kinds of edge.
const (
	FallsThrough EdgeKind = iota
	Taken
	OnException // a fault on null, or a call that throws
)
