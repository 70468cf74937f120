package bgv

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/hotlens/hotlens/analysis/source"
)

// events lets positions show as text: each record is an event, and so is each node of a graph.
type events struct {
	blocks []source.EventBlock
	// records holds the offsets of the records, each of which is a block by itself.
	records []int64
	count   int
}

const nodesInBlock = 64

func (e *events) addRecord(start, end int64) {
	e.blocks, e.records = append(e.blocks, source.EventBlock{Start: start, End: end, Before: e.count}), append(e.records, start)
	e.count++
}

// addNode adds the node that has a place in its graph.
func (e *events) addNode(start, end int64, place int) {
	if place%nodesInBlock == 0 {
		e.blocks = append(e.blocks, source.EventBlock{Start: start, Before: e.count})
	}
	e.blocks[len(e.blocks)-1].End = end
	e.count++
}

func (e *events) isRecord(offset int64) bool {
	_, found := slices.BinarySearch(e.records, offset)
	return found
}

func (f *dump) starts(b source.EventBlock) ([]int64, error) {
	if f.isRecord(b.Start) {
		return []int64{b.Start}, nil
	}
	var starts []int64
	d := f.decoder(context.Background(), b.Start, b.End)
	for n := new(node); d.offset() < b.End && d.node(n, keepNone); {
		starts = append(starts, n.offset)
	}
	return starts, d.err
}

// describe words the event at an offset.
func (f *dump) describe(start int64) (string, error) {
	i, _ := slices.BinarySearchFunc(f.blocks, start+1, func(b source.EventBlock, end int64) int { return cmp.Compare(b.End, end) })
	d := f.decoder(context.Background(), start, f.blocks[i].End)
	var line text
	var all properties
	if f.isRecord(start) {
		r := d.record()
		if !d.ok() {
			return "", d.err
		}
		line.add([...]string{"group", "graph", "end of group", "document"}[r.tag])
		if all = r.properties; r.name != "" {
			line.add(" ", strconv.Quote(r.name))
		}
	} else if n := new(node); d.node(n, keepAll) {
		line.add("  node ", strconv.Itoa(int(n.id)), " ", n.class.name)
		for _, l := range n.links {
			line.add(" ", l.port.name, "→", strconv.Itoa(int(l.to)))
		}
		all = n.properties
	}
	for _, p := range all {
		line.add(" ", p.name, "=", valueText(p.value))
	}
	return line.String(), d.err
}
