// Package ir models a compiler's graphs, and searches, compares and narrows them. Readers say what each node and edge
// is, so it needs no compiler's names. Values are read-only once loaded.
package ir

import (
	"cmp"
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/dialect"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// Unknown stands for an id, index, bci or line that the dump doesn't give.
const Unknown = -1

// Compilation is the graphs that were printed while one method was compiled.
type Compilation struct {
	// ID is the compile id of the other JIT logs, or Unknown.
	ID int
	// Method is nil where nothing names it. Text dumps give its class without the package.
	Method *jvm.Method
	// Label tells what the graphs are of where Method doesn't: "for #73" for a callee that Graal parsed in order to
	// inline it, or a function of a Truffle language. Such graphs have node ids of their own, and most have no ID.
	Label      string
	OSR        bool
	Properties []Property
	Phases     []Phase
	// Start is the place in Phases of the first graph that is worth reading. Those before it are still being built.
	Start int
	// LoadBody reads the bytecodes that the dump embeds, afresh at each call. It is nil if there are none.
	LoadBody func(context.Context) (*Body, error)
	At       source.Pos
}

// Phase is one printed graph, which stays in its file until it is needed.
type Phase struct {
	// Index counts through all the graphs of a workspace, in the order of its files, but Graal's by compile id.
	Index int
	// Name is not unique, and is empty for a text dump that has no heading.
	Name string
	// Nodes and Edges are the lengths of the Graph's slices.
	Nodes, Edges int
	HasBlocks    bool
	At           source.Pos
	// Load parses the graph, afresh at each call. It is safe for concurrent use.
	Load func(context.Context) (*Graph, error)
}

// Property is a named value, trimmed.
type Property struct{ Name, Value string }

// Graph is a method's nodes at one phase. Nodes, edges and blocks refer to each other by their place in its slices.
type Graph struct {
	// Nodes is sorted by Idx.
	Nodes []Node
	// Edges is sorted by To and then by Slot.
	Edges []Edge
	// Blocks is the compiler's own, and is empty before global code motion. Flow has blocks for any phase.
	Blocks []Block
	// Dropped counts the edges that were left out because one of their ends is missing.
	Dropped int
	// StableIDs is set where a node keeps its ID through the phases. Otherwise the ID is only the idx, which the
	// compiler reassigns now and then.
	StableIDs bool
	// Dialect is set by the reader, and tells Diff what to ignore. Its fields are not part of the API.
	Dialect *dialect.Dialect

	// moved marks, in a Difference's graph, the removed inputs of the nodes that remain.
	moved []bool
	// back holds a Difference's back edges, each as in the graph that it is from. A search of the union would enter a
	// loop by a removed edge.
	back []bool
}

// Node is one operation.
type Node struct {
	// ID is unique in the graph, and identifies the node across phases. Idx is the number that people quote.
	ID   string
	Idx  int
	Name string
	// Spec is the node's details, such as "#int:1" or "[ne]".
	Spec string
	// Detail is the little of that which a label has room for, such as a call's target or a trap's reason.
	Detail string
	// LoopKind is what the compiler calls the loop that the node heads, such as "pre", "main" or "post", or is empty.
	LoopKind string
	// Register holds the node's value, as "R8" or "rsp+24". It is empty before register allocation.
	Register string
	// Dump is the line that HotSpot's dump search looks at: the text's own, or one composed from the XML.
	Dump string
	// Frames is where the node came from, innermost first.
	Frames     []Frame
	Properties []Property
	// In and Out index Graph.Edges. In is in the order of the slots.
	In, Out []int32
	// Block indexes Graph.Blocks, or is Unknown.
	Block int
	// Frequency is how hot the node's block is, from 0 to 1, or Unknown.
	Frequency float64
	Category  Category
	// CategoryInferred is set where the dump has no categories, and the name and details decided.
	CategoryInferred bool
	Role             Role
	// Filler is set for a node that is in every graph and says nothing about the method, such as the frame pointer.
	Filler bool
	Part   Part
	// Symbol stands between the node's operands, or after its only one: "<", "+", "== null". For a constant or a
	// parameter it stands for the node in its users' labels: "7", "null", "arg0".
	Symbol string
	// Type is the type of the node's value in few letters, such as "int:0..9" or "String", or empty.
	Type   string
	Escape Escape
	At     source.Pos
}

// Property returns the value of a property, or "".
func (n *Node) Property(name string) string {
	for _, p := range n.Properties {
		if p.Name == name {
			return p.Value
		}
	}
	return ""
}

// Frame is a bytecode in the chain of inlined methods. C2's dumps give its class without the package.
type Frame struct {
	Method    jvm.Method
	BCI, Line int
}

// Category is the sort of value that a node yields.
type Category uint8

// The categories.
const (
	Data Category = iota
	Control
	Memory
	Mixed // several results, as of a call
	Other // the root, exits, I/O state and top
)

func (c Category) String() string {
	return [...]string{"data", "control", "memory", "mixed", "other"}[c]
}

// Edge leads from a definition to the input slot of a user.
type Edge struct {
	From, To, Slot int32
	// Precedence marks an edge that only orders two nodes. Only text dumps tell.
	Precedence bool
	Kind       EdgeKind
	// ControlInput marks the slot through which control reaches the user, if the user is on a path of control.
	ControlInput bool
	// State marks an input that the user only records, for deoptimization or for the collector.
	State bool
	// Name is what the compiler calls the input, if more than its slot. On an edge from a Branch it is the outcome,
	// such as "T" or "F".
	Name string
	// Probability is the share of a Branch's executions that take this edge. It is 0 where the dump doesn't say.
	Probability float32
}

// Block is a basic block.
type Block struct {
	// Name is its number, without "B".
	Name string
	// Nodes indexes Graph.Nodes, in the order of execution. Successors indexes Graph.Blocks.
	Nodes, Successors []int32
	// Root marks the block that precedes the start and follows every exit.
	Root bool
}

// Finish is for Hotlens's own readers. It records their dialect, sorts the nodes and edges, and fills in each node's
// In, Out and Block. Before the call, edges and blocks refer to nodes by their place in the unsorted list.
func (g *Graph) Finish(d *dialect.Dialect) {
	g.Dialect = d
	order := make([]int32, len(g.Nodes))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(g.Nodes[a].Idx, g.Nodes[b].Idx) })
	sorted, place := make([]Node, len(order)), make([]int32, len(order))
	for to, from := range order {
		sorted[to], place[from] = g.Nodes[from], int32(to)
		sorted[to].In, sorted[to].Out, sorted[to].Block = nil, nil, Unknown
	}
	g.Nodes = sorted
	for i := range g.Edges {
		e := &g.Edges[i]
		e.From, e.To = place[e.From], place[e.To]
	}
	slices.SortStableFunc(g.Edges, func(a, b Edge) int { return cmp.Or(cmp.Compare(a.To, b.To), cmp.Compare(a.Slot, b.Slot)) })
	for i, e := range g.Edges {
		sorted[e.To].In, sorted[e.From].Out = append(sorted[e.To].In, int32(i)), append(sorted[e.From].Out, int32(i))
	}
	for b := range g.Blocks {
		for i, node := range g.Blocks[b].Nodes {
			g.Blocks[b].Nodes[i], sorted[place[node]].Block = place[node], b
		}
	}
}
