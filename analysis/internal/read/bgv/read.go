// Package bgv reads the graphs that Graal dumps, in versions 6 to 8 of its binary format. Nothing in a dump has a
// length, so one pass walks all of it for an index, and a graph is decoded when it is needed.
package bgv

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/source"
)

// Magic starts a dump.
const Magic = "BIGV"

const oldestVersion, newestVersion = 6, 8

// dump is what it takes to decode any part of a file. It doesn't change once that is indexed.
type dump struct {
	file    *source.File
	version byte
	pool    pool
	events
}

// indexer finds the groups and graphs of a file.
type indexer struct {
	*decoder
	grouper
	// ids and linked are those of the graph being read, and are kept for their memory.
	ids, linked []int32
	// dropped holds the graphs that have edges to missing nodes.
	dropped []source.Pos
}

// Read indexes a dump. With an error it also returns what came before.
func Read(ctx context.Context, file *contract.File) (contract.Contents, error) {
	f := &dump{file: file.File}
	x := &indexer{decoder: f.decoder(ctx, 0, file.Size())}
	x.indexing = true
	x.take(len(Magic))
	f.version = x.u8()
	if minor := x.u8(); x.ok() && (f.version < oldestVersion || f.version > newestVersion) {
		return contract.Contents{Explained: true, Notices: []source.Notice{{Severity: source.Error, Text: fmt.Sprintf(
			"This Graal dump is in version %d.%d of the format. Hotlens reads versions %d to %d, which JDK 11 and later write.",
			f.version, minor, oldestVersion, newestVersion)}}}, nil
	}
	var last record
	var lastWhole []source.Pos
	for x.ok() && x.offset() < x.end {
		at := x.pos()
		if last = x.record(); x.ok() {
			x.index(last, at)
		}
		if x.ok() {
			lastWhole = []source.Pos{at}
		}
		file.OnRead(int(x.offset() - at.Offset))
	}
	file.SetEvents(f.blocks, f.starts, f.describe)

	found := contract.Contents{Runs: x.runs(file.File)}
	if x.err != nil && !errors.Is(x.err, errCut) && !errors.Is(x.err, errDamaged) {
		return found, x.err
	}
	if len(x.dropped) > 0 {
		found.Notices = append(found.Notices, scan.NewNotice(source.Warning, "Edges to nodes that a graph lacks were left out.", x.dropped...))
	}
	if fault := x.fault(last, len(found.Runs) > 0); fault != "" {
		found.Notices, found.Explained = append(found.Notices, scan.NewNotice(source.Warning, fault, lastWhole...)), true
	}
	return found, nil
}

// fault says what is wrong with the end of a file, or returns "".
func (x *indexer) fault(last record, hasGraphs bool) string {
	const why = " The JVM may have exited, been killed or still be running."
	switch {
	case errors.Is(x.err, errDamaged):
		return fmt.Sprintf("Reading stopped because %v. Any graphs ahead of that were kept.", x.err)
	case !hasGraphs:
		return "The Graal dump ends before its first graph is complete." + why
	case x.err != nil && last.tag == recordGraph && len(last.properties) > 0:
		return fmt.Sprintf("The graph %q is cut short and was left out; the complete graphs were kept.", last.name) + why
	case x.err != nil || len(x.open) > 0:
		return "The file is cut short inside a compilation, whose later graphs may be missing." + why
	}
	return ""
}

func (x *indexer) index(r record, at source.Pos) {
	x.dump.addRecord(at.Offset, x.offset())
	switch r.tag {
	case recordDocument:
		x.describeVM(r.properties)
	case recordGroup:
		if x.openGroup(r, at); len(x.open) > maxNesting {
			x.damaged("groups nest more than %d deep", maxNesting)
		}
	case recordClose:
		x.open = x.open[:max(0, len(x.open)-1)]
	case recordGraph:
		x.graph(r, at)
	}
}

func (x *indexer) graph(r record, at source.Pos) {
	start, hasStart := x.offset(), false
	x.ids, x.linked = x.ids[:0], x.linked[:0]
	x.nodes(keepNone, func(n *node) {
		x.dump.addNode(n.offset, x.offset(), len(x.ids))
		x.ids, hasStart = append(x.ids, n.id), hasStart || n.class.isStart()
		for _, l := range n.links {
			x.linked = append(x.linked, l.to)
		}
	})
	blocks := x.blocks()
	slices.Sort(x.ids)
	if count := len(x.ids); x.ok() && len(slices.Compact(x.ids)) < count {
		x.damaged("two nodes of a graph have one id")
	}
	if !x.ok() {
		return
	}
	edges := 0
	for _, id := range x.linked {
		if _, found := slices.BinarySearch(x.ids, id); found {
			edges++
		}
	}
	if edges < len(x.linked) {
		x.dropped = append(x.dropped, at)
	}
	e := extent{dump: x.dump, start: start, end: x.offset(), hasControl: hasStart, hasBlocks: hasStart && fresh(blocks, x.ids)}
	x.addPhase(r, e, ir.Phase{Name: r.name, Nodes: len(x.ids), Edges: edges, HasBlocks: e.hasBlocks, At: at, Load: e.load})
}
