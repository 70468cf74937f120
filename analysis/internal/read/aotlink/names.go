package aotlink

import (
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// The functions here follow a slot to its Symbols, and return false where a step leads to the wrong thing. A name
// that lies in the base of a dynamic archive is empty.

func (d *decoder) symbol(address uint64) (string, bool) {
	if id := d.typed(address, aot.Symbol); id != aot.NoAsset {
		return d.text(id), true
	}
	return "", d.Map.Kind == aot.DynamicArchive && d.mayBeOutsideMap(address)
}

func (d *decoder) utf8(p *pool, index int) (string, bool) {
	if p.tag(index) != tagUtf8 {
		return "", false
	}
	return d.symbol(p.word(index))
}

func (d *decoder) className(p *pool, index int) (string, bool) {
	_, nameIndex := p.halves(index)
	raw, ok := d.utf8(p, nameIndex)
	name, known := d.classNames[raw]
	if !known {
		name = jvm.ClassName([]byte(raw))
		d.classNames[raw] = name
	}
	return name, ok && p.has(index, aot.ClassEntry)
}

// nameMember gives a Slot the names of a field or method slot.
func (d *decoder) nameMember(s *aot.Slot, p *pool, index int) bool {
	class, nameAndType := p.halves(index)
	name, descriptor := p.halves(nameAndType)
	var hasClass, hasName, hasDescriptor bool
	s.Class, hasClass = d.className(p, class)
	s.Name, hasName = d.utf8(p, name)
	s.Descriptor, hasDescriptor = d.utf8(p, descriptor)
	return hasClass && hasName && hasDescriptor && p.tag(nameAndType) == tagNameAndType
}

// nameHandle gives a Slot the names of the member that a method handle slot stands for.
func (d *decoder) nameHandle(s *aot.Slot, p *pool, index int) bool {
	_, member := p.halves(index)
	return p.has(index, aot.MethodHandleEntry) && (p.has(member, aot.FieldEntry) || p.has(member, aot.MethodEntry)) &&
		d.nameMember(s, p, member)
}

// name gives a Slot the names that its kind has.
func (d *decoder) name(s *aot.Slot, p *pool) (ok bool) {
	switch index := int(s.Index); s.Kind {
	case aot.ClassEntry:
		s.Class, ok = d.className(p, index)
	case aot.FieldEntry, aot.MethodEntry:
		ok = d.nameMember(s, p, index)
	case aot.IndyEntry:
		ok = d.nameHandle(s, p, p.bootstrap(index))
	case aot.StringEntry:
		s.Name, ok = d.symbol(p.word(index))
	case aot.MethodHandleEntry:
		ok = d.nameHandle(s, p, index)
	case aot.MethodTypeEntry:
		descriptor, _ := p.halves(index)
		s.Descriptor, ok = d.utf8(p, descriptor)
	}
	return ok
}

// matchesMethod reports whether an asset is a Method with a Slot's name and descriptor, as far as those are known.
func (d *decoder) matchesMethod(id aot.AssetID, s *aot.Slot) bool {
	if !d.is(id, aot.Method) {
		return false
	}
	method := d.assets[id].Method
	return method == nil || equalOrUnknown(method.Name, s.Name) && equalOrUnknown(method.Descriptor, s.Descriptor)
}

func equalOrUnknown(a, b string) bool { return a == b || a == "" || b == "" }
