package bgv

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
)

// The tags of the records that make up a file.
const (
	recordGroup = iota
	recordGraph
	recordClose
	recordDocument
)

// record is a record, or of a graph the part ahead of its nodes.
type record struct {
	tag byte
	// name is a group's, or a graph's title.
	name       string
	properties properties
}

func (d *decoder) record() record {
	r := record{tag: d.u8()}
	switch r.tag {
	case recordGroup:
		r.name = clip(d.name())
		d.ref() // short name
		d.ref() // method, which is mostly null
		d.i32() // bci
	case recordGraph:
		d.i32() // id, which repeats
		r.name = d.title()
	case recordClose:
		return r
	case recordDocument:
	default:
		d.damaged("a record is of the unknown kind %d", r.tag)
	}
	r.properties = d.properties(true)
	if r.tag == recordGraph && strings.Contains(r.name, " subphase ") {
		// The same few subphases end most phases, so their names alone don't say where a change was made.
		scopes := strings.Split(r.properties.text("scope"), ".")
		if i := slices.IndexFunc(scopes, func(s string) bool { return strings.HasSuffix(s, "Phase") }); i >= 0 && !strings.HasSuffix(r.name, " "+scopes[i]) {
			r.name += " of " + scopes[i]
		}
	}
	return r
}

var formatVerb = regexp.MustCompile(`%[sd]`)

func (d *decoder) title() string {
	var title text
	format := clip(d.str())
	for n := d.count(); n > 0 && d.ok(); n-- {
		value := d.value(d.u8(), true)
		if verb := formatVerb.FindStringIndex(format); verb != nil {
			title.add(format[:verb[0]], valueText(value))
			format = format[verb[1]:]
		}
	}
	title.add(format)
	return strings.TrimSpace(withoutPackages(title.String()))
}

// node is a node as it is written.
type node struct {
	offset         int64
	id             int32
	class          *nodeClass
	hasPredecessor bool
	properties     properties
	// links leaves out the empty ones.
	links []link
	// places counts the links, the empty ones included.
	places int32
}

// link leads from a port to another node.
type link struct {
	port *port
	// index is its place in the port's list, and place among all the node's links.
	index, place int32
	to           int32
}

// keeper says which nodes' properties are wanted.
type keeper func(id int32, class *nodeClass) bool

func keepAll(int32, *nodeClass) bool  { return true }
func keepNone(int32, *nodeClass) bool { return false }

// nodes reads a graph's nodes. The node that visit is given, and its links, are overwritten by the next.
func (d *decoder) nodes(keep keeper, visit func(*node)) {
	var n node
	for count := d.count(); count > 0 && d.node(&n, keep); count-- {
		visit(&n)
	}
}

func (d *decoder) node(n *node, keep keeper) bool {
	*n = node{offset: d.offset(), id: d.i32(), links: n.links[:0]}
	if n.class, _ = d.ref().(*nodeClass); n.class == nil {
		d.damaged("a node has no class")
		return false
	}
	n.hasPredecessor = d.u8() != 0
	n.properties = d.properties(keep(n.id, n.class))
	for i := range n.class.ports {
		port, count := &n.class.ports[i], 1
		if port.list {
			count = d.u16()
		}
		for index := int32(0); int(index) < count && d.ok(); index++ {
			if to := d.i32(); to != -1 {
				n.links = append(n.links, link{port, index, n.places, to})
			}
			n.places++
		}
	}
	return d.ok()
}

type block = contract.Block[int32, int32]

func (d *decoder) blocks() (blocks []block) {
	for n := d.count(); n > 0 && d.ok(); n-- {
		blocks = append(blocks, block{Name: d.i32(), Nodes: d.ids(), Successors: d.ids()})
	}
	return blocks
}

// fresh reports whether blocks hold just the nodes with some ids, which are in order. Graal writes the last schedule
// that it made, however much the graph has changed since.
func fresh(blocks []block, ids []int32) bool {
	var listed []int32
	for _, b := range blocks {
		listed = append(listed, b.Nodes...)
	}
	if len(blocks) == 0 || len(listed) < len(ids) {
		return false
	}
	slices.Sort(listed)
	return slices.Equal(slices.Compact(listed), ids)
}
