package compare

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
)

// selection is the view's subject: a change between two runs, and a box of its picture.
type selection struct {
	runs   runPair
	change identity
	key    diagram.Key
}

// identity finds a change again in a later report.
type identity struct {
	topic topic
	// These tell apart the changes of one topic. They can shift as a run grows.
	oldAt, newAt int64
}

type topic struct {
	kind           compare.Kind
	method, callee jvm.Method
	name           string
}

func identify(c *compare.Change) identity {
	none := &jvm.Method{}
	return identity{topic{c.Kind, *cmp.Or(c.Method, none), *cmp.Or(c.Callee, none), c.Name}, c.Old.At.Offset, c.New.At.Offset}
}

// find returns the change itself, or else the first of its topic, or nil.
func (id identity) find(changes []*compare.Change) *compare.Change {
	return firstPassing(changes,
		func(c *compare.Change) bool { return identify(c) == id },
		func(c *compare.Change) bool { return identify(c).topic == id.topic })
}

// changeAt returns the change that best answers a spot, or nil.
func (p *Pane) changeAt(spot report.Spot) *compare.Change {
	if spot.Method == nil {
		return firstPassing(p.changes.all, func(c *compare.Change) bool { return spot.Class != "" && c.Name == jvm.StableClass(spot.Class) })
	}
	compiled := spot.Method
	if len(spot.Frames) > 0 {
		compiled = spot.Frames[len(spot.Frames)-1].Method
	}
	same := func(a, b *jvm.Method) bool { return a != nil && b != nil && a.SameAcrossRuns(*b) }
	return firstPassing(p.changes.all,
		func(c *compare.Change) bool {
			return same(c.Callee, spot.Method) && same(c.Method, compiled)
		},
		func(c *compare.Change) bool { return same(c.Method, spot.Method) },
		func(c *compare.Change) bool { return same(c.Callee, spot.Method) })
}

// firstPassing returns the first change that passes the earliest test that any passes, or nil.
func firstPassing(changes []*compare.Change, tests ...func(*compare.Change) bool) *compare.Change {
	for _, test := range tests {
		if i := slices.IndexFunc(changes, test); i >= 0 {
			return changes[i]
		}
	}
	return nil
}

// packageKeyOf returns the row of the chart that a cache's change belongs to.
func packageKeyOf(c *compare.Change) diagram.Key {
	if c.Kind == compare.PackageSizeChanged {
		return cachefig.PackageKey(c.Name)
	}
	return cachefig.PackageKey(jvm.Package(c.Name))
}
