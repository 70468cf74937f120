package join

import (
	"context"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/jit"
)

// clue is something in a member that can link it to another. Every link that evidenceWith finds rests on one.
type clue struct {
	kind  clueKind
	id    int
	value int64
	name  string
	clock *contract.Clock
}

type clueKind uint8

const (
	processClue clueKind = iota
	startClue
	addressClue
	compilationClue
	rotationClue
	// repeatClue is a compilation and its fate, which speaks against a link where one clock shows no times.
	repeatClue
	// loneClue and untimedClue are those of a member that has one record, and of one that also has no times.
	loneClue
	untimedClue

	// Each of these links to the kind beside it, and not to its own.
	graphClue
	graphedClue
	consoleClue
	consoleCopyClue
	warningClue
	fullCacheClue
	bannerClue
	crashFileClue
)

// counterpart returns what another member must have for the clue to link them.
func (c clue) counterpart() clue {
	if c.kind >= graphClue {
		c.kind = graphClue + ((c.kind - graphClue) ^ 1)
	}
	return c
}

func (m indexed) clues() []clue {
	var all []clue
	for _, r := range m.Records {
		all = appendClues(all, r)
	}
	for _, graph := range m.Graphs {
		all = append(all, clue{kind: graphClue, id: graph.ID})
	}
	switch prints := len(m.Listings) > 0 || m.PrintedGraphs; {
	case prints && m.CopiesConsole:
		all = append(all, clue{kind: consoleCopyClue})
	case prints:
		all = append(all, clue{kind: consoleClue})
	}
	if crash := m.Crash; crash != nil && crash.HeaderOnly {
		all = append(all, clue{kind: bannerClue, name: crash.Error})
	} else if crash != nil {
		all = append(all, clue{kind: crashFileClue, name: crash.Error})
	}
	if len(m.Records) == 1 {
		all = append(all, clue{kind: loneClue})
		if !m.timed {
			all = append(all, clue{kind: untimedClue})
		}
	}
	return all
}

func appendClues(all []clue, r *contract.Record) []clue {
	if r.VM.PID != 0 {
		all = append(all, clue{kind: processClue, id: r.VM.PID})
	}
	if !r.VM.Start.IsZero() && r.Clock != nil {
		all = append(all, clue{kind: startClue}) // possibleProcesses has compared them
	}
	if r.Sequential {
		all = append(all, clue{kind: rotationClue, name: stemOf(r.File.Path)})
	}
	if len(r.JIT.CodeCache) > 0 && len(r.JIT.Compilations) == 0 {
		all = append(all, clue{kind: warningClue})
	} else if len(r.JIT.CodeCache) > 0 {
		all = append(all, clue{kind: fullCacheClue})
	}
	for _, c := range r.JIT.Compilations {
		if c.ID == jit.Unknown {
			continue
		}
		all = append(all, clue{kind: compilationClue, id: c.ID}, clue{kind: graphedClue, id: c.ID},
			clue{kind: repeatClue, id: c.ID, value: fateOf(c), clock: r.Clock})
		if c.Address != 0 {
			all = append(all, clue{kind: addressClue, id: c.ID, value: int64(c.Address)})
		}
	}
	return all
}

// sharingClues returns the members before i that have a clue in common with it.
func (x *memberIndex) sharingClues(ctx context.Context, i int) bitset {
	for ; x.withClues < i && ctx.Err() == nil; x.withClues++ {
		for _, c := range x.members[x.withClues].clues() {
			x.clues.add(c, x.withClues)
		}
	}
	m := x.members[i]
	var strong []word
	found, repeating := x.having(i), x.having(i)
	for _, c := range m.clues() {
		switch others := x.clues[c.counterpart()]; c.kind {
		case loneClue, untimedClue:
		case repeatClue:
			repeating.add(others)
		case compilationClue, rotationClue:
			found.add(others)
		default:
			strong = append(strong, others...)
		}
	}
	if len(m.Records) == 1 {
		partner := untimedClue
		if !m.timed {
			partner = loneClue
		}
		found.subtract(repeating.intersect(x.having(i).add(x.clues[clue{kind: partner}])))
	}
	return found.add(strong)
}
