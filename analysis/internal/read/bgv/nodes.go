package bgv

import (
	"cmp"
	"regexp"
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
	"IntegerBelow": "<u", "IsNull": "== null", "IntegerTest": "has no bit of", "OffsetAddress": "+", "AMD64Address": "+", "AArch64Address": "+",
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
	case c.has("callTarget"), strings.HasPrefix(c.name, "ForeignCall"):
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
		to.Detail = withoutPackages(cmp.Or(all.text("rawvalue"), all.text("value")))
		to.Symbol = to.Detail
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
		if usedBy(func(_ *ir.Node, e ir.Edge) bool { return e.Name == "condition" }) {
			n.Part = ir.Operand
		}
	}
}

// never is the probability of a branch that was never taken, since 0 stands for unknown.
const never = 1e-9

// outcome names a successor of a node, and gives its probability if the node branches.
func (n *node) outcome(l link) (name string, probability float32) {
	share := func(p float64) float32 { return float32(min(1, max(p, never))) }
	whenTrue, known := n.properties.value("trueSuccessorProbability").(float64)
	known = known && whenTrue >= 0 // and so no NaN
	switch l.port.name {
	case "trueSuccessor":
		if name = "T"; known {
			probability = share(whenTrue)
		}
	case "falseSuccessor":
		if name = "F"; known {
			probability = share(1 - whenTrue)
		}
	case "exceptionEdge":
		name, probability = "exception", never
	case "overflowSuccessor":
		name, probability = "overflow", never
	case "successors":
		return n.cases(l, share)
	default:
		if name = l.name(); n.class.has("exceptionEdge") || n.class.has("overflowSuccessor") {
			probability = 1
		}
	}
	return name, probability
}

// cases names the keys of a switch that lead to a successor. The lists have one more entry than keys, the default's.
func (n *node) cases(l link, share func(float64) float32) (name string, probability float32) {
	list := func(name string) []string { return strings.Split(strings.Trim(n.properties.text(name), "[]"), ", ") }
	keys, successors, probabilities := list("keys"), list("keySuccessors"), list("keyProbabilities")
	if len(successors) != len(keys)+1 || len(probabilities) != len(successors) { // as when a long list was clipped
		return l.name(), 0
	}
	var names []string
	var sum float64
	for i, key := range append(keys, "default") {
		if successors[i] == strconv.Itoa(int(l.index)) {
			if p, err := strconv.ParseFloat(probabilities[i], 64); err == nil && p > 0 {
				sum += p
			}
			names = append(names, withoutPackages(key))
		}
	}
	return cmp.Or(strings.Join(names, ", "), l.name()), share(sum)
}

// placeholder matches {p#name} for a property, {p#name/s} for its short form, and {i#name} for the ids at an input.
var placeholder = regexp.MustCompile(`\{([pi])#(\w+)(/\w)?\}`)

// label fills in the template of the node's class.
func (n *node) label() string {
	var label text
	rest := n.class.template
	for strings.Contains(rest, "{") && !label.full() {
		at := placeholder.FindStringSubmatchIndex(rest)
		if at == nil {
			break
		}
		label.add(rest[:at[0]])
		switch name := rest[at[4]:at[5]]; {
		case rest[at[2]] == 'i':
			separator := ""
			for _, l := range n.links {
				if l.port.name == name {
					label.add(separator, strconv.Itoa(int(l.to)))
					separator = ", "
				}
			}
		case at[6] >= 0:
			label.add(shortText(n.properties.value(name)))
		default:
			label.add(n.properties.text(name))
		}
		rest = rest[at[1]:]
	}
	label.add(rest)
	return label.String()
}

// shortStamp returns "i32:0..9" for "i32 [0 - 9] ⇈000000000000000f", and "String" for "a!# java.lang.String".
func shortStamp(stamp string) string {
	kind, rest, _ := strings.Cut(stamp, " ")
	switch {
	case strings.HasPrefix(kind, "a") || strings.HasPrefix(kind, "n"):
		return withoutPackages(cmp.Or(strings.TrimPrefix(rest, "- "), "Object"))
	case strings.HasPrefix(rest, "["):
		bounds, _, _ := strings.Cut(rest[1:], "]")
		return kind + ":" + strings.Replace(bounds, " - ", "..", 1)
	}
	return kind
}
