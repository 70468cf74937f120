package cachereport

import (
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// Reach says why a class is in the cache: the chain from the program's code, and then its Referrers.
func Reach(m *aot.Map, reach aot.Reach, limit int) []report.Block {
	heading := "Chain from the program's code"
	if reach.FromMain {
		heading = "Chain from the main class (inferred)"
	}
	return slices.Concat([]report.Block{report.Prose(words.Reach(reach))}, referenceList(m, heading, reach.Chain, len(reach.Chain)), Referrers(m, reach, limit))
}

// Referrers lists the classes whose pools link to a class, and those that only name it: at most limit of each.
func Referrers(m *aot.Map, reach aot.Reach, limit int) []report.Block {
	return append(referenceList(m, "Linked from ("+words.Number(len(reach.Referrers))+")", reach.Referrers, limit),
		referenceList(m, "Only named by ("+words.Number(len(reach.NamedBy))+")", reach.NamedBy, limit)...)
}

func referenceList(m *aot.Map, heading string, refs []aot.Reference, limit int) []report.Block {
	var p report.Page
	for _, ref := range refs[:min(len(refs), limit)] {
		slot := ref.Slots[0]
		text := fmt.Sprintf("%s #%d %s %s", ref.Pool.Holder, slot.Index, slot.Kind, words.SlotMember(slot))
		if !ref.Linked() {
			text += ", " + slot.State.String()
		}
		place := Subject(m, ref.Pool.Class, ref.Pool.Holder)
		place.Why = true
		p.Add(report.Code(text).Linked(report.At(report.AOTCacheView, place)))
	}
	return report.Section(heading, append(p, report.AndMore(len(refs)-limit)...)...)
}
