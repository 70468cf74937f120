package runpage

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/figures/codefig"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/figures/timefig"
)

const (
	// chartWidth fills the page's column.
	chartWidth = 1000
	// maxBoxes is more than any chart has. A tree with so many would fill dozens of printed pages.
	maxBoxes = 2000
)

// runFigures draws the pictures of one run. Each is nil where the logs give nothing to draw.
type runFigures struct {
	run     *analysis.Run // nil for class files
	chart   *timefig.RunChart
	lives   []*jit.Life
	library *classes.Library
}

func newFigures(run *analysis.Run, library *classes.Library) runFigures {
	if run == nil {
		return runFigures{}
	}
	return runFigures{run, timefig.NewRunChart(run.JIT), run.JIT.Lives(), library}
}

// overview draws the whole run or, if it has no history, its cache.
func (d runFigures) overview() *diagram.Scene {
	if d.chart == nil && d.run != nil && d.run.AOT != nil && d.run.AOT.Map != nil && len(d.run.AOT.Map.Assets) > 0 {
		m := d.run.AOT.Map
		return cachefig.Treemap(m, m.Usage(), diagram.Size{W: chartWidth, H: chartWidth / 2})
	}
	return d.overTime(nil)
}

// of draws what shows a finding best. Of several cases, that is the first.
func (d runFigures) of(ctx context.Context, f findings.Finding) *diagram.Scene {
	if d.run == nil {
		return nil
	}
	switch f.Kind {
	case findings.CodeCacheFull, findings.CodeCachePressure, findings.CompilerBacklog, findings.DependencyStorm:
		return d.overTime(f.Evidence)
	case findings.JVMCrash:
		if scene := crashedCode(ctx, f.Evidence); scene != nil {
			return scene
		}
	case findings.CacheNotUsed, findings.AOTMisses:
		if len(d.run.AOT.Loads) > 0 {
			return cachefig.MissChart(d.run.AOT)
		}
	}
	for _, e := range f.Evidence {
		switch c := e.Compilation; {
		case e.Class != "":
			return d.casualties(e.Class)
		case c == nil:
		case c.Tree != nil && (len(e.Path) > 0 || f.Kind == findings.JVMCrash && len(c.Tree.Calls) > 0):
			return inlinefig.Around(c, e.Path, inlinefig.Options{VM: d.run.VM, Library: d.library, Shares: d.run.Shares()})
		default:
			return d.story(c)
		}
	}
	return nil
}

func (d runFigures) overTime(evidence []findings.Evidence) *diagram.Scene {
	if d.chart == nil {
		return nil
	}
	const mostMarks = 50
	var marked []*jit.Compilation
	for _, e := range evidence {
		if e.Compilation != nil && len(marked) < mostMarks {
			marked = append(marked, e.Compilation)
		}
	}
	return d.chart.Frame(chartWidth, marked...).Scene
}

// crashedCode draws the listing in which the JVM died, if it can be read and fits on a page or two.
func crashedCode(ctx context.Context, evidence []findings.Evidence) *diagram.Scene {
	const mostInstructions = 120
	i := slices.IndexFunc(evidence, func(e findings.Evidence) bool { return e.Listing != nil })
	if i < 0 {
		return nil
	}
	code, err := evidence[i].Listing.Load(ctx)
	if err != nil || len(code.Instructions) > mostInstructions {
		return nil
	}
	scene, _ := codefig.Blocks(ctx, code, false, figures.Export) // the finding stands without its figure
	return scene
}

func (d runFigures) story(c *jit.Compilation) *diagram.Scene {
	// Every version would look as if it had lasted.
	if covered := d.run.JIT.Coverage(); covered.Snapshot || covered.Invalidations == jit.Unreported {
		return nil
	}
	for _, life := range d.lives {
		if i := slices.IndexFunc(life.Versions, func(v *jit.Version) bool { return v.Compilation == c }); i >= 0 {
			return timefig.FoldedStory(life, timefig.Folds(life, life.Versions[i]), d.library)
		}
	}
	return nil
}

func (d runFigures) casualties(class string) *diagram.Scene {
	for _, root := range d.run.AOT.RootCauses() {
		if root.Class == class {
			return cachefig.Casualties(root)
		}
	}
	return cachefig.ExclusionChain(d.run.AOT.Why(class))
}
