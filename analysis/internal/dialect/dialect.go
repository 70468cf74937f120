// Package dialect holds what ir has to know of the compiler that printed a graph. It is apart from ir so that it can
// grow with each compiler, which the public API can't.
package dialect

// Dialect is one compiler's conventions. It is plain data, so that a program can compare or encode a graph.
type Dialect struct {
	// Compiler is the name that messages use.
	Compiler string
	// StableIDsHint is a sentence that says how to get graphs whose nodes keep their ids.
	StableIDsHint string
	// SpecProperty and FramesProperty are what the dump calls a node's Spec and Frames.
	SpecProperty, FramesProperty string
	// OriginProperty lists the idx of the node that a node was cloned from or took the place of, then of that one's
	// origin, and so on: "211,[185]". LoweredFromProperty has the idx that a machine node's ideal node had. Either may
	// be empty.
	OriginProperty, LoweredFromProperty string
	// Ignored holds the properties that are no change in a diff. Transient holds those that only some phases print,
	// which are compared only where both nodes have them.
	Ignored, Transient map[string]bool
	// QuotedIdx is a regular expression for the number of another node in a Spec, which is no change either.
	QuotedIdx string
}
