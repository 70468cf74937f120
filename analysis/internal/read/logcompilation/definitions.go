package logcompilation

import (
	"bytes"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
)

// maxID bounds a task's table of ids. HotSpot counts them up afresh in each task, to some thousands.
const maxID = 1 << 22

// definition is what an id stands for: a type or a method.
type definition struct {
	typ *javaType
	callee
}

// definitions holds the meanings that one task has given to ids. A map would cost 3 to 8% of a load.
type definitions struct {
	// places has for each id its place in entries, counted from 1, or 0.
	places  []int32
	entries []definedID
}

type definedID struct {
	definition
	id int
}

// set reports whether the id is one that a task can define.
func (d *definitions) set(id int, meaning definition) bool {
	if id < 0 || id > maxID {
		return false
	}
	if id >= len(d.places) {
		d.places = append(d.places, make([]int32, id+1-len(d.places))...)
	}
	d.entries = append(d.entries, definedID{meaning, id})
	d.places[id] = int32(len(d.entries))
	return true
}

func (d *definitions) get(id int) definition {
	if id < 0 || id >= len(d.places) || d.places[id] == 0 {
		return definition{}
	}
	return d.entries[d.places[id]-1].definition
}

func (d *definitions) reset() {
	for _, entry := range d.entries {
		d.places[entry.id] = 0
	}
	d.entries = d.entries[:0]
}

// lookUp returns what the id in an attribute stands for, which is nothing if the task has not defined it.
func (r *taskReader) lookUp(attr string) definition { return r.ids.get(r.intAttr(attr)) }

func (r *taskReader) readType() bool {
	return r.ids.set(r.intAttr("id"), definition{typ: primitives[string(r.tag.Attr("name"))]})
}

func (r *taskReader) readClass() bool { return r.defineClass(r.intAttr("id"), r.tag.Attr("name")) }

func (r *taskReader) defineClass(id int, name scan.Value) bool {
	return name != nil && r.ids.set(id, definition{typ: r.names.class(name)})
}

// methodTag is the attributes of a <method>.
type methodTag struct {
	id, holder, result, size, compileID int
	name, arguments, compiler           scan.Value
}

func (r *taskReader) readMethod() bool {
	return r.defineMethod(&methodTag{
		id: r.intAttr("id"), holder: r.intAttr("holder"), result: r.intAttr("return"), size: r.intAttr("bytes"),
		compileID: r.intAttr("compile_id"), name: r.tag.Attr("name"), arguments: r.tag.Attr("arguments"), compiler: r.tag.Attr("compiler"),
	})
}

func (r *taskReader) defineMethod(tag *methodTag) bool {
	holder := r.ids.get(tag.holder).typ
	if holder == nil || tag.name == nil {
		return false
	}
	signature := r.signatureOf(tag)
	defined := callee{method: r.names.definedMethod(holder, tag.name, signature), size: int32(tag.size)}
	if bytes.EqualFold(tag.compiler, []byte("c2")) {
		defined.codeID = int32(max(tag.compileID, 0))
	}
	return r.ids.set(tag.id, definition{callee: defined}) && signature != nil
}

// signatureOf returns the types of a method's arguments and result, or nil if one is undefined.
func (r *taskReader) signatureOf(tag *methodTag) []*javaType {
	r.signature = r.signature[:0]
	for id := range bytes.FieldsSeq(tag.arguments) {
		r.signature = append(r.signature, r.ids.get(scan.Value(id).Int(jit.Unknown)).typ)
	}
	if r.signature = append(r.signature, r.ids.get(tag.result).typ); slices.Contains(r.signature, nil) {
		return nil
	}
	return r.signature
}
