package findings

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

const (
	cacheCost = 500

	failFast     = "With -XX:AOTMode=on, or -Xshare:on for a CDS archive, a JVM stops where it would go on without its cache."
	giveCache    = "Run with -XX:AOTCache=FILE, or -XX:SharedArchiveFile=FILE for a CDS archive. Behind a script or a build tool, check that the option gets to the JVM."
	noReason     = ", and these logs don't say why"
	askForReason = "Add -Xlog:cds for the reason, and from JDK 25 -Xlog:aot too."
)

// cachesNotUsed finds the caches that a JVM rejected, or was never given.
func cachesNotUsed(s *scope) (cases []candidate) {
	if s.AOT == nil || !concernsCache(s) {
		return nil
	}
	add := func(f Finding) {
		f.Kind = CacheNotUsed
		cases = append(cases, candidate{cost: cacheCost, Finding: f})
	}
	switch use := s.AOT.Use(); {
	case use == aot.Rejected:
		for _, r := range s.AOT.Rejections {
			add(rejectedCache(r))
		}
	case use == aot.NotGiven:
		add(Finding{
			Title: "The JVM was not given a cache, and opened only the JDK's default archive", Advice: giveCache,
			Evidence: []Evidence{{Label: "The only archive that the JVM tried", At: s.AOT.DefaultOnly}},
		})
	case use != aot.Used && isGivenCache(s.VM) && s.AOT.HasAllLoads() && !s.AOT.Loads[0].Hit: // up to JDK 17 most rejections are silent
		add(Finding{
			Title:    "The JVM did not use its cache" + noReason,
			Advice:   sentences("Its options name a cache, and yet not even java.lang.Object came from an archive.", askForReason, anyRejectionAdvice, failFast),
			Evidence: lists.Map(s.AOT.Loads[:1], loadEvidence),
		})
	case use == aot.Bypassed:
		add(bypassedCache(s.AOT))
		if !s.AOT.IsDescribed() && !isGivenCache(s.VM) {
			cases[0].cost = notableCost // there may be no cache to use
		}
	}
	return cases
}

func rejectedCache(r *aot.Rejection) Finding {
	f := Finding{Title: "The JVM did not use its cache", Advice: sentences(adviseOn(r), failFast)}
	if r.OfDefault {
		f.Title = "The JVM did not use the JDK's default CDS archive"
		f.Advice = "A dynamic archive on top of it can't be used either. " +
			"An archive that is made with the run's own options, by -Xshare:dump -XX:SharedArchiveFile=FILE, can take its place."
	}
	if r.Explained {
		f.Title += ": " + r.Messages[0].Text
	} else {
		f.Title, f.Advice = f.Title+noReason, sentences(askForReason, f.Advice)
	}
	f.Evidence = lists.Map(r.Messages, messageEvidence)
	return f
}

func messageEvidence(m aot.Message) Evidence { return Evidence{Label: m.Text, At: m.At} }

// bypassedCache is the finding where only the class loads show that the run went without the cache.
func bypassedCache(cache *aot.Cache) Finding {
	inference := "The JVM was not given a cache, or rejected it."
	if countLoads(cache.Loads).hits == 0 {
		inference = "No class came from any archive, so the JVM rejected its cache or had sharing turned off, or this is the log of a training run."
	}
	return Finding{
		Title:    "None of the program's classes came from a cache",
		Advice:   sentences(inference, giveCache, askForReason),
		Evidence: lists.Map(cache.LoadedAnyway(), loadEvidence),
	}
}

func loadEvidence(load aot.Load) Evidence {
	return Evidence{Label: jvm.SimpleName(load.Class) + " was loaded from " + load.Origin(), At: load.At, Missed: load.Class}
}

// isGivenCache reports whether a JVM's options name a cache to run with.
func isGivenCache(vm jvm.VM) bool {
	_, cache := vm.Flag("AOTCache")
	_, archive := vm.Flag("SharedArchiveFile")
	return (cache || archive) && !hasFlag(vm, "AOTMode", "record", "create") && lastShareOption(vm) != "-Xshare:dump"
}

func lastShareOption(vm jvm.VM) string {
	return lastOf(vm.Args, func(arg string) bool { return strings.HasPrefix(arg, "-Xshare:") })
}

// cacheWasUsed reports whether there is evidence that the JVM ran with a cache other than the JDK's default archive.
func cacheWasUsed(s *scope) bool {
	required := (hasFlag(s.VM, "AOTMode", "on") || lastShareOption(s.VM) == "-Xshare:on") && !hasFlag(s.VM, "AutoCreateSharedArchive", "true")
	if s.AOT != nil && s.AOT.Use() != aot.UseUnknown {
		return s.AOT.Use() == aot.Used
	}
	return isGivenCache(s.VM) && required && len(s.JIT.Compilations) > 0
}
