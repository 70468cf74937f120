package ir

// Role is a node's part in the structure of a graph, whatever its compiler calls it.
type Role uint8

// The roles. A reader gives every node one. A node that a program leaves with NoRole is taken to be C2's, and its name
// decides.
const (
	NoRole     Role = iota
	Operation       // none of those below
	Root            // takes every exit, and feeds the start and the constants
	Top             // stands for "no value"
	Return          // leaves the method normally
	AbruptExit      // leaves it by a throw, a trap or a tail call
	Merge           // joins paths of control, as the head of a loop does
	Phi             // has its Merge in slot 0, and a value in each slot in which the Merge has a path
	Projection      // picks one result of its input
	Parameter       // a value with which the method starts
	Constant
)

// IsRoot reports whether the node's role is Root.
func (n *Node) IsRoot() bool { return n.role() == Root }

// IsTop reports whether the node's role is Top.
func (n *Node) IsTop() bool { return n.role() == Top }

// IsExit reports whether control leaves the method at the node.
func (n *Node) IsExit() bool { return n.role() == Return || n.role() == AbruptExit }

// IsRegion reports whether the node's role is Merge.
func (n *Node) IsRegion() bool { return n.role() == Merge }

// EdgeKind is what an edge carries.
type EdgeKind uint8

// The kinds of edge.
const (
	OtherEdge EdgeKind = iota // only an order, or state such as that of I/O
	ValueEdge
	MemoryEdge
	ControlEdge // control flow, or a value's pin below a test: Graph.ControlEdges tells which
)
