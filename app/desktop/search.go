package desktop

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// mostOfAKind and mostHits bound what the palette lists. Typing more narrows it.
const mostOfAKind, mostHits = 25, 300

// nodeFinder is a pane with a graph open. Only that graph's nodes are searched, since the others are not in memory.
type nodeFinder interface {
	FindNodes(pattern jvm.Pattern, limit int) iter.Seq2[string, report.Node]
}

// searchRuns returns what matches a text in all the runs, beginning with one of them.
func searchRuns(ctx context.Context, ws *analysis.Workspace, first int, text string) []*hit {
	var hits []*hit
	for i := range ws.Runs {
		if text == "" || ctx.Err() != nil || len(hits) >= mostHits {
			break
		}
		s := runSearch{run: ws.Runs[(first+i)%len(ws.Runs)], pattern: jvm.NewPattern(text), id: jit.Unknown - 1, counts: map[string]int{}}
		if id, err := strconv.Atoi(strings.TrimPrefix(text, "#")); err == nil && id >= 0 {
			s.id = id
		}
		s.inJIT()
		s.inCode()
		s.inCache()
		for _, h := range s.hits {
			if len(ws.Runs) > 1 {
				h.kind += fmt.Sprintf(", run %d", s.run.Index)
			}
		}
		hits = append(hits, s.hits...)
	}
	return hits
}

type runSearch struct {
	run     *analysis.Run
	pattern jvm.Pattern
	id      int
	hits    []*hit
	counts  map[string]int
}

func (s *runSearch) add(label, kind string, view report.View, subject any) {
	if s.counts[kind]++; s.counts[kind] <= mostOfAKind {
		s.hits = append(s.hits, &hit{label: label, kind: kind, to: stop{s.run.Index, report.Place{View: view, Subject: subject}}})
	}
}

func (s *runSearch) wants(id int, method *jvm.Method) bool {
	return id == s.id || method != nil && s.pattern.Match(method.String())
}

func (s *runSearch) inJIT() {
	told := map[jvm.Method]bool{}
	for _, c := range slices.Backward(s.run.JIT.Compilations) {
		if c.ID == jit.Unknown || !s.wants(c.ID, c.Method) {
			continue
		}
		if c.Tree != nil {
			s.add(words.FullName(c.Method)+" "+words.CompileID(c)+" "+words.ShortKind(c), "inline tree", report.InliningView, report.Compilation{ID: c.ID})
		}
		if c.Method == nil || !told[*c.Method] {
			s.add(words.FullName(c.Method), "life of the method", report.LifecycleView, report.Version{ID: c.ID})
		}
		if c.Method != nil {
			told[*c.Method] = true
		}
	}
	for _, callee := range s.run.JIT.Callees() {
		if s.wants(jit.Unknown, &callee.Target.Method) {
			s.add(callee.Target.String()+words.Signature(callee.Target.Descriptor), "where it is called", report.InliningView, report.Callee(callee.Target))
		}
	}
}

func (s *runSearch) inCode() {
	for i, listing := range s.run.Listings {
		if s.wants(listing.ID, listing.Method) {
			s.add(words.ListingName(listing), listing.Form.String()+" listing", report.CodeView, report.Instruction{Listing: i, Index: asm.Unknown})
		}
	}
	for _, c := range s.run.Graphs {
		for i := range c.Phases {
			if title := words.PhaseTitle(c, &c.Phases[i]); c.ID == s.id || s.pattern.Match(title) {
				s.add(title, "C2 graph", report.GraphsView, report.Node{Graph: c.Phases[i].Index})
			}
		}
	}
}

func (s *runSearch) inCache() {
	cache := s.run.AOT
	if cache == nil {
		return
	}
	for _, exclusion := range cache.Exclusions {
		if s.pattern.Match(exclusion.Class) {
			s.add(exclusion.Class, "left out of the cache", report.AOTCacheView, report.Excluded(exclusion.Class))
		}
	}
	if cache.Map == nil {
		for _, pool := range cache.Pools {
			if s.pattern.Match(pool.Holder) {
				s.add(pool.Holder, "AOT Class", report.AOTCacheView, report.Asset{Class: pool.Holder})
			}
		}
		return
	}
	for _, kind := range []aot.Type{aot.Class, aot.Method, aot.Symbol} {
		for i := range cache.Map.Assets {
			if asset := &cache.Map.Assets[i]; asset.Type == kind && s.pattern.Match(asset.Name) {
				s.add(asset.Name, "AOT "+string(kind), report.AOTCacheView, report.Asset{Line: asset.At.Offset})
			}
		}
	}
}
