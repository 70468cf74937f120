package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// A change of code size is noise unless it reaches both of these.
const (
	codeNoiseBytes   = 128
	codeNoisePercent = 10
)

// leftOut starts a caveat that counts something in one pair of runs.
const leftOut = "Left out: "

// hugeMethodLimit is the size of bytecode above which HotSpot leaves a method to the interpreter, and logs nothing.
const hugeMethodLimit = 8000

// jitComparison gathers the changes between the compilations of two runs.
type jitComparison struct {
	*Report
	before, after *jitRun
	// uncertain counts the pairs of trees that were left out.
	uncertain int
	// method is the one being compared. reported holds its changes so far, so that OSR code doesn't repeat them.
	method   *jvm.Method
	reported map[string]bool
}

func compareJIT(r *Report, before, after *jitRun) {
	j := jitComparison{Report: r, before: before, after: after, reported: map[string]bool{}}
	pairs, ambiguous := matchMethods(before, after)
	for _, pair := range pairs {
		if pair.before != nil && pair.after != nil {
			r.Compared++
		}
	}
	if r.Compared == 0 {
		r.caveat("No method is named and compiled in both runs.")
		return
	}
	j.explainGaps()
	for _, pair := range pairs {
		j.compareMethod(pair)
	}
	if j.uncertain > 0 {
		r.caveat(leftOut+"%s whose lines may belong to another compilation. -Xbatch or -XX:+LogCompilation avoids that.",
			counted(j.uncertain, "inline tree", "inline trees"))
	}
	if ambiguous > 0 {
		r.caveat(leftOut+"%s with no sure match among overloads or generated classes of the same name.",
			counted(ambiguous, "method", "methods"))
	}
}

func (j *jitComparison) explainGaps() {
	a, b := j.before, j.after
	if a.recorded || b.recorded {
		j.caveat("A Flight Recorder file has only part of a run's compilations, and no virtual calls, so tiers, code sizes, " +
			"deoptimizations and such calls are not compared. -XX:+LogCompilation has them.")
	} else if a.described != b.described {
		j.caveat("One run is a LogCompilation file and the other is text. What only one format shows is not compared.")
	}
	j.bothHave("inlining", a.hasTrees, b.hasTrees)
	if !a.recorded && !b.recorded && j.bothHave("invalidations", a.hasEndings, b.hasEndings) {
		j.bothHave("which traps fired", a.hasTraps, b.hasTraps)
	}
	if !overlap(a.VM.Version, b.VM.Version) {
		j.caveat("The runs are from %v and %v. The JDK's own methods may differ, and wording that only one has is not compared.",
			a.VM.Version, b.VM.Version)
	}
}

func overlap(a, b jvm.Version) bool {
	return (a.Max == 0 || b.Min <= a.Max) && (b.Max == 0 || a.Min <= b.Max)
}

// inBackground reports whether the JVM is known to have compiled while the program ran on.
func inBackground(vm jvm.VM) bool {
	background, _ := vm.Flag("BackgroundCompilation")
	return len(vm.Args) > 0 && background != "false" && !slices.Contains(vm.Args, "-Xbatch") && !slices.Contains(vm.Args, "-Xcomp")
}

func (j *jitComparison) compareMethod(pair methodPair) {
	j.method = cmp.Or(pair.after, pair.before).Method
	clear(j.reported)
	if !j.before.recorded && !j.after.recorded {
		j.compareTiers(pair)
	}
	j.compareDeoptimizations(pair)
	furthest := max(levelOf(best(pair.before, anyEntry)), levelOf(best(pair.after, anyEntry)))
	for _, entry := range entries(pair) {
		a, b := entry[0], entry[1]
		if a == nil || b == nil || levelOf(a) != levelOf(b) || furthest == optimized && levelOf(a) != optimized {
			continue
		}
		if a.OSR && a.EntryBCI != b.EntryBCI && min(a.EntryBCI, b.EntryBCI) == jit.Unknown {
			continue // it may be another loop
		}
		// Tiers 2 and 3 inline differently, and differ in size.
		if levelOf(a) == optimized || a.Tier == b.Tier {
			j.compareTrees(a, b)
			j.compareSizes(a, b)
		}
	}
}

// entries pairs a method's best compilations: for its normal entry, and then for each loop with OSR code.
func entries(pair methodPair) [][2]*jit.Compilation {
	both := func(wanted func(*jit.Compilation) bool) [2]*jit.Compilation {
		return [2]*jit.Compilation{best(pair.before, wanted), best(pair.after, wanted)}
	}
	found := [][2]*jit.Compilation{both(normalEntry)}
	before, _ := loops(pair.before)
	after, bcis := loops(pair.after)
	if len(before) == 1 && len(after) == 1 && bytecodeSize(pair.before) != bytecodeSize(pair.after) {
		return append(found, both(osrEntry)) // a change of the source moves the loop
	}
	for _, bci := range bcis {
		found = append(found, [2]*jit.Compilation{best(before[bci], anyEntry), best(after[bci], anyEntry)})
	}
	return found
}

// loops returns a method's OSR versions by their bcis, and the bcis in order of first compilation.
func loops(life *jit.Life) (byBCI map[int]*jit.Life, bcis []int) {
	if life == nil {
		return nil, nil
	}
	byBCI = map[int]*jit.Life{}
	for _, v := range life.Versions {
		if !v.OSR {
			continue
		}
		if byBCI[v.EntryBCI] == nil {
			byBCI[v.EntryBCI], bcis = new(jit.Life), append(bcis, v.EntryBCI)
		}
		byBCI[v.EntryBCI].Versions = append(byBCI[v.EntryBCI].Versions, v)
	}
	return byBCI, bcis
}

func (j *jitComparison) compareTiers(pair methodPair) {
	a, b := best(pair.before, normalEntry), best(pair.after, normalEntry)
	if levelOf(a) == levelOf(b) || a == nil || b == nil {
		a, b = best(pair.before, anyEntry), best(pair.after, anyEntry)
	}
	low, high := min(levelOf(a), levelOf(b)), max(levelOf(a), levelOf(b))
	if low == high || low == unknownLevel {
		return
	}
	change := Change{
		Kind: TierChanged, Effect: Better, Method: j.method, Before: tierText(pair.before, a), After: tierText(pair.after, b),
		Old: sideOf(a), New: sideOf(b), weight: max(hotness(a), hotness(b)),
	}
	lowRun, lowLife := j.before, pair.before
	if levelOf(b) == low {
		change.Effect, lowRun, lowLife = Worse, j.after, pair.after
	}
	facts := lowRun.callees[j.method.StableName()]
	tooHuge := lowLife == nil && facts.size > hugeMethodLimit && int(facts.size) == cmp.Or(a, b).BytecodeSize
	if high != optimized && low == notCompiled && !tooHuge {
		return // a method near the first threshold is compiled in one run and not in the next
	}
	// A method needs no optimized code of its own where it is inlined, nor where it was never run.
	givenUp := tooHuge || lowLife != nil && len(lowLife.NotCompilable) > 0
	if !givenUp && (high != optimized || lowLife == nil || facts.inlinedInOptimized) {
		change.Effect, change.Minor = Neutral, true
	}
	j.add(change, "")
}

// add reports a change of the method, once. What tells it from the method's other changes of that kind.
func (j *jitComparison) add(change Change, what string) {
	change.topic.place = stableName(j.method) + " " + what
	if key := fmt.Sprint(change.topic.place, change.Kind, change.Before, change.After); !j.reported[key] {
		j.reported[key] = true
		j.Changes = append(j.Changes, change)
	}
}

func tierText(life *jit.Life, c *jit.Compilation) string {
	var text string
	switch {
	case c == nil:
		text = "not compiled"
	case c.Tier == jit.Unknown:
		text = c.Compiler.String()
	default:
		text = fmt.Sprintf("tier %d", c.Tier)
	}
	if c != nil && c.OSR {
		text += " (OSR)"
	}
	if life != nil && len(life.NotCompilable) > 0 && levelOf(c) != optimized {
		text += ", declared not compilable"
	}
	return text
}

func (j *jitComparison) compareSizes(a, b *jit.Compilation) {
	before, after := int64(a.CodeSize), int64(b.CodeSize)
	delta := after - before
	if before <= 0 || after <= 0 || abs(delta) < codeNoiseBytes || abs(delta)*100 < before*codeNoisePercent {
		return
	}
	j.add(Change{
		Kind: CodeSizeChanged, Method: j.method, Before: bytesText(before), After: bytesText(after), Old: sideOf(a), New: sideOf(b),
		Delta: delta, Minor: levelOf(b) != optimized, weight: float64(abs(delta)),
	}, fmt.Sprint(b.OSR, b.EntryBCI, delta > 0))
}

func sideOf(c *jit.Compilation) Side {
	if c == nil {
		return Side{}
	}
	return Side{Compilation: c, At: c.At}
}

func hotness(c *jit.Compilation) float64 {
	if c == nil {
		return 0
	}
	return float64(max(c.Invocations, 0) + max(c.Backedges, 0))
}
