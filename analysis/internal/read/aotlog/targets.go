package aotlog

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/aotmap"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// maxSupertypes bounds the search for an inherited member. Real classes have a few dozen supertypes at most.
const maxSupertypes = 256

// assetIndex finds the assets that a log's names mean in a map.
type assetIndex struct {
	log     *Log
	classes aotmap.Assets[string]
	methods aotmap.Assets[jvm.Method]
	// declarers holds the classes that declare each method.
	declarers map[signature][]string
	// constructed holds the classes that have a constructor, and so are no interfaces.
	constructed map[string]bool
	// fields holds the fields that the log names, by the class that they are named through.
	fields map[field]bool
	// lostMethods is set if the map is cut among its methods, so that a class may declare more than it shows.
	lostMethods bool
	ancestry    map[class][]class
}

type signature struct{ name, descriptor string }

type field struct{ class, name, descriptor string }

func newAssetIndex(log *Log, m *aot.Map) *assetIndex {
	n := &assetIndex{
		log: log, classes: aotmap.Assets[string]{}, methods: aotmap.Assets[jvm.Method]{},
		constructed: map[string]bool{}, fields: map[field]bool{}, ancestry: map[class][]class{},
		declarers: map[signature][]string{},
	}
	for i := range m.Assets {
		switch asset := &m.Assets[i]; {
		case asset.Type == aot.Class:
			n.classes.Add(asset.Name, aot.AssetID(i))
		case asset.Type == aot.Method && asset.Method != nil:
			n.methods.Add(*asset.Method, aot.AssetID(i))
			key := signature{asset.Method.Name, asset.Method.Descriptor}
			n.declarers[key] = append(n.declarers[key], asset.Method.Class)
			if asset.Method.Name == "<init>" {
				n.constructed[asset.Method.Class] = true
			}
		}
	}
	for _, pool := range log.Pools {
		for i := range pool.Slots {
			if slot := &pool.Slots[i]; slot.Kind == aot.FieldEntry {
				n.fields[field{slot.Class, slot.Name, slot.Descriptor}] = true
			}
		}
	}
	n.lostMethods = !spansMethods(m)
	return n
}

// pool returns a copy of a block's pool with its assets filled in.
func (n *assetIndex) pool(b *block) *aot.Pool {
	pool := &aot.Pool{Holder: b.Holder, Class: n.classes.Get(b.Holder), Slots: make([]aot.Slot, len(b.Slots))}
	for i, slot := range b.Slots {
		pool.Slots[i] = n.linked(b, slot)
	}
	return pool
}

func (n *assetIndex) linked(b *block, slot aot.Slot) aot.Slot {
	if slot.State != aot.Archived {
		return slot
	}
	named := class{name: slot.Class}
	if slot.Class == b.Holder {
		named.loader = b.loader
	}
	switch slot.Kind {
	case aot.ClassEntry:
		slot.Target = n.classes.Get(slot.Class)
	case aot.FieldEntry:
		slot.Target = n.classes.Get(n.fieldOwner(named, &slot))
	default:
		slot.Target = n.method(named, &slot)
	}
	return slot
}

// fieldOwner returns the highest class that the log shows to have a field. Neither file lists declarations, so
// that is the class in the bytecode unless some entry names the field through a supertype.
func (n *assetIndex) fieldOwner(named class, slot *aot.Slot) string {
	// A compiler gives each inner class its own this$0 and val$x.
	if strings.Contains(slot.Name, "$") {
		return named.name
	}
	var having []class
	for _, super := range n.supertypes(named) {
		if n.fields[field{super.name, slot.Name, slot.Descriptor}] {
			having = append(having, super)
		}
	}
	if len(having) == 0 {
		return named.name
	}
	for _, c := range having {
		if !slices.ContainsFunc(having, func(other class) bool { return other != c && !n.extends(other, c) }) {
			return c.name
		}
	}
	return ""
}

func (n *assetIndex) method(named class, slot *aot.Slot) aot.AssetID {
	if isLinkedByAdapter(slot) {
		return aot.NoAsset
	}
	in := func(c class) jvm.Method {
		return jvm.Method{Class: c.name, Name: slot.Name, Descriptor: slot.Descriptor}
	}
	if id, ok := n.methods[in(named)]; ok {
		return id
	}
	if _, listed := n.classes[named.name]; !listed || n.lostMethods || slot.Name == "<init>" {
		return aot.NoAsset
	}
	var declaring []class
	for _, super := range n.supertypes(named) {
		_, declares := n.methods[in(super)]
		// A supertype that the map lacks may declare it too.
		if _, listed := n.classes[super.name]; declares || !listed {
			declaring = append(declaring, super)
		}
	}
	// The JVM looks through all superclasses before any interface.
	isInterface := func(c class) bool { _, listed := n.classes[c.name]; return listed && !n.constructed[c.name] }
	if classes := slices.DeleteFunc(slices.Clone(declaring), isInterface); n.constructed[named.name] &&
		slices.ContainsFunc(classes, func(c class) bool { return n.constructed[c.name] }) {
		declaring = classes
	}
	for _, c := range declaring {
		if !slices.ContainsFunc(declaring, func(other class) bool { return other != c && !n.extends(c, other) }) {
			if isInterface(c) && n.mayBeOverridden(c, slot) {
				break
			}
			return n.methods.Get(in(c))
		}
	}
	return aot.NoAsset
}

// mayBeOverridden reports whether another interface declares an interface's method too. The log shows few of a
// class's interfaces, so that one may be the more specific.
func (n *assetIndex) mayBeOverridden(c class, slot *aot.Slot) bool {
	return slices.ContainsFunc(n.declarers[signature{slot.Name, slot.Descriptor}], func(other string) bool {
		return other != c.name && !n.constructed[other] && !n.extends(c, class{other, c.loader})
	})
}

// isLinkedByAdapter recognises the signature-polymorphic calls that lead to a generated method of another name.
func isLinkedByAdapter(slot *aot.Slot) bool {
	switch slot.Class {
	case methodHandleClass:
		return slot.Name == "invoke" || slot.Name == "invokeExact"
	case varHandleClass:
		return strings.HasPrefix(slot.Descriptor, "([Ljava/lang/Object;)")
	}
	return false
}

const (
	methodHandleClass = "java.lang.invoke.MethodHandle"
	varHandleClass    = "java.lang.invoke.VarHandle"
)

func (n *assetIndex) extends(c, super class) bool { return slices.Contains(n.supertypes(c), super) }

// supertypes returns those of a class's supertypes that the log shows, direct or not.
func (n *assetIndex) supertypes(c class) []class {
	supers, ok := n.ancestry[c]
	if ok || c.name == objectClass {
		return supers
	}
	supers = []class{c, {objectClass, "boot"}}
	for i := 0; i < len(supers); i++ {
		for _, super := range n.log.supersOf(supers[i]) {
			if len(supers) < maxSupertypes && !slices.Contains(supers, super) {
				supers = append(supers, super)
			}
		}
	}
	n.ancestry[c] = supers[1:]
	return supers[1:]
}

// supersOf returns the supertypes that a class's own pool names. Of classes that share a name, the loader picks one.
func (l *Log) supersOf(c class) []class {
	sameName := l.blocks[c.name]
	for _, b := range sameName {
		if len(sameName) == 1 || c.loader != "" && b.loader == c.loader {
			return b.supers
		}
	}
	return nil
}
