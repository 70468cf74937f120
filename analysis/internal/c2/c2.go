// Package c2 knows the names of C2's nodes and the text that it prints for them. It takes and returns plain values,
// so that ir can use it too, for the graphs that a program builds itself.
package c2

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/dialect"
)

// Dialect is that of C2's XML and of its text dumps.
var Dialect = &dialect.Dialect{
	Compiler:      "C2",
	StableIDsHint: "The XML of -XX:PrintIdealGraphFile has stable ids from JDK 17.",
	SpecProperty:  "dump_spec", FramesProperty: "jvms",
	OriginProperty: "debug_orig", LoweredFromProperty: "old_node_idx",
	Ignored: map[string]bool{
		"name": true, "dump_spec": true, "jvms": true, // compared as fields of the node
		"idx": true, "debug_idx": true, "debug_orig": true, "old_node_idx": true, "old": true, // numbering
		"block": true, "block_index": true, "frequency": true, "idom": true, "dom_depth": true, // the schedule
		"head": true, "depth": true, "dist": true, "apd": true, // a text dump's columns
		"is_shared": true, "is_dontcare": true, // the matcher's bookkeeping
	},
	Transient: map[string]bool{"phase_type": true, "reg": true, "lrg": true},
	QuotedIdx: `\bN\d+:`, // a MergeMem's inputs
}

// The names that stand for one node, before and after matching.
const (
	Root = "Root"
	Top  = "Con"
	Phi  = "Phi"
)

// IsRootBlock reports whether a block's name is that of the root's.
func IsRootBlock(name string) bool { return strings.Trim(name, "0") == "" }

// IsReturn reports whether a node returns normally.
func IsReturn(name string) bool { return name == "Return" || name == "Ret" }

// IsAbruptExit reports whether a node leaves the method without returning.
func IsAbruptExit(name string) bool {
	return slices.Contains([]string{"Halt", "ShouldNotReachHere", "Rethrow", "RethrowException"}, name) ||
		strings.HasPrefix(name, "Tail") || strings.HasPrefix(name, "tailjmp") || strings.HasPrefix(name, "ForwardException")
}

// IsRegion reports whether paths of control merge at a node.
func IsRegion(name string) bool { return name == "Region" || strings.HasSuffix(name, "Loop") }

// IsProjection reports whether a node picks one result of its input.
func IsProjection(name string) bool {
	return name == "IfTrue" || name == "IfFalse" || name == "Parm" || strings.HasSuffix(name, "Proj")
}

// IsParameter reports whether a projection is of the start node.
func IsParameter(name, input string) bool {
	return (name == "Parm" || name == "MachProj") && strings.HasPrefix(input, "Start")
}

// IsFrameParameter reports whether a parameter's details are those of the frame pointer or the return address.
func IsFrameParameter(spec string) bool {
	return slices.ContainsFunc([]string{"FramePtr", "ReturnAdr", "#3/", "#4/"}, func(mark string) bool {
		return strings.HasPrefix(spec+"/", mark)
	})
}

// IsConstant reports whether a data node is a constant.
func IsConstant(name string) bool {
	return strings.HasPrefix(name, "loadCon") || strings.HasPrefix(name, "Con") && !strings.HasPrefix(name, "Conv")
}

// IsControlInput reports whether a slot takes control: any but the first of a region, and the first of another node.
// It goes by the slot because some machine jumps are not of the control category.
func IsControlInput(user string, slot int32, input string) bool {
	return (slot == 0) != IsRegion(user) && input != Root && input != Top
}
