package classfile

import (
	"math"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/jvm/descriptor"
)

// maxShown bounds each text in an operand, as thousands of instructions can refer to one long string.
const maxShown = 1000

var (
	memberTags  = []tag{tagField, tagMethod, tagInterfaceMethod}
	operandTags = append([]tag{tagInteger, tagFloat, tagLong, tagDouble, tagClass, tagString, tagMethodHandle, tagMethodType, tagDynamic, tagInvokeDynamic}, memberTags...)
)

// describe words a constant much as Java source would, without packages.
func (p pool) describe(in *cursor, index int) string {
	switch c := p.at(in, index, operandTags...); c.tag {
	case tagInteger:
		return strconv.Itoa(int(int32(c.bits)))
	case tagLong:
		return strconv.FormatInt(int64(c.bits), 10) + "L"
	case tagFloat:
		return decimal(float64(math.Float32frombits(uint32(c.bits))), 32, "f")
	case tagDouble:
		return decimal(math.Float64frombits(c.bits), 64, "")
	case tagString:
		return strconv.Quote(p.shown(in, c.first))
	case tagClass:
		return p.className(in, index)
	case tagMethodType:
		parameters, result := descriptor.Java(p.shown(in, c.first))
		return parameters + result
	case tagMethodHandle:
		return "handle of " + p.member(in, p.at(in, c.second, memberTags...))
	case tagDynamic, tagInvokeDynamic:
		return p.nameAndParameters(in, c.second)
	default:
		return p.member(in, c)
	}
}

func (p pool) shown(in *cursor, index int) string {
	text := p.text(in, index)
	if len(text) > maxShown {
		return strings.ToValidUTF8(text[:maxShown], "") + "…"
	}
	return text
}

func (p pool) className(in *cursor, index int) string {
	name := p.shown(in, p.at(in, index, tagClass).first)
	if strings.HasPrefix(name, "[") {
		return descriptor.TypeName(name)
	}
	return jvm.SimpleName(dotted(name))
}

func (p pool) member(in *cursor, c constant) string {
	return p.className(in, c.first) + "." + p.nameAndParameters(in, c.second)
}

func (p pool) nameAndParameters(in *cursor, index int) string {
	c := p.at(in, index, tagNameAndType)
	parameters, _ := descriptor.Java(p.shown(in, c.second))
	return p.shown(in, c.first) + parameters
}

func dotted(name string) string { return strings.ReplaceAll(name, "/", ".") }

func decimal(value float64, bits int, suffix string) string {
	text := strconv.FormatFloat(value, 'g', -1, bits)
	switch {
	case math.IsNaN(value):
		return text
	case math.IsInf(value, 0):
		return strings.TrimPrefix(text, "+") + "inity"
	case !strings.ContainsAny(text, ".e"):
		text += ".0"
	}
	return text + suffix
}
