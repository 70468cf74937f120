package cachereport

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// MissGroup describes the classes that missed the cache for one cause, and came from one place.
func MissGroup(cache *aot.Cache, g aot.MissGroup) []report.Block {
	p := report.Page{report.Title(g.Origin), report.Callout(words.Count(len(g.Loads), "class")+": "+g.Label(), g.Explain(), diagram.Caution)}
	if g.Cause == aot.MissExcluded {
		p.Add(report.Prose("Select a class for its reason and root cause."))
	}
	source := g.Loads[0].Source
	p.FieldIf(!slices.ContainsFunc(g.Loads, func(l aot.Load) bool { return l.Source != source }), "Source", source)
	heading, detail := cachefig.HitRate(cache)
	return append(p, report.Section("Whole run", report.Prose(heading+": "+detail+"."))...)
}

// Misses lists every class that a production run loaded from elsewhere, by origin and cause.
func Misses(cache *aot.Cache) []report.Block {
	heading, detail := cachefig.HitRate(cache)
	p := report.Page{report.Title(heading + ": " + detail)}
	explained := map[string]bool{}
	for _, g := range cache.MissGroups() {
		p.Add(report.Gap(), report.Title(fmt.Sprintf("%s: %s (%s)", g.Origin, g.Label(), words.Number(len(g.Loads)))))
		if text := g.Explain(); !explained[text] {
			explained[text] = true
			p.Add(report.Note(text).Indented(1))
		}
		p.Add(report.TableOf(g.Loads, func(load aot.Load) report.Row {
			return report.Row{{Text: load.Class}, {At: load.At, Tone: diagram.Routine}}
		}).Indented(1))
	}
	return p
}

// Exclusions lists every class that was left out, under its root cause and that one's reason.
func Exclusions(cache *aot.Cache) []report.Block {
	var p report.Page
	for i, group := range cache.ByReason() {
		if i > 0 {
			p.Add(report.Gap())
		}
		p.Add(report.Title(cmp.Or(group.Reason, "No reason in these logs") + ": " + words.Count(group.Total, "class")))
		explained := map[string]bool{"": true}
		var rows []report.Row
		for _, root := range group.Roots {
			meaning, advice, _ := root.Explain()
			for _, text := range []string{meaning, advice} {
				if !explained[text] {
					explained[text] = true
					p.Add(report.Note(text).Indented(1))
				}
			}
			rows = casualtyRows(rows, root, "")
		}
		p.Add(report.Table(rows...).Indented(1))
	}
	return p
}

func casualtyRows(rows []report.Row, c *aot.Casualty, indent string) []report.Row {
	note := ""
	switch {
	case c.Cause != "":
		note = "by its " + c.Relation
	case c.Version > 0:
		note = fmt.Sprintf("version %d", c.Version)
	case c.IsProxy() && c.MayBeOld():
		note = "by one of its interfaces"
	}
	rows = append(rows, report.Row{{Text: indent + c.Class}, {Text: note, Tone: diagram.Routine}, {At: c.At, Tone: diagram.Routine}})
	const deepest = 40 // a chain in a log can be of any length
	if indent = "   " + cmp.Or(indent, "└─ "); len(indent) > deepest {
		indent = indent[3:]
	}
	for _, taken := range c.Taken {
		rows = casualtyRows(rows, taken, indent)
	}
	return rows
}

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
	return report.Section(heading, report.List(refs, limit, func(ref aot.Reference) report.Block {
		slot := ref.Slots[0]
		text := fmt.Sprintf("%s #%d %s %s", ref.Pool.Holder, slot.Index, slot.Kind, words.SlotMember(slot))
		if !ref.Linked() {
			text += ", " + slot.State.String()
		}
		place := Subject(m, ref.Pool.Class, ref.Pool.Holder)
		place.Why = true
		return report.Code(text).Linked(report.At(report.AOTCacheView, place))
	})...)
}
