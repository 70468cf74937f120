package ideal

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/c2"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/lists"
)

// firstArgument is the slot after control, I/O, memory, the frame pointer and the return address.
const firstArgument = 5

// annotate says what a condensed picture makes of each node and edge.
func annotate(g *ir.Graph) {
	parts := map[string]ir.Part{}
	for i := range g.Nodes {
		n := &g.Nodes[i]
		part, known := parts[n.Name]
		if !known {
			part = partOf(n.Name)
			parts[n.Name] = part
		}
		if n.Part = part; part == ir.Call && c2.IsTrap(n.Spec) {
			n.Part = ir.Trap
		}
		if n.Category == ir.Data {
			n.Type = typeOf(n)
		}
	}
	for i := range g.Nodes {
		n := &g.Nodes[i]
		describe(g, n)
		markState(g, n)
	}
	markBranches(g)
	markEscapes(g)
}

func isCompare(name string) bool {
	return slices.Contains([]string{"CmpI", "CmpU", "CmpL", "CmpUL", "CmpP", "CmpN", "CmpF", "CmpD"}, name)
}

// partOf returns the part that follows from a name alone, before or after matching.
func partOf(name string) ir.Part {
	switch {
	case name == "ParsePredicate":
		return ir.Predicate
	case name == "Bool", name == "AddP", name == "ThreadLocal", name == "tlsLoadP":
		return ir.Operand
	case isCompare(name), name == "Catch", name == "MergeMem", name == "Binary", name == "Goto", name == "branch",
		strings.HasSuffix(name, "SpillCopy"),
		lists.HasPrefix(name, "jmpDir", "Opaque", "CheckCastPP", "checkCastPP", "DecodeN", "EncodeP", "decodeHeapOop", "encodeHeapOop", "decodeKlass"),
		lists.HasPrefix(name, "Cast", "cast") && !strings.Contains(name, "2"):
		return ir.Link
	case name == "MachTemp", strings.HasPrefix(name, "SafePointScalar"):
		return ir.State
	case strings.HasPrefix(name, "Allocate"):
		return ir.Allocation
	case strings.HasPrefix(name, "Call"):
		return ir.Call
	}
	return ir.NoPart
}

// typeOf prefers what the optimizer knows. Without the XML's properties, some nodes have their type in their details.
func typeOf(n *ir.Node) string {
	text := cmp.Or(n.Property("phase_type"), n.Property("bottom_type"))
	if _, stated, found := strings.Cut(n.Spec, "#"); text == "" && found && n.Role != ir.Projection && !c2.IsMachine(n.Name) {
		text = stated
	}
	if strings.HasPrefix(text, "{") || n.Role == ir.Constant {
		return ""
	}
	return c2.ShortType(text)
}

// input returns the node in a slot, or nil.
func input(g *ir.Graph, n *ir.Node, slot int32) *ir.Node {
	for _, e := range n.In {
		if g.Edges[e].Slot == slot {
			return &g.Nodes[g.Edges[e].From]
		}
	}
	return nil
}

// describe fills in what depends on a node's details or its neighbours.
func describe(g *ir.Graph, n *ir.Node) {
	switch {
	case n.Role == ir.Constant:
		n.Symbol = n.Detail
	case n.Role == ir.Parameter:
		n.Symbol = n.Detail
		if number, err := strconv.Atoi(strings.TrimPrefix(firstWord(n.Spec), "#")); err == nil && number >= firstArgument {
			n.Symbol = "Parm" + strconv.Itoa(number-firstArgument)
		}
	case n.Role == ir.Projection && n.Category == ir.Data && strings.HasPrefix(n.Spec, "#") && len(n.Out) > 0:
		n.Detail, _, _ = strings.Cut(firstWord(n.Spec), "/") // which result, such as the quotient or the remainder
	case strings.HasPrefix(n.Name, "Rethrow"):
		n.Detail = "throw"
	case n.Name == "Bool":
		if compare := input(g, n, 1); compare != nil && isCompare(compare.Name) {
			n.Symbol = c2.Comparison(n.Spec, strings.HasPrefix(compare.Name, "CmpU"))
		}
	case n.Name == "AddP":
		n.Symbol = "+"
	case n.Name == "ConvI2L" && isOffset(g, n, 0):
		n.Part = ir.Link
	case offsetSymbols[n.Name] != "" && isOffset(g, n, 0):
		n.Part, n.Symbol = ir.Operand, offsetSymbols[n.Name]
	case n.Part == ir.Allocation && n.Detail == "":
		n.Detail = classAmong(g, n)
	case n.Part == ir.Call && !strings.Contains(n.Detail, "::") && (strings.Contains(n.Detail, "new_instance") || strings.Contains(n.Detail, "new_array")):
		// The slow path is all that names the class once an allocation has been expanded.
		unknown := "object"
		if strings.Contains(n.Detail, "new_array") {
			unknown = "array"
		}
		n.Part, n.Detail = ir.Allocation, cmp.Or(classAmong(g, n), unknown)
	}
	// The XML takes any load from an array, even that of its class, for one of an element.
	field := cmp.Or(n.Property("source"), n.Property("destination"))
	if field != "" && !strings.HasPrefix(n.Detail, ".") && !strings.Contains(n.Name, "Klass") {
		n.Detail = strings.TrimSpace("." + field + " " + onlyImmediates(n.Detail))
	}
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return word
}

func onlyImmediates(detail string) string {
	if strings.HasPrefix(detail, "#") {
		return detail
	}
	return ""
}

var offsetSymbols = map[string]string{"AddL": "+", "AddI": "+", "LShiftL": "<<", "LShiftI": "<<"}

// isOffset reports whether a value only goes into addresses, by a few steps of arithmetic.
func isOffset(g *ir.Graph, n *ir.Node, steps int) bool {
	const mostSteps = 5
	return steps < mostSteps && len(n.Out) > 0 && !slices.ContainsFunc(n.Out, func(e int32) bool {
		user := &g.Nodes[g.Edges[e].To]
		arithmetic := offsetSymbols[user.Name] != "" || user.Name == "ConvI2L" || user.Name == "CastII" || user.Name == "CastLL"
		return user.Name != "AddP" && (!arithmetic || !isOffset(g, user, steps+1))
	})
}

// classAmong returns the class that an allocation is given as a constant, or "".
func classAmong(g *ir.Graph, n *ir.Node) string {
	slot := int32(firstArgument)
	if strings.HasPrefix(n.Name, "Allocate") {
		slot++ // the size comes first
	}
	class := input(g, n, slot)
	for copies := 0; class != nil && strings.HasSuffix(class.Name, "SpillCopy") && copies < 4; copies++ {
		class = input(g, class, 1)
	}
	if class == nil || class.Role != ir.Constant || !c2.IsClass(class.Spec) {
		return ""
	}
	return c2.ShortType(class.Spec)
}

// markState marks the inputs that a node only records.
func markState(g *ir.Graph, n *ir.Node) {
	const arrayLength = firstArgument + 3
	var isState func(slot int32) bool
	switch {
	case n.Name == "tlsLoadP":
		isState = func(int32) bool { return true } // it hangs off the start, as a constant does
	case n.Name == "AddP", n.Name == "ParsePredicate", n.Name == "OuterStripMinedLoopEnd":
		isState = func(slot int32) bool { return slot == 1 } // the base, or a placeholder for the test
	case lists.HasPrefix(n.Name, "Opaque", "Cast", "cast"), strings.HasSuffix(n.Name, "LoopEnd"), n.Name == "If", n.Name == "RangeCheck",
		n.Name == "Binary" && input(g, n, 1) != nil && input(g, n, 1).Name == "Bool":
		isState = func(slot int32) bool { return slot > 1 } // such as the Cmp, which the matcher wants beside its Bool
	case strings.HasPrefix(n.Name, "Allocate"):
		isState = func(slot int32) bool { return slot >= firstArgument && slot != arrayLength }
	case n.Part == ir.Trap, n.Name == "SafePoint", strings.HasPrefix(n.Name, "safePoint"):
		isState = func(slot int32) bool { return slot >= firstArgument }
	case n.Part == ir.Call, n.Part == ir.Allocation, n.Name == "Lock", n.Name == "Unlock", n.Name == "ArrayCopy":
		count, stated := c2.Arguments(n.Spec)
		named := n.Part == ir.Allocation && classAmong(g, n) != ""
		isState = func(slot int32) bool {
			return stated && int(slot) >= firstArgument+count || named && slot == firstArgument
		}
	default:
		return
	}
	for _, e := range n.In {
		g.Edges[e].State = isState(g.Edges[e].Slot)
	}
}

// markEscapes passes on what escape analysis left in the graph. The newest XML has escape_state in the phases of the
// analysis, and flags on an allocation after them. JDK 26 flags the Initialize of what doesn't escape globally. An
// allocation without a flag escapes, or has not been analysed yet.
func markEscapes(g *ir.Graph) {
	stated := map[string]ir.Escape{"NoEscape": ir.NoEscape, "ArgEscape": ir.ArgEscape, "GlobalEscape": ir.GlobalEscape}
	for i := range g.Nodes {
		switch n, state := &g.Nodes[i], stated[g.Nodes[i].Property("escape_state")]; {
		case strings.HasPrefix(n.Name, "SafePointScalar"):
			n.Escape, n.Detail = ir.Replaced, n.Type
		case state != ir.EscapeUnknown:
			n.Escape = state
		case n.Part == ir.Allocation && n.Property("is_non_escaping") != "":
			n.Escape = ir.NoEscape
		case n.Part == ir.Allocation && n.Property("does_not_escape_thread") != "":
			n.Escape = ir.ArgEscape
		case n.Name == "Initialize" && n.Property("does_not_escape") == "true":
			n.Escape = ir.NoGlobalEscape
			if allocation := allocationOf(g, input(g, n, 0), 0); allocation != nil {
				allocation.Escape = cmp.Or(allocation.Escape, ir.NoGlobalEscape)
			}
		}
	}
}

// allocationOf follows control back from an Initialize to its allocation, or to the slow path of an expanded one. The
// fast path ends at its test.
func allocationOf(g *ir.Graph, n *ir.Node, steps int) *ir.Node {
	const mostSteps, mostInputs = 9, 3
	switch {
	case n == nil || steps > mostSteps:
	case n.Part == ir.Allocation:
		return n
	case (n.Role == ir.Projection || n.Role == ir.Merge || n.Part == ir.Link) && len(n.In) <= mostInputs:
		for _, e := range n.In {
			if edge := g.Edges[e]; edge.ControlInput {
				if found := allocationOf(g, &g.Nodes[edge.From], steps+1); found != nil {
					return found
				}
			}
		}
	}
	return nil
}
