package logcompilation

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"strings"
	"sync"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// Classes and methods are looked up by a hash alone, since keeping and comparing their long names took a fifth of a
// load's time and a quarter of its memory. No file can know the seed, and the chance that two of 100,000 hashes are the
// same is below one in a billion.
var seed = maphash.MakeSeed()

// methodTable gives each method one pointer, whichever reader meets it and however it is spelled.
type methodTable struct {
	mu sync.Mutex
	// methods has each one under its own hash, and under that of each spelling.
	methods map[uint64]*jvm.Method
}

func (t *methodTable) get(spelling uint64, decode func() jvm.Method) *jvm.Method {
	t.mu.Lock()
	defer t.mu.Unlock()
	if known := t.methods[spelling]; known != nil {
		return known
	} else if t.methods == nil {
		t.methods = map[uint64]*jvm.Method{}
	}
	method := decode()
	own := maphash.Comparable(seed, method)
	if t.methods[own] == nil {
		t.methods[own] = new(method)
	}
	t.methods[spelling] = t.methods[own]
	return t.methods[own]
}

// names decodes the spellings that one reader meets, each only once.
type names struct {
	shared  *methodTable
	texts   map[string]string
	types   map[uint64]*javaType
	defined map[uint64]*jvm.Method // spares most look-ups the lock of shared
	key     []byte
	plain   []byte
}

// javaType is a class or a primitive type.
type javaType struct {
	name, descriptor string
	hash             uint64
}

func primitive(letter string) *javaType {
	return &javaType{"", letter, maphash.String(seed, "<"+letter)}
}

var primitives = map[string]*javaType{
	"boolean": primitive("Z"), "byte": primitive("B"), "char": primitive("C"), "short": primitive("S"), "int": primitive("I"),
	"long": primitive("J"), "float": primitive("F"), "double": primitive("D"), "void": primitive("V"),
}

func newNames(shared *methodTable) *names {
	return &names{shared: shared, texts: map[string]string{}, types: map[uint64]*javaType{}, defined: map[uint64]*jvm.Method{}}
}

// unescape returns a value without its entities, in a buffer that the next call reuses.
func (n *names) unescape(value []byte) []byte {
	n.plain = scan.AppendUnescaped(n.plain[:0], value)
	return n.plain
}

func (n *names) decode(value []byte) string { return jvm.DecodeName(n.unescape(value)) }

func (n *names) text(value []byte) string { return scan.Intern(n.texts, value, n.decode) }

func (n *names) class(value []byte) *javaType {
	hash := maphash.Bytes(seed, value)
	class := n.types[hash]
	if class == nil {
		name := jvm.ClassName(n.unescape(value))
		class = &javaType{name, strings.ReplaceAll(name, ".", "/"), hash}
		if !strings.HasPrefix(name, "[") {
			class.descriptor = "L" + class.descriptor + ";"
		}
		n.types[hash] = class
	}
	return class
}

// spelledMethod returns the method in "java.lang.Object &lt;init&gt; ()V", or nil. A space within a name is taken
// to be the method's, as in Kotlin's tests.
func (n *names) spelledMethod(value []byte) *jvm.Method {
	class, rest, _ := bytes.Cut(value, []byte(" "))
	if !bytes.Contains(rest, []byte(" (")) {
		return nil
	}
	return n.shared.get(maphash.Bytes(seed, value), func() jvm.Method {
		end := bytes.LastIndex(rest, []byte(" ("))
		return jvm.Method{Class: n.class(class).name, Name: n.decode(rest[:end]), Descriptor: n.decode(rest[end+1:])}
	})
}

// definedMethod returns the method that a task defines piece by piece. Its signature is the types of its arguments
// and then that of its result, or nil if they aren't known.
func (n *names) definedMethod(holder *javaType, name []byte, signature []*javaType) *jvm.Method {
	n.key = binary.LittleEndian.AppendUint64(n.key[:0], holder.hash)
	for _, t := range signature {
		n.key = binary.LittleEndian.AppendUint64(n.key, t.hash)
	}
	n.key = append(n.key, name...)
	spelling := maphash.Bytes(seed, n.key)
	method := n.defined[spelling]
	if method == nil {
		method = n.shared.get(spelling, func() jvm.Method {
			return jvm.Method{Class: holder.name, Name: n.decode(name), Descriptor: n.descriptor(signature)}
		})
		n.defined[spelling] = method
	}
	return method
}

func (n *names) descriptor(signature []*javaType) string {
	if signature == nil {
		return ""
	}
	n.key = append(n.key[:0], '(')
	for i, t := range signature {
		if i == len(signature)-1 {
			n.key = append(n.key, ')')
		}
		n.key = append(n.key, t.descriptor...)
	}
	return string(n.key)
}
