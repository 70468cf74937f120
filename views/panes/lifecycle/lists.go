package lifecycle

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report/lifereport"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// lifeRow is a method with what the list sorts and filters it by, worked out once.
type lifeRow struct {
	*jit.Life
	full    string
	trouble int
	// traps is unknown if the log has none at all, since most kinds of log don't tell of them.
	traps int
	// self counts the samples in any version of the method's code, and measured is false if none could have had any.
	self     int64
	measured bool
}

// lifeRows returns the methods in the order given.
func lifeRows(lives []*jit.Life, shares *profile.Shares) []*lifeRow {
	rows := make([]*lifeRow, len(lives))
	hasTraps := slices.ContainsFunc(lives, func(life *jit.Life) bool { return life.Traps > 0 })
	for i, life := range lives {
		rows[i] = &lifeRow{Life: life, full: words.FullName(life.Method), trouble: life.Trouble(), traps: jit.Unknown}
		if hasTraps {
			rows[i].traps = life.Traps
		}
		if shares != nil {
			rows[i].self, rows[i].measured = lifereport.Samples(life, shares)
		}
	}
	return rows
}

// deopts is unknown where there are none, but only a recording tells of the method.
func (r *lifeRow) deopts() int {
	if r.Deopts == 0 && slices.ContainsFunc(r.Versions, func(v *jit.Version) bool { return v.Recorded }) {
		return jit.Unknown
	}
	return r.Deopts
}

func newMethodTable(shares **profile.Shares) *widgets.Table[*lifeRow] {
	type row = *lifeRow
	cpu := views.ShareColumn(views.CPUTitle, shares, func(r row) int64 { return r.self })
	measured := cpu.Cell
	cpu.Cell = func(r row) widgets.Cell {
		if !r.measured {
			return widgets.Cell{Text: words.NotMeasured, Tone: diagram.Routine}
		}
		return measured(r)
	}
	table := widgets.NewTable(
		views.MethodColumn("method", func(r row) *jvm.Method { return r.Method }), cpu,
		widgets.NumberColumn("deopts", 6, diagram.Trouble, (*lifeRow).deopts),
		widgets.NumberColumn("traps", 6, diagram.Caution, func(r row) int { return r.traps }),
		widgets.NumberColumn("versions", 7, diagram.Plain, func(r row) int { return len(r.Versions) }),
	)
	table.Empty = "No method passes the filters."
	return table
}

// breakdownRow is one row of a breakdown, and the versions that it counts.
type breakdownRow struct {
	label    string
	tone     diagram.Tone
	count    int
	part     float32 // of the biggest row
	versions map[*jit.Version]bool
	// method, site and reason are the parts of a trap site's label.
	method       *jvm.Method
	site, reason string
}

// breakdown sums events up by their label.
type breakdown struct {
	rows  []*breakdownRow
	byKey map[string]*breakdownRow
}

func (b *breakdown) add(key, label string, tone diagram.Tone, count int, v *jit.Version) *breakdownRow {
	if b.byKey[key] == nil {
		b.byKey[key] = &breakdownRow{label: label, tone: tone, versions: map[*jit.Version]bool{}}
		b.rows = append(b.rows, b.byKey[key])
	}
	b.byKey[key].count += count
	b.byKey[key].versions[v] = true
	return b.byKey[key]
}

// sorted returns the rows with the routine ones last, and otherwise the commonest first.
func (b *breakdown) sorted() []*breakdownRow {
	most := 1
	for _, s := range b.rows {
		most = max(most, s.count)
	}
	for _, s := range b.rows {
		s.part = float32(s.count) / float32(most)
	}
	slices.SortStableFunc(b.rows, func(x, y *breakdownRow) int { return cmp.Or(cmp.Compare(y.tone, x.tone), y.count-x.count) })
	return b.rows
}

func reasonRows(lives []*jit.Life) []*breakdownRow {
	b := breakdown{byKey: map[string]*breakdownRow{}}
	for _, life := range lives {
		for _, v := range life.Versions {
			label, tone := words.EndText(v), diagram.Trouble
			if label == "" {
				continue
			}
			if v.Ending == nil || v.Ending.Routine {
				tone = diagram.Routine
			} else if v.Ending.ByFlightRecorder() {
				label, tone = words.FlightRecorderStart, diagram.Routine
			}
			b.add(label, label, tone, 1, v)
		}
	}
	return b.sorted()
}

func trapRows(lives []*jit.Life, library *classes.Library) []*breakdownRow {
	b := breakdown{byKey: map[string]*breakdownRow{}}
	for _, life := range lives {
		for _, v := range life.Versions {
			for _, site := range v.TrapSites() {
				method, key, where := life.Method, "", ""
				switch {
				case site.Resumed:
					// Many guards resume at one place, and nothing matches them across compilations.
					if where = words.CompileID(v.Compilation); site.DebugID != 0 {
						where += fmt.Sprintf(", debug id %d", site.DebugID)
					}
					key = where
					if len(site.Frames) > 0 {
						key += words.FrameText(site.Frames[0])
					}
				case len(site.Frames) > 0:
					method, key = site.Frames[0].Method, fmt.Sprintf("@%d", site.Frames[0].BCI)
					where = cmp.Or(library.FrameLine(v.Compilation, site.Frames), key)
				default:
					method = nil
				}
				label := site.Reason
				if where != "" {
					label += " " + words.ShortName(method) + " " + where
				}
				row := b.add(site.Reason+words.WholeName(method)+key, label, diagram.Plain, site.Count, v)
				row.method, row.site, row.reason = method, cmp.Or(row.site, where), site.Reason
			}
		}
	}
	return b.sorted()
}

func newReasonTable() *widgets.Table[*breakdownRow] {
	return newBreakdownTable(widgets.TextColumn("invalidated as", views.NameChars, 1, func(s *breakdownRow) widgets.Cell {
		return widgets.Cell{Text: s.label, Tone: s.tone}
	}))
}

func newTrapTable() *widgets.Table[*breakdownRow] {
	type row = *breakdownRow
	return newBreakdownTable(views.MethodColumn("method", func(s row) *jvm.Method { return s.method }),
		widgets.TextColumn("reason", 11, 0, func(s row) widgets.Cell { return widgets.Cell{Text: s.reason} }),
		widgets.TextColumn("site", 22, 0, func(s row) widgets.Cell { return widgets.Cell{Text: s.site, Tone: diagram.Routine} }).AsOptional())
}

// newBreakdownTable puts the count after the first column.
func newBreakdownTable(columns ...widgets.Column[*breakdownRow]) *widgets.Table[*breakdownRow] {
	count := widgets.NumberColumn("times", 5, diagram.Plain, func(s *breakdownRow) int { return s.count })
	count.Cell = func(s *breakdownRow) widgets.Cell { return widgets.Cell{Text: words.Number(s.count), Share: s.part} }
	table := widgets.NewTable(slices.Insert(columns, 1, count)...)
	table.Empty = "The log has none. Traps show in LogCompilation, in -Xlog:deoptimization=debug and in recordings from JDK 14 on."
	return table
}

// successorOf returns the row of a newer breakdown that stands for the same thing as old, or nil.
func successorOf(old *breakdownRow, rows []*breakdownRow) *breakdownRow {
	for _, s := range rows {
		if old != nil && s.label == old.label {
			return s
		}
	}
	return nil
}
