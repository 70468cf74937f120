package graphs

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/words"
)

// tracker reads all the phases of the compilation on show in the background, and follows the selection through them.
type tracker struct {
	// history is nil until that of asked has been read.
	asked   *ir.Compilation
	history *ir.History
	reading views.Task
	// steps outlasts the history, for the outline.
	steps map[*ir.Compilation][]ir.Step

	// id is the selection that life and near belong to. They serve in the phases that lack that node.
	id   string
	life *ir.Life
	// near holds the IDs of its neighbours, nearest first.
	near []string
}

// readHistory starts on the history of the drawn compilation, unless that has been done.
func (p *Pane) readHistory() {
	t, c := &p.tracker, p.drawn.row.compilation
	if t.asked == c && !t.reading.Abandoned() {
		return
	}
	t.asked, t.history, t.life = c, nil, nil
	t.reading.Start(p, "Comparing "+words.Count(len(c.Phases), "phase"), func(ctx context.Context) (func(), error) {
		history, err := c.History(ctx)
		return func() {
			if t.steps == nil {
				t.steps = map[*ir.Compilation][]ir.Step{}
			}
			t.history, t.steps[c] = history, history.Steps
			p.outline.table.Refresh()
			defer p.Keep()()
			p.inspect()
		}, err
	})
}

// stepOf returns what a phase changed, which is not Counted until it is known.
func (t *tracker) stepOf(row *phaseRow) ir.Step {
	if steps := t.steps[row.compilation]; row.phase != nil && steps != nil {
		return steps[row.place()]
	}
	return ir.Step{}
}

// place is the index of the row's phase in its compilation.
func (r *phaseRow) place() int {
	place, _ := slices.BinarySearchFunc(r.compilation.Phases, r.phase.Index, func(p ir.Phase, index int) int { return p.Index - index })
	return place
}

// selectedLife returns the life of the selected node, which the drawn phase may lack, or nil if it isn't known.
func (p *Pane) selectedLife() *ir.Life {
	t, row := &p.tracker, p.drawn.row
	if p.selected == "" || row == nil || t.history == nil || t.asked != row.compilation {
		return nil
	}
	life := t.history.Of(row.place(), p.selected)
	if life == nil && t.id == p.selected {
		life = t.life
	}
	// A difference also draws the nodes of an earlier phase, and a link can lead to where a node is gone.
	for earlier := row.previous; life == nil && earlier != nil; earlier = earlier.previous {
		life = t.history.Of(earlier.place(), p.selected)
	}
	return life
}

// follow carries the selection from the drawn phase over to another of its compilation, and notes its neighbours.
func (p *Pane) follow(to *phaseRow) {
	t, life := &p.tracker, p.selectedLife()
	if node := p.node(p.selected); node != ir.Unknown {
		t.near = neighbours(p.drawn.graph, node)
	} else if t.id != p.selected {
		t.near = nil
	}
	if life != nil && !p.drawn.own.StableIDs {
		// An ID is only the idx, which the other phase may give to another node.
		var near []string
		for _, id := range t.near {
			if other := t.history.Of(p.drawn.row.place(), id); other != nil && other.In(to.place()) {
				near = append(near, other.NameIn(to.place()).ID)
			}
		}
		t.near, p.selected = near, life.NameIn(to.place()).ID
		if other := t.history.Of(to.place(), p.selected); other != nil && other != life {
			p.selected += " (removed)"
		}
	}
	t.id, t.life = p.selected, life
}

// neighbours returns the IDs of the nodes around one, nearest first. Constants and the like are near everything.
func neighbours(g *ir.Graph, node int32) (ids []string) {
	const most = 200
	seen := map[int32]bool{node: true}
	for work := []int32{node}; len(work) > 0 && len(ids) < most; work = work[1:] {
		for _, e := range slices.Concat(g.Nodes[work[0]].In, g.Nodes[work[0]].Out) {
			other := g.Edges[e].From + g.Edges[e].To - work[0]
			if n := &g.Nodes[other]; !seen[other] && !n.Filler && n.Role != ir.Constant && n.Role != ir.Parameter {
				seen[other], work, ids = true, append(work, other), append(ids, n.ID)
			}
		}
	}
	return ids
}

// nearSelected returns the IDs of the nodes that were around the selected one when it was last drawn.
func (p *Pane) nearSelected() []string {
	if p.selected == "" || p.tracker.id != p.selected {
		return nil
	}
	return p.tracker.near
}

// aroundSelected returns the settings for a graph that may lack the selected node. Its nearest neighbours then take its place
// in a focus, or hold open the loop or method that it was in.
func (s settings) aroundSelected(g *ir.Graph, selected string, near []string) settings {
	if len(near) == 0 || len(nodesOf(g, []string{selected})) > 0 {
		return s
	}
	const most = 2
	left := map[string]bool{}
	for _, node := range nodesOf(g, near) {
		// Holding on to a node that is folded into another's box would unfold that.
		n := &g.Nodes[node]
		hasBox := n.Category != ir.Data && n.Role != ir.Projection && n.Role != ir.Phi && n.Role != ir.AbruptExit &&
			n.Part != ir.Link && n.Part != ir.Trap && n.Part != ir.Predicate
		left[n.ID] = hasBox || !s.condensed || s.scope == focused
	}
	near = lists.Filter(near, func(id string) bool { return left[id] })
	if near = near[:min(len(near), most)]; s.scope == focused {
		s.seeds = slices.Concat(s.seeds, near)
	} else {
		s.pinned = slices.Concat(s.pinned, near)
	}
	return s
}

// anchorIn returns the box that is to stay in place for a selected node that a new picture lacks, or "".
func (p *Pane) anchorIn(scene *diagram.Scene) diagram.Key {
	old := p.Canvas.Scene()
	for _, id := range p.nearSelected() {
		if key := p.keyOf(id); key != "" && old != nil && scene.Find(key) != diagram.NoBox && old.Find(key) != diagram.NoBox {
			return key
		}
	}
	return ""
}
