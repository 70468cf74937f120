package code

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/mutation"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/figures/codefig"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// mutantRow is the heading of a group, a mutant, or one of a mutant's methods.
type mutantRow struct {
	label   string
	depth   int
	verdict asm.Verdict
	// result is the one that decides the verdict.
	result *asm.Result
}

// mutants compares one run, the original, with all the others.
type mutants struct {
	pane      *Pane
	original  *widgets.Select
	table     *widgets.Table[*mutantRow]
	content   fyne.CanvasObject
	comparing views.Task

	runs, others []*analysis.Run
	names        words.FileNames
	results      []asm.Result
	judged       mutation.Judgement
	started      bool
	// silent holds the paths of the mutants that printed nothing.
	silent []string
}

func newMutants(p *Pane) *mutants {
	m := &mutants{pane: p}
	m.original = widgets.NewSelect(func() {
		m.started = false
		m.refresh()
	})
	m.table = widgets.NewTable(
		widgets.TextColumn("mutant", 16, 1, func(r *mutantRow) widgets.Cell {
			return widgets.Cell{Text: r.label, Bold: r.depth == 0, Nested: r.depth > 0, Depth: max(0, r.depth-1)}
		}).Unsorted(),
		widgets.TextColumn("verdict", 12, 0, func(r *mutantRow) widgets.Cell {
			if r.depth == 0 {
				return widgets.Cell{}
			}
			return widgets.Cell{Text: r.verdict.String(), Tone: codefig.VerdictLook(r.verdict).Tone}
		}).Unsorted(),
	)
	m.table.Remember(p.Arrangement(), "code.mutants")
	m.table.OnSelect = m.show
	m.content = widgets.Border(container.NewPadded(widgets.Border(nil, nil, widget.NewLabel("Original"), nil, m.original)), nil, nil, nil, m.table)
	return m
}

func (m *mutants) nameOf(run *analysis.Run) string { return m.names.Run(run) }

func (m *mutants) reset() {
	m.comparing.Cancel()
	m.table.SetRows(nil)
	m.runs = slices.DeleteFunc(slices.Clone(m.pane.ws.Runs), func(run *analysis.Run) bool { return len(run.Listings) == 0 })
	m.names = words.NamesAmong(m.runs)
	m.others, m.results, m.judged, m.started = nil, nil, mutation.Judgement{}, false
	m.original.Options, m.original.Selected = nil, ""
	var listed []string
	for _, run := range m.runs {
		m.original.Options = append(m.original.Options, fmt.Sprintf("%d: %s", run.Index, m.nameOf(run)))
		listed = append(listed, run.Listings[0].At.File.Path)
	}
	m.silent = m.pane.ws.SilentFiles(listed, nil)
	// A file that calls itself the original is a better first guess than the run that happens to be open.
	named := slices.IndexFunc(m.runs, func(run *analysis.Run) bool {
		folder, file := filepath.Split(strings.ToLower(m.nameOf(run)))
		return strings.HasPrefix(file, "original.") || filepath.Clean(folder) == "original"
	})
	if named < 0 {
		named = slices.Index(m.runs, m.pane.run)
	}
	if named >= 0 {
		m.original.Selected = m.original.Options[named]
	}
	m.original.Refresh()
}

func (m *mutants) refresh() {
	m.table.Empty = "Drop the listings of the original and a folder with those of its mutants, a file for each. " +
		"With its class files beside it, each is judged by the methods that it changes."
	if m.started || len(m.runs) < 2 {
		m.fill()
		return
	}
	m.started = true
	original := m.runs[max(0, m.original.SelectedIndex())]
	others := slices.DeleteFunc(slices.Clone(m.runs), func(run *analysis.Run) bool { return run == original })
	listings, sides := make([][]*asm.Listing, len(others)), make([]mutation.Side, len(others))
	for i, run := range others {
		listings[i], sides[i] = run.Listings, sideOf(run)
	}
	m.comparing.Start(m.pane, "Comparing "+words.Count(len(others), "mutant"), func(ctx context.Context) (func(), error) {
		results, err := asm.CompareAll(ctx, original.Listings, listings, jvm.Pattern{})
		if err != nil {
			return nil, err
		}
		judged, err := mutation.Judge(ctx, sideOf(original), sides)
		judged.Temper(results)
		return func() {
			m.others, m.results, m.judged = others, results, judged
			if m.fill(); judged.Note != "" {
				m.pane.Say(judged.Note)
			}
		}, err
	})
}

func sideOf(run *analysis.Run) mutation.Side {
	return mutation.Side{Path: run.Listings[0].At.File.Path, Listings: run.Listings}
}

// judgedRows lists the mutants that were judged by their class files, each above its methods. Those that are
// different are grouped where the code of all those methods matches.
func (m *mutants) judgedRows() []*mutantRow {
	var groups []*mutantGroup
	bySignature := map[string]*mutantGroup{}
	for i, mutant := range m.judged.Mutants {
		rows, signature := []*mutantRow{{m.nameOf(m.others[i]), 1, mutant.Verdict, &mutant.Results[0]}}, mutant.Verdict.String()
		for j, result := range mutant.Results {
			if result.Method != nil {
				rows = append(rows, &mutantRow{words.ShortName(result.Method), 2, result.Verdict, &mutant.Results[j]})
			}
			switch {
			case mutant.Verdict != asm.Different:
			case result.Group == asm.Unknown:
				signature += fmt.Sprint(" only ", i)
			default:
				signature += fmt.Sprint(" ", words.WholeName(result.Method), result.Group)
			}
		}
		if bySignature[signature] == nil {
			bySignature[signature] = new(mutantGroup)
			groups = append(groups, bySignature[signature])
		}
		group := bySignature[signature]
		group.mutants, group.rows = group.mutants+1, append(group.rows, rows...)
	}
	var byVerdict [asm.Different][]*mutantRow
	groups = slices.DeleteFunc(groups, func(group *mutantGroup) bool {
		verdict := group.rows[0].verdict
		if verdict != asm.Different {
			byVerdict[verdict] = append([]*mutantRow{{label: words.Number(group.mutants) + " " + verdict.String()}}, group.rows...)
		}
		return verdict != asm.Different
	})
	return slices.Concat(byVerdict[asm.Same], byVerdict[asm.Inconclusive], underHeadings(groups))
}

// mutantGroup is the mutants whose code matches each other's in every method.
type mutantGroup struct {
	likeOriginal bool
	mutants      int
	rows         []*mutantRow
}

func (m *mutants) groups() []*mutantGroup {
	pattern := jvm.NewPattern(m.pane.filter.Text)
	byMutant := make([][]*asm.Result, len(m.others))
	for i := range m.results {
		if result := &m.results[i]; pattern.Match(words.FullName(result.Method)) {
			byMutant[result.Other] = append(byMutant[result.Other], result)
		}
	}
	var groups []*mutantGroup
	bySignature := map[string]*mutantGroup{}
	for mutant, results := range byMutant {
		if len(results) == 0 {
			continue
		}
		worst := slices.MaxFunc(results, func(a, b *asm.Result) int { return cmp.Compare(a.Verdict, b.Verdict) })
		rows, signature := []*mutantRow{{m.nameOf(m.others[mutant]), 1, worst.Verdict, worst}}, ""
		for _, result := range results {
			if !result.CodeMatches {
				signature += fmt.Sprint(result.Method, result.Group, ";")
			}
			if result.Verdict == worst.Verdict && worst.Verdict != asm.Same {
				rows = append(rows, &mutantRow{words.ShortName(result.Method), 2, result.Verdict, result})
			}
		}
		if bySignature[signature] == nil {
			bySignature[signature] = &mutantGroup{likeOriginal: signature == ""}
			groups = append(groups, bySignature[signature])
		}
		group := bySignature[signature]
		if group.mutants++; group.likeOriginal && len(rows) > 2 {
			rows = rows[:1] // the original's own doubts would repeat under each of them
		}
		group.rows = append(group.rows, rows...)
	}
	return groups
}

func underHeadings(groups []*mutantGroup) []*mutantRow {
	var matching, alike, alone []*mutantRow
	for _, group := range groups {
		switch {
		case group.likeOriginal:
			matching = append([]*mutantRow{{label: words.Number(group.mutants) + " like the original"}}, group.rows...)
		case group.mutants > 1:
			alike = append(append(alike, &mutantRow{label: words.Number(group.mutants) + " like each other"}), group.rows...)
		case len(alone) == 0:
			alone = append([]*mutantRow{{label: "like no other"}}, group.rows...)
		default:
			alone = append(alone, group.rows...)
		}
	}
	return slices.Concat(matching, alike, alone)
}

func (m *mutants) fill() {
	var rows, silent []*mutantRow
	var judged string
	switch {
	case m.pane.filter.Text != "":
		rows, judged = underHeadings(m.groups()), ", judged by these methods"
	case m.judged.Mutants != nil:
		rows, judged = m.judgedRows(), ", judged by changed methods"
	default:
		rows, judged = underHeadings(m.groups()), ", judged by all methods"
	}
	if len(m.silent) > 0 {
		silent = []*mutantRow{{label: words.Number(len(m.silent)) + " with no code"}}
	}
	for _, path := range m.silent {
		why := asm.Comparison{Verdict: asm.Inconclusive, Why: "There is no listing in " + path + "."}
		silent = append(silent, &mutantRow{filepath.Base(path), 1, why.Verdict, &asm.Result{Comparison: why}})
	}
	m.table.SetRows(slices.Concat(rows, silent))
	m.pane.Count.Set(words.Count(len(m.others)+len(m.silent), "mutant") + judged)
	if row, ok := m.table.Select(func(r *mutantRow) bool { return r.result != nil }); ok {
		m.show(row)
	}
}

func (m *mutants) show(row *mutantRow) {
	if result := row.result; result != nil {
		m.pane.formTabs.Select(asComparison)
		if result.Original != nil && result.Listing != nil {
			m.pane.open(result.Original, result.Listing, nil)
			return
		}
		m.pane.loading.Cancel()
		m.pane.show(nil, nil)
		m.pane.comparison.showVerdict(result.Comparison)
	}
}

// verdictOn returns the selected row's verdict if it is about these listings. It can rest on more than their code.
func (m *mutants) verdictOn(original, other *asm.Listing) (asm.Comparison, bool) {
	row, ok := m.table.Selected()
	if !ok || m.pane.listTabs.Selected() != mutantsTab || row.result == nil || row.result.Original != original || row.result.Listing != other {
		return asm.Comparison{}, false
	}
	return row.result.Comparison, true
}
