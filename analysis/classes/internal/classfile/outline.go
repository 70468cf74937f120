package classfile

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Digest stands for a part of a class file, with each reference to the constant pool resolved.
type Digest [sha256.Size]byte

// Outline is what a class file means, in parts that can be compared with those of another. It doesn't depend on the
// order of the constant pool, nor on what is there for debuggers and compilers.
type Outline struct {
	Version, Flags int
	// Attributes covers the annotations, the generic signature, the nest and the like.
	Attributes Digest
	// Fields is in the file's order, which decides the layout of an object.
	Fields, Methods []Member
	// Nested names the classes that the file mentions and that are nested in its top-level class.
	Nested []string
}

// Member is a field or a method of an Outline.
type Member struct {
	Name, Descriptor string
	Flags            int
	// Attributes covers a field's constant value, the annotations, the generic signature and the like.
	Attributes Digest
	// Constant is set for a field whose value is in the class file.
	Constant bool

	// Size is the length of the bytecode.
	Size int
	// Code covers the instructions, Handlers the exception table, and Dynamic the call sites and constants that a
	// bootstrap method makes. Each is zero if there are none.
	Code, Handlers, Dynamic Digest
	// Catches names the classes in the exception table.
	Catches []string
	Uses    []Use
	// NonASCII is set if the code has a string with other characters than ASCII's.
	NonASCII bool
}

// Use is an instruction's reference to a class or to one of its members.
type Use struct {
	// Mnemonic is the instruction's or, for a method handle, that of the instruction that it acts as.
	Mnemonic string
	// Name and Descriptor are empty for a class.
	Class, Name, Descriptor string
}

// Outline digests the class.
func (c *Class) Outline() (*Outline, error) {
	r := newResolver(c)
	o := &Outline{Version: c.version, Flags: c.flags, Attributes: r.attributes(c.attributes)}
	for i := range c.fields {
		o.Fields = append(o.Fields, r.member(&c.fields[i]))
	}
	for i := range c.Methods {
		o.Methods = append(o.Methods, r.member(&c.Methods[i]))
	}
	top, _, _ := strings.Cut(c.Name, "$")
	for i, entry := range c.pool {
		if entry.tag == tagClass && strings.HasPrefix(c.pool.class(r.faults, i), top+"$") {
			o.Nested = append(o.Nested, c.pool.class(r.faults, i))
		}
	}
	return o, r.faults.err
}

func (r *resolver) member(m *Method) Member {
	member := Member{
		Name: m.Name, Descriptor: m.Descriptor, Flags: m.flags, Attributes: r.attributes(m.attributes), Size: len(m.Code),
		Constant: slices.ContainsFunc(m.attributes, func(a attribute) bool { return a.name == "ConstantValue" }),
	}
	if len(m.Code) > 0 {
		r.code(m, &member)
	}
	return member
}

// code digests a method's body. Places in it count instructions and not bytes, because a constant that moves in the
// pool can turn an ldc into the longer ldc_w.
func (r *resolver) code(m *Method, member *Member) {
	var starts []int
	if _, err := r.class.decode(m, nil, func(in Instruction) { starts = append(starts, in.BCI) }); err != nil {
		r.faults.fail("%w", err)
		return
	}
	starts = append(starts, len(m.Code))
	place := func(bci int) int {
		i, found := slices.BinarySearch(starts, bci)
		if !found {
			r.faults.fail("%s refers to bci %d, where no instruction starts", m.Name, bci)
		}
		return i
	}
	var code, dynamic, handlers []byte
	followed := map[int]bool{}
	_, _ = r.class.decode(m, place, func(in Instruction) { // it has decoded once already
		index, rest := poolOperand(in.Mnemonic, m.Code[in.BCI+1:])
		if index == 0 {
			code = fmt.Appendf(code, "%s %s\n", in.Mnemonic, in.Operands)
			return
		}
		mnemonic, constant := strings.TrimSuffix(in.Mnemonic, "_w"), r.constant(index)
		code = fmt.Appendf(code, "%s %x %x\n", mnemonic, constant, rest)
		if tag := r.pool[index].tag; tag == tagDynamic || tag == tagInvokeDynamic {
			dynamic = append(dynamic, constant[:]...)
		}
		r.addUses(member, mnemonic, index, followed)
	})
	for table := (&cursor{data: m.handlers}); table.at < len(table.data); {
		from, to, handler, caught := place(table.u2()), place(table.u2()), place(table.u2()), table.u2()
		if handlers = fmt.Appendf(handlers, "%d %d %d %x\n", from, to, handler, r.constant(caught)); caught != 0 {
			member.Catches = append(member.Catches, r.pool.class(r.faults, caught))
		}
	}
	member.Code, member.Dynamic, member.Handlers = digestOf(code), digestOf(dynamic), digestOf(handlers)
}

func digestOf(data []byte) Digest {
	if len(data) == 0 {
		return Digest{}
	}
	return sha256.Sum256(data)
}

// poolOperand returns the constant that an instruction names, or 0, and its other operands.
func poolOperand(mnemonic string, operands []byte) (index int, rest []byte) {
	in := &cursor{data: operands}
	switch mnemonic {
	case "ldc":
		return in.u1(), nil
	case "multianewarray":
		return in.u2(), in.take(1)
	case "ldc_w", "ldc2_w", "getstatic", "putstatic", "getfield", "putfield", "invokevirtual", "invokespecial", "invokestatic",
		"invokeinterface", "invokedynamic", "new", "anewarray", "checkcast", "instanceof":
		return in.u2(), nil
	}
	return 0, nil
}

var handleKinds = map[int]string{
	1: "getfield", 2: "getstatic", 3: "putfield", 4: "putstatic", 5: "invokevirtual", 6: "invokestatic", 7: "invokespecial",
	8: "invokespecial", 9: "invokeinterface",
}

// addUses notes what a constant refers to. Followed holds the bootstrap methods that have been noted.
func (r *resolver) addUses(member *Member, mnemonic string, index int, followed map[int]bool) {
	if r.faults.err != nil || index == 0 {
		return
	}
	switch c := r.pool[index]; c.tag {
	case tagClass:
		member.Uses = append(member.Uses, Use{Mnemonic: mnemonic, Class: r.pool.class(r.faults, index)})
	case tagField, tagMethod, tagInterfaceMethod:
		name := r.pool.at(r.faults, c.second, tagNameAndType)
		member.Uses = append(member.Uses,
			Use{mnemonic, r.pool.class(r.faults, c.first), r.pool.text(r.faults, name.first), r.pool.text(r.faults, name.second)})
	case tagString:
		text := r.pool.at(r.faults, c.first, tagUTF8).raw
		member.NonASCII = member.NonASCII || slices.ContainsFunc(text, func(b byte) bool { return b >= utf8.RuneSelf })
	case tagMethodHandle:
		r.addUses(member, cmp.Or(handleKinds[c.first], mnemonic), c.second, followed)
	case tagDynamic, tagInvokeDynamic:
		if !followed[c.first] {
			followed[c.first] = true
			for _, part := range r.bootstraps[c.first] {
				r.addUses(member, "ldc", part, followed)
			}
		}
	default:
	}
}
