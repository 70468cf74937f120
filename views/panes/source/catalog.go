package source

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// catalog is a run's compilations of named methods, with those that are known only from a listing or a graph.
type catalog struct {
	vm jvm.VM
	// listed holds those of all whose class the library has, or whose graphs embed their bytecodes. The others can still
	// have inlined a method that the library has.
	all, listed []*jit.Compilation
	listings    map[*jit.Compilation]*asm.Listing
	graphs      map[*jit.Compilation]*ir.Compilation
	// printed is all the listings of the run.
	printed []*asm.Listing
	shares  *profile.Shares
	hot     hotPlaces
}

func newCatalog(library *classes.Library, run *analysis.Run) *catalog {
	k := &catalog{vm: run.VM, printed: run.Listings, listings: map[*jit.Compilation]*asm.Listing{}, graphs: map[*jit.Compilation]*ir.Compilation{}}
	if !library.Empty() {
		k.shares = run.Shares()
		k.hot = findHotPlaces(library, k.shares)
	} else if !slices.ContainsFunc(run.Graphs, embedsBytecodes) {
		return k
	}
	k.all = slices.Clone(run.JIT.Compilations)
	forms := map[int][]*asm.Listing{}
	for _, l := range run.Listings {
		forms[l.ID] = append(forms[l.ID], l)
	}
	for _, l := range run.Listings {
		if l.ID != asm.Unknown && l != asm.Representatives(forms[l.ID])[0] {
			continue
		}
		c := run.JIT.ByID(l.ID)
		if c == nil || l.ID == asm.Unknown || c.Method == nil {
			c = words.ListingCompilation(l)
			k.all = append(k.all, c)
		}
		k.listings[c] = l
	}
	k.all = slices.DeleteFunc(k.all, func(c *jit.Compilation) bool { return c.Method == nil })
	k.addGraphs(run.Graphs)
	k.listed = slices.DeleteFunc(slices.Clone(k.all), func(c *jit.Compilation) bool { return c.Native || k.graphs[c] == nil && !library.Has(c.Method.Class) })
	return k
}

func (k *catalog) addGraphs(all []*ir.Compilation) {
	byID := map[int]*jit.Compilation{}
	for _, c := range k.all {
		byID[c.ID] = c
	}
	for _, graphs := range all {
		if !embedsBytecodes(graphs) {
			continue
		}
		c := byID[graphs.ID]
		if c == nil || graphs.ID == ir.Unknown {
			c = jit.NewCompilation(graphs.ID)
			c.Method, c.Compiler, c.OSR, c.At = graphs.Method, jit.C2, graphs.OSR, graphs.At
			k.all = append(k.all, c)
		}
		k.graphs[c] = graphs
	}
}

// find returns the compilation and the chain that show a spot. A method that the run never compiled nor inlined gets
// a compilation that holds only its name.
func (k *catalog) find(spot report.Spot) (*jit.Compilation, []jit.Frame) {
	if i := slices.IndexFunc(k.all, func(c *jit.Compilation) bool { return c.ID == spot.ID }); i >= 0 && spot.ID != jit.Unknown {
		if c := k.all[i]; len(spot.Frames) > 0 || spot.Method == nil || spot.Method.Same(*c.Method) {
			return c, spot.Frames
		}
	}
	method := spot.Method
	if len(spot.Frames) > 0 {
		method = spot.Frames[len(spot.Frames)-1].Method
	}
	if method == nil {
		return nil, nil
	}
	// Graphs without ids tell overloads and recompilations apart only by which Method value they have.
	if i := slices.IndexFunc(k.all, func(c *jit.Compilation) bool { return c.ID == jit.Unknown && k.graphs[c] != nil && c.Method == method }); i >= 0 {
		return k.all[i], spot.Frames
	}
	if own := slices.DeleteFunc(slices.Clone(k.all), func(c *jit.Compilation) bool { return !c.Method.Same(*method) }); len(own) > 0 {
		slices.Reverse(own)
		return slices.MaxFunc(own, func(a, b *jit.Compilation) int { return cmp.Or(k.compareSamples(a, b), compareCode(a, b)) }), spot.Frames
	}
	if site, ok := k.lastInlining(method); ok && len(spot.Frames) == 0 {
		return site.Compilation, append([]jit.Frame{{Method: site.Call.Callee, BCI: jit.Unknown}}, site.Frames()...)
	}
	bare := jit.NewCompilation(jit.Unknown)
	bare.Method = method
	return bare, spot.Frames
}

func (k *catalog) lastInlining(method *jvm.Method) (jit.Site, bool) {
	for _, c := range slices.Backward(k.all) {
		for path, call := range c.Tree.All() {
			if call.Outcome == jit.Inlined && call.Callee != nil && call.Callee.Same(*method) {
				return c.Site(slices.Clone(path))
			}
		}
	}
	return jit.Site{}, false
}

// defaultCompilation returns the compilation to open on: the hottest, the user's own code before the JDK's, and one
// that was printed.
func (k *catalog) defaultCompilation(among []*jit.Compilation) *jit.Compilation {
	return slices.MaxFunc(among, func(a, b *jit.Compilation) int {
		if order := cmp.Or(
			k.compareSamples(a, b), lists.FalseFirst(!jvm.InRuntime(a.Method.Class), !jvm.InRuntime(b.Method.Class)), lists.FalseFirst(k.listings[a] != nil, k.listings[b] != nil), compareCode(a, b),
		); order != 0 {
			return order
		}
		return cmp.Compare(a.Tree.Tally().Total(), b.Tree.Tally().Total())
	})
}

func (k *catalog) compareSamples(a, b *jit.Compilation) int {
	if k.shares == nil {
		return 0
	}
	return compareWeights(k.shares.Compilation(a), k.shares.Compilation(b))
}

// compareCode orders compilations by how good their code is.
func compareCode(a, b *jit.Compilation) int {
	return cmp.Or(lists.FalseFirst(a.State == jit.Installed, b.State == jit.Installed), cmp.Compare(a.Tier, b.Tier), lists.FalseFirst(!a.OSR, !b.OSR))
}

func newCompilationTable(shares **profile.Shares) *widgets.Table[*jit.Compilation] {
	type row = *jit.Compilation
	cpu, total := views.CompilationColumns(shares, func(c row) *jit.Compilation { return c })
	return widgets.NewTable(
		views.MethodColumn("method", func(c row) *jvm.Method { return c.Method }), cpu,
		widgets.TextColumn("tier", 5, 0, func(c row) widgets.Cell {
			cell := widgets.Cell{Text: c.Compiler.String(), Full: words.Kind(c)}
			if c.OSR {
				cell.Text += "%"
			}
			return cell
		}),
		widgets.NumberColumn("id", 5, diagram.Routine, func(c row) int { return c.ID }), total,
	)
}
