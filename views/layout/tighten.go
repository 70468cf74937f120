package layout

import (
	"context"
	"math"
)

const (
	// tighteningBudget is the number of links and clearances that tighten may look at.
	tighteningBudget = 3_000_000
	maxGroup         = 400
	// touching is the distance below which two things count as being in the same place.
	touching = 0.01
)

// tighten shortens the links further by moving whole groups of columns, none of which could move alone.
func (p placement) tighten(ctx context.Context) error {
	g := group{placement: p, holds: make([]bool, len(p.columns))}
	for moved := true; moved; {
		moved = false
		for _, i := range p.fromRight {
			if err := ctx.Err(); err != nil || g.work > tighteningBudget {
				return err
			}
			for _, direction := range []float64{-1, 1} {
				moved = g.tryMove(i, direction) || moved
			}
		}
	}
	return nil
}

// group is a set of columns that may move left (-1) or right (1) together.
type group struct {
	placement
	direction float64
	members   []int
	holds     []bool
	work      int
}

// tryMove gathers a column, those that it pushes and those that it would drag, until it pays to move them all.
func (g *group) tryMove(column int, direction float64) bool {
	for _, member := range g.members {
		g.holds[member] = false
	}
	g.members, g.direction = g.members[:0], direction
	gain := g.add(column)
	if gain <= 0 && !g.isPulled(column) {
		return false
	}
	for next := 0; gain <= 0 && next < len(g.members) && len(g.members) < maxGroup; next++ {
		member := g.members[next]
		for _, p := range g.columns[member].attractions {
			if gain <= 0 && math.Abs(g.stretch(member, p)) <= touching {
				gain += g.add(p.column)
			}
		}
	}
	if gain <= 0 {
		return false
	}
	step := direction * g.room()
	for _, member := range g.members {
		g.xs[member] += step
	}
	return true
}

func (g *group) isPulled(column int) bool {
	for _, p := range g.columns[column].attractions {
		if g.stretch(column, p) > touching {
			return true
		}
	}
	return false
}

// add takes in a column and all that it pushes. It returns the change in what a step of 1 would gain.
func (g *group) add(column int) (gain float64) {
	if g.holds[column] {
		return 0
	}
	g.holds[column], g.members = true, append(g.members, column)
	g.work += 1 + len(g.columns[column].attractions) + len(g.ahead(column))
	for _, p := range g.columns[column].attractions {
		// A link to a member no longer changes, so what the member counted for it is taken back.
		if stretch := g.stretch(column, p); stretch > touching || g.holds[p.column] && stretch >= -touching {
			gain += p.weight
		} else {
			gain -= p.weight
		}
	}
	for _, c := range g.ahead(column) {
		if g.slack(column, c) <= touching {
			gain += g.add(c.column)
		}
	}
	return gain
}

// room returns how far the group can go before it meets another column or a link turns vertical.
func (g *group) room() float64 {
	room := math.Inf(1)
	for _, member := range g.members {
		for _, c := range g.ahead(member) {
			if !g.holds[c.column] {
				room = min(room, g.slack(member, c))
			}
		}
		for _, p := range g.columns[member].attractions {
			if stretch := g.stretch(member, p); !g.holds[p.column] && stretch > touching {
				room = min(room, stretch)
			}
		}
	}
	return room
}

func (g *group) ahead(column int) []clearance {
	if g.direction < 0 {
		return g.columns[column].left
	}
	return g.columns[column].right
}

func (g *group) slack(column int, c clearance) float64 {
	return (g.xs[c.column]-g.xs[column])*g.direction - c.distance
}

// stretch returns how far ahead a link would like its column to be.
func (g *group) stretch(column int, p attraction) float64 {
	return (g.xs[p.column] + p.offset - g.xs[column]) * g.direction
}
