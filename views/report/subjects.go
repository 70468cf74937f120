package report

import (
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// Compilation is a compilation, or one of its calls.
type Compilation struct {
	ID int
	// Unnamed counts, from 0, among the trees that have no id.
	Unnamed int
	Path    jit.Path
}

// Callee is a method, seen from the places that call it.
type Callee jit.Target

// Refusal is the calls that were refused for one reason.
type Refusal jit.Refusal

// Asset is an item of an AOT cache: the one on a line of the map or, with no line, the class of a name.
type Asset struct {
	Class string
	// Line is the offset of the asset's line, or 0. Addresses won't do, since they repeat between regions.
	Line int64
	// Reverse asks for what points at it.
	Reverse bool
	// Why asks for the chain that leads to a class from the program's code.
	Why bool
}

// Trained is a method that an AOT cache's training saw, by the offset of its first record's line, or any such method if 0.
type Trained int64

// Usage is a part of an AOT cache's bytes, by its aot.Usage.Path.
type Usage string

// Excluded is a class that was left out of an AOT cache, or any such class if empty.
type Excluded string

// Missed is a class that a production run didn't find in its cache, or any such class if empty.
type Missed string

// Node is a node of a compiler's graph, or the graph itself if ID is empty.
type Node struct {
	// Graph is an ir.Phase.Index.
	Graph int
	ID    string
}

// Version is a compilation in the life of its method: in the method's story, or on the Timeline.
type Version struct {
	ID       int
	Timeline bool
}

// Instruction is an instruction of a listing, or the listing itself if Index is asm.Unknown.
type Instruction struct {
	// Listing indexes the run's listings.
	Listing, Index int
	// Loop asks for the loop that holds the instruction.
	Loop bool
}

// InstructionIndex is an instruction of the listing on show, or that listing itself if it is asm.Unknown.
type InstructionIndex int

// LoopAround is the loop that holds an instruction of the listing on show.
type LoopAround int

// VersionIndex indexes the versions of the method on show.
type VersionIndex int

// InlinedCall is a callee that was inlined at a bytecode of the method on show.
type InlinedCall struct {
	Callee *jvm.Method
	BCI    int
}

// CompareRuns asks the Compare view to compare its two runs again.
type CompareRuns struct{}

// TryFlags asks the window to offer an experiment with some JVM flags, on the program of the run on show.
type TryFlags []string

// Sample asks the window to open the built-in logs.
type Sample struct{}

// File asks the window to open a file or folder.
type File string

// AllFindings asks the Overview to list every case.
type AllFindings struct{}

// Notices asks the Overview to show the files and what there is to say about them.
type Notices struct{}
