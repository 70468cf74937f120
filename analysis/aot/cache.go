package aot

import "github.com/hotlens/hotlens/analysis/source"

// Cache is what the files say about one archive. Each part is there only if a file gives it.
type Cache struct {
	// Map is nil if there are only logs.
	Map *Map
	// Pools holds the constant pools, in the order of the map or of the resolve log.
	Pools []*Pool
	// Exclusions holds the classes that were left out, each once, in order of first mention.
	Exclusions []Exclusion
	// Loads holds the classes that a production run loaded, in order.
	Loads []Load
	// Rejections holds each reason for which a JVM did not use the cache.
	Rejections []*Rejection
	// Accepted is the line that shows a JVM to use the cache, and AcceptedAs what it shows.
	Accepted   source.Pos
	AcceptedAs Acceptance
	// DefaultOnly is the line on which a JVM opened the JDK's default archive, if it tried no other.
	DefaultOnly source.Pos
	// TrainingLoads holds all the classes that the training run loaded, in order, or none.
	TrainingLoads []Load
	// Assembly is nil without the log of the JVM that made the cache.
	Assembly *Assembly
	// Unregistered holds pools of the resolve log whose class a custom loader defines. There can be more such classes.
	Unregistered []*Pool
}

// Pool is the entries of one class's constant pool that can be resolved.
type Pool struct {
	Holder string
	// Class is the holder's asset, or NoAsset.
	Class AssetID
	// Slots is sorted by Index and then RawIndex. From names alone, it lacks the entries that were never resolved.
	Slots []Slot
}

// Slot is one entry of a constant pool. An invokedynamic entry has a Slot for each of its call sites.
type Slot struct {
	// Class, Name and Descriptor are as the bytecode has them, so Class need not declare the member. For an Indy
	// they are the bootstrap method's. A String's text is in Name, and a MethodType's in Descriptor.
	Class, Name, Descriptor string
	// Reason says why a Reverted entry was, where the log does.
	Reason string
	// At is the line of the resolve log, or the line of the map's asset that holds the entry.
	At source.Pos

	// Index is the #N of javap. RawIndex is the place in the pool cache's array for this kind, or -1.
	Index, RawIndex int32
	// Target is a Class for a class, the declaring Class for a field, a Method for a method, the bootstrap Method
	// for an indy, and a heap Object for the rest. It is NoAsset where that isn't known.
	Target AssetID
	// Mirror is a class entry's java.lang.Class object, and Lambda an indy's lambda Class, or NoAsset.
	Mirror, Lambda AssetID

	Kind  Kind
	State State
	Basis Basis
	// Static is set for a static field or call, and Interface for an invokeinterface.
	Static, Interface bool
}

// Kind is the sort of a constant-pool entry.
type Kind uint8

// The kinds of entry.
const (
	ClassEntry Kind = iota
	FieldEntry
	MethodEntry
	IndyEntry
	StringEntry
	MethodHandleEntry
	MethodTypeEntry
)

// String returns the kind's name in JSON.
func (k Kind) String() string {
	return [...]string{"class", "field", "method", "indy", "string", "methodHandle", "methodType"}[k]
}

// State says whether the cache holds an entry resolved.
type State uint8

// The states of an entry. Only an Archived one is a link.
const (
	Unresolved State = iota // a map alone can't tell this from Reverted
	Archived
	Reverted // resolved while the cache was made, and stored unresolved
	// Unseen is a string, method handle or method type, in a map that doesn't show the resolved references.
	Unseen
)

func (s State) String() string {
	return [...]string{"unresolved", "archived", "reverted", "unknown"}[s]
}

// Basis is the evidence for a Slot.
type Basis uint8

// The kinds of evidence.
const (
	ByName    Basis = iota // the resolve log
	ByPointer              // the map's hex
)

func (b Basis) String() string { return [...]string{"name", "pointer"}[b] }

// Links returns the number of archived entries.
func (p *Pool) Links() int {
	n := 0
	for i := range p.Slots {
		if p.Slots[i].State == Archived {
			n++
		}
	}
	return n
}

// Links returns the number of archived entries in all pools.
func (c *Cache) Links() int {
	n := 0
	for _, pool := range c.Pools {
		n += pool.Links()
	}
	return n
}

// Exclusion is a class that was left out of the cache.
type Exclusion struct {
	Class string
	// Reason is the JVM's wording, with class names in it as the JVM spelt them.
	Reason string
	// Cause is the excluded class that took this one with it, or empty. Relation says how the two are tied, as
	// "super class", "interface", "nest host class" or "verification constraint".
	Cause, Relation string
	At              source.Pos
	// Version is the major version of the class file, if that was opened and the class MayBeOld, and otherwise 0.
	// Cause then comes from the class file too.
	Version int
}
