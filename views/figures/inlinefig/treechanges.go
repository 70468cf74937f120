package inlinefig

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

// TreeChangeOptions says how much of two trees to show. With the zero value, a call starts folded unless both runs
// inlined it and something changed inside.
type TreeChangeOptions struct {
	// Folded holds the folds that the user has set, either way.
	Folded map[diagram.Key]bool
	VMs    VMs
	// Library, if set, turns bcis into lines of source.
	Library *classes.Library
}

// VMs is the JVMs of two runs, which decide which refusals are routine.
type VMs struct{ Before, After jvm.VM }

var (
	gainedLook     = words.Look{Sign: "▲", Word: "newly inlined", Style: diagram.Style{Tone: diagram.Good, Stroke: diagram.Thick}}
	lostLook       = words.Look{Sign: "▼", Word: "no longer inlined", Style: diagram.Style{Tone: diagram.Trouble, Shape: diagram.Square, Stroke: diagram.Thick}}
	reasonLook     = words.Look{Sign: "≠", Word: "reason changed", Style: diagram.Style{Tone: diagram.Late, Shape: diagram.Chamfered}}
	onlyBeforeLook = words.Look{Sign: "−", Word: "only before", Style: diagram.Style{Tone: diagram.Caution, Shape: diagram.Square, Fill: diagram.Hollow, Stroke: diagram.Dashed}}
	onlyAfterLook  = words.Look{Sign: "+", Word: "only after", Style: diagram.Style{Tone: diagram.Special, Fill: diagram.Hollow}}
	unchangedLook  = words.Look{Sign: "=", Word: "unchanged", Style: figures.ContextStyle}
)

// PairedSite is one call in two compilations of a method. A side that lacks it has a nil Call.
type PairedSite struct {
	Before, After jit.Site
	// Within holds the keys of the calls that it is inlined in, outermost first.
	Within []diagram.Key
	vms    *VMs
}

// Key returns the key of the call's box in TreeChanges.
func (s PairedSite) Key() diagram.Key {
	if s.After.Call != nil {
		return CallKey(s.After.Path)
	}
	return "before " + CallKey(s.Before.Path)
}

// Look returns how the call's change is shown or, where there is no second tree to differ from, its outcome.
func (s PairedSite) Look() words.Look {
	switch {
	case bothHaveTrees(s.Before.Compilation, s.After.Compilation):
		return changeLook(s.Before.Call, s.After.Call)
	case s.After.Call != nil:
		return words.LookOf(s.After.Call, s.After.Compilation.Compiler, s.vms.After)
	}
	return words.LookOf(s.Before.Call, s.Before.Compilation.Compiler, s.vms.Before)
}

func bothHaveTrees(before, after *jit.Compilation) bool {
	return before != nil && after != nil && before.Tree != nil && after.Tree != nil
}

// PairedSites returns the calls that TreeChanges draws when nothing is folded, parents first.
func PairedSites(before, after *jit.Compilation, vms VMs) []PairedSite {
	var sites []PairedSite
	below := func(parent jit.Site, call *jit.Call, index int) jit.Site {
		site := jit.Site{Compilation: parent.Compilation}
		if call != nil {
			site.Call, site.Path, site.Caller = call, append(slices.Clip(parent.Path), index), parent.Compilation.Method
			if parent.Call != nil {
				site.Caller = parent.Call.Callee
			}
		}
		return site
	}
	var visit func(parent PairedSite, within []diagram.Key, pairs []jit.CallPair)
	visit = func(parent PairedSite, within []diagram.Key, pairs []jit.CallPair) {
		for _, pair := range pairs {
			site := PairedSite{below(parent.Before, pair.Before, pair.BeforeIndex), below(parent.After, pair.After, pair.AfterIndex), within, &vms}
			sites = append(sites, site)
			visit(site, append(slices.Clip(within), site.Key()), pair.Calls)
		}
	}
	visit(PairedSite{Before: jit.Site{Compilation: before}, After: jit.Site{Compilation: after}}, nil, jit.PairCalls(topCalls(before), topCalls(after)))
	return sites
}

func topCalls(c *jit.Compilation) []jit.Call {
	if c == nil || c.Tree == nil {
		return nil
	}
	return c.Tree.Calls
}

func changeLook(before, after *jit.Call) words.Look {
	switch {
	case after == nil:
		return onlyBeforeLook
	case before == nil:
		return onlyAfterLook
	case before.Remains() && !after.Remains():
		return gainedLook
	case !before.Remains() && after.Remains():
		return lostLook
	case before.Outcome != after.Outcome, before.Remains() && before.Reason() != after.Reason():
		return reasonLook
	}
	return unchangedLook
}

// TreeChanges draws two compilations of a method as one tree, with the changes marked. If one of them is nil or
// has no tree, the other's calls are drawn by their outcomes.
func TreeChanges(before, after *jit.Compilation, opts TreeChangeOptions) *diagram.Scene {
	opts.Folded = maps.Clone(opts.Folded)
	return figures.Draw(func(medium figures.Medium) *diagram.Scene { return treeChanges(before, after, opts, medium) })
}

func treeChanges(before, after *jit.Compilation, opts TreeChangeOptions, medium figures.Medium) *diagram.Scene {
	sites := PairedSites(before, after, opts.VMs)
	below, changedBelow, counts := tallyChanges(sites)
	var t figures.Tree
	parents := []int{t.Add(diagram.NoBox, pairedRootBox(before, after, medium), diagram.Edge{})}
	for i := 0; i < len(sites); i++ {
		site := sites[i]
		box, depth := pairedBox(site, opts.Library, medium), len(site.Within)
		edge := diagram.Edge{Tone: box.Tone}
		if below[box.Key] > 0 {
			box.Fold = diagram.Unfolded
			if folded, set := opts.Folded[box.Key]; folded || !set && changedBelow[box.Key] == 0 {
				box.Fold = diagram.Folded
				box.Lines[0] = append(box.Lines[0], foldedSpans(below[box.Key], changedBelow[box.Key], medium)...)
				i += below[box.Key]
			}
		}
		parents = append(parents[:depth+1], t.Add(parents[depth], box, edge))
	}
	scene := t.Scene()
	scene.Title = "Changes in " + words.FullName(cmp.Or(after, before).Method)
	if !bothHaveTrees(before, after) {
		scene.Subtitle, scene.Legend = sideNames(before, after)+" · no second tree to compare with", outcomeLegend(scene.Boxes)
		return scene
	}
	var parts []string
	for _, look := range []words.Look{lostLook, gainedLook, reasonLook, onlyBeforeLook, onlyAfterLook, unchangedLook} {
		if counts[look] > 0 {
			parts = append(parts, words.Number(counts[look])+" "+look.Word)
		}
		scene.Legend = append(scene.Legend, diagram.LegendEntry{Label: look.Word, Style: look.Style})
	}
	scene.Legend = figures.LegendFor(scene.Boxes, scene.Legend)
	scene.Subtitle = sideNames(before, after) + " · " + cmp.Or(strings.Join(parts, ", "), "no calls")
	return scene
}

// tallyChanges counts the calls and the changes below each call, and the calls of each look. The body of a call that
// only one run inlined follows from that change, and doesn't count as more.
func tallyChanges(sites []PairedSite) (below, changedBelow map[diagram.Key]int, counts map[words.Look]int) {
	below, changedBelow, counts = map[diagram.Key]int{}, map[diagram.Key]int{}, map[words.Look]int{}
	shared := map[diagram.Key]bool{}
	for _, site := range sites {
		look := site.Look()
		shared[site.Key()] = look == unchangedLook
		ownChange := len(site.Within) == 0 || shared[site.Within[len(site.Within)-1]]
		ownChange = ownChange && bothHaveTrees(site.Before.Compilation, site.After.Compilation)
		if ownChange {
			counts[look]++
		}
		for _, key := range site.Within {
			if below[key]++; ownChange && look != unchangedLook {
				changedBelow[key]++
			}
		}
	}
	return below, changedBelow, counts
}

func foldedSpans(calls, changes int, medium figures.Medium) diagram.Line {
	spans := diagram.Line{medium.Folded(calls, "call")}
	if changes > 0 {
		spans = append(spans, diagram.Span{Text: ", " + words.Number(changes) + " changed", Tone: diagram.Late, Bold: true})
	}
	return spans
}

func sideNames(before, after *jit.Compilation) string {
	var names []string
	if before != nil {
		names = append(names, "before: "+words.CompileID(before)+" "+words.Kind(before))
	}
	if after != nil {
		names = append(names, "after: "+words.CompileID(after)+" "+words.Kind(after))
	}
	return strings.Join(names, " → ")
}

func pairedRootBox(before, after *jit.Compilation, medium figures.Medium) diagram.Box {
	method := cmp.Or(after, before).Method
	box := diagram.Box{Key: figures.RootKey, Style: figures.SubjectStyle, Tip: words.FullName(method), Lines: []diagram.Line{{{Text: medium.Fit(words.ShortName(method), figures.MaxName), Bold: true}}}}
	side := func(lead string, c *jit.Compilation) {
		if c == nil {
			return
		}
		facts := words.CompileID(c) + " " + words.ShortKind(c)
		if c.CodeSize != jit.Unknown {
			facts += " · " + words.Bytes(c.CodeSize) + " code"
		}
		line := diagram.Line{{Text: lead, Tone: diagram.Routine}, {Text: facts}}
		switch {
		case c.Tree == nil:
			line = append(line, diagram.Span{Text: " · no calls logged", Tone: diagram.Routine})
		case c.Tree.Uncertain != "":
			line = append(line, diagram.Span{Text: " ? uncertain tree", Tone: diagram.Caution, Bold: true})
		}
		box.Lines = append(box.Lines, line)
	}
	side("before ", before)
	side("after  ", after)
	return box
}

func pairedBox(site PairedSite, library *classes.Library, medium figures.Medium) diagram.Box {
	before, after, look := site.Before.Call, site.After.Call, site.Look()
	call := cmp.Or(after, before)
	name := diagram.Span{Text: medium.Fit(call.Callee.Short(), figures.MaxName), Bold: true}
	box := diagram.Box{Key: site.Key(), Style: look.Style, Tip: call.Callee.String()}
	sign := diagram.Line{{Text: look.Sign + " " + look.Word, Tone: look.Tone, Bold: true}}
	switch look {
	case unchangedLook:
		name.Tone, name.Bold = diagram.Routine, false
		box.Lines = []diagram.Line{diagram.Text(siteVerdict(site.After, site.vms.After, medium), diagram.Routine)}
	case onlyBeforeLook:
		box.Lines = []diagram.Line{append(sign, diagram.Span{Text: " " + siteVerdict(site.Before, site.vms.Before, medium), Tone: diagram.Routine})}
	case onlyAfterLook:
		box.Lines = []diagram.Line{append(sign, diagram.Span{Text: " " + siteVerdict(site.After, site.vms.After, medium), Tone: diagram.Routine})}
	case gainedLook, lostLook, reasonLook:
		size := words.CalleeSize(after.Size)
		if before.Size != after.Size {
			size = words.CalleeSize(before.Size) + " → " + size
		}
		box.Lines = []diagram.Line{
			append(sign, diagram.Span{Text: " · " + size, Tone: diagram.Routine}),
			diagram.Text(siteVerdict(site.Before, site.vms.Before, medium), diagram.Routine),
			diagram.Text("→ "+siteVerdict(site.After, site.vms.After, medium), diagram.Plain),
		}
	default:
		box.Lines = []diagram.Line{diagram.Text(medium.Shorten(words.Verdict(call, look), figures.MaxName)+words.LateMark(call), look.Tone)}
	}
	at := site.After
	if after == nil {
		at = site.Before
	}
	box.Lines = slices.Insert(box.Lines, 0, diagram.Line{{Text: words.CallSite(library, nil, at) + " ", Tone: diagram.Routine}, name})
	return box
}

func siteVerdict(site jit.Site, vm jvm.VM, medium figures.Medium) string {
	return medium.Shorten(words.Verdict(site.Call, words.LookOf(site.Call, site.Compilation.Compiler, vm)), figures.MaxName) + words.LateMark(site.Call)
}
