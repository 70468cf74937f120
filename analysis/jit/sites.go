package jit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// Target identifies a called method. Text logs have no descriptors, so there only the size tells overloads apart.
type Target struct {
	jvm.Method
	// Size is the bytes of bytecode where there is no descriptor, and otherwise 0.
	Size int32
}

// Target returns what the call calls.
func (c *Call) Target() Target {
	if c.Callee.Descriptor != "" {
		return Target{Method: *c.Callee}
	}
	return Target{Method: *c.Callee, Size: c.Size}
}

// Callee sums up what became of the calls to one method.
type Callee struct {
	Target Target
	// Size is the method's bytes of bytecode, or Unknown.
	Size int32
	Tally
}

// Callees returns every method that is called in an inline tree, in order of first appearance.
func (l *Log) Callees() []*Callee {
	type interned struct {
		method *jvm.Method
		size   int32
	}
	var callees []*Callee
	seen, byTarget := map[interned]*Callee{}, map[Target]*Callee{}
	for _, c := range l.Compilations {
		for _, call := range c.Tree.All() {
			// Looking up pointers first saves hashing three strings for each call.
			callee := seen[interned{call.Callee, call.Size}]
			if callee == nil {
				if callee = byTarget[call.Target()]; callee == nil {
					callee = &Callee{Target: call.Target(), Size: Unknown}
					byTarget[callee.Target] = callee
					callees = append(callees, callee)
				}
				callee.Size = max(callee.Size, call.Size)
				seen[interned{call.Callee, call.Size}] = callee
			}
			callee.count(call)
		}
	}
	return callees
}

// Site is a call, and where it is.
type Site struct {
	Compilation *Compilation
	Path        Path
	Call        *Call
	// Caller is the method whose bytecode holds the call. It is nil at the top of an excerpt.
	Caller *jvm.Method
}

// Site returns the call at a path of the compilation's tree, and false if there is none.
func (c *Compilation) Site(path Path) (Site, bool) {
	chain := c.Tree.Chain(path)
	if len(path) == 0 || len(chain) < len(path) {
		return Site{}, false
	}
	site := Site{Compilation: c, Path: slices.Clone(path), Call: chain[len(chain)-1], Caller: c.Method}
	if len(chain) > 1 {
		site.Caller = chain[len(chain)-2].Callee
	}
	return site, true
}

// CallerSize returns the bytes of bytecode that the log gives for the Caller, or Unknown.
func (s Site) CallerSize() int {
	if chain := s.Compilation.Tree.Chain(s.Path); len(chain) > 1 {
		return int(chain[len(chain)-2].Size)
	}
	return s.Compilation.BytecodeSize
}

// Level returns the number that the compiler compares with its limit on depth, which is 0 for a call in the compiled
// method itself. C2 doesn't count the calls into and out of a method handle's adapters.
func (s Site) Level() int {
	level := len(s.Path) - 1
	if s.Compilation.Compiler == C1 {
		return level
	}
	caller := s.Compilation.Method
	for _, call := range s.Compilation.Tree.Chain(s.Path[:level]) {
		// Text never marks a discount, nor does LogCompilation at a site that it has parsed before.
		if call.Discounted || isLambdaForm(caller) || isLambdaForm(call.Callee) {
			level--
		}
		caller = call.Callee
	}
	return level
}

// isLambdaForm reports whether a method is one of the adapters that method handles are made of.
func isLambdaForm(m *jvm.Method) bool {
	if m == nil {
		return false
	}
	class, ok := strings.CutPrefix(m.Class, "java.lang.invoke.")
	return ok && (strings.HasPrefix(class, "LambdaForm$") && strings.Contains(class, "/") ||
		strings.HasSuffix(class, "$Holder") || class == "VarHandleGuards")
}

// SitesOf returns everywhere that a method was inlined or refused, in order of compilation.
func (l *Log) SitesOf(target Target) []Site {
	var sites []Site
	for _, c := range l.Compilations {
		for path, call := range c.Tree.All() {
			if call.Callee.Name == target.Name && call.Target() == target {
				site, _ := c.Site(path)
				sites = append(sites, site)
			}
		}
	}
	return sites
}

// Refusal is one compiler's reason for leaving calls as calls.
type Refusal struct {
	Compiler Compiler
	Reason   string
}

// Covers reports whether a call of a compilation was refused in this way.
func (r Refusal) Covers(c *Compilation, call *Call) bool {
	return c.Compiler == r.Compiler && call.Remains() && call.Reason() == r.Reason
}

// RefusalCount is how many calls a Refusal covers.
type RefusalCount struct {
	Refusal
	Calls int
}

// Refusals returns the reasons for which calls were not inlined, commonest first.
func (l *Log) Refusals() []RefusalCount {
	counts := map[Refusal]int{}
	for _, c := range l.Compilations {
		for _, call := range c.Tree.All() {
			if call.Remains() {
				counts[Refusal{c.Compiler, call.Reason()}]++
			}
		}
	}
	refusals := make([]RefusalCount, 0, len(counts))
	for refusal, calls := range counts {
		refusals = append(refusals, RefusalCount{refusal, calls})
	}
	slices.SortFunc(refusals, func(a, b RefusalCount) int {
		return cmp.Or(cmp.Compare(b.Calls, a.Calls), cmp.Compare(b.Compiler, a.Compiler), cmp.Compare(a.Reason, b.Reason))
	})
	return refusals
}
