package jit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// Limit is a JVM flag that bears on a decision.
type Limit struct {
	// Flag is the flag's name. Where the JDK is open and the name has changed, it is the present one and Value
	// gives the other.
	Flag string
	// Value is "325", or "2500 (2000 up to JDK 11)" where the log leaves the JDK open.
	Value string
	// Bound is the value as a whole number if that is sure, and otherwise Unknown.
	Bound int
	// Unit is what Value counts, such as "bytes of bytecode". It is empty for a switch.
	Unit string
	// Measure says what the limit is compared with.
	Measure Measure
	// Set is true if the value comes from this run's command line.
	Set bool
	// Fixed is true if the flag can't be set in a product JVM.
	Fixed bool

	// shrinks marks C1's size limit, which falls with depth as far as floor.
	shrinks bool
	floor   int
	// quartered marks InlineSmallCode at a call that is not hot.
	quartered bool
}

// Measure is the property of a call that a Limit is compared with.
type Measure uint8

// The measures.
const (
	NoMeasure  Measure = iota // nothing that a tree holds
	CalleeSize                // Call.Size
	Depth                     // the number of inlined callers between the compiled method and the call: see Site.Level
	CalleeCode                // Call.CodeSize, of which C2 leaves a little uncounted
)

// BoundAt returns the bound for a call at a depth, which is 0 in the compiled method itself. It differs from
// Bound only for C1's size limit, which loses a tenth at each level, and where a quarter of InlineSmallCode applies.
func (l Limit) BoundAt(depth int) int {
	if l.quartered && l.Bound != Unknown {
		return l.Bound / 4
	}
	if !l.shrinks || l.Bound == Unknown {
		return l.Bound
	}
	bound := max(l.Bound, l.floor)
	for range depth {
		bound = max(bound*9/10, l.floor)
	}
	return bound
}

// flag is a JVM flag through the releases.
type flag struct {
	// defaults is newest first. One without a name covers releases in which the flag plays no part.
	defaults []flagDefault
	unit     string
	measure  Measure
	compiler Compiler // NoCompiler for both
	fixed    bool
	// fixedUntil is the last release in which the flag was fixed, if it can be set since.
	fixedUntil int
	// c1Only and c2Only are the defaults in a JVM that runs one compiler, where those differ.
	c1Only, c2Only string
	quartered      bool
	// floor is set for a limit that shrinks with depth.
	floor *flag
}

// flagDefault is a flag's name and its default on x86-64 and AArch64, from a release on.
type flagDefault struct {
	since       int
	name, value string
}

const bytecodeBytes = "bytes of bytecode"

func always(name, value string) []flagDefault { return []flagDefault{{0, name, value}} }

// splitForC1 is the history of a flag that C1 shared with C2 until it got its own.
func splitForC1(name, value string) []flagDefault {
	return []flagDefault{{15, "C1" + name, value}, {0, name, value}}
}

var (
	maxInlineSize  = &flag{defaults: always("MaxInlineSize", "35"), unit: bytecodeBytes, measure: CalleeSize}
	freqInlineSize = &flag{defaults: always("FreqInlineSize", "325"), unit: bytecodeBytes, measure: CalleeSize}
	hotRatio       = &flag{defaults: []flagDefault{{18, "InlineFrequencyRatio", "0.25"}, {}}, unit: "calls for each run of the caller"}
	hotCount       = &flag{defaults: []flagDefault{{since: 18}, {0, "InlineFrequencyCount", "100"}}, unit: "calls", fixedUntil: 8}
	coldRatio      = &flag{defaults: always("MinInlineFrequencyRatio", "0.0085"), unit: "calls for each run of the caller"}
	minRuns        = &flag{defaults: always("MinInliningThreshold", "250"), unit: "runs of the callee"}
	smallCode      = &flag{
		defaults: []flagDefault{{16, "InlineSmallCode", "2500"}, {0, "InlineSmallCode", "2000 on x86, 2500 on AArch64"}},
		unit:     "bytes of machine code", measure: CalleeCode, c2Only: "1000",
	}
	mediumCode = &flag{defaults: smallCode.defaults, unit: smallCode.unit, measure: CalleeCode, c2Only: smallCode.c2Only, quartered: true}
	maxLevel   = &flag{
		defaults: []flagDefault{{14, "MaxInlineLevel", "15"}, {12, "MaxInlineLevel", "9"}, {11, "MaxInlineLevel", "15"}, {0, "MaxInlineLevel", "9"}},
		unit:     "levels", measure: Depth, compiler: C2,
	}
	maxRecursion  = &flag{defaults: always("MaxRecursiveInlineLevel", "1"), unit: "recursive levels"}
	maxForceLevel = &flag{defaults: always("MaxForceInlineLevel", "100"), unit: "levels", measure: Depth, fixed: true}
	methodLimit   = &flag{defaults: always("DesiredMethodLimit", "8000"), unit: bytecodeBytes + " in all", fixed: true}
	clipInlining  = &flag{defaults: always("ClipInlining", "true")}
	nodeCutoff    = &flag{defaults: always("NodeCountInliningCutoff", "18000"), unit: "nodes", fixed: true}
	liveCutoff    = &flag{defaults: always("LiveNodeCountInliningCutoff", "40000"), unit: "live nodes"}
	majorReceiver = &flag{defaults: always("TypeProfileMajorReceiverPercent", "90"), unit: "percent of the calls"}
	profileWidth  = &flag{defaults: always("TypeProfileWidth", "2"), unit: "classes"}
	throwCount    = &flag{defaults: always("InlineThrowCount", "50"), unit: "throws", fixed: true}
	throwSize     = &flag{defaults: always("InlineThrowMaxSize", "200"), unit: bytecodeBytes, fixed: true}
	inlineSwitch  = &flag{defaults: always("Inline", "true")}

	c1TrivialSize = &flag{defaults: splitForC1("MaxTrivialSize", "6"), unit: bytecodeBytes}
	c1InlineSize  = &flag{defaults: splitForC1("MaxInlineSize", "35"), unit: bytecodeBytes, measure: CalleeSize, floor: c1TrivialSize}
	c1MaxLevel    = &flag{
		defaults: append([]flagDefault{{15, "C1MaxInlineLevel", "9"}}, maxLevel.defaults...),
		unit:     "levels", measure: Depth, compiler: C1,
	}
	c1MaxRecursion = &flag{defaults: splitForC1("MaxRecursiveInlineLevel", "1"), unit: "recursive levels"}
	c1StackLimit   = &flag{defaults: always("C1InlineStackLimit", "5"), unit: "stack slots", c1Only: "10"}
	c1Synchronized = &flag{defaults: always("InlineSynchronizedMethods", "true")}
	c1Handlers     = &flag{defaults: always("InlineMethodsWithExceptionHandlers", "true"), fixed: true}
)

// limit returns the flag as it stood in a JVM, and whether that JVM can have had it.
func (f *flag) limit(vm jvm.VM) (Limit, bool) {
	defaults := f.defaultsIn(vm.Version)
	if len(defaults) == 0 {
		return Limit{}, false
	}
	l := Limit{Flag: defaults[0].name, Value: describe(defaults), Bound: Unknown, Unit: f.unit, Measure: f.measure, Fixed: f.fixed, quartered: f.quartered}
	l.Fixed = l.Fixed || defaults[0].until <= f.fixedUntil
	sure := defaults[0].value
	if slices.ContainsFunc(defaults, func(e possibleDefault) bool { return e.value != sure }) {
		sure = ""
	}
	switch {
	case f.c1Only != "" && !ReachesC2(vm):
		l.Value, sure = f.c1Only, f.c1Only
	case f.c2Only != "" && skipsC1(vm):
		l.Value, sure = f.c2Only, f.c2Only
	}
	for _, e := range defaults {
		if value, ok := vm.Flag(e.name); ok && !l.Set {
			l.Flag, l.Value, l.Set, sure = e.name, value, true, value
		}
	}
	l.Bound = wholeNumber(sure)
	if f.floor != nil {
		floor, _ := f.floor.limit(vm)
		l.shrinks, l.floor = true, floor.Bound
	}
	return l, true
}

// possibleDefault is a default that may apply to a log, with the last release of it that the log allows.
type possibleDefault struct {
	flagDefault
	until int
}

// commonReleases stand for all the releases in an open range, which keeps short-lived defaults out of a Value.
var commonReleases = [...]int{25, 21, 17, 11, 8}

// defaultsIn returns the defaults that a version allows, newest first.
func (f *flag) defaultsIn(v jvm.Version) []possibleDefault {
	if v.Max != 0 && v.Min > v.Max {
		v = jvm.Version{}
	}
	releases := lists.Filter(commonReleases[:], v.Allows)
	if len(releases) == 0 {
		releases = []int{max(v.Min, v.Max)}
	}
	var open []possibleDefault
	for _, release := range releases {
		e := f.defaults[slices.IndexFunc(f.defaults, func(e flagDefault) bool { return release >= e.since })]
		if n := len(open); e.name != "" && (n == 0 || open[n-1].name != e.name || open[n-1].value != e.value) {
			open = append(open, possibleDefault{e, release})
		}
	}
	return open
}

// describe returns the newest default, with the older ones in parentheses.
func describe(defaults []possibleDefault) string {
	var older []string
	for _, e := range defaults[1:] {
		text := fmt.Sprintf("%s up to JDK %d", e.value, e.until)
		if e.name != defaults[0].name {
			text = e.name + " " + text
		}
		older = append(older, text)
	}
	if len(older) == 0 {
		return defaults[0].value
	}
	return defaults[0].value + " (" + strings.Join(older, "; ") + ")"
}

// wholeNumber reads a flag's value, which may be hexadecimal or end in k or m.
func wholeNumber(value string) int {
	value, base, scale := strings.ToLower(value), 10, 1
	if digits, ok := strings.CutPrefix(value, "0x"); ok {
		value, base = digits, 16
	}
	if digits, ok := strings.CutSuffix(value, "k"); ok {
		value, scale = digits, 1<<10
	} else if digits, ok := strings.CutSuffix(value, "m"); ok {
		value, scale = digits, 1<<20
	}
	n, err := strconv.ParseUint(value, base, 31)
	if err != nil {
		return Unknown
	}
	return int(n) * scale
}
