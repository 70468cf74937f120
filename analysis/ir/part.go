package ir

// Part says what a condensed picture makes of a node, whatever its compiler calls it. The nodes that have a Role other
// than Operation need none.
type Part uint8

// The parts.
const (
	NoPart     Part = iota
	Branch          // chooses a successor; the edges to them have names and probabilities
	Predicate       // a Branch or a Guard that the compiler put ahead of a loop; a chain of them is one box
	Guard           // a test with its trap built in; Detail is the reason
	Trap            // leaves the compiled code, at once or through an AbruptExit; Detail is the reason
	Call            // Detail is the target
	Allocation      // Detail is the class
	// Operand is written into the labels of its users, with its Symbol or else as name(inputs): a comparison, or
	// address arithmetic.
	Operand
	// Link is bridged. On a path of control it belongs to the node before it. Otherwise its inputs take its place, as
	// for a cast.
	Link
	// State only describes the interpreter's frames. It is left out, as is whatever only it uses.
	State
)

// Escape is what escape analysis found for an object.
type Escape uint8

// The escape states.
const (
	EscapeUnknown Escape = iota
	Replaced             // the object was replaced by its fields
	NoEscape
	ArgEscape
	NoGlobalEscape // NoEscape or ArgEscape: the dump doesn't say which
	GlobalEscape
)
