package bgv

import (
	"sort"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// pool holds every definition of each slot, since a writer reuses the slots and a graph can be read at any time.
type pool struct {
	// Both are indexed by slot. Most dumps are small, and have no later ones.
	first []definition
	later [][]definition
}

type definition struct {
	end   int64 // 0 for none
	entry any
}

func (p *pool) define(slot int, def definition) {
	for len(p.first) <= slot {
		p.first = append(p.first, definition{})
	}
	if p.first[slot].end == 0 {
		p.first[slot] = def
		return
	}
	for len(p.later) <= slot {
		p.later = append(p.later, nil)
	}
	p.later[slot] = append(p.later[slot], def)
}

// before returns what a slot means at an offset.
func (p *pool) before(slot int, offset int64) (entry any, found bool) {
	if slot < len(p.later) {
		all := p.later[slot]
		n := len(all)
		if n > 0 && all[n-1].end > offset {
			n = sort.Search(n, func(i int) bool { return all[i].end > offset })
		}
		if n > 0 {
			return all[n-1].entry, true
		}
	}
	if slot >= len(p.first) || p.first[slot].end == 0 || p.first[slot].end > offset {
		return nil, false
	}
	return p.first[slot].entry, true
}

// The entries, besides strings, which also stand for the constants of enums.
type (
	class struct {
		name      string
		constants []string // of an enum
	}
	method    struct{ jvm.Method }
	field     struct{ class, name string }
	signature string
	nodeID    int32

	// position is a bytecode, or a place in the program of a Truffle language.
	position struct {
		method *method
		bci    int
		line   jit.SourceLine
		caller *position
		depth  int
	}
	nodeClass struct {
		// name is the class's simple name without "Node".
		name, template string
		// ports has the inputs, and then the successors.
		ports []port
	}
	port struct {
		name            string
		list, successor bool
		carries         string // of an input: "Value", "Memory", "State" and so on
	}
)

// The tags of references and entries.
const (
	tagNew       = 0
	tagString    = 1
	tagEnum      = 2
	tagClass     = 3
	tagMethod    = 4
	tagNull      = 5
	tagNodeClass = 6
	tagField     = 7
	tagSignature = 8
	tagPosition  = 9
	tagNode      = 10
)

// ref reads a reference or a definition. A reference's tag can disagree with its entry, and is not used.
func (d *decoder) ref() any {
	tag := d.u8()
	if tag == tagNull || !d.ok() {
		return nil
	}
	slot := d.u16()
	if tag != tagNew {
		entry, found := d.dump.pool.before(slot, d.offset())
		if !found || tag > tagNode {
			d.damaged("a reference leads nowhere")
		}
		return entry
	}
	if !d.enter() {
		return nil
	}
	entry := d.entry()
	d.leave()
	if d.indexing && d.ok() {
		d.dump.pool.define(slot, definition{d.offset(), entry})
	}
	return entry
}

// name reads a reference to a string or a class.
func (d *decoder) name() string {
	switch entry := d.ref().(type) {
	case string:
		return entry
	case *class:
		return entry.name
	}
	return ""
}

func (d *decoder) entry() any {
	switch tag := d.u8(); tag {
	case tagString:
		return d.str()
	case tagEnum:
		enum, _ := d.ref().(*class)
		if ordinal := int(d.i32()); enum != nil && ordinal >= 0 && ordinal < len(enum.constants) {
			return enum.constants[ordinal]
		}
		d.damaged("an enum lacks a constant")
	case tagClass:
		c := &class{name: clip(d.str())}
		if isEnum := d.u8() == 1; isEnum {
			for n := d.count(); n > 0 && d.ok(); n-- {
				c.constants = append(c.constants, d.name())
			}
		}
		return c
	case tagMethod:
		m := &method{jvm.Method{Class: jvm.ClassName([]byte(clip(d.name()))), Name: clip(d.name())}}
		descriptor, _ := d.ref().(signature)
		m.Descriptor = string(descriptor)
		d.i32()                      // flags
		d.take(max(0, int(d.i32()))) // bytecode
		return m
	case tagNodeClass:
		return d.nodeClass()
	case tagField:
		f := &field{class: d.name(), name: d.name()}
		d.ref() // type
		d.i32() // flags
		return f
	case tagSignature:
		var parameters text
		for n := d.u16(); n > 0 && d.ok(); n-- {
			parameters.add(d.name())
		}
		return signature("(" + parameters.String() + ")" + clip(d.name()))
	case tagPosition:
		return d.position()
	case tagNode:
		id := nodeID(d.i32())
		d.ref() // class
		return id
	default:
		d.damaged("an entry is of the unknown kind %d", tag)
	}
	return nil
}

func (d *decoder) nodeClass() *nodeClass {
	// The package changed in JDK 22, and only the simple name is kept.
	name := jvm.SimpleName(clip(d.name()))
	name = name[strings.LastIndexByte(name, '$')+1:]
	if name != "Node" {
		name = strings.TrimSuffix(name, "Node")
	}
	c := &nodeClass{name: name, template: clip(d.str())}
	for n := d.u16(); n > 0 && d.ok(); n-- {
		c.ports = append(c.ports, port{list: d.u8() != 0, name: clip(d.name()), carries: d.name()})
	}
	for n := d.u16(); n > 0 && d.ok(); n-- {
		c.ports = append(c.ports, port{list: d.u8() != 0, name: clip(d.name()), successor: true})
	}
	return c
}

func (d *decoder) position() *position {
	p := &position{line: jit.SourceLine{Number: jit.Unknown}}
	p.method, _ = d.ref().(*method)
	p.bci = int(d.i32())
	for file := d.ref(); file != nil && d.ok(); file = d.ref() { // one for each language
		language, line := d.str(), int(d.i32())
		d.take(8) // start and end
		if language == "Java" && line > 0 {
			p.line = jit.SourceLine{File: valueText(file), Number: line}
		}
	}
	if p.caller, _ = d.ref().(*position); p.caller != nil {
		p.depth = p.caller.depth + 1
	}
	if p.depth > maxNesting {
		d.damaged("inlining is more than %d deep", maxNesting)
	}
	return p
}
