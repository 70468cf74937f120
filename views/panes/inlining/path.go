package inlining

import (
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/canvas"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/words"
)

// pathTo returns the way from the compiled method to a call, or nothing while the picture is of a method's callers.
func (p *Pane) pathTo(key diagram.Key) []canvas.Step {
	c := p.trees.current
	if p.mode() != p.trees || c == nil {
		return nil
	}
	path := inlinefig.CallPath(key)
	step := func(depth int, method *jvm.Method) canvas.Step {
		step := canvas.Step{Key: inlinefig.CallKey(path[:depth]), Name: words.ShortName(method), Short: words.ShortName(method)}
		if method != nil && method.Name != "<init>" { // a constructor is known by its class
			step.Short = method.Brief()
		}
		return step
	}
	steps := []canvas.Step{step(0, c.Method)}
	for i, call := range c.Tree.Chain(path) {
		steps = append(steps, step(i+1, call.Callee))
	}
	return steps
}
