package logcompilation

import (
	"bytes"
	"cmp"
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

// methodTable gives each method one pointer, whichever reader meets it and however it is spelled. It has each method
// under its own hash, and under that of each spelling. With one lock for all, readers would mostly wait for each other.
type methodTable [64]struct {
	mu      sync.Mutex
	methods hashTable[jvm.Method]
}

func (t *methodTable) get(spelling uint64, decode func() jvm.Method) *jvm.Method {
	if known := t.keep(spelling, nil); known != nil {
		return known
	}
	method := decode()
	return t.keep(spelling, t.keep(maphash.Comparable(seed, method), &method))
}

// keep returns the method that has a hash. If there is none yet, that is the given one, which may be nil.
func (t *methodTable) keep(hash uint64, method *jvm.Method) *jvm.Method {
	part := &t[hash>>32%uint64(len(t))]
	part.mu.Lock()
	defer part.mu.Unlock()
	known := part.methods.get(hash)
	if known == nil && method != nil {
		part.methods.add(hash, method)
	}
	return cmp.Or(known, method)
}

// names decodes the spellings that one reader meets, each only once.
type names struct {
	shared  *methodTable
	texts   map[string]string
	types   hashTable[javaType]
	defined hashTable[jvm.Method] // spares most look-ups the lock of shared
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
	return &names{shared: shared, texts: map[string]string{}}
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
	class := n.types.get(hash)
	if class == nil {
		name := jvm.ClassName(n.unescape(value))
		class = &javaType{name, strings.ReplaceAll(name, ".", "/"), hash}
		if !strings.HasPrefix(name, "[") {
			class.descriptor = "L" + class.descriptor + ";"
		}
		n.types.add(hash, class)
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
	method := n.defined.get(spelling)
	if method == nil {
		method = n.shared.get(spelling, func() jvm.Method {
			return jvm.Method{Class: holder.name, Name: n.decode(name), Descriptor: n.descriptor(signature)}
		})
		n.defined.add(spelling, method)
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
