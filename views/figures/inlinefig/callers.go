package inlinefig

import (
	"cmp"
	"fmt"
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
}

// SiteKey returns the key of a site among the callers of a method.
func SiteKey(site jit.Site) diagram.Key {
	// Excerpts have no id, but each has a place of its own in a file.
	return diagram.Key(fmt.Sprintf("%d@%d", site.Compilation.ID, site.Compilation.At.Offset)) + CallKey(site.Path)
}

// GroupCallers groups sites: the refusals that matter first, then the biggest groups.
func GroupCallers(sites []jit.Site, vm jvm.VM) []CallerGroup {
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
		look := words.LookOf(site.Call, site.Compilation.Compiler, vm)
		id := alike{bci: site.Call.BCI, look: look, verdict: words.Verdict(site.Call, look), late: site.Call.Late == jit.Late}
		if site.Caller != nil {
			id.caller = *site.Caller
		}
		if _, ok := index[id]; !ok {
			index[id] = len(groups)
			groups = append(groups, CallerGroup{Key: "group " + SiteKey(site), look: look})
		}
		groups[index[id]].Sites = append(groups[index[id]].Sites, site)
	}
	rank := func(g CallerGroup) int {
		return slices.Index([]words.Look{words.Refused, words.Devirtualized, words.Inlined, words.Intrinsic, words.RoutineRefusal}, g.look)
	}
	slices.SortStableFunc(groups, func(a, b CallerGroup) int { return cmp.Or(rank(a)-rank(b), len(b.Sites)-len(a.Sites)) })
	return groups
}

// Callers draws everywhere that a method was inlined or refused: its callers, and behind each the compilations.
func Callers(target jit.Target, groups []CallerGroup, folded map[diagram.Key]bool) *diagram.Scene {
	var t figures.Tree
	sites := 0
	for _, group := range groups {
		sites += len(group.Sites)
	}
	root := t.Add(diagram.NoBox, diagram.Box{Key: figures.RootKey, Style: figures.SubjectStyle, Tip: target.String(), Lines: []diagram.Line{
		{{Text: diagram.Shorten(target.Short(), figures.MaxName), Bold: true}},
		diagram.Text("called from…", diagram.Routine),
	}}, diagram.Edge{})
	link := diagram.Edge{Tone: diagram.Routine}
	for _, group := range groups {
		first := group.Sites[0]
		box := callBox(words.ShortName(first.Caller), first.Call, group.look)
		box.Key, box.Tip, box.Fold = group.Key, words.FullName(first.Caller), diagram.Unfolded
		box.Lines[1] = append(box.Lines[1], diagram.Span{Text: " ×" + words.Number(len(group.Sites)), Tone: diagram.Routine})
		if folded[group.Key] {
			box.Fold = diagram.Folded
			t.Add(root, box, link)
			continue
		}
		parent := t.Add(root, box, link)
		for _, site := range group.Sites {
			t.Add(parent, siteBox(site), link)
		}
	}
	scene := t.Scene()
	scene.Title = "Where " + target.String() + " was inlined or refused"
	scene.Subtitle = words.Count(sites, "call") + ", by caller and then by compilation"
	scene.Legend = append(outcomeLegend(scene.Boxes), diagram.LegendEntry{Label: "compilation", Style: figures.ContextStyle})
	return scene
}

func siteBox(site jit.Site) diagram.Box {
	c := site.Compilation
	line := diagram.Line{
		{Text: words.CompileID(c) + " " + words.ShortKind(c) + " ", Tone: diagram.Routine},
		{Text: diagram.Shorten(words.ShortName(c.Method), figures.MaxName)},
	}
	if c.Tree.Uncertain != "" {
		line = append(line, diagram.Span{Text: " ? uncertain", Tone: diagram.Caution})
	}
	return diagram.Box{Key: SiteKey(site), Style: figures.ContextStyle, Tip: words.FullName(c.Method), Lines: []diagram.Line{line}}
}
