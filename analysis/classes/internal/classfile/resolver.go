package classfile

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
)

// maxNesting bounds the depth of constants in constants, which also ends a cycle, and of annotations in annotations.
const maxNesting = 64

// resolver digests the constants and attributes of a class.
type resolver struct {
	class *Class
	pool  pool
	// bootstraps holds the constants of each bootstrap method: its handle, and then its arguments.
	bootstraps [][]int
	digests    map[int]Digest
	depth      int
	// faults holds the first error.
	faults *cursor
}

func newResolver(c *Class) *resolver {
	r := &resolver{class: c, pool: c.pool, digests: map[int]Digest{0: {}}, faults: new(cursor)}
	for _, a := range c.attributes {
		if a.name != "BootstrapMethods" {
			continue
		}
		in := &cursor{data: a.body}
		for range in.count() {
			parts := []int{in.u2()}
			for range in.count() {
				parts = append(parts, in.u2())
			}
			r.bootstraps = append(r.bootstraps, parts)
		}
		r.adopt(in)
	}
	return r
}

func (r *resolver) adopt(in *cursor) {
	if in.err != nil {
		r.faults.fail("%w", in.err)
	}
}

// descend reports whether to go a level deeper. The caller then defers ascend.
func (r *resolver) descend() bool {
	if r.depth == maxNesting {
		r.faults.fail("its constants or annotations are nested more than %d deep", maxNesting)
	}
	if r.faults.err != nil {
		return false
	}
	r.depth++
	return true
}

func (r *resolver) ascend() { r.depth-- }

// constant digests an entry of the pool with all that it refers to. Index 0 stands for none.
func (r *resolver) constant(index int) Digest {
	if known, ok := r.digests[index]; ok || !r.descend() {
		return known
	}
	defer r.ascend()
	if index >= len(r.pool) {
		r.faults.fail("constant #%d is missing", index)
		return Digest{}
	}
	c := r.pool[index]
	text, parts := fmt.Appendf(nil, "%d %d %s", c.tag, c.bits, c.raw), []int{c.first, c.second}
	switch c.tag {
	case tagMethodHandle:
		text, parts = append(text, byte(c.first)), parts[1:]
	case tagDynamic, tagInvokeDynamic:
		if c.first >= len(r.bootstraps) {
			r.faults.fail("bootstrap method %d is missing", c.first)
			return Digest{}
		}
		parts = append(parts[1:], r.bootstraps[c.first]...)
	default:
	}
	for _, part := range parts {
		digest := r.constant(part)
		text = append(text, digest[:]...)
	}
	r.digests[index] = sha256.Sum256(text)
	return r.digests[index]
}

// attributes digests those that the JVM or reflection looks at, in whatever order they come.
func (r *resolver) attributes(list []attribute) Digest {
	var texts [][]byte
	for _, a := range list {
		w := attributeWriter{resolver: r, in: &cursor{data: a.body}}
		if w.attribute(a.name); len(w.text) > 0 {
			texts = append(texts, append([]byte(a.name), w.text...))
		}
		r.adopt(w.in)
	}
	slices.SortFunc(texts, bytes.Compare)
	return digestOf(bytes.Join(texts, nil))
}

// attributeWriter copies an attribute, with a digest in place of each reference to the pool.
type attributeWriter struct {
	*resolver
	in   *cursor
	text []byte
}

func (w *attributeWriter) copy(size int) int {
	n := int(w.in.number(size))
	w.text = fmt.Appendf(w.text, "%d ", n)
	return n
}

func (w *attributeWriter) references(count int) {
	for range w.in.times(count) {
		digest := w.constant(w.in.u2())
		w.text = append(w.text, digest[:]...)
	}
}

// list copies a length of that many bytes, and then as many items.
func (w *attributeWriter) list(size int, item func()) {
	for range w.in.times(w.copy(size)) {
		item()
	}
}

// set is list for items whose order means nothing.
func (w *attributeWriter) set(item func()) {
	var items [][]byte
	for range w.in.count() {
		item()
		items, w.text = append(items, w.text), nil
	}
	slices.SortFunc(items, bytes.Compare)
	w.text = bytes.Join(items, nil)
}

func (w *attributeWriter) attribute(name string) {
	switch name {
	case "ConstantValue", "Signature", "NestHost":
		w.references(1)
	case "EnclosingMethod":
		w.references(2)
	case "Exceptions", "PermittedSubclasses":
		w.references(w.copy(2))
	case "NestMembers":
		w.set(func() { w.references(1) })
	case "InnerClasses":
		w.set(w.innerClass)
	case "MethodParameters":
		w.list(1, func() { w.references(1); w.copy(2) })
	case "Record":
		w.list(2, w.recordComponent)
	case "RuntimeVisibleAnnotations":
		w.list(2, w.annotation)
	case "RuntimeVisibleParameterAnnotations":
		w.list(1, func() { w.list(2, w.annotation) })
	case "RuntimeVisibleTypeAnnotations":
		w.list(2, w.typeAnnotation)
	case "AnnotationDefault":
		w.elementValue()
	}
}

// innerClass leaves out the entries that are there only because the code mentions another class's member class.
func (w *attributeWriter) innerClass() {
	inner, outer, name, flags := w.in.u2(), w.in.u2(), w.in.u2(), w.in.u2()
	isOwn := func(index int) bool { return index != 0 && w.pool.class(w.in, index) == w.class.Name }
	if isOwn(inner) || isOwn(outer) {
		w.text = fmt.Appendf(w.text, "%x %x %x %d ", w.constant(inner), w.constant(outer), w.constant(name), flags)
	}
}

func (w *attributeWriter) recordComponent() {
	w.references(2)
	if list := w.class.readAttributes(w.in, "", func(*cursor) {}); w.descend() {
		defer w.ascend()
		w.text = fmt.Appendf(w.text, "%x", w.attributes(list))
	}
}

// typeTargetSizes gives the bytes that say which type is annotated, for the targets outside code that have any.
var typeTargetSizes = map[int]int{0x00: 1, 0x01: 1, 0x10: 2, 0x11: 2, 0x12: 2, 0x16: 1, 0x17: 2}

func (w *attributeWriter) typeAnnotation() {
	w.copy(typeTargetSizes[w.copy(1)])
	w.list(1, func() { w.copy(2) }) // the path into the type
	w.annotation()
}

func (w *attributeWriter) annotation() {
	w.references(1)
	w.list(2, func() { w.references(1); w.elementValue() })
}

func (w *attributeWriter) elementValue() {
	if !w.descend() {
		w.in.fail("%w", w.faults.err)
		return
	}
	defer w.ascend()
	switch w.copy(1) {
	case 'e':
		w.references(2)
	case '@':
		w.annotation()
	case '[':
		w.list(2, w.elementValue)
	default:
		w.references(1)
	}
}
