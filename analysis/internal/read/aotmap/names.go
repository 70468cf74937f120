package aotmap

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
)

const (
	stringClass = "java.lang.String"
	mirrorClass = "java.lang.Class"
	abridged    = " (abridged)"
)

var primitiveCodes = map[string]byte{
	"boolean": 'Z', "byte": 'B', "char": 'C', "short": 'S', "int": 'I', "long": 'J', "float": 'F', "double": 'D', "void": 'V',
}

// names turns the map's spellings into the model's.
type names struct {
	words   map[string]string
	classes map[string]string
	scratch []byte
}

func newNames() *names { return &names{words: map[string]string{}, classes: map[string]string{}} }

// word decodes a name that many lines repeat.
func (n *names) word(raw []byte) string { return scan.Intern(n.words, raw, jvm.DecodeName) }

func (n *names) class(raw []byte) string { return scan.Intern(n.classes, raw, jvm.ClassName) }

// nameMetadata gives an asset what its line says after the size. Of the assets that name a method, only the Method
// is taken apart here; the others come to share its names.
func (n *names) nameMetadata(asset *aot.Asset, text []byte) {
	if asset.Type != aot.Symbol {
		text = bytes.TrimRight(text, " ") // only a symbol can end in a space of its own
	}
	switch {
	case len(text) == 0 || asset.Type == aot.MiscData:
	case asset.Type == aot.Symbol:
		asset.Name = jvm.DecodeName(text)
	case asset.Type == aot.Class || describesClass(asset.Type):
		asset.Name = n.class(text)
	case asset.Type == aot.Method:
		asset.Detail = jvm.DecodeName(text)
		n.nameMethod(asset)
	case asset.Type == aot.CompileTrainingData:
		if tier, rest, ok := cutNumber(text); ok && tier < 10 {
			asset.Tier, text = int8(tier), scan.SkipSpaces(rest)
		}
		fallthrough
	default:
		asset.Detail = jvm.DecodeName(text)
	}
}

func describesClass(t aot.Type) bool {
	return t == aot.ConstantPool || t == aot.ConstantPoolCache || t == aot.KlassTrainingData
}

func describesMethod(t aot.Type) bool {
	return t == aot.ConstMethod || t == aot.MethodCounters || t == aot.MethodData ||
		t == aot.MethodTrainingData || t == aot.CompileTrainingData
}

// nameMethod sets Name and Method from a Detail such as "void a.B.add(int, int[][])".
func (n *names) nameMethod(asset *aot.Asset) {
	result, rest, _ := strings.Cut(asset.Detail, " ")
	rest, closed := strings.CutSuffix(rest, ")")
	open := strings.LastIndexByte(rest, '(')
	dot := strings.LastIndexByte(rest[:max(open, 0)], '.')
	if !closed || dot <= 0 {
		return
	}
	n.scratch = append(n.scratch[:0], rest[:dot]...)
	method := jvm.Method{Class: n.class(n.scratch), Name: rest[dot+1 : open]}

	n.scratch = append(n.scratch[:0], '(')
	for parameters := rest[open+1:]; parameters != ""; {
		var parameter string
		parameter, parameters, _ = strings.Cut(parameters, ", ")
		n.scratch = appendDescriptor(n.scratch, parameter)
	}
	n.scratch = appendDescriptor(append(n.scratch, ')'), result)
	method.Descriptor = string(n.scratch)

	asset.Name, asset.Method = method.Class+"::"+method.Name, &method
}

// appendDescriptor spells a Java type as symbols do, which put "+" before a hidden class's number.
func appendDescriptor(dst []byte, javaType string) []byte {
	for strings.HasSuffix(javaType, "[]") {
		dst, javaType = append(dst, '['), javaType[:len(javaType)-len("[]")]
	}
	if code, ok := primitiveCodes[javaType]; ok {
		return append(dst, code)
	}
	dst = append(dst, 'L')
	for _, c := range []byte(javaType) {
		switch c {
		case '.':
			c = '/'
		case '/':
			c = '+'
		}
		dst = append(dst, c)
	}
	return append(dst, ';')
}

// nameObject gives a heap object its class and detail from its description.
func (n *names) nameObject(asset *aot.Asset, description []byte) {
	class, detail, _ := bytes.Cut(trimNarrow(description), []byte(" "))
	asset.Name = n.class(class)
	switch asset.Name {
	case stringClass:
		asset.Detail = n.stringText(detail)
	case mirrorClass:
		asset.Detail = n.mirrored(bytes.TrimSuffix(detail, []byte(" (aot-inited)")))
	default:
		asset.Detail = n.word(detail)
	}
}

// trimNarrow drops the compressed address, or object number, that can start a description.
func trimNarrow(description []byte) []byte {
	if scan.HasPrefix(description, "(0x") {
		_, description, _ = bytes.Cut(description, []byte(") "))
	}
	return description
}

// mirrored returns the class that a mirror's descriptor names.
func (n *names) mirrored(descriptor []byte) string {
	if len(descriptor) == 1 {
		for name, code := range primitiveCodes {
			if code == descriptor[0] {
				return name
			}
		}
	}
	if scan.HasPrefix(descriptor, "L") {
		descriptor = bytes.TrimSuffix(descriptor[1:], []byte(";"))
	}
	return n.class(descriptor)
}

// stringText returns what is between a string's quotes.
func (n *names) stringText(quoted []byte) string {
	text, _ := cutClosingQuote(bytes.TrimPrefix(quoted, []byte(`"`)))
	n.scratch = appendLowBytes(n.scratch[:0], text)
	return string(n.scratch)
}

func cutClosingQuote(text []byte) ([]byte, bool) {
	trimmed := bytes.TrimSuffix(bytes.TrimRight(text, " "), []byte(abridged))
	if inside, ok := bytes.CutSuffix(trimmed, []byte(`"`)); ok {
		return inside, true
	}
	return text, false
}

// appendLowBytes decodes a heap string. The JVM prints each character's low byte, which is right for Latin-1.
func appendLowBytes(dst, text []byte) []byte {
	for _, c := range text {
		dst = utf8.AppendRune(dst, rune(c))
	}
	return dst
}
