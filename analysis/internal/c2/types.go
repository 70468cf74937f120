package c2

import (
	"slices"
	"strings"
)

// typeMarks are what C2 prints ahead of a class's name, in one release or another.
var typeMarks = []string{
	"#", " ", "narrowoop:", "narrowklass:", "instptr:", "aryptr:", "instklassptr:", "aryklassptr:", "stable:", "precise ", "klass ",
}

var elementNames = map[string]string{
	"Z": "boolean", "B": "byte", "C": "char", "S": "short", "I": "int", "J": "long", "F": "float", "D": "double",
}

// ShortType returns the type that a text starts with in few letters: "int:0..9", "String" or "byte[]".
func ShortType(text string) string {
	dimensions := 0
	for {
		if i := slices.IndexFunc(typeMarks, func(mark string) bool { return strings.HasPrefix(text, mark) }); i >= 0 {
			text = text[len(typeMarks[i]):]
		} else if strings.HasPrefix(text, "[") {
			text, dimensions = text[1:], dimensions+1
		} else {
			break
		}
	}
	text, _, _ = strings.Cut(text, "  ") // the type is often printed a second time
	name := between(text, "", " :[+*,<")
	switch {
	case strings.HasPrefix(name, "vector"):
		return between(text, "", " ")
	case strings.HasPrefix(text, "int:") || strings.HasPrefix(text, "long:"):
		if bounds := between(text, "", " ,"); !strings.Contains(bounds, "[") {
			return bounds
		}
	case dimensions > 0 && elementNames[name] != "":
		name = elementNames[name]
	case dimensions > 0 && strings.HasSuffix(name, ";"):
		name = strings.TrimPrefix(strings.TrimSuffix(name, ";"), "L")
	}
	name, _, _ = strings.Cut(name, "/0x") // a hidden class
	return name[strings.LastIndexByte(name, '/')+1:] + strings.Repeat("[]", dimensions+strings.Count(text, "[int:"))
}

// IsClass reports whether a constant's details are those of a class's metadata.
func IsClass(spec string) bool {
	first := between(strings.TrimLeft(spec, "# "), "", " ")
	return strings.Contains(first, "klass") || first == "precise"
}

// Literal returns a constant's value from its details: "7", "null", "klass String", or "const String" for an object.
func Literal(spec string) string {
	spec = strings.TrimLeft(spec, "# ")
	word := between(strings.TrimPrefix(strings.TrimPrefix(spec, "narrowoop: "), "narrowklass: "), "", " ,")
	kind, value, _ := strings.Cut(word, ":")
	switch {
	case strings.HasPrefix(strings.ToLower(strings.TrimPrefix(word, "ptr:")), "null"):
		return "null"
	case IsClass(spec):
		return "klass " + ShortType(spec)
	case slices.Contains([]string{"int", "long", "ftcon", "dblcon", "hfcon", "rawptr"}, kind):
		return value
	case value == "" && !strings.Contains(spec, "Constant") && !strings.Contains(spec, "*"):
		return between(word, "", "/") // after matching: "-1/0xffffffff"
	}
	return "const " + ShortType(spec)
}
