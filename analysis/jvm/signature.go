package jvm

import "bytes"

// ParseMethod reads a method as the runtime prints it: "java.lang.String.charAt(I)C". It returns nil for other text.
func ParseMethod(text []byte) *Method {
	// A name can hold brackets, as Kotlin's tests do, but no dot.
	open := bytes.LastIndexByte(text, '(')
	dot := bytes.LastIndexByte(text[:max(open, 0)], '.')
	if dot <= 0 || dot+1 == open || bytes.IndexByte(text[open:len(text)-1], ')') < 0 {
		return nil
	}
	return &Method{Class: ClassName(text[:dot]), Name: DecodeName(text[dot+1 : open]), Descriptor: DecodeName(text[open:])}
}
