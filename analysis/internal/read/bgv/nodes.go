package bgv

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/ir"
)

// What a node is follows from its ports where it can, since classes come and go with each release of Graal.

func (c *nodeClass) has(name string) bool {
	return slices.ContainsFunc(c.ports, func(p port) bool { return p.name == name })
}

func (c *nodeClass) isStart() bool { return strings.HasSuffix(c.name, "Start") && c.has("next") }

func (c *nodeClass) continues() bool { return len(c.ports) > 0 && c.ports[len(c.ports)-1].successor }

func (n *node) isFixed() bool { return n.hasPredecessor || n.class.continues() }

// links holds the classes that compute nothing of their own.
var links = map[string]bool{
	"Begin": true, "KillingBegin": true, "MultiKillingBegin": true, "End": true, "LoopEnd": true, "LoopExit": true,
	"ExceptionObject": true, "Pi": true, "ValueProxy": true, "MemoryProxy": true, "GuardProxy": true,
}

// symbols holds what stands between a class's operands, or after its only one, where its template doesn't say.
var symbols = map[string]string{
	"IntegerBelow": "<u", "IsNull": "== null", "IntegerTest": "has no bit of", "OffsetAddress": "+",
}

func (b *builder) describe(n *ir.Node, written *node) {
	c, all := written.class, written.properties
	*n = ir.Node{
		ID: strconv.Itoa(int(written.id)), Idx: int(written.id), Name: c.name, Role: ir.Operation,
		Frames: b.chainOf(written).frames, At: b.dump.file.At(written.offset), Properties: make([]ir.Property, len(all)),
	}
	for i, p := range all {
		n.Properties[i] = ir.Property{Name: p.name, Value: strings.TrimSpace(valueText(p.value))}
	}
	slices.SortFunc(n.Properties, func(p, q ir.Property) int { return cmp.Compare(p.Name, q.Name) })
	if !b.hasControl {
		if label := written.label(); label != "" && !strings.Contains(label, n.Name) {
			n.Detail, n.Spec = label, label
		}
		return
	}
	stamp := all.text("stamp")
	if stamp == "void" {
		stamp = ""
	}
	n.Role, n.Part, n.Type = written.role(), written.part(), shortStamp(stamp)
	switch {
	case n.Part == ir.State:
		n.Category = ir.Other
	case written.isFixed() && stamp != "":
		n.Category = ir.Mixed
	case written.isFixed():
		n.Category = ir.Control
	case strings.HasPrefix(c.name, "Memory"):
		n.Category = ir.Memory
	}
	written.setDetail(n)
	n.Spec = strings.TrimSpace(n.Detail + " " + stamp)
}

func (n *node) role() ir.Role {
	switch c := n.class; {
	case c.has("ends"):
		return ir.Merge
	case strings.HasSuffix(c.name, "Phi") && c.has("merge"):
		return ir.Phi
	case c.name == "Return":
		return ir.Return
	case n.hasPredecessor && !c.continues() && c.name != "End" && c.name != "LoopEnd":
		return ir.AbruptExit
	case c.name == "Parameter", c.name == "OSRLocal":
		return ir.Parameter
	case c.name == "Constant", c.name == "LogicConstant":
		return ir.Constant
	}
	return ir.Operation
}

func (n *node) part() ir.Part {
	switch c := n.class; {
	case c.name == "FrameState", n.properties.text("category") == "state":
		return ir.State
	case links[c.name], strings.HasSuffix(c.name, "CallTarget"):
		return ir.Link
	case c.isTrap():
		return ir.Trap
	case c.has("condition") && n.properties.value("reason") != nil:
		return ir.Guard
	case c.has("callTarget"): // and no ForeignCall, since each barrier and allocation has one
		return ir.Call
	case c.has("trueSuccessor"), c.has("successors"), c.has("overflowSuccessor"):
		return ir.Branch
	case strings.HasPrefix(c.name, "New") && n.isFixed(), c.name == "CommitAllocation":
		return ir.Allocation
	case strings.HasSuffix(c.name, "Address") && !n.isFixed():
		return ir.Operand
	}
	return ir.NoPart
}

func (c *nodeClass) isTrap() bool { return strings.HasSuffix(c.name, "Deoptimize") && !c.continues() }

// subjects holds the properties that say what a node is about, the most telling first.
var subjects = []string{
	"reason", "targetMethod", "descriptorName", "instanceClass", "elementType", "componentType", "checkedStamp", "location", "boxingKind",
}

func (n *node) setDetail(to *ir.Node) {
	c, all := n.class, n.properties
	for _, name := range subjects {
		if value := all.value(name); value != nil && to.Detail == "" {
			to.Detail = shortText(value)
		}
	}
	if to.Symbol = symbols[c.name]; to.Symbol == "" && strings.Trim(c.template, "+-*/%<>=&|^~!") == "" {
		to.Symbol = c.template
	}
	switch f, _ := all.value("field").(*field); {
	case f != nil:
		to.Detail = "." + clip(f.name)
	case to.Role == ir.Constant:
		to.Detail = n.constant()
		to.Symbol = to.Detail
	case c.name == "ShortCircuitOr":
		signs := map[bool]string{true: "!"}
		to.Detail = "as " + signs[all.value("xNegated") == true] + "x || " + signs[all.value("yNegated") == true] + "y"
		to.Symbol = shortCircuits[to.Detail]
	case c.name == "AMD64Address":
		to.Symbol = n.addressSymbol()
	case to.Part == ir.Guard && all.value("negated") == true: // the outcome on which it deoptimizes
		to.Detail = "T: " + to.Detail
	case to.Part == ir.Guard:
		to.Detail = "F: " + to.Detail
	case c.name == "OSRLocal":
		to.Detail, to.Symbol = all.text("index"), "local"+all.text("index")
	case to.Role == ir.Parameter:
		to.Detail, to.Symbol = all.text("index"), "arg"+all.text("index")
	case c.name == "Unwind":
		to.Detail = "throw"
	case c.name == "InstanceOf":
		to.Detail = shortStamp(to.Detail)
		to.Symbol = "instanceof " + to.Detail
	case c.name == "LoopBegin":
		to.LoopKind = loopKinds[all.text("loopType")]
		if all.value("stripMinedOuter") == true {
			to.LoopKind = "strip-mined"
		}
		to.Detail = to.LoopKind
	case c.has("callTarget"):
		to.Detail = to.Detail[strings.IndexByte(to.Detail, '#')+1:] // "Direct#"
		if dot := strings.LastIndexByte(to.Detail, '.'); dot > 0 && !strings.Contains(to.Detail, "::") {
			to.Detail = to.Detail[:dot] + "::" + to.Detail[dot+1:]
		}
	case c.name == "FrameState":
		to.Detail = strings.TrimPrefix(n.label(), "@")
	case c.isVirtualObject():
		if to.Detail == "" || c.name == "VirtualBoxing" {
			to.Detail = withoutPackages(all.text("type"))
		}
	}
}

func (c *nodeClass) isVirtualObject() bool {
	return strings.HasPrefix(c.name, "Virtual") && len(c.ports) == 0
}

var shortCircuits = map[string]string{"as x || y": "||", "as x || !y": "|| not", "as !x || y": "implies", "as !x || !y": "nand"}

var loopKinds = map[string]string{"PRE_LOOP": "pre", "MAIN_LOOP": "main", "POST_LOOP": "post"}

// describeByEdges adds what only a node's neighbours tell.
func (b *builder) describeByEdges(n *ir.Node, written *node) {
	usedBy := func(wanted func(user *ir.Node, e ir.Edge) bool) bool {
		return slices.ContainsFunc(n.Out, func(e int32) bool { return wanted(&b.Nodes[b.Edges[e].To], b.Edges[e]) })
	}
	switch {
	case !b.hasControl:
	case written.class.isVirtualObject():
		// One that a CommitAllocation uses is allocated after all, on some path.
		if !usedBy(func(user *ir.Node, _ ir.Edge) bool { return user.Part != ir.State }) {
			n.Escape = ir.Replaced
		}
	case n.Name == "CommitAllocation":
		var classes text
		for _, l := range written.links {
			if i, found := b.place(l.to); found && l.port.name == "virtualObjects" {
				classes.add(", ", b.Nodes[i].Detail)
			}
		}
		n.Detail = strings.TrimPrefix(classes.String(), ", ")
	case n.Role == ir.Operation && n.Part == ir.NoPart && !written.isFixed():
		switch isCondition := usedBy(func(user *ir.Node, e ir.Edge) bool { return e.Name == "condition" || user.Name == "ShortCircuitOr" }); {
		case isCondition, (n.Name == "Add" || n.Name == "LeftShift") && b.isOffset(n, 0):
			n.Part = ir.Operand
		case strings.HasSuffix(n.Name, "Extend") && b.isOffset(n, 0):
			n.Part = ir.Link
		}
	}
}

// isOffset reports whether a value only goes into addresses, by a few steps of arithmetic.
func (b *builder) isOffset(n *ir.Node, steps int) bool {
	const mostSteps, mostUsers = 4, 8
	return steps < mostSteps && len(n.Out) > 0 && len(n.Out) <= mostUsers && !slices.ContainsFunc(n.Out, func(e int32) bool {
		user := &b.Nodes[b.Edges[e].To]
		arithmetic := user.Name == "Add" || user.Name == "LeftShift" || user.Name == "Pi"
		return !strings.HasSuffix(user.Name, "Address") && (!arithmetic || !b.isOffset(user, steps+1))
	})
}
