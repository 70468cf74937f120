// Package descriptor reads the JVM's descriptors of methods and fields. It makes what it can of a cut or damaged one.
package descriptor

import (
	"cmp"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// Split returns "I", "[J" and "V" for "(I[J)V". A field's descriptor is all result.
func Split(descriptor string) (parameters []string, result string) {
	rest, isMethod := strings.CutPrefix(descriptor, "(")
	for isMethod && rest != "" && rest[0] != ')' {
		end := min(len(rest)-len(strings.TrimLeft(rest, "["))+1, len(rest))
		if rest[end-1] == 'L' {
			end = cmp.Or(strings.IndexByte(rest, ';')+1, len(rest))
		}
		parameters, rest = append(parameters, rest[:end]), rest[end:]
	}
	return parameters, strings.TrimPrefix(rest, ")")
}

var primitives = map[byte]string{
	'B': "byte", 'C': "char", 'D': "double", 'F': "float", 'I': "int", 'J': "long", 'S': "short", 'V': "void", 'Z': "boolean",
}

// TypeName returns one type as Java writes it, without its package.
func TypeName(descriptor string) string {
	element := strings.TrimLeft(descriptor, "[")
	if element == "" {
		return descriptor
	}
	name := cmp.Or(primitives[element[0]], "?")
	if element[0] == 'L' {
		name = jvm.SimpleName(jvm.ClassName([]byte(strings.TrimSuffix(element[1:], ";"))))
	}
	return name + strings.Repeat("[]", len(descriptor)-len(element))
}

// Java returns "(int, long[])" and "void" for "(I[J)V". A field's descriptor has no parameters.
func Java(descriptor string) (parameters, result string) {
	types, result := Split(descriptor)
	if strings.HasPrefix(descriptor, "(") {
		parameters = "(" + strings.Join(lists.Map(types, TypeName), ", ") + ")"
	}
	return parameters, TypeName(result)
}
