package classes

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// HugeMethodLimit is the most bytecode that a method may have for HotSpot to compile it by default.
const HugeMethodLimit = 8000

// maxScanned bounds the bytes of class files that are unpacked from one store to look for huge methods.
const maxScanned = 1 << 30

// HugeMethod is a method with more than HugeMethodLimit bytes of bytecode.
type HugeMethod struct {
	jvm.Method
	// Origin names the class file: "app.jar!/a/B.class".
	Origin string
	Size   int
	// Loops is set if its code has a backward branch.
	Loops bool
}

// Scan is what a look at every class file found.
type Scan struct {
	// Classes counts the class files, and Unread those of them that are damaged or past a limit.
	Classes, Unread int
	// Huge has the largest first. A method is there once for each copy of its class.
	Huge []HugeMethod
}

// Scan looks for huge methods. The files are read by the first call only, of this library or another with the same stores.
func (l *Library) Scan() Scan {
	var all Scan
	if l.Empty() {
		return all
	}
	for _, s := range l.stores {
		s.scanOnce.Do(s.scan)
		all.Classes, all.Unread = all.Classes+s.Classes, all.Unread+s.unread
		all.Huge = append(all.Huge, s.huge...)
	}
	slices.SortFunc(all.Huge, func(a, b HugeMethod) int {
		return cmp.Or(b.Size-a.Size, cmp.Compare(a.Origin, b.Origin), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Descriptor, b.Descriptor))
	})
	return all
}

func (s *Store) scan() {
	var large []*entry
	for _, entries := range s.byName {
		large = append(large, lists.Filter(entries, func(e *entry) bool { return e.isClass && e.size > HugeMethodLimit })...)
	}
	// The smallest come first, so that the limit leaves out few files, and always the same.
	slices.SortFunc(large, func(a, b *entry) int { return cmp.Or(cmp.Compare(a.size, b.size), cmp.Compare(a.origin, b.origin)) })
	var scanned uint64
	for _, e := range large {
		if scanned += min(e.size, MaxEntrySize); e.size > MaxEntrySize || scanned > maxScanned {
			s.unread++
		} else if huge, err := hugeMethodsIn(e); err != nil {
			s.unread++
		} else {
			s.huge = append(s.huge, huge...)
		}
	}
}

func hugeMethodsIn(e *entry) ([]HugeMethod, error) {
	data, err := e.read()
	if err != nil {
		return nil, err
	}
	class, err := parseClass(data)
	if err != nil {
		return nil, err
	}
	var huge []HugeMethod
	for i := range class.Methods {
		if m := &class.Methods[i]; len(m.Code) > HugeMethodLimit {
			loops, err := class.Loops(m)
			if err != nil {
				return nil, err
			}
			huge = append(huge, HugeMethod{jvm.Method{Class: class.Name, Name: m.Name, Descriptor: m.Descriptor}, e.origin, len(m.Code), loops})
		}
	}
	return huge, nil
}
