package findings

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/jvm/descriptor"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/profile"
)

// escape is the way of a new object through a C2 tree. It has no calls unless the refusal of one callee is all that
// is seen to keep the object allocated.
type escape struct {
	constructor *jit.Call
	calls       []jit.Site
	// inferred is set where some of the way is worked out without class files.
	inferred bool
}

// tracer follows one object.
type tracer struct {
	*scope
	escape
	ahead *forecast
	class string
	// budget bounds the methods that are visited.
	budget int
}

// treeBody is a method at its place in a tree. Without a tree, code is nil.
type treeBody struct {
	code   *jit.Compilation
	path   jit.Path
	method *jvm.Method
	size   int
	calls  []jit.Call
}

func bodyAt(c *jit.Compilation, path jit.Path) treeBody {
	if site, ok := c.Site(path); ok {
		return treeBody{c, path, site.Call.Callee, int(site.Call.Size), site.Call.Calls}
	}
	return treeBody{c, nil, c.Method, c.BytecodeSize, c.Tree.Calls}
}

func callerOf(site jit.Site) treeBody { return bodyAt(site.Compilation, site.Path[:len(site.Path)-1]) }

// findEscape follows the object that a frame allocates.
func findEscape(s *scope, ahead *forecast, at *profile.Frame, class string) escape {
	t, b := &tracer{scope: s, ahead: ahead, class: class, budget: 100}, bodyAt(at.Code, at.Body)
	i := slices.IndexFunc(b.calls, func(call jit.Call) bool { return call.BCI > at.BCI && t.constructs(call.Callee) })
	if i < 0 {
		return escape{}
	}
	t.constructor = &b.calls[i]
	uses, sure := t.fromClassFile(b, origin{int(at.BCI), jit.Unknown})
	if !sure {
		if callsOut(*t.constructor) {
			return escape{}
		}
		uses = t.afterCall(b, t.constructor)
	}
	for t.follow(b, uses, false) {
		if !uses.returned {
			return t.escape
		}
		if len(b.path) == 0 {
			break
		}
		site, _ := b.code.Site(b.path) // of an inlined factory
		b = callerOf(site)
		if uses, sure = t.fromClassFile(b, origin{int(site.Call.BCI), jit.Unknown}); !sure {
			uses = t.afterCall(b, site.Call)
		}
	}
	return escape{}
}

// callsOut reports whether a call, or one inlined in it, remains. A constructor may then give its object away, as
// that of an exception does to Throwable's.
func callsOut(call jit.Call) bool { return call.Remains() || slices.ContainsFunc(call.Calls, callsOut) }

func (t *tracer) constructs(m *jvm.Method) bool {
	return m != nil && m.Name == "<init>" && m.Class == t.class
}

// follow goes into the calls that a method gives the object to, and reports whether it escapes by no other way than
// the one refusal. behind is set within the refused callee.
func (t *tracer) follow(b treeBody, uses objectUses, behind bool) bool {
	if t.budget--; uses.escapes || t.budget < 0 {
		return false
	}
	for _, arg := range uses.passed {
		found := false
		for i := range b.calls {
			if int(b.calls[i].BCI) == arg.bci {
				if found = true; !t.enter(b, i, arg.slot, behind) {
					return false
				}
			}
		}
		// LogCompilation leaves out only the calls that never ran, but other trees lack virtual calls too.
		if !found && (b.code == nil || !t.JIT.Coverage().CallCounts) {
			return false
		}
	}
	return true
}

func (t *tracer) enter(b treeBody, i, slot int, behind bool) bool {
	call, path := &b.calls[i], append(slices.Clip(b.path), i)
	var inner treeBody
	switch {
	case call.Callee == nil:
		return false
	case call.Callee.Class == "java.lang.Object" && call.Callee.Name == "<init>":
		return true
	case call.Outcome == jit.Inlined:
		inner = bodyAt(b.code, path)
	case behind, !isLiftable(call), len(t.calls) > 0 && t.calls[0].Call.Target() != call.Target():
		return false
	default:
		site, _ := b.code.Site(path)
		t.calls, behind = append(t.calls, site), true
		inner = treeBody{method: call.Callee, size: int(call.Size)}
		if own := t.ahead.own[call.Target()]; own != nil {
			inner = bodyAt(own, nil)
		}
	}
	var uses objectUses
	sure := slot != jit.Unknown
	switch {
	case strings.Contains(call.Callee.Class, "$$Lambda") && call.Outcome == jit.Inlined:
		uses, sure = throughLambda(inner, slot), true
	case sure:
		uses, sure = t.fromClassFile(inner, origin{jit.Unknown, slot})
	}
	if !sure {
		uses = t.asParameter(inner, call.Remains())
	}
	return !uses.returned && t.follow(inner, uses, behind)
}

// throughLambda is what a lambda's class, which has no class file, does with an argument: it hands it to its one call.
// The variable that it arrives in is known only if nothing is captured, as the call's bci shows: each argument takes a
// load, and a cast if its type changes.
func throughLambda(b treeBody, slot int) objectUses {
	if len(b.calls) != 1 || b.calls[0].Callee == nil {
		return objectUses{escapes: true}
	}
	body := &b.calls[0]
	given, _ := descriptor.Split(b.method.Descriptor)
	taken, _ := descriptor.Split(body.Callee.Descriptor)
	if len(taken) != len(given) || width(taken...) != width(given...) || width(given...) > 3 {
		return objectUses{escapes: true}
	}
	bci := len(given)
	for i := range given {
		if given[i] != taken[i] {
			bci += castLength
		}
	}
	if slot != jit.Unknown {
		slot-- // the body is static
	}
	return objectUses{passed: []argument{{bci, slot}}, escapes: bci != int(body.BCI)}
}

// isLiftable reports whether a flag can overrule a refusal.
func isLiftable(call *jit.Call) bool {
	return call.Remains() && !isHugeCallee(call) && (faultOf(call) == bigCallee || faultOf(call) == deepChain || isTakenForCold(call))
}

func (t *tracer) fromClassFile(b treeBody, from origin) (uses objectUses, ok bool) {
	if !t.Library.Empty() && b.method != nil {
		if m, err := t.Library.Method(*b.method, b.size); err == nil {
			return followObject(m, from), true
		}
	}
	t.inferred = true
	return uses, false
}

// afterCall infers the uses of an object from the calls that follow the one that made it.
func (t *tracer) afterCall(b treeBody, maker *jit.Call) (uses objectUses) {
	if b.method == nil {
		return objectUses{escapes: true}
	}
	later := lists.Filter(b.calls, func(call jit.Call) bool { return call.BCI > maker.BCI && call.Callee != nil })
	if len(later) > 0 && later[0].BCI == maker.BCI+invokeLength {
		// It is still on top of the stack, so the very next instruction takes it, if that takes anything.
		if parameters, _ := descriptor.Split(later[0].Callee.Descriptor); len(parameters) > 0 || later[0].Callee.Class == t.class {
			return objectUses{passed: []argument{{int(later[0].BCI), jit.Unknown}}}
		}
	}
	parameters, result := descriptor.Split(b.method.Descriptor)
	if result == t.descriptor() && (len(later) == 0 || b.size == int(maker.BCI)+invokeLength+1) {
		return objectUses{returned: true}
	}
	if result == t.descriptor() || b.method.Class == t.class || slices.Contains(parameters, t.descriptor()) {
		return objectUses{escapes: true} // the type doesn't tell this object from another
	}
	if i := slices.IndexFunc(later, func(call jit.Call) bool { return t.constructs(call.Callee) }); i >= 0 {
		later = later[:i]
	}
	return t.byTypes(later)
}

// asParameter infers what a method does with an object that it is given. A refused one that returns nothing is there
// for its effects, which most likely keep the object.
func (t *tracer) asParameter(b treeBody, refused bool) objectUses {
	if b.method.Name == "<init>" {
		return objectUses{escapes: b.method.Class != t.class || refused}
	}
	_, result := descriptor.Split(b.method.Descriptor)
	if result == t.descriptor() || result == "V" || result == "" || !t.isNamedBy(b.method) {
		return objectUses{escapes: true}
	}
	return t.byTypes(b.calls)
}

// byTypes takes the object to go to every call that names its class, and to escape where one takes any object.
func (t *tracer) byTypes(calls []jit.Call) (uses objectUses) {
	for i := range calls {
		if callee := calls[i].Callee; callee != nil && !t.constructs(callee) {
			parameters, _ := descriptor.Split(callee.Descriptor)
			uses.escapes = uses.escapes || slices.Contains(parameters, "Ljava/lang/Object;")
			if t.isNamedBy(callee) {
				uses.passed = append(uses.passed, argument{int(calls[i].BCI), jit.Unknown})
			}
		}
	}
	return uses
}

// isNamedBy reports whether a method is one of the object's class, or has a parameter of that class.
func (t *tracer) isNamedBy(m *jvm.Method) bool {
	parameters, _ := descriptor.Split(m.Descriptor)
	return m.Class == t.class || slices.Contains(parameters, t.descriptor())
}

func (t *tracer) descriptor() string { return "L" + strings.ReplaceAll(t.class, ".", "/") + ";" }
