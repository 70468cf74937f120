package findings

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/profile"
)

const (
	// warmUp is the time that a method is given to get optimized, from its first sample.
	warmUp = time.Second
	// minSlowSamples is how many it must have had since. At 10 ms each, that is far more work than asks for C2.
	minSlowSamples = 20

	tooLarge, excluded = "it is too large to be compiled", "a compile command excludes it"
)

// slowMethod is the samples in which a method itself ran after its warm-up.
type slowMethod struct {
	method *jvm.Method
	life   *jit.Life // may be nil
	// since is the time of its first sample, and first and last are those of the slow ones after its warm-up.
	since, first, last           time.Duration
	interpreted, inC1, optimized int64
	byBCI                        map[int32]int64
	// waited counts the slow samples by the task that was unfinished, which is nil for none.
	waited map[*jit.Version]int64
	// held counts those in tier 2 code, with no such task, while C2's queue was too long for a method to leave that tier.
	held int64
	// stack and code are those of the last slow sample.
	stack *profile.Stack
	code  *jit.Compilation
}

func (m *slowMethod) slow() int64 { return m.interpreted + m.inC1 }

func (m *slowMethod) where() string {
	switch {
	case m.inC1*10 < m.slow():
		return "the interpreter"
	case m.interpreted*10 < m.slow():
		return "C1's code"
	}
	return "the interpreter and C1's code"
}

func (m *slowMethod) evidence() Evidence {
	return sampleEvidence(fmt.Sprintf("%s: %s in %s, from %.1f s to %.1f s", m.method.Short(), sampleCount(m.slow()), m.where(),
		m.first.Seconds(), m.last.Seconds()), m.stack, m.code)
}

// showsWarmCode reports whether the samples go on for long enough to show what stays unoptimized.
func showsWarmCode(s *scope) bool {
	return s.samples.areEnough() && s.samples.last-s.samples.first >= 2*warmUp
}

// notOptimized finds the methods that are still hot in the interpreter or in C1's code after their warm-up. Each
// takes the place of the finding that says why.
func notOptimized(s *scope) (cases []candidate) {
	if s.samples == nil || !s.Profile.Timed() {
		return nil
	}
	methods := slowMethods(s, warmUp)
	if cause, try := compilersOff(s.VM); cause != "" {
		return notOptimizedAtAll(s, methods, cause, try)
	}
	for _, m := range methods {
		if m.slow() < minSlowSamples || s.samples.Share(m.slow()) < notableShare || m.slow() < m.optimized {
			continue
		}
		f := Finding{Kind: NotOptimized, Method: m.method, Evidence: []Evidence{m.evidence()}}
		cause, floor := explainSlow(s, m, &f)
		// Without DebugNonSafepoints, a callee's time can be put down to the one call in an outer loop.
		if cause == "" && s.Profile.DebugInfo != profile.Everywhere && m.slow()-slices.Max(slices.AppendSeq([]int64{0}, maps.Values(m.byBCI))) < minSlowSamples/2 {
			continue
		}
		f.Title = fmt.Sprintf("%s is still hot in %s after warm-up: %s", m.method.Short(), m.where(), cmp.Or(cause, "the files don't tell why"))
		counts := slowCounts("it") + ", a second or more after its first sample"
		if cause == tooLarge || cause == excluded { // it is never compiled, so none of its time is warm-up
			whole := slowMethods(s, 0)
			m = whole[slices.IndexFunc(whole, func(other *slowMethod) bool { return other.method == m.method })]
			f.Evidence[0], counts = m.evidence(), slowCounts("it")
		}
		cases = append(cases, s.samples.weigh(candidate{Finding: f}, m.slow(), counts, floor))
	}
	return cases
}

func slowCounts(who string) string {
	return "in which " + who + " was running in the interpreter or in C1's code"
}

// slowMethods returns the methods that have slow samples after a warm-up, those with the most first.
func slowMethods(s *scope, warmUp time.Duration) (methods []*slowMethod) {
	p, known := s.Profile, map[*jvm.Method]*slowMethod{}
	roots := s.samples.roots()
	for _, sample := range p.CPU.Samples {
		if root := roots[sample.Stack]; root != nil {
			if known[root.Method] == nil {
				known[root.Method] = &slowMethod{method: root.Method, life: s.samples.lifeOf(root.Method), since: sample.Time,
					byBCI: map[int32]int64{}, waited: map[*jit.Version]int64{}}
				methods = append(methods, known[root.Method])
			}
			known[root.Method].since = min(known[root.Method].since, sample.Time)
		}
	}
	hasC2, complete := jit.ReachesC2(s.VM), s.JIT.Coverage().Compilations == jit.Complete
	waits, _ := c2Tasks(s.JIT)
	crowded := longQueues(waits, tier3DelayOff(s.VM)+1)
	for i, sample := range p.CPU.Samples {
		root := roots[sample.Stack]
		if root == nil || !s.covers(sample.Time) || sample.Time < known[root.Method].since+warmUp {
			continue
		}
		m, n := known[root.Method], p.CPU.Weight(i)
		switch {
		case root.Mode == profile.Interpreted:
			m.interpreted += n
		case !hasC2 && root.Mode.InCompiledCode(), isUnoptimized(root) && (complete || root.Mode == profile.CompiledByC1) && m.couldBeFaster(root, sample.Time):
			m.inC1 += n
		default:
			m.optimized += n
			continue
		}
		if m.stack == nil || sample.Time < m.first {
			m.first = sample.Time
		}
		m.last, m.stack, m.code = max(m.last, sample.Time), &p.Stacks[sample.Stack], root.Code
		task := m.taskAt(sample.Time)
		if m.waited[task] += n; task == nil && isAtTier2(root) && slices.ContainsFunc(crowded, func(q queueSpan) bool { return q.holds(sample.Time) }) {
			m.held += n
		}
		if root.BCI > 0 { // samples that all say 0 are at no call of an outer loop
			m.byBCI[root.BCI] += n
		}
	}
	methods = slices.DeleteFunc(methods, func(m *slowMethod) bool { return m.slow() == 0 })
	slices.SortStableFunc(methods, func(a, b *slowMethod) int { return cmp.Compare(b.slow(), a.slow()) })
	return methods
}

// couldBeFaster reports whether C1's code in a frame is a loss. It is not where the method is trivial, which tier 1 with
// no failure of C2 shows, nor where the frame may as well have run in optimized code.
func (m *slowMethod) couldBeFaster(root *profile.Frame, at time.Duration) bool {
	if m.life == nil {
		return root.Code == nil
	}
	failed := len(m.life.NotCompilable) > 0
	for _, v := range m.life.Versions {
		if end := endOf(v); root.Mode != profile.CompiledByC1 && hasOptimizedCode(v) && v.Finished <= at && (end == jit.Unknown || end > at) {
			return false
		}
		failed = failed || v.Optimized() && v.State == jit.Failed
	}
	return failed || root.Code == nil || root.Code.Tier != 1
}

// compilersOff returns the option that keeps all code from C2, and the flags that undo it.
func compilersOff(vm jvm.VM) (option string, try []string) {
	var options []string
	off := func(option, undo string) { options, try = append(options, option), append(try, undo) }
	if mode := lastOf(vm.Args, func(arg string) bool { return arg == "-Xint" || arg == "-Xmixed" || arg == "-Xcomp" }); mode == "-Xint" {
		off(mode, "-Xmixed")
	}
	if level, set := vm.Flag("TieredStopAtLevel"); set && level != "4" && !jit.ReachesC2(vm) {
		off("-XX:TieredStopAtLevel="+level, "-XX:TieredStopAtLevel=4")
	}
	if len(options) == 0 && !jit.ReachesC2(vm) {
		return "options that leave out C2", nil
	}
	return strings.Join(options, " and "), try
}

// notOptimizedAtAll gives one case for a JVM that was told to optimize nothing.
func notOptimizedAtAll(s *scope, methods []*slowMethod, option string, try []string) []candidate {
	var late slowMethod
	for _, m := range methods {
		late.interpreted, late.inC1 = late.interpreted+m.interpreted, late.inC1+m.inC1
	}
	if late.slow() < minSlowSamples || s.samples.Share(late.slow()) < notableShare {
		return nil
	}
	var all slowMethod
	f := Finding{Kind: NotOptimized, Method: methods[0].method, Try: try}
	for _, m := range slowMethods(s, 0) { // there is nothing to warm up to
		all.interpreted, all.inC1 = all.interpreted+m.interpreted, all.inC1+m.inC1
		f.Evidence = append(f.Evidence, m.evidence())
	}
	f.Title = fmt.Sprintf("%s is still hot in %s after warm-up, like all other code: the JVM ran with %s", f.Method.Short(), late.where(), option)
	f.Advice = fmt.Sprintf("No method gets to %s in such a JVM, however hot it is. That can suit a short run, which %[1]s would not pay back.", optimizer(s))
	return []candidate{s.samples.weigh(candidate{Finding: f}, all.slow(), slowCounts("any method"), 0)}
}

// explainSlow returns why a method is not optimized, or nothing, and adds the advice and evidence to its finding. The
// cost is that of a case which the finding now stands for.
func explainSlow(s *scope, m *slowMethod, f *Finding) (cause string, cost float64) {
	isOwn := func(c candidate) bool { return isSampledAs(c.Method, m.method) }
	if option, ban := s.exclusionOf(m); option != "" || ban != nil {
		f.Advice = "A compile command keeps the compilers from it. Such a command often works around a compiler's bug, so find out why it is there before you drop it."
		if option != "" {
			f.Advice = sentences("The run has "+option+".", f.Advice)
		}
		if ban != nil {
			f.Evidence = append(f.Evidence, banEvidence(*ban))
		}
		return excluded, 0
	}
	for _, own := range []struct {
		kind  Kind
		cause string
	}{{HugeMethod, tooLarge}, {CompileFailed, "the compiler gave up on it"}, {TrapStorm, "a trap keeps firing"}, {DeoptLoop, "it keeps losing its optimized code"}} {
		if (own.kind == TrapStorm || own.kind == DeoptLoop) && !m.trappedWhileSlow() {
			continue
		}
		for _, c := range s.take(own.kind, isOwn) {
			f.Includes, f.Try = slices.Concat(f.Includes, []Kind{c.Kind}, c.Includes), append(f.Try, c.Try...)
			f.Advice, f.Evidence = sentences(f.Advice, c.Title+".", c.Advice), append(f.Evidence, c.Evidence...)
			cause, cost = cmp.Or(cause, own.cause), max(cost, c.cost)
		}
	}
	if cause != "" {
		return cause, cost
	}
	stoppedIt := func(c jit.CodeCacheSample) bool {
		return c.Full && c.Time <= m.last && !slices.ContainsFunc(m.versions(), func(v *jit.Version) bool {
			return v.State == jit.Installed && v.Finished > c.Time
		})
	}
	if i := slices.IndexFunc(s.JIT.CodeCache, stoppedIt); i >= 0 {
		full := s.JIT.CodeCache[i]
		f.Advice, f.Try = codeCacheAdvice(s.Run)
		f.Evidence = append(f.Evidence, Evidence{Label: "The code cache was full" + when(full.Time), At: full.At})
		return "the code cache had filled up", 0
	}
	if v := m.waiting(); v != nil {
		f.Advice = "Its compilation was asked for and not yet done during most of these samples: the compiler had other work, " +
			"was short of CPU time, or took that long over it."
		f.Evidence = append(f.Evidence, Evidence{Label: codeName(v.Compilation) + " was queued" + when(v.Queued), At: v.At, Compilation: v.Compilation})
		return "it was waiting for the compiler", 0
	}
	if 2*m.held > m.slow() {
		f.Advice = "While " + optimizer(s) + " has many tasks waiting, the JVM gives a hot method C1's code without profiling, which is tier 2. It goes on to " +
			"tier 3, and from there to tier 4, when that queue is nearly empty, or when a loop in it asks for OSR. The queue was longer during most of these samples. " +
			"JDK 17 and later also let a method go on once it has been called often."
		return "it was held at tier 2 while " + optimizer(s) + " had a queue", 0
	}
	f.Advice = "The files show no failure, limit, command or queue that explains it."
	if lost := m.losses(); len(lost) > 0 {
		f.Advice += " It lost its optimized code " + times(len(lost)) + " around then, and may have been warming up again."
		for _, v := range lost {
			f.Evidence = append(f.Evidence, Evidence{Label: codeName(v.Compilation) + " ended" + when(endOf(v)), At: v.At, Compilation: v.Compilation})
		}
	}
	if !s.JIT.Coverage().CallCounts {
		f.Advice += " Open the class files, which show a method that is too large to be compiled, or run with " + logCompilation + "."
	}
	return "", 0
}

// waiting returns the task that the most slow samples waited for, or nil if most waited for none.
func (m *slowMethod) waiting() (longest *jit.Version) {
	var all int64
	for _, v := range m.versions() {
		if all += m.waited[v]; longest == nil || m.waited[v] > m.waited[longest] {
			longest = v
		}
	}
	if 2*all <= m.slow() {
		return nil
	}
	return longest
}

func (m *slowMethod) versions() []*jit.Version {
	if m.life == nil {
		return nil
	}
	return m.life.Versions
}

// taskAt returns a task of the method that was asked for and not yet done, or nil.
func (m *slowMethod) taskAt(at time.Duration) *jit.Version {
	for _, v := range m.versions() {
		if v.Queued != jit.Unknown && v.Queued <= at && (at < v.Finished || v.State == jit.Waiting || v.State == jit.Unfinished) {
			return v
		}
	}
	return nil
}

// mayBeCausedAt reports whether an event is close enough to the slow samples to explain them.
func (m *slowMethod) mayBeCausedAt(t time.Duration) bool { return m.first-warmUp <= t && t <= m.last }

// losses returns the optimized code that was deoptimized in the time of the slow samples.
func (m *slowMethod) losses() []*jit.Version {
	return lists.Filter(m.versions(), func(v *jit.Version) bool {
		return v.Optimized() && v.Ending != nil && !v.Ending.Routine && m.mayBeCausedAt(endOf(v))
	})
}

// trappedWhileSlow reports whether traps fired, or code was lost, in that time.
func (m *slowMethod) trappedWhileSlow() bool {
	return len(m.losses()) > 0 || slices.ContainsFunc(m.versions(), func(v *jit.Version) bool {
		return slices.ContainsFunc(v.Traps, func(trap jit.FiredTrap) bool { return m.mayBeCausedAt(trap.Time) })
	})
}

// exclusionOf returns the option that excludes a method from compilation, and the JVM's word that it did so.
func (s *scope) exclusionOf(m *slowMethod) (option string, ban *jit.NotCompilable) {
	option = lastOf(s.VM.Args, func(arg string) bool {
		pattern, ok := strings.CutPrefix(arg, "-XX:CompileCommand=exclude,")
		return ok && namesMethod(pattern, m.method)
	})
	if m.life != nil {
		if i := slices.IndexFunc(m.life.NotCompilable, func(n jit.NotCompilable) bool { return mentions(n.Reason, []string{"excluded by"}) }); i >= 0 {
			ban = &m.life.NotCompilable[i]
		}
	}
	return option, ban
}

// namesMethod reports whether a compile command's pattern without a descriptor matches a method.
func namesMethod(pattern string, m *jvm.Method) bool {
	pattern = strings.NewReplacer("::", ".", "/", ".").Replace(pattern)
	dot := strings.LastIndexByte(pattern, '.')
	if dot < 0 {
		return false
	}
	class, _ := path.Match(pattern[:dot], nameKey(m).Class) // a bad pattern matches nothing
	name, _ := path.Match(pattern[dot+1:], m.Name)
	return class && name
}
