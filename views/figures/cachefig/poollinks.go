package cachefig

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

// The measures of a link diagram.
const (
	slotRow     = 24
	slotChars   = 30 // of a slot's member, which follows slotLead characters
	slotLead    = 13
	targetChars = 26
	linkGap     = 46
	bandGap     = 8
)

var (
	targetClassStyle  = diagram.Style{Tone: diagram.Accent, Shape: diagram.Square}
	targetMemberStyle = diagram.Style{Tone: diagram.Accent, Shape: diagram.Square, Fill: diagram.Hollow}
)

const bundleSuffix = " bundle"

// IsBundle reports whether a key is that of a row which stands for several slots.
func IsBundle(key diagram.Key) bool { return strings.HasSuffix(string(key), bundleSuffix) }

func slotKey(pool diagram.Key, slot *aot.Slot) diagram.Key {
	return pool + diagram.Key(fmt.Sprintf("#%d.%d", slot.Index, slot.RawIndex))
}

// PoolLinks draws a constant pool as a column of slots, with an edge from each link to its target. Targets are
// grouped by class, and one that has been grown has its own pool beside it.
func PoolLinks(cache *aot.Cache, pool *aot.Pool, opts LinkOptions) LinkDiagram {
	return drawLinks(opts, func(opts LinkOptions) LinkDiagram { return poolLinks(cache, pool, opts) })
}

func poolLinks(cache *aot.Cache, pool *aot.Pool, opts LinkOptions) LinkDiagram {
	d := poolDrawing{
		cache: cache, medium: opts.medium,
		slotWidth: (slotLead+slotChars)*diagram.CharWidth + 2*diagram.PaddingX, targetWidth: targetChars*diagram.CharWidth + 2*diagram.PaddingX + 4,
	}
	draw := func() {
		d.LinkDiagram = LinkDiagram{Scene: &diagram.Scene{}, Items: map[diagram.Key]LinkItem{}}
		d.pool(figures.RootKey, pool, opts, diagram.Point{})
	}
	if draw(); d.medium == figures.Export {
		draw() // now that the columns have grown to their longest rows
	}
	d.Scene.Title = "Constant pool of " + pool.Holder
	d.Scene.Subtitle = words.CountOf(pool.Links(), len(pool.Slots), "entry") + " archived"
	if len(pool.Slots) > 0 {
		d.Scene.Subtitle += ", linked by " + pool.Slots[0].Basis.String()
	}
	for _, state := range SlotStates {
		d.Scene.Legend = append(d.Scene.Legend, diagram.LegendEntry{Label: state.String(), Style: slotStyles[state]})
	}
	d.Scene.Legend = append(figures.LegendFor(d.Scene.Boxes, d.Scene.Legend), diagram.LegendEntry{Label: "target", Style: targetClassStyle})
	return d.LinkDiagram
}

type poolDrawing struct {
	LinkDiagram
	cache                  *aot.Cache
	medium                 figures.Medium
	slotWidth, targetWidth float32
}

// row adds a box in a column of the width. In an export, it widens a column that is too narrow.
func (d *poolDrawing) row(box diagram.Box, item LinkItem, at diagram.Point, width *float32) int {
	if d.medium == figures.Export {
		*width = max(*width, diagram.Measure(box.Lines...).W)
	}
	box.Rect = diagram.Rect{X: at.X, Y: at.Y, W: *width, H: slotRow}
	d.Scene.Boxes, d.Items[box.Key] = append(d.Scene.Boxes, box), item
	return len(d.Scene.Boxes) - 1
}

func (d *poolDrawing) join(from, to int, tone diagram.Tone) {
	a, b := d.Scene.Boxes[from].Rect, d.Scene.Boxes[to].Rect
	start, end := diagram.Point{X: a.Right(), Y: a.Center().Y}, diagram.Point{X: b.X, Y: b.Center().Y}
	middle := (start.X + end.X) / 2
	d.Scene.Edges = append(d.Scene.Edges, diagram.Edge{
		From: from, To: to, Curved: true, Arrow: true, Tone: tone,
		Points: []diagram.Point{start, {X: middle, Y: start.Y}, {X: middle - 6, Y: end.Y}, end},
	})
}

// pool draws a pool from its top left corner, and returns its title's box and the y below all that it drew.
func (d *poolDrawing) pool(key diagram.Key, pool *aot.Pool, opts LinkOptions, at diagram.Point) (title int, bottom float32) {
	title = d.row(diagram.Box{Key: key, Style: diagram.Style{Tone: diagram.Accent, Fill: diagram.Solid}, Tip: pool.Holder, Lines: []diagram.Line{
		{{Text: d.medium.Fit(words.ShortClass(pool.Holder), 28), Bold: true}, {Text: " constant pool"}},
	}}, LinkItem{Pool: pool, Asset: pool.Class, Class: pool.Holder}, at, &d.slotWidth)
	at.Y += slotRow + bandGap
	groups, total := groupSlots(d.cache.Map, pool, opts), 0
	for _, group := range groups {
		total += len(group.slots)
	}
	sources, gap := map[*aot.Slot]int{}, float32(linkGap)
	bottom = at.Y
	if opts.ByIndex {
		gap += min(240, 3*float32(total))
		for i := range pool.Slots {
			if slot := &pool.Slots[i]; opts.shows("", slot) {
				sources[slot] = d.slot(key, pool, slot, diagram.Point{X: at.X, Y: bottom})
				bottom += slotRow
			}
		}
	}
	y := at.Y
	for _, group := range groups {
		groupKey := key + diagram.Key(fmt.Sprintf("/%s %s %d", group.state, group.class, group.asset))
		bundled := !opts.ByIndex && opts.Bundle > 0 && total > opts.Bundle && len(group.slots) > 2
		folded, left, targetsAt := bundled && !opts.Opened[groupKey+bundleSuffix], y, y
		if opts.ByIndex {
			targetsAt = max(y, d.Scene.Boxes[sources[group.slots[len(group.slots)/2]]].Rect.Y-slotRow)
		} else {
			left = d.band(key, groupKey, pool, group, bundled, folded, sources, diagram.Point{X: at.X, Y: y})
		}
		if group.state == aot.Archived {
			left = max(left, d.targets(groupKey, group, folded, sources, opts, diagram.Point{X: at.X + d.slotWidth + gap, Y: targetsAt}))
		}
		y = left + bandGap
	}
	return title, max(bottom, y-bandGap)
}

func (d *poolDrawing) slot(key diagram.Key, pool *aot.Pool, slot *aot.Slot, at diagram.Point) int {
	box := diagram.Box{Key: slotKey(key, slot), Style: slotStyles[slot.State], Lines: []diagram.Line{slotLine(slot, d.medium)}, Tip: words.SlotMember(slot) + words.Signature(slot.Descriptor)}
	return d.row(box, LinkItem{Pool: pool, Slot: slot, Asset: aot.NoAsset}, at, &d.slotWidth)
}

// band draws a group's slots, notes the box from which each one's edge starts, and returns the y below them.
func (d *poolDrawing) band(key, groupKey diagram.Key, pool *aot.Pool, group *slotGroup, bundled, folded bool, sources map[*aot.Slot]int, at diagram.Point) float32 {
	if bundled {
		box := diagram.Box{Key: groupKey + bundleSuffix, Style: slotStyles[group.state], Fold: diagram.Unfolded, Lines: []diagram.Line{
			{{Text: words.Count(len(group.slots), "entry") + " " + group.state.String(), Tone: SlotTone(group.state), Bold: true}},
		}}
		if folded {
			box.Fold = diagram.Folded
		}
		bundle := d.row(box, LinkItem{Asset: group.asset, Class: group.class}, at, &d.slotWidth)
		if at.Y += slotRow; folded {
			sources[group.slots[0]] = bundle
			return at.Y
		}
	}
	for _, slot := range group.slots {
		sources[slot] = d.slot(key, pool, slot, at)
		at.Y += slotRow
	}
	return at.Y
}

// targets draws a group's class with the members that are linked to, and returns the y below them.
func (d *poolDrawing) targets(key diagram.Key, group *slotGroup, folded bool, sources map[*aot.Slot]int, opts LinkOptions, at diagram.Point) float32 {
	box := diagram.Box{Key: key, Style: targetClassStyle, Tip: group.class, Lines: []diagram.Line{
		{{Text: d.medium.Fit(cmp.Or(words.ShortClass(group.class), "heap objects"), targetChars), Bold: true}},
	}}
	next, grown := PoolOf(d.cache, group.asset, group.class), float32(0)
	if next != nil && len(next.Slots) > 0 {
		box.Fold = diagram.Folded
		if opts.Opened[key] {
			box.Fold = diagram.Unfolded
		} else if d.medium == figures.Export {
			box.Lines[0] = append(box.Lines[0], diagram.Span{Text: " · " + words.Count(len(next.Slots), "entry") + " not drawn", Tone: diagram.Routine})
		}
	}
	header := d.row(box, LinkItem{Pool: next, Asset: group.asset, Class: group.class}, at, &d.targetWidth)
	if box.Fold == diagram.Unfolded {
		var title int
		further := LinkOptions{LinksOnly: true, Bundle: 24, Opened: opts.Opened}
		title, grown = d.pool(key+">", next, further, diagram.Point{X: at.X + d.targetWidth + linkGap, Y: at.Y})
		d.join(header, title, diagram.Accent)
	}
	if folded {
		d.join(sources[group.slots[0]], header, diagram.Good)
		return max(grown, at.Y+slotRow)
	}
	members := map[diagram.Key]int{}
	for _, slot := range group.slots {
		to := header
		if slot.Kind != aot.ClassEntry {
			member := d.member(key, slot)
			if _, drawn := members[member.Key]; !drawn {
				at.Y += slotRow
				members[member.Key] = d.row(member, LinkItem{Asset: slot.Target, Class: group.class}, at, &d.targetWidth)
			}
			to = members[member.Key]
		}
		d.join(sources[slot], to, diagram.Good)
	}
	return max(grown, at.Y+slotRow)
}

func (d *poolDrawing) member(group diagram.Key, slot *aot.Slot) diagram.Box {
	name, detail := slot.Name, words.Signature(slot.Descriptor)
	if slot.Kind > aot.IndyEntry && slot.Target != aot.NoAsset {
		name, detail = words.AssetName(d.cache.Map, slot.Target), ""
	}
	line := diagram.Line{{Text: d.medium.Fit(name, targetChars)}}
	if room := d.medium.Limit(targetChars) - line.Len(); room >= min(len(detail), 10) {
		line = append(line, diagram.Span{Text: diagram.Shorten(detail, room), Tone: diagram.Routine})
	}
	return diagram.Box{
		Key:   group + diagram.Key(fmt.Sprintf(":%d %s%s", slot.Target, slot.Name, slot.Descriptor)),
		Style: targetMemberStyle, Tip: name + detail, Lines: []diagram.Line{line},
	}
}
