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

// hotWeight is the number of profiled calls from which a site is hot.
const hotWeight = 1000

// finalCode returns the C2 compilations that had the last word on their method: its last one, and any later OSR code.
// What earlier ones refused no longer runs. Only code that was in place within the scope's time counts.
func finalCode(s *scope) []*jit.Compilation {
	var final []*jit.Compilation
	for _, life := range s.lives {
		var entries []int
		for _, v := range slices.Backward(life.Versions) {
			if v.Compiler != jit.C2 || v.State != jit.Installed || !s.overlaps(max(v.Started, v.Finished), endOf(v)) ||
				v.OSR && slices.Contains(entries, v.EntryBCI) {
				continue
			}
			if hasSureTree(v.Compilation) && !s.isRecorderMethod(v.Method) {
				final = append(final, v.Compilation)
			}
			if !v.OSR {
				break
			}
			entries = append(entries, v.EntryBCI)
		}
	}
	return final
}

// endOf returns when a version's code stopped taking calls, or Unknown.
func endOf(v *jit.Version) time.Duration {
	end, _ := v.End()
	return end
}

func hasSureTree(c *jit.Compilation) bool { return c.Tree != nil && c.Tree.Uncertain == "" }

// remainingCalls returns the calls that were not inlined and that pass a test, the hottest first.
func remainingCalls(code []*jit.Compilation, passes func(*jit.Call) bool) []jit.Site {
	var sites []jit.Site
	for _, c := range code {
		for path, call := range c.Tree.All() {
			if call.Remains() && passes(call) {
				site, _ := c.Site(path)
				sites = append(sites, site)
			}
		}
	}
	slices.SortStableFunc(sites, func(a, b jit.Site) int { return cmp.Compare(b.Call.Weight, a.Call.Weight) })
	return sites
}

// callsCost grows with the calls that were profiled at some sites. A call costs little each time, so this stays below
// what a few deoptimizations cost until there are very many. Code that is all the JDK's is seldom the user's to change.
func callsCost(sites []jit.Site) float64 {
	cost := 12 * magnitude(sumOf(sites, func(s jit.Site) int { return max(int(s.Call.Weight), hotWeight) }))
	if !slices.ContainsFunc(sites, func(s jit.Site) bool { return s.Caller == nil || !jvm.InJDK(s.Caller.Class) }) {
		cost *= 0.6
	}
	return cost
}

func siteFrame(s jit.Site) jit.Frame { return jit.Frame{Method: s.Caller, BCI: int(s.Call.BCI)} }

func (s *scope) sitePlace(site jit.Site) string { return shortName(site.Caller) + s.atCall(site) }

// siteName returns "#140 JitDemo::sizes @ 1", with the inlined caller where that is another method.
func (s *scope) siteName(site jit.Site) string {
	if len(site.Path) > 1 {
		return s.sitePlace(site) + " in " + codeName(site.Compilation)
	}
	return codeName(site.Compilation) + s.atCall(site)
}

// callEvidence lists each name once: a caller can be inlined several times in one compilation.
func (s *scope) callEvidence(sites []jit.Site, name func(jit.Site) string) []Evidence {
	var evidence []Evidence
	for _, alike := range lists.GroupBy(sites, name) {
		sampled := s.samples.tallyOf(alike...).counted()
		s := alike[0]
		label := name(s)
		switch call := s.Call; {
		case call.Weight == jit.Unknown:
		case 100*int64(call.Weight) < 99*int64(call.Count): // the log has only Count, and the factor that scales it
			label += fmt.Sprintf(": %s of %s calls", number(int(call.Weight)), number(int(call.Count)))
		default:
			label += ": " + number(int(call.Weight)) + " calls"
		}
		if len(alike) > 1 && hasSureTree(s.Compilation) {
			label += fmt.Sprintf(", the hottest of %d copies", len(alike))
		}
		if sampled > 0 {
			label += "; " + sampleCount(sampled)
		}
		if end, at := s.Compilation.End(); at.Line() > 0 {
			label += "; the code ended" + when(end)
		}
		at := cmp.Or(s.Call.Final().At, s.Compilation.At)
		evidence = append(evidence, Evidence{Label: label, At: at, Compilation: s.Compilation, Path: s.Path})
	}
	return evidence
}

// bytecode identifies a Frame by value, since the files of a run intern their methods apart.
type bytecode struct {
	method jvm.Method
	bci    int
}

func bytecodeOf(f jit.Frame) bytecode {
	if f.Method == nil {
		return bytecode{bci: f.BCI}
	}
	return bytecode{*f.Method, f.BCI}
}

// usesJVMCI reports whether a JVMCI compiler, such as Graal, stood in for C2.
func usesJVMCI(s *scope) bool {
	if used, set := s.VM.Flag("UseJVMCICompiler"); set {
		return used == "true"
	}
	return strings.Contains(s.VM.Release, "-jvmci-") ||
		slices.ContainsFunc(s.JIT.Compilations, func(c *jit.Compilation) bool { return c.Compiler == jit.JVMCI })
}

// optimizer names the compiler of tier 4.
func optimizer(s *scope) string {
	if usesJVMCI(s) {
		return "the JVMCI compiler"
	}
	return "C2"
}
