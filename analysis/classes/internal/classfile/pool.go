package classfile

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/mutf8"
)

type tag uint8

const (
	tagUTF8            tag = 1
	tagInteger         tag = 3
	tagFloat           tag = 4
	tagLong            tag = 5
	tagDouble          tag = 6
	tagClass           tag = 7
	tagString          tag = 8
	tagField           tag = 9
	tagMethod          tag = 10
	tagInterfaceMethod tag = 11
	tagNameAndType     tag = 12
	tagMethodHandle    tag = 15
	tagMethodType      tag = 16
	tagDynamic         tag = 17
	tagInvokeDynamic   tag = 18
	tagModule          tag = 19
	tagPackage         tag = 20
)

// constant is an entry of the constant pool. Its tag says which fields are set.
type constant struct {
	tag           tag
	first, second int
	bits          uint64
	text          string
	// raw is the text as the file has it, since decoding makes all lone surrogates alike.
	raw []byte
}

type pool []constant

func readPool(in *cursor) pool {
	size := in.u2()
	p := make(pool, 1, 1+min(size, len(in.data)/3))
	for len(p) < size && in.err == nil {
		c := readConstant(in)
		if p = append(p, c); c.tag == tagLong || c.tag == tagDouble {
			p = append(p, constant{}) // they take two places
		}
	}
	return p
}

func readConstant(in *cursor) constant {
	c := constant{tag: tag(in.u1())}
	switch c.tag {
	case tagUTF8:
		c.raw = in.take(in.u2())
		c.text = mutf8.Decode(c.raw)
	case tagInteger, tagFloat:
		c.bits = in.number(4)
	case tagLong, tagDouble:
		c.bits = in.number(8)
	case tagClass, tagString, tagMethodType, tagModule, tagPackage:
		c.first = in.u2()
	case tagField, tagMethod, tagInterfaceMethod, tagNameAndType, tagDynamic, tagInvokeDynamic:
		c.first, c.second = in.u2(), in.u2()
	case tagMethodHandle:
		c.first, c.second = in.u1(), in.u2()
	default:
		in.fail("its constant pool has an entry of the unknown kind %d", c.tag)
	}
	return c
}

// at returns an entry that has one of the tags, or else fails the cursor that refers to it.
func (p pool) at(in *cursor, index int, tags ...tag) constant {
	if index >= len(p) || !slices.Contains(tags, p[index].tag) {
		in.fail("constant #%d is missing or of the wrong kind", index)
		return constant{}
	}
	return p[index]
}

func (p pool) text(in *cursor, index int) string { return p.at(in, index, tagUTF8).text }

// class returns the name of a class entry, with dots.
func (p pool) class(in *cursor, index int) string {
	return dotted(p.text(in, p.at(in, index, tagClass).first))
}
