package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// methodPair is one method in both runs. A side is nil where that run compiled nothing of that name.
type methodPair struct{ before, after *jit.Life }

// sameNamed is the methods of each run that share a stable name: overloads, and the lambdas of one class.
type sameNamed struct{ before, after []*jit.Life }

// generated reports whether a method's class was made at run time, so that its name doesn't identify it.
func generated(m *jvm.Method) bool {
	return jvm.StableClass(m.Class) != m.Class || strings.HasSuffix(m.Class, "$$Lambda")
}

// matchMethods pairs the methods of two runs. It also counts those that can't be told from others of their name.
func matchMethods(before, after *jitRun) (pairs []methodPair, ambiguous int) {
	var groups []*sameNamed
	byName := map[jvm.Method]*sameNamed{}
	groupOf := func(life *jit.Life) *sameNamed {
		name := life.Method.StableName()
		if byName[name] == nil {
			byName[name] = new(sameNamed)
			groups = append(groups, byName[name])
		}
		return byName[name]
	}
	for _, life := range before.lives {
		g := groupOf(life)
		g.before = append(g.before, life)
	}
	for _, life := range after.lives {
		g := groupOf(life)
		g.after = append(g.after, life)
	}
	described := before.described && after.described
	for _, g := range groups {
		method := slices.Concat(g.before, g.after)[0].Method
		switch {
		case generated(method):
			pairs = append(pairs, g.takeUnique(func(l *jit.Life) string { return callsKey(l, described) })...)
		case method.Numbered(): // the same number can be another function's, and another number the same function's
			size := func(l *jit.Life) string { return fmt.Sprint(bytecodeSize(l)) + descriptorIf(described, l) }
			pairs = append(pairs, g.takeUnique(func(l *jit.Life) string { return callsKey(l, described) })...)
			pairs = append(pairs, g.takeUnique(func(l *jit.Life) string { return l.Method.Class + size(l) })...)
			pairs = append(pairs, g.takeUnique(size)...)
		case described:
			pairs = append(pairs, g.takeUnique(func(l *jit.Life) string { return l.Method.Descriptor })...)
		case len(g.before) == 1 && len(g.after) == 1 && !before.overloaded(method) && !after.overloaded(method):
			pairs = append(pairs, g.takeUnique(func(l *jit.Life) string { return l.Method.Name })...)
		default:
			pairs = append(pairs, g.takeUnique(func(l *jit.Life) string { return fmt.Sprint(bytecodeSize(l)) })...)
		}
		if len(g.before) > 0 && len(g.after) > 0 && (generated(method) || method.Numbered() || !described) {
			ambiguous += max(len(g.before), len(g.after))
		} else if !generated(method) {
			pairs = append(pairs, g.unpaired()...)
		}
	}
	return pairs, ambiguous
}

// takeUnique removes and pairs the methods whose key occurs once in each run. An empty key pairs nothing.
func (g *sameNamed) takeUnique(key func(*jit.Life) string) []methodPair {
	before, after := uniqueBy(g.before, key), uniqueBy(g.after, key)
	var pairs []methodPair
	taken := map[*jit.Life]bool{}
	for _, life := range g.before {
		if k := key(life); k != "" && before[k] != nil && after[k] != nil {
			pairs = append(pairs, methodPair{life, after[k]})
			taken[life], taken[after[k]] = true, true
		}
	}
	isTaken := func(l *jit.Life) bool { return taken[l] }
	g.before, g.after = slices.DeleteFunc(g.before, isTaken), slices.DeleteFunc(g.after, isTaken)
	return pairs
}

// uniqueBy indexes lives by key, with nil for a key that several have.
func uniqueBy(lives []*jit.Life, key func(*jit.Life) string) map[string]*jit.Life {
	index := make(map[string]*jit.Life, len(lives))
	for _, life := range lives {
		k := key(life)
		if _, seen := index[k]; seen {
			life = nil
		}
		index[k] = life
	}
	return index
}

func (g *sameNamed) unpaired() []methodPair {
	return append(lists.Map(g.before, func(life *jit.Life) methodPair { return methodPair{before: life} }),
		lists.Map(g.after, func(life *jit.Life) methodPair { return methodPair{after: life} })...)
}

// callsKey identifies a generated method by what it calls, as a lambda's class does little but call the lambda's body.
// It is empty if no sure tree shows that.
func callsKey(life *jit.Life, described bool) string {
	for _, v := range life.Versions {
		if v.Tree == nil || v.Tree.Uncertain != "" || len(v.Tree.Calls) == 0 {
			continue
		}
		key := fmt.Sprint(v.BytecodeSize) + descriptorIf(described, life)
		for _, call := range v.Tree.Calls {
			key += fmt.Sprint(" ", call.BCI, call.Callee.StableName())
		}
		return key
	}
	return ""
}

func descriptorIf(described bool, life *jit.Life) string {
	if described {
		return life.Method.Descriptor
	}
	return ""
}

func bytecodeSize(life *jit.Life) int {
	for _, v := range life.Versions {
		if v.BytecodeSize != jit.Unknown {
			return v.BytecodeSize
		}
	}
	return jit.Unknown
}
