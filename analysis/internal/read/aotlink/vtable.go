package aotlink

import (
	"github.com/hotlens/hotlens/analysis/aot"
)

// vtableLayout locates the target of a virtual call, whose entry holds a vtable index in place of a Method.
type vtableLayout struct {
	// index is the offset of the index in an entry, and start that of the vtable in a Class. The zero value is unknown.
	index, start int
}

// deriveVtable finds the offsets that lead virtual calls to Methods of their name and descriptor.
func (d *decoder) deriveVtable(pools []*pool) vtableLayout {
	const maxCalls = 256
	l := d.layouts[aot.MethodEntry]
	if l == nil {
		return vtableLayout{}
	}
	var layouts layoutVote[vtableLayout]
	for p, entry := range l.entries(d.image, pools) {
		if _, second := l.resolvedFor(entry); second != invokevirtual || u8(entry) != 0 {
			continue
		}
		if fitting := d.fittingVtables(p, l.cpIndex(entry), entry); fitting != nil {
			layouts.addSample(fitting...)
		}
		if layouts.samples == maxCalls {
			break
		}
	}
	return layouts.winner(vtableLayout{})
}

func (d *decoder) fittingVtables(p *pool, index int, entry []byte) (fitting []vtableLayout) {
	var call aot.Slot
	if !d.nameMember(&call, p, index) || call.Name == "" || call.Descriptor == "" {
		return nil
	}
	for offset, id := range d.pointers(d.body(d.memberClass(p, index))) {
		if !d.matchesMethod(id, &call) {
			continue
		}
		for at := wordSize; at+2 <= len(entry); at += 2 {
			if start := offset - wordSize*int(u2(entry[at:])); start > 0 {
				fitting = append(fitting, vtableLayout{index: at, start: start})
			}
		}
	}
	return fitting
}

// memberClass returns the Class that a field or method slot names, if that is resolved, or else NoAsset.
func (d *decoder) memberClass(p *pool, index int) aot.AssetID {
	class, _ := p.halves(index)
	return d.typed(p.classPointer(class), aot.Class)
}

// linkVirtual links a call to the method in the vtable of the class that it names. Without that vtable the call is
// archived all the same, with its target unknown.
func (d *decoder) linkVirtual(s *aot.Slot, p *pool, entry []byte) bool {
	s.State = aot.Archived
	class := d.body(d.memberClass(p, int(s.Index)))
	if class == nil || d.vtable == (vtableLayout{}) {
		return true
	}
	address := wordAt(class, d.vtable.start+wordSize*int(u2(entry[d.vtable.index:])))
	return d.link(s, address, aot.Method) && (s.Target == aot.NoAsset || d.matchesMethod(s.Target, s))
}
