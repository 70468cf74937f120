// Package aot models an AOT cache or CDS archive: its assets, the links in its constant pools, and the classes that
// it left out. Values are read-only once loaded.
package aot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// Map is the table of contents of one archive, from -Xlog:aot+map.
type Map struct {
	// Archive is the name of the file that the map describes, where its title is there.
	Archive string
	Kind    ArchiveKind
	// Production is set for a map of an existing cache, which lists only what its classes lead to.
	Production bool
	// HasHex and HasFields say whether the map was written with map=trace, and with map+oops=trace.
	HasHex, HasFields bool
	// HasLoaders is set if the hex showed of every class whether it is Unregistered.
	HasLoaders bool

	Header  []HeaderField
	Regions []Region
	// Assets holds every "@@" line, in the map's order. An AssetID is an index here.
	Assets []Asset
	// Roots holds the heap's root objects by their number, with NoAsset for null.
	Roots []AssetID

	// Fields reads the fields or elements of a heap object from the file. It is nil unless HasFields.
	Fields func(AssetID) ([]Field, error)
	// Pointers finds what an asset points at, and what points at it. It is nil without hex or fields.
	Pointers Pointers

	At source.Pos
}

// ArchiveKind tells the finished cache from the files that look like it.
type ArchiveKind uint8

// The kinds of archive.
const (
	UnknownArchive ArchiveKind = iota // the map lacks its header
	StaticArchive                     // an AOT cache or a static CDS archive
	DynamicArchive
	TrainingArchive // the configuration that a training run writes
)

func (k ArchiveKind) String() string {
	return [...]string{"archive of unknown kind", "cache", "dynamic archive", "training configuration"}[k]
}

// HeaderField is one line of the header.
type HeaderField struct {
	// Section is empty for the archive's own fields, and otherwise names a region's block, such as "rw".
	Section    string
	Key, Value string
}

// Region is a part of the archive. The header, the bitmap and a streamed heap each count addresses from 0.
type Region struct {
	// Name is "header", "rw", "ro", "bitmap", "heap", "closed heap", "open heap" or "code".
	Name        string
	Start, Size uint64
	At          source.Pos
}

// AssetID is an index in Map.Assets.
type AssetID int32

// NoAsset is the ID of nothing.
const NoAsset AssetID = -1

// Asset is one item in the archive. Only its address identifies it: two loaders can define one name.
type Asset struct {
	Type Type
	// Name is a class with dots, "java.util.HashMap::get" for what belongs to a method, a Symbol's text, the class
	// of a heap object, or empty.
	Name string
	// Detail is the rest of what the line says: a method as Java declares it, or a string's text, an array's length
	// or a mirror's class.
	Detail string
	// Method is set where Name is a method's, and has the descriptor.
	Method  *jvm.Method
	At      source.Pos
	Address uint64
	// Size is in bytes. For "Misc data" it is clipped to the region.
	Size uint32
	// Owner is the next asset up that this one belongs to, such as a Method's Class or an array's ConstantPool.
	// Following it ends at NoAsset.
	Owner AssetID
	// Region is an index in Map.Regions, or -1 if the map lacks the region's line.
	Region int8
	// Tier is set for CompileTrainingData from JDK 26 on or in a map with hex, and is otherwise 0.
	Tier int8
	// Unregistered is set for a Class that a custom loader defines, in a map with hex.
	Unregistered bool
}

// Type is an asset's type as the map spells it. Those that have no constant here are kept all the same.
type Type string

// The types that Hotlens gives a meaning.
const (
	Class               Type = "Class"
	Method              Type = "Method"
	ConstMethod         Type = "ConstMethod"
	ConstantPool        Type = "ConstantPool"
	ConstantPoolCache   Type = "ConstantPoolCache"
	Symbol              Type = "Symbol"
	Object              Type = "Object"
	MiscData            Type = "Misc data"
	MethodCounters      Type = "MethodCounters"
	MethodData          Type = "MethodData"
	KlassTrainingData   Type = "KlassTrainingData"
	MethodTrainingData  Type = "MethodTrainingData"
	CompileTrainingData Type = "CompileTrainingData"
)

// Field is a field or an element of a heap object.
type Field struct {
	// Name is the field's name, or an element's index in brackets.
	Name, Descriptor string
	// Value is the map's text for a primitive, "null", or the description of what Target is.
	Value  string
	Static bool
	Target AssetID
	At     source.Pos
}

// Pointers is the graph of references between assets. It is safe for concurrent use. The first call of In may
// walk the whole map.
type Pointers interface {
	Out(AssetID) []AssetID
	In(AssetID) []AssetID
}

// ClassOf returns the Class that an asset is or belongs to, or NoAsset.
func (m *Map) ClassOf(id AssetID) AssetID {
	for id != NoAsset && m.Assets[id].Type != Class {
		id = m.Assets[id].Owner
	}
	return id
}

// Owned returns the assets that belong to one, directly or not.
func (m *Map) Owned(owner AssetID) []AssetID {
	var owned []AssetID
	for id := range m.Assets {
		for above := m.Assets[id].Owner; above != NoAsset; above = m.Assets[above].Owner {
			if above == owner {
				owned = append(owned, AssetID(id))
				break
			}
		}
	}
	return owned
}

// Classes returns the Class assets of a name.
func (m *Map) Classes(name string) []AssetID {
	var classes []AssetID
	for id := range m.Assets {
		if m.Assets[id].Type == Class && m.Assets[id].Name == name {
			classes = append(classes, AssetID(id))
		}
	}
	return classes
}

// TypeTotal sums up the assets of one type.
type TypeTotal struct {
	Type   Type
	Assets int
	Bytes  int64
}

// InstanceClasses returns the assets that are classes, but not arrays.
func (m *Map) InstanceClasses() (classes []*Asset) {
	for i := range m.Assets {
		if asset := &m.Assets[i]; asset.Type == Class && !strings.HasPrefix(asset.Name, "[") {
			classes = append(classes, asset)
		}
	}
	return classes
}

// Totals returns each type's share of some assets, or of all if ids is nil, the most bytes first.
func (m *Map) Totals(ids []AssetID) []TypeTotal {
	var totals []TypeTotal
	index := map[Type]int{}
	add := func(asset *Asset) {
		i, ok := index[asset.Type]
		if !ok {
			i, index[asset.Type], totals = len(totals), len(totals), append(totals, TypeTotal{Type: asset.Type})
		}
		totals[i].Assets++
		totals[i].Bytes += int64(asset.Size)
	}
	for _, id := range ids {
		add(&m.Assets[id])
	}
	if ids == nil {
		for i := range m.Assets {
			add(&m.Assets[i])
		}
	}
	slices.SortStableFunc(totals, func(a, b TypeTotal) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return totals
}
