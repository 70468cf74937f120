package classes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/classes/internal/classfile"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// Method finds a method by its name, its descriptor if known, and the size of its bytecode in the log, or -1. Of
// several copies of a class, the first that matches is used. If none does, because the method has another size or
// is missing, the error is a *Mismatch. It is ErrNotFound if nothing has the class, and ErrAmbiguous for overloads
// or differing copies that can't be told apart.
func (l *Library) Method(m jvm.Method, size int) (*Method, error) {
	var found *Method
	var failure error
	for _, e := range l.classFiles(m.Class) {
		method, err := l.methodIn(e, m, max(size, -1))
		switch {
		case errors.Is(err, ErrNotFound):
		case err != nil:
			failure = cmp.Or(failure, err)
		case size >= 0:
			return method, nil
		case found == nil:
			found = method
		case found.Size != method.Size:
			return nil, fmt.Errorf("%s differs between %s and %s: %w", m.Short(), found.Origin, method.Origin, ErrAmbiguous)
		}
	}
	if found != nil {
		return found, nil
	}
	return nil, cmp.Or(failure, fmt.Errorf("%s is %w", m.Class, ErrNotFound))
}

func (l *Library) methodIn(e *entry, wanted jvm.Method, size int) (*Method, error) {
	class, err := load(l, e, parseClass)
	if err != nil {
		return nil, err
	}
	if class.Name != wanted.Class {
		return nil, ErrNotFound
	}
	named := methodsNamed(class, wanted)
	if len(named) == 0 {
		return nil, &Mismatch{Method: wanted, Origin: e.origin, Logged: size, Found: -1}
	}
	distance := func(m *classfile.Method) int { return max(len(m.Code)-size, size-len(m.Code)) }
	nearest := slices.MinFunc(named, func(a, b *classfile.Method) int { return distance(a) - distance(b) })
	matches := slices.DeleteFunc(named, func(m *classfile.Method) bool { return size >= 0 && len(m.Code) != size })
	switch len(matches) {
	case 0:
		return nil, &Mismatch{Method: wanted, Origin: e.origin, Logged: size, Found: len(nearest.Code)}
	case 1:
		return newMethod(e, class, matches[0])
	}
	return nil, fmt.Errorf("%s has %d methods that can be %s: %w", e.origin, len(matches), wanted.Short(), ErrAmbiguous)
}

func methodsNamed(class *classfile.Class, wanted jvm.Method) []*classfile.Method {
	return lists.Filter(lists.Pointers(class.Methods), func(m *classfile.Method) bool {
		return m.Name == wanted.Name && (wanted.Descriptor == "" || m.Descriptor == wanted.Descriptor || isPolymorphic(class, m))
	})
}

// isPolymorphic reports whether a method takes any signature, so that a log gives it its caller's descriptor.
func isPolymorphic(class *classfile.Class, m *classfile.Method) bool {
	return (class.Name == "java.lang.invoke.MethodHandle" || class.Name == "java.lang.invoke.VarHandle") &&
		len(m.Code) == 0 && strings.HasPrefix(m.Descriptor, "([Ljava/lang/Object;)")
}

func newMethod(e *entry, class *classfile.Class, m *classfile.Method) (*Method, error) {
	code, err := class.Disassemble(m)
	if err != nil {
		return nil, e.unreadable(err)
	}
	method := &Method{
		Method: jvm.Method{Class: class.Name, Name: m.Name, Descriptor: m.Descriptor},
		Origin: e.origin, Size: len(m.Code), FirstLine: -1, LastLine: -1, SourceFile: class.SourceFile,
		Code: make([]Instruction, len(code)),
	}
	for i, in := range code {
		line, from := class.OwnLine(m.Line(in.BCI))
		method.Code[i] = Instruction{BCI: in.BCI, Line: line, InlinedFrom: from, Mnemonic: in.Mnemonic, Operands: in.Operands, Descriptor: in.Descriptor}
		if line >= 0 && (method.FirstLine < 0 || line < method.FirstLine) {
			method.FirstLine = line
		}
		method.LastLine = max(method.LastLine, line)
	}
	return method, nil
}
