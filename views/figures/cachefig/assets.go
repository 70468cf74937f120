// Package cachefig draws what an AOT cache holds, links and leaves out. It is part of the Hotlens program, not of its
// public interface.
package cachefig

import (
	"context"
	"fmt"
	"maps"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

var slotStyles = [...]diagram.Style{
	aot.Archived:   {Tone: diagram.Good, Shape: diagram.Square},
	aot.Reverted:   {Tone: diagram.Trouble, Shape: diagram.Square, Stroke: diagram.Dashed},
	aot.Unresolved: {Tone: diagram.Routine, Shape: diagram.Square, Fill: diagram.Hollow, Stroke: diagram.Dotted},
	aot.Unseen:     {Tone: diagram.Caution, Shape: diagram.Square, Fill: diagram.Hollow, Stroke: diagram.Dotted},
}

// SlotStates is the order in which the states of entries are listed.
var SlotStates = []aot.State{aot.Archived, aot.Reverted, aot.Unresolved, aot.Unseen}

// SlotTone returns the colour of an entry's state.
func SlotTone(state aot.State) diagram.Tone { return slotStyles[state].Tone }

func slotLine(slot *aot.Slot, medium figures.Medium) diagram.Line {
	kind := [...]string{"class", "field", "method", "indy", "string", "handle", "type"}[slot.Kind]
	member := diagram.Span{Text: medium.Fit(words.SlotMember(slot), slotChars)}
	if slot.Kind == aot.StringEntry {
		member.Text = medium.Shorten(words.SlotMember(slot), slotChars)
	}
	sign := [...]string{aot.Unresolved: "·", aot.Archived: "✓", aot.Reverted: "✗", aot.Unseen: "?"}[slot.State]
	if slot.State == aot.Unresolved {
		member.Tone = diagram.Routine
	}
	return diagram.Line{
		{Text: sign, Tone: SlotTone(slot.State)},
		{Text: fmt.Sprintf("%4d ", slot.Index), Bold: true, Tone: member.Tone},
		{Text: fmt.Sprintf("%-7s", kind), Tone: diagram.Routine},
		member,
	}
}

// LinkItem is what a box of a link diagram stands for: a slot of a pool, or else an asset or a class.
type LinkItem struct {
	Pool  *aot.Pool
	Slot  *aot.Slot
	Asset aot.AssetID
	Class string
}

// LinkDiagram is a picture of links, and the meaning of its keys.
type LinkDiagram struct {
	Scene *diagram.Scene
	Items map[diagram.Key]LinkItem
}

// LinkOptions says how much of a link diagram to show. The zero value shows all of one pool, by target.
type LinkOptions struct {
	// ByIndex lists the slots in the pool's order, at the price of long edges.
	ByIndex bool
	// LinksOnly leaves out the entries that are not archived.
	LinksOnly bool
	Search    jvm.Pattern
	// Bundle folds each group of slots into one row in a picture that would have more rows than this, unless 0.
	Bundle int
	// Opened holds the bundles that the user has opened, and the targets that have been grown.
	Opened map[diagram.Key]bool

	medium figures.Medium
}

// drawLinks is figures.Draw for a LinkDiagram.
func drawLinks(opts LinkOptions, draw func(LinkOptions) LinkDiagram) LinkDiagram {
	opts.Opened = maps.Clone(opts.Opened)
	drawn := draw(opts)
	opts.medium = figures.Export
	drawn.Scene.ForExport = func(context.Context) (*diagram.Scene, error) { return draw(opts).Scene, nil }
	return drawn
}

func (o LinkOptions) shows(holder string, slot *aot.Slot) bool {
	if o.LinksOnly && slot.State != aot.Archived {
		return false
	}
	return o.Search.MatchesAll() || o.Search.Match(fmt.Sprintf("#%d %s %s::%s %s", slot.Index, slot.Kind, slot.Class, slot.Name, holder))
}
