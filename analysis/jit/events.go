package jit

import (
	"time"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// FailedDependency is an assumption of compiled code that stopped holding.
type FailedDependency struct {
	Time time.Duration
	// Type is the JVM's name for the assumption, such as "leaf_type".
	Type string
	// Context is the class that it was about, and Method the method, where it names one.
	Context string
	Method  *jvm.Method
	// Witness is the class that the JVM names for the failure. It need not be the one that broke it: see Breach.
	Witness string
	At      source.Pos
}

// NotCompilable is the JVM giving up on compiling a method.
type NotCompilable struct {
	Time   time.Duration
	Method *jvm.Method
	// Tier is Unknown for all tiers.
	Tier   int
	OSR    bool
	Reason string
	At     source.Pos
}

// CodeCacheSample is the state of the code cache at a moment.
type CodeCacheSample struct {
	Time time.Duration
	// Free is in bytes, or Unknown.
	Free int64
	// Full is set where the JVM reports that it ran out of room.
	Full bool
	At   source.Pos
}

// Annotation is something that a compiler noted about a bytecode, besides inlining.
type Annotation struct {
	Kind AnnotationKind
	// Frames is the inlining chain, innermost first. It is empty where the log gives no place.
	Frames []Frame
	// Reason and Action are a planted trap's. Reason is also the kind of an eliminated lock.
	Reason, Action string
	// Kept is why C2 gave a planted trap the action none, and KeptAt the line that says so.
	Kept   KeepCause
	KeptAt source.Pos
	// Earlier is how many traps of this reason C2 had counted in the innermost method when it planted this one.
	Earlier int
	// Class is what was not allocated, or the class that a trap waits for.
	Class string
	// TargetBCI, Taken and NotTaken are a branch's profile.
	TargetBCI, Taken, NotTaken int
	At                         source.Pos
}

// AnnotationKind is the sort of an Annotation.
type AnnotationKind uint8

// The kinds of annotation.
const (
	PlantedTrap AnnotationKind = iota // put in the code; most never fire
	Branch
	EliminatedAllocation
	EliminatedLock
)
