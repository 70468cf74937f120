package aot

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/source"
)

// Training is what a cache keeps of the JIT's work in the training run, from JDK 25 on.
type Training struct {
	// Methods holds those that were profiled or compiled: the program's first, then by the highest tier, then by name.
	Methods []*TrainedMethod
	// Unnamed counts the profiles and compilations whose method the map doesn't show.
	Unnamed int
}

// TrainedMethod is a method of which the cache keeps a profile, a compilation or both.
type TrainedMethod struct {
	*jvm.Method
	// Asset is the Method or, where the map doesn't tell which, the method's first record. At is that record's line.
	Asset AssetID
	At    source.Pos
	// Profiled is set if it has a MethodData.
	Profiled bool
	// Tiers has the tier of each CompileTrainingData, lowest first, with 0 for unknown. The JVM keeps only the last
	// compilation of each tier, and none for a method that was only inlined.
	Tiers []int
}

// TopTier returns the highest tier, or 0.
func (t *TrainedMethod) TopTier() int {
	if len(t.Tiers) == 0 {
		return 0
	}
	return t.Tiers[len(t.Tiers)-1]
}

// Summary returns "profiled, compiled at tiers 3 and 4", or "not trained" for nil.
func (t *TrainedMethod) Summary() string {
	if t == nil {
		return "not trained"
	}
	var facts []string
	if t.Profiled {
		facts = append(facts, "profiled")
	}
	tiers := lists.Map(t.Tiers, strconv.Itoa)
	switch last := len(tiers) - 1; {
	case last < 0:
	case t.Tiers[0] == 0:
		facts = append(facts, "compiled")
	case last == 0:
		facts = append(facts, "compiled at tier "+tiers[0])
	default:
		facts = append(facts, "compiled at tiers "+strings.Join(tiers[:last], ", ")+" and "+tiers[last])
	}
	return strings.Join(facts, ", ")
}

// Training gathers the map's profiles and compilations by method.
func (m *Map) Training() Training {
	type key struct {
		jvm.Method
		asset AssetID // two loaders can define one name
	}
	var training Training
	byMethod := map[key]*TrainedMethod{}
	for id := range m.Assets {
		record := &m.Assets[id]
		if record.Type != MethodData && record.Type != CompileTrainingData {
			continue
		}
		if record.Method == nil {
			training.Unnamed++
			continue
		}
		k := key{*record.Method, record.Owner}
		for k.asset != NoAsset && m.Assets[k.asset].Type != Method {
			k.asset = m.Assets[k.asset].Owner
		}
		t := byMethod[k]
		if t == nil {
			t = &TrainedMethod{Method: record.Method, Asset: k.asset, At: record.At}
			if k.asset == NoAsset {
				t.Asset = AssetID(id)
			}
			byMethod[k], training.Methods = t, append(training.Methods, t)
		}
		if record.Type == MethodData {
			t.Profiled = true
		} else {
			t.Tiers = append(t.Tiers, int(record.Tier))
			slices.Sort(t.Tiers)
		}
	}
	slices.SortStableFunc(training.Methods, func(a, b *TrainedMethod) int {
		return cmp.Or(lists.FalseFirst(jvm.InJDK(a.Class), jvm.InJDK(b.Class)), b.TopTier()-a.TopTier(), strings.Compare(a.Class, b.Class),
			strings.Compare(a.Name, b.Name), strings.Compare(a.Descriptor, b.Descriptor))
	})
	return training
}

// TrainingTotal sums up some trained methods.
type TrainingTotal struct {
	Name string
	// Compiled counts the methods with a compilation, and Optimized those with one at tier 4.
	Methods, Profiled, Compiled, Optimized, Compilations int
}

// Add counts a method.
func (t *TrainingTotal) Add(m *TrainedMethod) {
	t.Methods++
	t.Compilations += len(m.Tiers)
	if m.Profiled {
		t.Profiled++
	}
	if len(m.Tiers) > 0 {
		t.Compiled++
	}
	if m.TopTier() == 4 {
		t.Optimized++
	}
}

// TrainingTotals sums up methods by a name for their class, such as its package, the most methods first.
func TrainingTotals(methods []*TrainedMethod, nameOf func(class string) string) []TrainingTotal {
	var totals []TrainingTotal
	index := map[string]int{}
	for _, m := range methods {
		name := nameOf(m.Class)
		if _, ok := index[name]; !ok {
			index[name], totals = len(totals), append(totals, TrainingTotal{Name: name})
		}
		totals[index[name]].Add(m)
	}
	slices.SortFunc(totals, func(a, b TrainingTotal) int { return cmp.Or(b.Methods-a.Methods, strings.Compare(a.Name, b.Name)) })
	return totals
}
