package cli

import (
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
)

// narrowed returns a copy of a compilation with only the calls that a picture with those options shows.
func (c compilation) narrowed(opts inlinefig.Options) compilation {
	if !c.hasTree() {
		return c
	}
	rows := inlinefig.Rows(c.Compilation, opts)
	c.hidden = c.Tree.Tally().Total() - len(rows)
	var take func(depth int) []jit.Call
	take = func(depth int) (calls []jit.Call) {
		for len(rows) > 0 && rows[0].Depth == depth {
			call := *rows[0].Call
			rows = rows[1:]
			call.Calls = take(depth + 1)
			calls = append(calls, call)
		}
		return calls
	}
	whole, tree := *c.Compilation, *c.Tree
	tree.Calls = take(0)
	whole.Tree, c.Compilation = &tree, &whole
	return c
}
