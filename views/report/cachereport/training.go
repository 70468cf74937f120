package cachereport

import (
	"cmp"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// generated stands where the jar of a class would that was made at run time.
const generated = "(generated)"

// Training is a cache's training data, and where its classes are from.
type Training struct {
	aot.Training
	jars map[string]string
}

// NewTraining takes a class's jar from the training run's loads or, failing that, from the library, which may be nil.
func NewTraining(cache *aot.Cache, library *classes.Library) Training {
	if cache.Map == nil {
		return Training{}
	}
	t, loaded := Training{cache.Map.Training(), map[string]string{}}, map[string]string{}
	for _, load := range cache.TrainingLoads {
		switch {
		case !load.IsOwn():
			loaded[load.Class] = cachefig.TheJDK
		case load.IsGenerated():
			loaded[load.Class] = generated
		case !load.Hit:
			loaded[load.Class] = load.Origin()
		}
	}
	for _, m := range t.Methods {
		if _, ok := t.jars[m.Class]; ok {
			continue
		}
		host, _, _ := strings.Cut(m.Class, "$$Lambda")
		jar := cmp.Or(loaded[host], strings.Join(library.Jars(host), " or "))
		if jar == "" && jvm.InJDK(host) {
			jar = cachefig.TheJDK
		} else if jar == "" && strings.Contains(host, "/") {
			jar = generated
		}
		t.jars[m.Class] = jar
	}
	return t
}

// Jar returns the name of a trained class's jar, cachefig.TheJDK, or "" if that is unknown. A lambda's is that of its host.
func (t Training) Jar(class string) string { return t.jars[class] }

// Totals sums up some of the methods.
func (t Training) Totals(methods []*aot.TrainedMethod) cachefig.TrainingTotals {
	totals := cachefig.TrainingTotals{Jars: aot.TrainingTotals(methods, t.Jar), Packages: aot.TrainingTotals(methods, jvm.Package)}
	for _, m := range methods {
		totals.All.Add(m)
	}
	return totals
}

// Caveats says what the figures leave out.
func (t Training) Caveats() []string {
	var caveats []string
	if t.Unnamed > 0 {
		caveats = append(caveats, "The map shows no method for "+words.Number(t.Unnamed)+" of its profiles and compilations, which are left out. "+
			"That is so for a class that was trained and then not cached.")
	}
	for _, jar := range t.jars {
		if jar == "" {
			return append(caveats, "For the jar of each class, open the jars too, or the training run's -Xlog:aot,class+load.")
		}
	}
	return caveats
}

// WhyNoTraining says why a cache shows no trained method, and what would.
func WhyNoTraining(cache *aot.Cache, version jvm.Version) string {
	switch m := cache.Map; {
	case version.Max != 0 && version.Max < 25:
		return "A cache keeps training data from JDK 25 on, and this one is from " + version.String() + "."
	case m == nil || len(m.Assets) == 0:
		return "Training data is in the map of a cache's assembly, from JDK 25 on. Write it with -Xlog:aot+map=trace:file=aot.map:none:filesize=0."
	case m.Production:
		return "The map of an existing cache leaves out the training data. The one that is written while the cache is assembled has it."
	case m.Training().Unnamed > 0:
		return "This map doesn't say which methods its training data is about. JDK 25 names none, so it takes the pointers of -Xlog:aot+map=trace."
	}
	return "The map lists no profile and no compilation. Only an AOT cache has them, and not if it was trained with -XX:-AOTRecordTraining."
}

// TrainingTotal describes a sum of trained methods.
func TrainingTotal(title string, total aot.TrainingTotal) []report.Block {
	meter := func(label string, n int) report.Block {
		return report.Meter(label, words.Number(n), float32(n)/float32(max(1, total.Methods)))
	}
	return []report.Block{
		report.Title(title), report.Field("Methods", words.Number(total.Methods)), report.Field("Compilations", words.Number(total.Compilations)),
		meter("profiled", total.Profiled), meter("compiled", total.Compiled), meter("compiled at tier 4", total.Optimized),
	}
}

// TrainingMeaning says what a count of compilations is.
var TrainingMeaning = report.Note("The cache records a method's last compilation at each tier. A method that was only inlined has none.")
