package logcompilation

import (
	"bytes"
	"strings"
	"sync"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// methodTable gives each method one pointer, whichever reader meets it.
type methodTable struct {
	mu      sync.Mutex
	methods map[jvm.Method]*jvm.Method
}

func (t *methodTable) intern(method jvm.Method) *jvm.Method {
	t.mu.Lock()
	defer t.mu.Unlock()
	known := t.methods[method]
	if known == nil {
		if t.methods == nil {
			t.methods = map[jvm.Method]*jvm.Method{}
		}
		known = new(method)
		t.methods[method] = known
	}
	return known
}

// names decodes the spellings that one reader meets, each only once.
type names struct {
	shared  *methodTable
	texts   map[string]string
	types   map[string]*javaType
	methods map[string]*jvm.Method
	key     []byte
	plain   []byte
}

// javaType is a class or a primitive type.
type javaType struct{ name, descriptor string }

var primitives = map[string]*javaType{
	"boolean": {descriptor: "Z"}, "byte": {descriptor: "B"}, "char": {descriptor: "C"},
	"short": {descriptor: "S"}, "int": {descriptor: "I"}, "long": {descriptor: "J"},
	"float": {descriptor: "F"}, "double": {descriptor: "D"}, "void": {descriptor: "V"},
}

func newNames(shared *methodTable) *names {
	return &names{
		shared: shared, texts: map[string]string{}, types: map[string]*javaType{}, methods: map[string]*jvm.Method{},
	}
}

// unescape returns a value without its entities, in a buffer that the next call reuses.
func (n *names) unescape(value []byte) []byte {
	n.plain = scan.AppendUnescaped(n.plain[:0], value)
	return n.plain
}

// text returns a value as text.
func (n *names) text(value []byte) string {
	word, ok := n.texts[string(value)]
	if !ok {
		word = jvm.DecodeName(n.unescape(value))
		n.texts[string(value)] = word
	}
	return word
}

func (n *names) class(value []byte) *javaType {
	class := n.types[string(value)]
	if class == nil {
		name := jvm.ClassName(n.unescape(value))
		class = &javaType{name: name, descriptor: strings.ReplaceAll(name, ".", "/")}
		if !strings.HasPrefix(name, "[") {
			class.descriptor = "L" + class.descriptor + ";"
		}
		n.types[string(value)] = class
	}
	return class
}

// spelledMethod returns the method in "java.lang.Object &lt;init&gt; ()V", or nil. A space within a name is taken
// to be the method's, as in Kotlin's tests.
func (n *names) spelledMethod(value []byte) *jvm.Method {
	if method, ok := n.methods[string(value)]; ok {
		return method
	}
	class, rest, _ := bytes.Cut(value, []byte(" "))
	end := bytes.LastIndex(rest, []byte(" ("))
	if end < 0 {
		return nil
	}
	return n.remember(value, n.class(class), rest[:end], rest[end+1:])
}

// definedMethod returns the method that a task defines piece by piece.
func (n *names) definedMethod(holder *javaType, name, descriptor []byte) *jvm.Method {
	// No value holds a line break, so these keys differ from those of spelledMethod.
	n.key = append(append(n.key[:0], holder.name...), '\n')
	n.key = append(append(n.key, name...), descriptor...)
	if method, ok := n.methods[string(n.key)]; ok {
		return method
	}
	return n.remember(n.key, holder, name, descriptor)
}

func (n *names) remember(key []byte, holder *javaType, name, descriptor []byte) *jvm.Method {
	method := n.shared.intern(jvm.Method{Class: holder.name, Name: n.text(name), Descriptor: n.text(descriptor)})
	n.methods[string(key)] = method
	return method
}
