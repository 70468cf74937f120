package ir

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/dialect"
	"github.com/hotlens/hotlens/analysis/lists"
)

const matchedByLikeness = "nodes were matched by name, details and bytecode position, and by idx or order among those " +
	"that are alike. Some pairs may be unrelated, and a node whose details differ shows as removed and added."

// matching pairs the nodes of two graphs.
type matching struct {
	*dialect.Dialect
	quotedIdx     *regexp.Regexp
	before, after *Graph
	// forward has, for each node of before, its place in after, or Unknown.
	forward []int32
	taken   []bool
	// byLikeness is set where neither ids nor numbers tell which nodes are the same.
	byLikeness bool
}

func matchNodes(before, after *Graph, sameCompilation bool) (m *matching, caveat string) {
	d := after.conventions()
	m = &matching{d, regexp.MustCompile(d.QuotedIdx), before, after, slices.Repeat([]int32{Unknown}, len(before.Nodes)), make([]bool, len(after.Nodes)), false}
	switch {
	case !sameCompilation:
		caveat = "These graphs are not known to be of one compilation, so " + matchedByLikeness
	case before.StableIDs && after.StableIDs:
		m.pairBy(func(n *Node) string { return n.ID })
		return m, ""
	case renumbered(before, after):
		caveat = "These graphs have no stable ids and " + m.Compiler + " renumbered the nodes between them, so " + matchedByLikeness
	default:
		m.pairBy(func(n *Node) string { return strconv.Itoa(n.Idx) + " " + n.Name })
		return m, "These graphs have no stable ids, so nodes were matched by idx and name. " + m.StableIDsHint
	}
	m.pairBy(func(n *Node) string { return strconv.Itoa(n.Idx) + " " + m.likeness(n) })
	m.pairBy(m.likeness)
	m.byLikeness = true
	return m, caveat
}

// pairBy pairs, in order, the nodes that have no partner yet and have the same key.
func (m *matching) pairBy(key func(*Node) string) {
	unpaired := map[string][]int32{}
	for a := range m.after.Nodes {
		if !m.taken[a] {
			k := key(&m.after.Nodes[a])
			unpaired[k] = append(unpaired[k], int32(a))
		}
	}
	for b := range m.before.Nodes {
		if m.forward[b] != Unknown {
			continue
		}
		k := key(&m.before.Nodes[b])
		if alike := unpaired[k]; len(alike) > 0 {
			m.forward[b], m.taken[alike[0]], unpaired[k] = alike[0], true, alike[1:]
		}
	}
}

func (m *matching) likeness(n *Node) string {
	return n.Name + "\n" + m.unnumbered(n.Spec) + "\n" + chainOf(n)
}

func (m *matching) unnumbered(spec string) string {
	return m.quotedIdx.ReplaceAllLiteralString(spec, "")
}

func chainOf(n *Node) string {
	return strings.Join(lists.Map(n.Frames, func(f Frame) string { return f.Method.String() + " @ bci:" + strconv.Itoa(f.BCI) }), " ")
}

// renumbered reports whether many of the numbers that both graphs use stand for other operations.
func renumbered(before, after *Graph) bool {
	names := make(map[int]string, len(before.Nodes))
	for i := range before.Nodes {
		names[before.Nodes[i].Idx] = before.Nodes[i].Name
	}
	shared, reused := 0, 0
	for i := range after.Nodes {
		if name, ok := names[after.Nodes[i].Idx]; ok {
			shared++
			if name != after.Nodes[i].Name {
				reused++
			}
		}
	}
	return reused*10 > shared
}

// changes lists how a node differs from its earlier self.
func (m *matching) changes(old, now *Node) []PropertyChange {
	var changes []PropertyChange
	compare := func(name, before, after string) {
		if before != after {
			changes = append(changes, PropertyChange{name, before, after})
		}
	}
	compare("name", old.Name, now.Name)
	if old.Spec != now.Spec && m.unnumbered(old.Spec) != m.unnumbered(now.Spec) {
		compare(m.SpecProperty, old.Spec, now.Spec)
	}
	if !slices.Equal(old.Frames, now.Frames) {
		compare(m.FramesProperty, chainOf(old), chainOf(now))
	}
	// A text dump lacks the properties of XML, which doesn't make them new.
	if old.CategoryInferred == now.CategoryInferred {
		for _, p := range old.Properties {
			if value := now.Property(p.Name); !m.Ignored[p.Name] && (value != "" || !m.Transient[p.Name]) {
				compare(p.Name, p.Value, value)
			}
		}
		for _, p := range now.Properties {
			if !m.Ignored[p.Name] && !m.Transient[p.Name] && !slices.ContainsFunc(old.Properties, func(q Property) bool { return q.Name == p.Name }) {
				compare(p.Name, "", p.Value)
			}
		}
	}
	if before, after := m.movedInputs(old, now); len(before) > 0 {
		changes = append(changes, PropertyChange{"inputs", strings.Join(before, ", "), strings.Join(after, ", ")})
	}
	return changes
}

// movedInputs describes the slots that lead to another node than they did, as "[2] 48 CmpI".
func (m *matching) movedInputs(old, now *Node) (before, after []string) {
	note := func(slot, was, is int32) {
		before, after = append(before, m.before.describeInput(slot, was)), append(after, m.after.describeInput(slot, is))
	}
	for olds, nows := old.In, now.In; len(olds)+len(nows) > 0; {
		switch {
		case len(nows) == 0 || len(olds) > 0 && m.before.Edges[olds[0]].Slot < m.after.Edges[nows[0]].Slot:
			was := m.before.Edges[olds[0]]
			note(was.Slot, was.From, Unknown)
			olds = olds[1:]
		case len(olds) == 0 || m.before.Edges[olds[0]].Slot > m.after.Edges[nows[0]].Slot:
			is := m.after.Edges[nows[0]]
			note(is.Slot, Unknown, is.From)
			nows = nows[1:]
		default:
			if was, is := m.before.Edges[olds[0]], m.after.Edges[nows[0]]; m.forward[was.From] != is.From {
				note(is.Slot, was.From, is.From)
			}
			olds, nows = olds[1:], nows[1:]
		}
	}
	return before, after
}

func (g *Graph) describeInput(slot, node int32) string {
	if node == Unknown {
		return fmt.Sprintf("[%d] _", slot)
	}
	return fmt.Sprintf("[%d] %d %s", slot, g.Nodes[node].Idx, g.Nodes[node].Name)
}
