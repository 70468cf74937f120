package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// How often a method must lose the optimized code of one entry. Fewer times are part of warming up.
const (
	// minDeopts holds where a failed bet was made again, and for losses that no trap explains.
	minDeopts = 4
	// minPhases holds for different traps in one method.
	minPhases = 5
	// minMixed holds for any causes.
	minMixed = 10
)

// muchWork is the compile time that is worth a mention.
const muchWork = 10 * time.Millisecond

// deoptLoop is the code that one or more methods lost for one root cause.
type deoptLoop struct {
	lives []*jit.Life
	lost  []*jit.Version
	// exits counts the OSR code that withoutLoopExits has left out of lost.
	exits int
	// root is the method whose traps are to blame, or nil if no one method's are.
	root  *jvm.Method
	scope *scope
}

// deoptLoops finds the methods whose optimized code was thrown away again and again. A loop that came to a trap
// storm is part of that finding.
func deoptLoops(s *scope) []candidate {
	loops := findLoops(s)
	if len(loops) == 0 {
		return nil
	}
	storms := findStorms(s)
	var cases []candidate
	for _, loop := range loops {
		if !slices.ContainsFunc(storms, func(st storm) bool { return st.follows(loop) }) {
			// No sample shows the compiler's lost work, so a tenth of the estimate stays.
			c := loop.candidate()
			cases = append(cases, s.samples.weighSlow(c, c.cost/10, loop.methods()...))
		}
	}
	return cases
}

func findLoops(s *scope) []deoptLoop {
	var loops []deoptLoop
	byRoot := map[jvm.Method]int{}
	for _, life := range s.lives {
		if life.Method == nil || life.Deopts < minDeopts {
			continue
		}
		lost := lists.Filter(life.Versions, func(v *jit.Version) bool {
			return v.Ending != nil && !v.Ending.Routine && !v.Ending.ByFlightRecorder() && v.Compiler != jit.C1 && s.covers(v.Invalidation.Time)
		})
		all := len(lost)
		lost = withoutLoopExits(lost)
		root, found := rootOf(lost)
		if !found {
			continue
		}
		if root != nil {
			if i, ok := byRoot[*root]; ok {
				loops[i].lives, loops[i].lost = append(loops[i].lives, life), append(loops[i].lost, lost...)
				loops[i].exits += all - len(lost)
				continue
			}
			byRoot[*root] = len(loops)
		}
		loops = append(loops, deoptLoop{[]*jit.Life{life}, lost, all - len(lost), root, s})
	}
	return loops
}

func entryOf(v *jit.Version) int {
	if v.OSR {
		return v.EntryBCI
	}
	return jit.Unknown
}

// withoutLoopExits leaves out the OSR code that may have ended just by leaving its loop, as it normally does. The log
// doesn't say which branches leave a loop. But a loop has few exits, so of many such endings only the last is let off.
func withoutLoopExits(lost []*jit.Version) []*jit.Version {
	exits := map[*jit.Version]bool{}
	for _, ofLoop := range lists.GroupBy(lists.Filter(lost, mayHaveLeftLoop), entryOf) {
		for i, v := range ofLoop {
			exits[v] = len(ofLoop) <= minDeopts || i == len(ofLoop)-1
		}
	}
	return slices.DeleteFunc(lost, func(v *jit.Version) bool { return exits[v] })
}

// mayHaveLeftLoop reports whether OSR code ended as it got to a part of its own method that had never run.
func mayHaveLeftLoop(v *jit.Version) bool {
	trap := v.Ending.Trap
	return v.OSR && trap != nil && len(trap.Frames) == 1 && jvm.CouldBe(trap.Frames[0].Method, v.Life.Method) &&
		slices.Contains([]string{"unstable_if", "unreached", "unreached0", "unloaded", "unresolved"}, trap.Reason)
}

// rootOf reports whether a method's losses are more than warm-up, and returns the method whose traps are to blame.
// A method and each of its loops warm up on their own, so each entry is judged alone.
func rootOf(lost []*jit.Version) (root *jvm.Method, found bool) {
	for _, entry := range largestFirst(lists.GroupBy(lost, entryOf)) {
		if len(entry) < minDeopts {
			break
		}
		if _, again := repeatedBet(entry); again != nil {
			return trappedIn(again), true
		}
		trapped := lists.Filter(entry, func(v *jit.Version) bool { return trappedIn(v) != nil })
		byMethod := largestFirst(lists.GroupBy(trapped, func(v *jit.Version) jvm.Method { return *trappedIn(v) }))
		if len(byMethod) > 0 && len(byMethod[0]) >= minPhases {
			return trappedIn(byMethod[0][0]), true
		}
		found = found || len(entry)-len(trapped) >= minDeopts || len(entry) >= minMixed
	}
	return nil, found
}

// trappedIn returns the method whose trap ended a version, or nil.
func trappedIn(v *jit.Version) *jvm.Method {
	if trap := v.Ending.Trap; trap != nil && len(trap.Frames) > 0 {
		return trap.Frames[0].Method
	}
	return nil
}

// repeatedBet returns a version that a trap ended, and one of the same method that was begun after that and ended by
// the same trap. Code that was already in the compiler could not know of the failure.
func repeatedBet(lost []*jit.Version) (failed, again *jit.Version) {
	for _, sameCause := range largestFirst(lists.GroupBy(lost, causeOf)) {
		if trappedIn(sameCause[0]) == nil {
			continue
		}
		for _, versions := range lists.GroupBy(sameCause, func(v *jit.Version) *jit.Life { return v.Life }) {
			first := slices.MinFunc(versions, func(a, b *jit.Version) int { return cmp.Compare(a.Invalidation.Time, b.Invalidation.Time) })
			end := first.Invalidation.Time
			if i := slices.IndexFunc(versions, func(v *jit.Version) bool { return end != jit.Unknown && v.Started > end }); i >= 0 {
				return first, versions[i]
			}
		}
	}
	return nil, nil
}

// cause is what ended a version. Equal values are one cause.
type cause struct {
	bet  bet
	text string // for any cause but a trap
}

func causeOf(v *jit.Version) cause {
	switch e := v.Ending; {
	case e.Trap != nil:
		return cause{bet: betOf(v.Compilation, siteOf(e.Trap))}
	case e.Dependency != nil:
		return cause{text: breach(e.Dependency)}
	case e.Inferred:
		return cause{text: e.Reason + " (inferred)"}
	default:
		return cause{text: cmp.Or(e.Reason, "reason unknown")}
	}
}

// causeText names a version's cause.
func (l deoptLoop) causeText(v *jit.Version) string {
	if trap := v.Ending.Trap; trap != nil {
		return l.scope.trapName(v.Compilation, siteOf(trap))
	}
	return causeOf(v).text
}

// methods returns those that lost their code, and the one to blame.
func (l deoptLoop) methods() []*jvm.Method {
	return append([]*jvm.Method{l.root}, lists.Map(l.lives, func(life *jit.Life) *jvm.Method { return life.Method })...)
}

func (l deoptLoop) wasted() time.Duration {
	return sumOf(l.lost, func(v *jit.Version) time.Duration { return max(v.CompileTime(), 0) })
}

func (l deoptLoop) candidate() candidate {
	method := l.lives[0].Method
	if len(l.lives) > 1 {
		method = l.root
	}
	advice := l.advice()
	if l.exits > 0 {
		advice = sentences(advice, "The count leaves out OSR code that may have ended just by leaving its loop, which happened "+times(l.exits)+".")
	}
	return candidate{cost: 10*float64(len(l.lost)) + 15*magnitude(int(l.wasted().Milliseconds())), Finding: Finding{
		Kind: DeoptLoop, Method: method, Title: l.title(), Advice: advice, Evidence: l.evidence(),
	}}
}

func (l deoptLoop) title() string {
	who := l.lives[0].Method.Short() + " lost its"
	switch n := len(l.lives); {
	case n == 1:
	case !slices.ContainsFunc(l.lives, func(life *jit.Life) bool { return life.Method.Same(*l.root) }):
		who = fmt.Sprintf("%s methods that inline %s lost their", number(n), l.root.Short())
	case n == 2:
		who = l.root.Short() + " and a method that inlines it lost their"
	default:
		who = fmt.Sprintf("%s and %s methods that inline it lost their", l.root.Short(), number(n-1))
	}
	title := who + " optimized code " + times(len(l.lost))
	if wasted := l.wasted(); wasted >= muchWork {
		title += fmt.Sprintf(", wasting %s ms of compile time", number(int(wasted.Milliseconds())))
	}
	return title
}

// byCause has first the cause that tells most: the root's, then one that came back most often or, failing that,
// wasted the most work.
func (l deoptLoop) byCause() [][]*jit.Version {
	telling := func(sameCause []*jit.Version) int {
		switch v := sameCause[0]; {
		case l.blames(v):
			return len(l.lost) + len(sameCause)
		case v.Ending.Trap == nil && v.Ending.Dependency == nil:
			return 0
		}
		return len(sameCause)
	}
	groups := lists.GroupBy(l.lost, causeOf)
	slices.SortStableFunc(groups, func(a, b []*jit.Version) int {
		return cmp.Or(cmp.Compare(telling(b), telling(a)), cmp.Compare(b[0].CompileTime()/muchWork, a[0].CompileTime()/muchWork))
	})
	return groups
}

// blames reports whether a trap of the root ended a version.
func (l deoptLoop) blames(v *jit.Version) bool {
	method := trappedIn(v)
	return l.root != nil && method != nil && *method == *l.root
}

func (l deoptLoop) evidence() []Evidence {
	var evidence []Evidence
	for _, v := range slices.Concat(l.byCause()...) {
		name := fmt.Sprintf("#%d", v.ID)
		if len(l.lives) > 1 {
			name = codeName(v.Compilation)
		}
		at := v.Invalidation.At
		if v.Ending.Trap != nil {
			at = v.Ending.Trap.At
		}
		evidence = append(evidence, Evidence{Label: name + when(v.Invalidation.Time) + ": " + l.causeText(v), At: at, Compilation: v.Compilation})
	}
	return evidence
}

func (l deoptLoop) advice() string {
	if failed, again := repeatedBet(l.lost); again != nil {
		return l.repeatAdvice(failed, again)
	}
	byCause := l.byCause()
	first := byCause[0][0]
	switch e := first.Ending; {
	case e.Trap != nil:
		return l.trapAdvice(byCause)
	case e.Dependency != nil:
		return sentences(l.share(first), dependencyAdvice(e.Dependency))
	}
	meaning, _, _ := jit.ExplainInvalidation(first.Ending.Reason)
	return sentences("The log doesn't show what caused these, so they may be no more than warm-up.", meaning,
		"To see each trap and broken assumption, run with "+logCompilation+".")
}

// share says how many of the losses had the cause that one had.
func (l deoptLoop) share(of *jit.Version) string {
	c := causeOf(of)
	n := len(lists.Filter(l.lost, func(v *jit.Version) bool { return causeOf(v) == c }))
	return fmt.Sprintf("%s had one cause: %s.", l.part(n), l.causeText(of))
}

// part returns "3 of the 5" or "All 5".
func (l deoptLoop) part(n int) string {
	if n == len(l.lost) {
		return "All " + number(n)
	}
	return number(n) + " of the " + number(len(l.lost))
}

func (l deoptLoop) repeatAdvice(failed, again *jit.Version) string {
	trap := again.Ending.Trap
	meaning, _ := jit.ExplainTrap(trap.Reason)
	remedy := "Keep the hot code from getting to this case."
	if trap.Reason == "uninitialized" {
		remedy = "Look for a static initializer that failed or is still running."
	}
	repeat := fmt.Sprintf("The same bet was made again after it had failed: #%d was begun after #%d had ended", again.ID, failed.ID)
	if n := plantedTrap(again.Compilation, siteOf(trap)).Earlier; n > 0 {
		repeat += fmt.Sprintf(", and C2 knew that traps of this reason had fired %s in that method", times(n))
	}
	return sentences(l.share(again), meaning, repeat+".", remedy)
}

// guardAdvice says whether the traps that ended JVMCI code were at one place.
func (l deoptLoop) guardAdvice() string {
	counts := map[bet]int{}
	var worst *jit.Version
	most := 0
	for _, v := range l.lost {
		trap := v.Ending.Trap
		if trap == nil {
			continue
		}
		if trap.Resumed || len(trap.Frames) == 0 {
			return "A JVMCI compiler's trap is logged where the interpreter resumed, so it is unknown whether one guard failed " +
				"each time or a different one. If they differ, this is a long warm-up. Graal's graphs, with their source positions, would tell."
		}
		place := bet{bytecode: bytecodeOf(trap.Frames[0]), reason: trap.Reason}
		if counts[place]++; counts[place] > most {
			worst, most = v, counts[place]
		}
	}
	if most < 2 {
		return "Graal's graphs show that each trap was at another bytecode or had another reason, so this is a long warm-up: " +
			"it ends once the program stops doing new things."
	}
	return fmt.Sprintf("Graal's graphs show that %s were %s. A type check or a switch fails once for each class or case that is new to it; "+
		"anything else there is one bet made again.", strings.ToLower(l.part(most)), l.causeText(worst))
}

// trapAdvice is for traps of which none is shown to have been planted again.
func (l deoptLoop) trapAdvice(byCause [][]*jit.Version) string {
	first := byCause[0][0]
	trap := first.Ending.Trap
	meaning, _ := jit.ExplainTrap(trap.Reason)
	example := fmt.Sprintf("#%d ended with %s.", first.ID, l.causeText(first))
	const remedy = "Warm up with all kinds of input mixed, so that the first profile has seen them."
	if first.Compiler == jit.JVMCI {
		return sentences(example, meaning, l.guardAdvice(), remedy)
	}
	var blamed string
	if places := lists.Filter(byCause, func(same []*jit.Version) bool { return l.blames(same[0]) }); len(places) > 1 {
		blamed = fmt.Sprintf("%s came from %d different traps in %s.", l.part(len(slices.Concat(places...))), len(places), l.root.Short())
	}
	if slices.ContainsFunc(byCause, func(same []*jit.Version) bool {
		return len(same) > 1 && slices.ContainsFunc(same, func(v *jit.Version) bool { return v.Started == jit.Unknown || v.Invalidation.Time == jit.Unknown })
	}) {
		return sentences(blamed, example, meaning, "The log lacks the times that would show whether a failed bet was made again.", remedy)
	}
	return sentences(blamed, example, meaning, "The log shows no failed bet being made again, "+
		"so this is a long warm-up: it ends once the program stops doing new things.", remedy)
}
