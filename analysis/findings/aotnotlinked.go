package findings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

const (
	// minUnlinked is how many cached classes custom loaders must define.
	minUnlinked = 10
	// unlinkedCost is that of a cache with no linked class. It still saves the parsing, so it is never serious.
	unlinkedCost = 90
)

// aotNotLinked finds the classes that are cached, but that the JVM still has to load and link one by one.
func aotNotLinked(s *scope) []candidate {
	if s.AOT == nil {
		return nil
	}
	if signs := s.AOT.WithoutLinking(); len(signs) > 0 {
		return []candidate{{cost: unlinkedCost, Finding: unlinkedCache(s.AOT, signs)}}
	}
	return customLoaded(s.AOT)
}

func unlinkedCache(cache *aot.Cache, signs []aot.Message) Finding {
	const (
		effect = "Each class is still loaded and linked as the program first needs it, as with a CDS archive."
		zgc    = "Train, assemble and run with G1, Parallel or Serial, or move to JDK 26, whose cache has heap objects under ZGC too."
		turnOn = "Look for -XX:-AOTClassLinking among the options of training and assembly, and take it out."
	)
	f := Finding{Kind: AOTNotLinked, Title: "The cache has no AOT-linked classes"}
	switch {
	case cache.LacksHeap():
		f.Title += " and no heap objects"
		cause := "Linking ahead of time needs heap objects. On JDK 25, ZGC is the usual reason for their lack; the assembly's -Xlog:aot says."
		if a := cache.Assembly; a != nil && a.NoHeap.Text != "" {
			cause = fmt.Sprintf("Linking ahead of time needs heap objects, and the assembly said: %q.", a.NoHeap.Text)
			signs = append([]aot.Message{a.NoHeap}, signs...)
		}
		f.Advice = sentences(effect, cause, zgc)
	case cache.Assembly != nil || cache.Map != nil:
		f.Advice = sentences(effect, turnOn)
	default:
		f.Advice = sentences(effect, "The cache was made with -XX:-AOTClassLinking, or could hold no heap objects, as under ZGC on JDK 25. "+
			"The assembly's -Xlog:aot tells which.")
	}
	f.Evidence = lists.Map(signs, messageEvidence)
	return f
}

// customLoaded finds the classes of custom loaders, in a cache that has the others linked.
func customLoaded(cache *aot.Cache) []candidate {
	c := candidate{cost: notableCost / 2, Finding: Finding{
		Kind: AOTNotLinked,
		Advice: "The JVM links ahead of time only what its built-in loaders define, from the class path or the module path. " +
			"For the others the cache saves parsing, and each is still read from its jar, checked and linked. " +
			"Where the program allows, put their jars on the class path, as an unpacked Spring Boot jar does, and train again.",
	}}
	classes, all := customClasses(cache)
	count, about := len(classes), "At least "
	if all > 0 {
		about = ""
	}
	if a := cache.Assembly; a != nil {
		count, all = a.Unregistered, a.Classes
		c.Evidence = []Evidence{{Label: fmt.Sprintf("The assembly counts %s unregistered classes", number(count)), At: a.UnregisteredAt}}
	}
	if count < minUnlinked || !cache.HasLinkedClasses() {
		return nil
	}
	c.Title = fmt.Sprintf("%s of the %s", number(count), number(all))
	if all == 0 {
		c.Title, all = about+number(count), len(cache.Pools)
	}
	c.Title += " cached classes can't be linked ahead of time, as custom class loaders define them"
	c.cost = min(unlinkedCost, c.cost+200*float64(count)/float64(max(1, all)))
	if slices.ContainsFunc(classes, func(class aot.Message) bool { return jvm.Method{Class: class.Text}.Numbered() }) {
		c.Advice = "The JVM links ahead of time only what its built-in loaders define. Clojure defines what it compiles from source with a " +
			"loader of its own, and compiles it again at each start. Compile the namespaces ahead, those of libraries too, into a jar, and train again."
	}
	jars := map[string]string{}
	for _, load := range cache.TrainingLoads {
		if !load.Hit {
			jars[load.Class] = load.Origin()
		}
	}
	home := func(class aot.Message) string {
		return cmp.Or(jars[class.Text], jvm.Package(class.Text), aot.UnnamedPackage)
	}
	for _, same := range largestFirst(lists.GroupBy(classes, home)) {
		c.Evidence = append(c.Evidence, Evidence{Label: fmt.Sprintf("%s%s in %s", about, number(len(same)), home(same[0])), At: same[0].At})
	}
	return []candidate{c}
}

// customClasses returns the classes that custom loaders define, and counts the cache's classes, arrays aside. Without a
// map that tells, it returns the few that the resolve log shows, and 0.
func customClasses(cache *aot.Cache) (classes []aot.Message, all int) {
	if cache.Map == nil || !cache.Map.HasLoaders {
		return lists.Map(cache.Unregistered, func(pool *aot.Pool) aot.Message { return aot.Message{Text: pool.Holder, At: pool.Slots[0].At} }), 0
	}
	for _, asset := range cache.Map.InstanceClasses() {
		if all++; asset.Unregistered {
			classes = append(classes, aot.Message{Text: asset.Name, At: asset.At})
		}
	}
	return classes, all
}
