// Package cachereport describes an AOT cache, its assets and its constant-pool entries. It is part of the Hotlens
// program, not of its public interface.
package cachereport

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// summaryRows is the most rows that a summary gives to one ranking.
const summaryRows = 5

// Summary says what takes the space in a cache, what was left out, and how production fared.
func Summary(cache *aot.Cache) []report.Block {
	var p report.Page
	if m := cache.Map; m != nil && len(m.Assets) > 0 {
		addRanking(&p, "Bytes by type", report.TableOf(m.Totals(nil), func(t aot.TypeTotal) report.Row {
			return report.Row{{Text: string(t.Type)}, {Text: words.Bytes(t.Bytes), Right: true}, {Text: words.PlainCount(t.Assets, "asset"), Right: true}}
		}))
	}
	if len(cache.Exclusions) > 0 {
		addRanking(&p, fmt.Sprintf("Classes left out: %d, by root cause", len(cache.Exclusions)),
			report.TableOf(cache.RootCauses(), func(root *aot.Casualty) report.Row {
				return report.Row{{Text: root.Class}, report.NumberCell(root.Total), {Text: root.Reason}}
			}))
	}
	if len(cache.Loads) > 0 {
		heading, detail := cachefig.HitRate(cache)
		addRanking(&p, heading+": "+detail, report.TableOf(cache.MissGroups(), func(g aot.MissGroup) report.Row {
			return report.Row{{Text: g.Origin}, report.NumberCell(len(g.Loads)), {Text: g.Label()}}
		}))
	}
	return p
}

func addRanking(p *report.Page, title string, table report.Block) {
	rest := len(table.Rows) - summaryRows
	table.Rows = table.Rows[:min(len(table.Rows), summaryRows)]
	p.Add(report.Code(title).Indented(1), table.Indented(2))
	for _, more := range report.AndMore(rest) {
		p.Add(more.Indented(2))
	}
}

// Verdict says whether a class is cached, and gives the chain of causes if it is not.
func Verdict(verdict aot.Verdict) []report.Block {
	tones := map[aot.Presence]diagram.Tone{aot.Cached: diagram.Good, aot.NotCached: diagram.Trouble, aot.PresenceUnknown: diagram.Caution}
	var rows []report.Row
	for i, cause := range verdict.Causes {
		rows = append(rows, report.Row{
			{Text: strings.Repeat("   ", i) + "└─ " + cause.Class},
			{Text: cmp.Or(cause.Reason, "no reason in these logs")},
			{At: cause.At, Tone: diagram.Routine},
		})
	}
	title := report.Callout(verdict.Class+": "+verdict.Presence.String(), "", tones[verdict.Presence])
	return []report.Block{title, report.Table(rows...), report.Code(verdict.Explanation)}
}

// Exclusion explains why a class is not in the cache, and returns the lines of the log that say so.
func Exclusion(verdict aot.Verdict) ([]report.Block, []source.Pos) {
	blocks := report.Page(report.Named(words.ShortClass(verdict.Class), verdict.Class))
	if len(verdict.Causes) == 0 || verdict.Presence == aot.Cached {
		blocks.Add(report.Prose(verdict.Explanation))
	}
	if last := len(verdict.Causes) - 1; last >= 0 {
		root, tone := verdict.Causes[last], diagram.Trouble
		meaning, advice, routine := root.Explain()
		if routine {
			tone = diagram.Routine
		}
		if last > 0 {
			meaning = "The cause lies in " + root.Class + ", and not in this class. " + meaning
		}
		blocks.Add(report.Callout("Root cause: "+root.Reason, meaning, tone), report.Prose(advice))
		if last == 0 {
			return blocks, []source.Pos{root.At}
		}
		blocks.Add(report.Heading("Chain, root cause last"))
	}
	var lines []source.Pos
	for _, cause := range verdict.Causes {
		if cause.Version > 0 && cause.Cause != "" {
			cause.Reason += fmt.Sprintf(" (by its %s; its own version is %d)", cause.Relation, cause.Version)
		}
		blocks.Add(report.Code(cause.Class).Linked(report.At(report.AOTCacheView, report.Excluded(cause.Class))), report.Note(cause.Reason))
		lines = append(lines, cause.At)
	}
	return blocks, lines
}
