package findings

import (
	"cmp"
	"fmt"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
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
	for _, sign := range signs {
		f.Evidence = append(f.Evidence, Evidence{Label: sign.Text, At: sign.At})
	}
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
	switch a := cache.Assembly; {
	case a != nil && a.Linked > 0 && a.Unregistered >= minUnlinked:
		c.Title = fmt.Sprintf("%s of the %s cached classes can't be linked ahead of time, as custom class loaders define them",
			number(a.Unregistered), number(a.Classes))
		c.cost = min(unlinkedCost, c.cost+200*float64(a.Unregistered)/float64(max(1, a.Classes)))
		c.Evidence = []Evidence{{Label: fmt.Sprintf("The assembly counts %s unregistered classes", number(a.Unregistered)), At: a.UnregisteredAt}}
	case a == nil && len(cache.Unregistered) >= minUnlinked && cache.HasLinkedClasses():
		c.Title = fmt.Sprintf("At least %s cached classes can't be linked ahead of time, as custom class loaders define them", number(len(cache.Unregistered)))
		c.cost = min(unlinkedCost, c.cost+200*float64(len(cache.Unregistered))/float64(max(1, len(cache.Pools))))
	default:
		return nil
	}
	for _, pools := range largestFirst(groupBy(cache.Unregistered, func(p *aot.Pool) string { return jvm.Package(p.Holder) })) {
		label := fmt.Sprintf("At least %s in %s", number(len(pools)), cmp.Or(jvm.Package(pools[0].Holder), aot.UnnamedPackage))
		c.Evidence = append(c.Evidence, Evidence{Label: label, At: pools[0].Slots[0].At})
	}
	return []candidate{c}
}
