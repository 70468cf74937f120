package inlinefig

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

// CallerGroup is one bytecode that calls a method, in all the compilations that gave it the same verdict.
type CallerGroup struct {
	Key   diagram.Key
	Sites []jit.Site
	look  words.Look
	// samples is the most that one of the Sites has.
	samples int64
}

// SiteKey returns the key of a site among the callers of a method.
func SiteKey(site jit.Site) diagram.Key {
	// Excerpts have no id, but each has a place of its own in a file.
	return diagram.Key(fmt.Sprintf("%d@%d", site.Compilation.ID, site.Compilation.At.Offset)) + CallKey(site.Path)
}

// GroupCallers groups sites: the hottest first, then the refusals that matter, then the biggest groups.
func GroupCallers(sites []jit.Site, opts Options) []CallerGroup {
	type alike struct {
		caller  jvm.Method
		bci     int32
		look    words.Look
		verdict string
		late    bool
	}
	var groups []CallerGroup
	index := map[alike]int{}
	for _, site := range sites {
		look := words.LookOf(site.Call, site.Compilation.Compiler, opts.VM)
		id := alike{bci: site.Call.BCI, look: look, verdict: words.Verdict(site.Call, look), late: site.Call.Late == jit.Late}
		if site.Caller != nil {
			id.caller = *site.Caller
		}
		if _, ok := index[id]; !ok {
			index[id] = len(groups)
			groups = append(groups, CallerGroup{Key: "group " + SiteKey(site), look: look})
		}
		group := &groups[index[id]]
		group.Sites, group.samples = append(group.Sites, site), max(group.samples, opts.samples(site.Call))
	}
	rank := func(g CallerGroup) int {
		return slices.Index([]words.Look{words.Refused, words.Devirtualized, words.Inlined, words.Intrinsic, words.RoutineRefusal}, g.look)
	}
	slices.SortStableFunc(groups, func(a, b CallerGroup) int {
		return cmp.Or(cmp.Compare(b.samples, a.samples), rank(a)-rank(b), len(b.Sites)-len(a.Sites))
	})
	return groups
}

// Callers draws everywhere that a method was inlined or refused: its callers, and behind each the compilations.
func Callers(target jit.Target, groups []CallerGroup, opts Options) *diagram.Scene {
	opts.Folded = maps.Clone(opts.Folded)
	return figures.Draw(func(medium figures.Medium) *diagram.Scene {
		return drawCallers(target, groups, opts, medium)
	})
}

func drawCallers(target jit.Target, groups []CallerGroup, opts Options, medium figures.Medium) *diagram.Scene {
	var t figures.Tree
	sites := 0
	for _, group := range groups {
		sites += len(group.Sites)
	}
	root := t.Add(diagram.NoBox, diagram.Box{Key: figures.RootKey, Style: figures.SubjectStyle, Tip: target.String(), Lines: []diagram.Line{
		{{Text: medium.Fit(target.Short(), figures.MaxName), Bold: true}},
		diagram.Text("called from…", diagram.Routine),
	}}, diagram.Edge{})
	link := diagram.Edge{Tone: diagram.Routine}
	for _, group := range groups {
		box := groupBox(group, opts, medium)
		if opts.Folded[group.Key] {
			box.Fold = diagram.Folded
			t.Add(root, box, link)
			continue
		}
		parent := t.Add(root, box, link)
		for _, site := range group.Sites {
			t.Add(parent, sampled(siteBox(site, medium), words.CodeOfSamples(opts.Shares, site.Compilation, opts.samples(site.Call))), link)
		}
	}
	scene := t.Scene()
	scene.Title = "Where " + target.String() + " was inlined or refused"
	scene.Subtitle = words.Count(sites, "call") + ", by caller and then by compilation"
	scene.Legend = append(outcomeLegend(scene.Boxes), diagram.LegendEntry{Label: "compilation", Style: figures.ContextStyle})
	return scene
}

func groupBox(group CallerGroup, opts Options, medium figures.Medium) diagram.Box {
	site, look := group.Sites[0], group.look
	verdict := diagram.Text(medium.Fit(words.Verdict(site.Call, look), figures.MaxName+10), look.Tone)
	if site.Call.Late == jit.Late {
		verdict = append(verdict, lateMark(site.Call))
	}
	box := diagram.Box{
		Key: group.Key, Tip: words.FullJavaName(site.Caller), Fold: diagram.Unfolded, Style: styleOf(Row{Call: site.Call}, look, Filter{}),
		Lines: []diagram.Line{
			{{Text: medium.Fit(words.ShortName(site.Caller), figures.MaxName), Bold: true}, routine(" " + words.CallSite(opts.Library, opts.Shares, site))},
			append(verdict, routine(" · "+words.Count(len(group.Sites), "time"))),
		},
	}
	if group.samples > 0 { // the sites' shares can't be added up, as recursion puts several on one stack
		share := words.OfSamples(group.samples, opts.Shares.Total)
		if len(group.Sites) > 1 {
			share = "up to " + share
		}
		box = sampled(box, share)
	}
	return box
}

func siteBox(site jit.Site, medium figures.Medium) diagram.Box {
	c := site.Compilation
	line := diagram.Line{
		{Text: words.CompileID(c) + " " + words.ShortKind(c) + " ", Tone: diagram.Routine},
		{Text: medium.Fit(words.ShortName(c.Method), figures.MaxName)},
	}
	if c.Tree.Uncertain != "" {
		line = append(line, diagram.Span{Text: " ? uncertain", Tone: diagram.Caution})
	}
	return diagram.Box{Key: SiteKey(site), Style: figures.ContextStyle, Tip: words.FullName(c.Method), Lines: []diagram.Line{line}}
}
