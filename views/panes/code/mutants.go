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
	"github.com/hotlens/hotlens/analysis/lists"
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

func (m *mutants) reset() {
	m.comparing.Cancel()
	m.table.SetRows(nil)
	m.runs = lists.Filter(m.pane.ws.Runs, func(run *analysis.Run) bool { return len(run.Listings) != 0 })
	m.names = words.NamesAmong(m.runs)
	m.others, m.results, m.judged, m.started = nil, nil, mutation.Judgement{}, false
	m.original.Options, m.original.Selected = nil, ""
	var listed []string
	for _, run := range m.runs {
		m.original.Options = append(m.original.Options, fmt.Sprintf("%d: %s", run.Index, m.names.Run(run)))
		listed = append(listed, run.Listings[0].At.File.Path)
	}
	m.silent = m.pane.ws.SilentFiles(listed, nil)
	// A file that calls itself the original is a better first guess than the run that happens to be open.
	named := slices.IndexFunc(m.runs, func(run *analysis.Run) bool {
		folder, file := filepath.Split(strings.ToLower(m.names.Run(run)))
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
	if m.started && !m.comparing.Abandoned() || len(m.runs) < 2 {
		m.fill()
		return
	}
	m.started = true
	original := m.runs[max(0, m.original.SelectedIndex())]
	others := lists.Filter(m.runs, func(run *analysis.Run) bool { return run != original })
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

// mutantRows is a mutant's row above those of its methods. Mutants with one signature have matching code.
type mutantRows struct {
	signature string
	rows      []*mutantRow
}

// underHeadings groups mutants by signature. Those with an empty one are like the original.
func underHeadings(all []mutantRows) []*mutantRow {
	var matching, alike []*mutantRow
	var alone []mutantRows
	for _, group := range lists.GroupBy(all, func(m mutantRows) string { return m.signature }) {
		switch count := words.Number(len(group)); {
		case group[0].signature == "":
			matching = headed(count+" like the original", group)
		case len(group) > 1:
			alike = append(alike, headed(count+" like each other", group)...)
		default:
			alone = append(alone, group...)
		}
	}
	return slices.Concat(matching, alike, headed("like no other", alone))
}

// headed puts a heading above some mutants, if there are any.
func headed(heading string, group []mutantRows) (rows []*mutantRow) {
	for i, mutant := range group {
		if i == 0 {
			rows = append(rows, &mutantRow{label: heading})
		}
		rows = append(rows, mutant.rows...)
	}
	return rows
}

// judgedRows lists the mutants that were judged by their class files, each above its methods. Those that are
// different are grouped where the code of all those methods matches.
func (m *mutants) judgedRows() []*mutantRow {
	byVerdict := map[asm.Verdict][]mutantRows{}
	for i, mutant := range m.judged.Mutants {
		rows, signature := []*mutantRow{{m.names.Run(m.others[i]), 1, mutant.Verdict, &mutant.Results[0]}}, mutant.Verdict.String()
		for j, result := range mutant.Results {
			if result.Method != nil {
				rows = append(rows, &mutantRow{words.ShortName(result.Method), 2, result.Verdict, &mutant.Results[j]})
			}
			if result.Group == asm.Unknown {
				signature += fmt.Sprint(" only ", i)
			} else {
				signature += fmt.Sprint(" ", words.WholeName(result.Method), result.Group)
			}
		}
		byVerdict[mutant.Verdict] = append(byVerdict[mutant.Verdict], mutantRows{signature, rows})
	}
	all := func(verdict asm.Verdict) []*mutantRow {
		return headed(words.Number(len(byVerdict[verdict]))+" "+verdict.String(), byVerdict[verdict])
	}
	return slices.Concat(all(asm.Same), all(asm.Inconclusive), underHeadings(byVerdict[asm.Different]))
}

// comparedRows lists the mutants by the code of all their methods that pass the filter.
func (m *mutants) comparedRows() []*mutantRow {
	pattern := jvm.NewPattern(m.pane.filter.Text)
	byMutant := make([][]*asm.Result, len(m.others))
	for i := range m.results {
		if result := &m.results[i]; pattern.Match(words.FullName(result.Method)) {
			byMutant[result.Other] = append(byMutant[result.Other], result)
		}
	}
	var all []mutantRows
	for mutant, results := range byMutant {
		if len(results) == 0 {
			continue
		}
		worst := slices.MaxFunc(results, func(a, b *asm.Result) int { return cmp.Compare(a.Verdict, b.Verdict) })
		rows, signature := []*mutantRow{{m.names.Run(m.others[mutant]), 1, worst.Verdict, worst}}, ""
		for _, result := range results {
			if !result.CodeMatches {
				signature += fmt.Sprint(result.Method, result.Group, ";")
			}
			if result.Verdict == worst.Verdict && worst.Verdict != asm.Same {
				rows = append(rows, &mutantRow{words.ShortName(result.Method), 2, result.Verdict, result})
			}
		}
		if signature == "" && len(rows) > 2 {
			rows = rows[:1] // the original's own doubts would repeat under each of them
		}
		all = append(all, mutantRows{signature, rows})
	}
	return underHeadings(all)
}

func (m *mutants) fill() {
	var rows, silent []*mutantRow
	var judged string
	switch {
	case m.pane.filter.Text != "":
		rows, judged = m.comparedRows(), ", judged by these methods"
	case m.judged.Mutants != nil:
		rows, judged = m.judgedRows(), ", judged by changed methods"
	default:
		rows, judged = m.comparedRows(), ", judged by all methods"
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
