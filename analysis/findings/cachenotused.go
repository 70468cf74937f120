package findings

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
)

const (
	cacheCost = 500

	cacheAdvice = "Run with the JDK, collector, options, class path and jars that the cache was made with, or make it again. " +
		"With -XX:AOTMode=on, or -Xshare:on for a CDS archive, a JVM stops where it would go on without its cache."
	noReason     = ", and these logs don't say why"
	askForReason = "Add -Xlog:cds for the reason, and from JDK 25 -Xlog:aot too."
)

// cachesNotUsed finds the caches that a JVM rejected.
func cachesNotUsed(s *scope) []candidate {
	if s.AOT == nil {
		return nil
	}
	var cases []candidate
	for _, r := range s.AOT.Rejections {
		cases = append(cases, candidate{cost: cacheCost, Finding: rejectedCache(s, r)})
	}
	// Up to JDK 17 most rejections are silent.
	if loads := s.AOT.Loads; len(cases) == 0 && isGivenCache(s.VM) && len(loads) > 0 && loads[0].Class == "java.lang.Object" && !loads[0].Hit {
		cases = append(cases, candidate{cost: cacheCost, Finding: Finding{
			Kind: CacheNotUsed, Title: "The JVM did not use its cache" + noReason,
			Advice:   sentences("Its options name a cache, and yet not even java.lang.Object came from an archive.", askForReason, cacheAdvice),
			Evidence: []Evidence{{Label: "Object was loaded from " + loads[0].Source, At: loads[0].At}},
		}})
	}
	return cases
}

func rejectedCache(s *scope, r *aot.Rejection) Finding {
	f := Finding{Kind: CacheNotUsed, Title: "The JVM did not use its cache", Advice: cacheAdvice}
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
	if s.AOT.Misses().Hits > 0 && !showsUse(s.AOT) {
		f.Advice = sentences("The classes that came from an archive all the same are the JDK's, from its default or base archive.", f.Advice)
	}
	for _, m := range r.Messages {
		f.Evidence = append(f.Evidence, Evidence{Label: m.Text, At: m.At})
	}
	return f
}

// isGivenCache reports whether a JVM's options name a cache to run with.
func isGivenCache(vm jvm.VM) bool {
	mode, _ := vm.Flag("AOTMode")
	_, cache := vm.Flag("AOTCache")
	_, archive := vm.Flag("SharedArchiveFile")
	return (cache || archive) && mode != "record" && mode != "create" && lastShareOption(vm) != "-Xshare:dump"
}

func lastShareOption(vm jvm.VM) string {
	for _, arg := range slices.Backward(vm.Args) {
		if strings.HasPrefix(arg, "-Xshare:") {
			return arg
		}
	}
	return ""
}

// cacheWasUsed reports whether there is evidence that the JVM ran with a cache other than the JDK's default archive.
func cacheWasUsed(s *scope) bool {
	mode, _ := s.VM.Flag("AOTMode")
	recreates, _ := s.VM.Flag("AutoCreateSharedArchive")
	required := (mode == "on" || lastShareOption(s.VM) == "-Xshare:on") && recreates != "true"
	return isGivenCache(s.VM) && required && len(s.JIT.Compilations) > 0 || s.AOT != nil && showsUse(s.AOT)
}

// showsUse reports whether the JVM said that it uses the cache, or took a class from it that no default archive has.
func showsUse(cache *aot.Cache) bool {
	return cache.Accepted.Valid() || slices.ContainsFunc(cache.Loads, func(l aot.Load) bool {
		return l.Hit && (strings.HasSuffix(l.Source, "(top)") || !jvm.InJDK(l.Class))
	})
}
