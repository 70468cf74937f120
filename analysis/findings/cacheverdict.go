package findings

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/lists"
)

// CacheState sums up how a cache did. The values appear in JSON.
type CacheState string

// The states.
const (
	// CacheWorking means that a run used the cache, and that whole logs show nothing to improve.
	CacheWorking CacheState = "working"
	// CacheUsed means that a run used the cache, and that the logs don't show how well.
	CacheUsed CacheState = "used"
	// CacheImpaired means that a run used the cache, and that there is a finding about it.
	CacheImpaired CacheState = "impaired"
	// CacheUnused means that the run went without the cache.
	CacheUnused CacheState = "not-used"
	// CacheUnknown means that nothing shows whether a run used the cache.
	CacheUnknown CacheState = "unknown"
)

// CacheVerdict answers whether an AOT cache or CDS archive is working.
type CacheVerdict struct {
	State CacheState
	// Title is the answer in one line, and Detail has the figures behind it.
	Title, Detail string
	// Caveat warns of a fault in the JDK that the logs can't show. It may be empty.
	Caveat string
}

const productionLog = "-Xlog:class+load,aot,cds:file=production.log:uptime,level,pid,tags"

// JudgeCache returns the Cache of a run's Result, without the work of the other rules.
func JudgeCache(run *analysis.Run, opts Options) *CacheVerdict {
	return judgeCache(&scope{Run: run, Options: opts})
}

// judgeCache returns nil for a run that is not about a cache.
func judgeCache(s *scope) *CacheVerdict {
	if !concernsCache(s) {
		return nil
	}
	if cases := withoutCutNames(cachesNotUsed(s)); len(cases) > 0 {
		return &CacheVerdict{State: CacheUnused, Title: "The cache is not used", Detail: sentences(whyUnused[s.AOT.Use()], foreignHits(s.AOT))}
	}
	misses := withoutCutNames(aotMisses(s))
	flaws := lists.Map(slices.Concat(misses, withoutCutNames(aotNotLinked(s))), func(c candidate) string { return c.Title + "." })
	if !cacheWasUsed(s) {
		return &CacheVerdict{State: CacheUnknown, Title: "It is unknown whether the cache is used", Detail: sentences(append(flaws, whyUseIsUnknown(s.AOT))...)}
	}
	if roots := withoutCutNames(aotExclusions(s)); len(roots) > 0 && len(flaws) == 0 {
		flaws = append(flaws, roots[0].Title+".")
	}
	v := &CacheVerdict{CacheWorking, "The cache is working", sentences(servedText(s.AOT, len(misses) == 0), sentences(flaws...)), staleJarWarning(s)}
	switch {
	case len(flaws) > 0:
		v.State, v.Title = CacheImpaired, "The cache is used, but does less than it could"
	case s.AOT == nil || usedCacheGap(s) != "" || damageGap(s.Files) != "":
		v.State, v.Title = CacheUsed, "The cache is used, but these logs leave part of it unchecked"
	}
	return v
}

// concernsCache tells a run that was given a cache, or files that are about one, from a JIT log with class loads.
func concernsCache(s *scope) bool {
	switch c := s.AOT; {
	case c == nil:
		return isGivenCache(s.VM)
	case c.Map != nil && c.Map.Kind == aot.TrainingArchive:
		return false
	default:
		return isGivenCache(s.VM) || c.IsDescribed() || len(s.JIT.Compilations) == 0 || c.Use() == aot.Used || c.Use() == aot.Rejected
	}
}

var whyUnused = map[aot.Use]string{
	aot.Rejected:   "The JVM rejected it, and ran without it.",
	aot.NotGiven:   "The JVM was never given one.",
	aot.Bypassed:   "The program's classes were loaded from elsewhere.",
	aot.UseUnknown: "The JVM was given it, and took no class from any archive.",
}

// foreignHits explains the hits of a run that went without its cache.
func foreignHits(cache *aot.Cache) string {
	if n := countLoads(cache.Loads); n.hits > 0 && n.ownHits == 0 {
		return fmt.Sprintf("The %s classes that came from an archive all the same are the JDK's, from its default or base archive.", number(n.hits))
	}
	return ""
}

func whyUseIsUnknown(cache *aot.Cache) string {
	switch {
	case cache == nil:
		return "The JVM was given one, but this log would not show a rejection."
	case len(cache.Loads) == 0:
		return "These files have no class loads of a production run."
	}
	return "No class shows it: the JDK's own can come from its default archive too."
}

// servedText says where the classes came from. A finding can tell of those from class files instead.
func servedText(cache *aot.Cache, withMisses bool) string {
	if cache == nil || len(cache.Loads) == 0 {
		return ""
	}
	n := countLoads(cache.Loads)
	text := fmt.Sprintf("Of %s loaded classes, %s came from an archive", number(len(cache.Loads)), number(n.hits))
	if n.missed > 0 && withMisses {
		text += fmt.Sprintf(", %s from class files", number(n.missed))
	}
	if n.generated == 1 {
		text += ", and 1 was generated at run time"
	} else if n.generated > 0 {
		text += fmt.Sprintf(", and %s were generated at run time", number(n.generated))
	}
	return text + "."
}

// checksNoJars matches the releases without the fix for JDK-8377932.
var checksNoJars = regexp.MustCompile(`^25(?:\.0\.[0-3])?(?:[-+]|$)`)

func staleJarWarning(s *scope) string {
	if _, named := s.VM.Flag("AOTCache"); !checksNoJars.MatchString(s.VM.Release) || !named && (s.AOT == nil || !s.AOT.IsAOT()) {
		return ""
	}
	release, _, _ := strings.Cut(s.VM.Release, "+")
	return "JDK " + release + " can miss that a jar has changed, and then runs the cache's old classes (JDK-8377932), so make the cache again after each build."
}

// cacheGap says what the logs leave open about a cache.
func cacheGap(s *scope) string {
	switch {
	case !concernsCache(s) && (s.AOT == nil || s.AOT.Map == nil), len(cachesNotUsed(s)) > 0:
		return ""
	case cacheWasUsed(s):
		return usedCacheGap(s)
	}
	exclusions := ""
	if s.AOT != nil && s.AOT.IsDescribed() && len(s.AOT.Exclusions) == 0 {
		exclusions = "These files name no excluded class. Only the output of the runs that made the cache does, with -Xlog:aot (-Xlog:cds up to JDK 24)."
	}
	return sentences(exclusions, "Nothing here shows that a JVM used the cache. For that, add the log of a run with -XX:AOTCache=FILE "+
		productionLog+" (up to JDK 24, without aot; for a CDS archive, -XX:SharedArchiveFile).")
}

func usedCacheGap(s *scope) string {
	var loads, linking string
	switch {
	case s.AOT == nil:
		return "" // a log of the JIT, whose verdict doesn't wait for the cache's
	case !s.AOT.HasAllLoads():
		loads = "What still missed the cache was not checked. That takes the whole of a production run's -Xlog:class+load."
	}
	if !knowsLinking(s) {
		linking = "Whether all the cached classes are linked ahead of time was not checked. For an AOT cache, that takes the assembly's -Xlog:aot (-Xlog:cds on JDK 24), or a trace map."
	}
	return sentences(loads, linking)
}

// knowsLinking reports whether the files count the linked classes, or show a CDS archive, which needs none.
func knowsLinking(s *scope) bool {
	c := s.AOT
	return c != nil && (c.Assembly != nil || c.Map != nil && c.Map.HasLoaders && c.HasLinkedClasses() || len(aotNotLinked(s)) > 0 || c.IsPlainCDS())
}
