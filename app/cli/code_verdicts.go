package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/mutation"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/codefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/terminal"
	"github.com/hotlens/hotlens/views/words"
)

// verdicts is the outcome of a comparison of code.
type verdicts struct {
	others  []side
	results []asm.Result
	// mutants has one for each of the others if they were judged by their class files, and is otherwise nil.
	mutants []mutation.Mutant
}

// label names one of the others: by its file, and by its run too if the file has several.
func (v verdicts) label(other int) string {
	s := v.others[other]
	if other > 0 && v.others[other-1].path == s.path || other+1 < len(v.others) && v.others[other+1].path == s.path {
		return fmt.Sprintf("%s (run %d)", words.Path(s.path), s.run)
	}
	return words.Path(s.path)
}

// groups returns the sets of results whose code differs from the original's and matches among themselves.
func (v verdicts) groups() [][]asm.Result {
	type key struct {
		original *asm.Listing
		method   string
		group    int
	}
	var groups [][]asm.Result
	places := map[key]int{}
	for _, r := range v.results {
		if r.Group <= 0 {
			continue
		}
		k := key{r.Original, words.WholeName(r.Method), r.Group}
		if _, ok := places[k]; !ok {
			places[k], groups = len(groups), append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], r)
	}
	return slices.DeleteFunc(groups, func(group []asm.Result) bool { return len(group) < 2 })
}

type verdictOnCodeJSON struct {
	Run  *int   `json:"run"`
	Path string `json:"path"`
	methodJSON
	Verdict     string `json:"verdict"`
	CodeMatches bool   `json:"codeMatches"`
	Why         string `json:"why"`
	OriginalID  *int   `json:"originalId"`
	ID          *int   `json:"id"`
}

type groupJSON struct {
	methodJSON
	Runs  []int    `json:"runs"`
	Paths []string `json:"paths"`
}

type mutantJSON struct {
	Run         *int         `json:"run"`
	Path        string       `json:"path"`
	Verdict     string       `json:"verdict"`
	Why         string       `json:"why"`
	Changed     []methodJSON `json:"changed"`
	Classes     []string     `json:"classes"`
	Unconfirmed bool         `json:"unconfirmed"`
}

func (v verdicts) mutantJSON(m mutation.Mutant) mutantJSON {
	other := v.others[m.Results[0].Other]
	return mutantJSON{numberOrNull(other.run), other.path, m.Verdict.String(), m.Why,
		listOf(m.Changed, func(method jvm.Method) methodJSON { return newMethodJSON(&method) }), append([]string{}, m.Classes...), m.Unconfirmed}
}

func (v verdicts) resultJSON(r asm.Result) verdictOnCodeJSON {
	other := v.others[r.Other]
	return verdictOnCodeJSON{numberOrNull(other.run), other.path, newMethodJSON(r.Method), r.Verdict.String(), r.CodeMatches, r.Why,
		idOrNull(r.Original), idOrNull(r.Listing)}
}

func (v verdicts) writeJSON(ctx context.Context, out io.Writer) error {
	runOf := func(r asm.Result) int { return v.others[r.Other].run }
	pathOf := func(r asm.Result) string { return v.others[r.Other].path }
	lists := []jsonList{
		newJSONList("results", v.results, v.resultJSON),
		newJSONList("groups", v.groups(), func(group []asm.Result) groupJSON {
			return groupJSON{newMethodJSON(group[0].Method), listOf(group, runOf), listOf(group, pathOf)}
		}),
	}
	if v.mutants != nil {
		lists = append(lists, newJSONList("mutants", v.mutants, v.mutantJSON))
	}
	return writeJSONLists(ctx, out, lists...)
}

func idOrNull(l *asm.Listing) *int {
	if l == nil {
		return nil
	}
	return numberOrNull(l.ID)
}

// print writes a table for each method.
func (v verdicts) print(p *terminal.Printer) error {
	v.printSections(p, func(r asm.Result) string { return words.WholeName(r.Method) })
	return p.Flush()
}

// printMutants writes each mutant once, under the methods by which it was judged.
func (v verdicts) printMutants(p *terminal.Printer) error {
	// Mutants that change several methods are alike only if they are in all of them, which --json tells.
	v.results = listOf(v.mutants, func(m mutation.Mutant) asm.Result {
		r := m.Results[0]
		if len(m.Results) > 1 || len(m.Changed) != 1 {
			r.Group = asm.Unknown
			if r.Method != nil && r.Verdict == asm.Different {
				r.Why = "In " + words.ShortName(r.Method) + ": " + r.Why
			}
		}
		return r
	})
	p.Print(report.Prose("Each mutant is judged by the methods whose bytecode differs from the original's."))
	p.Print(report.Gap())
	v.printSections(p, func(r asm.Result) string {
		names := listOf(v.mutants[r.Other].Changed, func(m jvm.Method) string { return words.WholeName(&m) })
		return cmp.Or(strings.Join(names, ", "), "No changed method to judge by")
	})
	if slices.ContainsFunc(v.mutants, func(m mutation.Mutant) bool { return m.Unconfirmed }) {
		p.Print(report.Prose(mutation.Unconfirmed))
	}
	return p.Flush()
}

// printSections writes a table of the results under each title, and their tally.
func (v verdicts) printSections(p *terminal.Printer, title func(asm.Result) string) {
	byTitle, groupsOf := map[string][]asm.Result{}, map[string][][]asm.Result{}
	var titles []string
	var tally [asm.Different + 1]int
	for _, r := range v.results {
		name := title(r)
		if byTitle[name] == nil {
			titles = append(titles, name)
		}
		byTitle[name] = append(byTitle[name], r)
		tally[r.Verdict]++
	}
	for _, group := range v.groups() {
		name := title(group[0])
		groupsOf[name] = append(groupsOf[name], group)
	}
	for _, name := range titles {
		p.Print(report.Title(name))
		v.printTable(p, byTitle[name])
		for _, group := range groupsOf[name] {
			p.Print(report.Code("  Match each other: " + strings.Join(listOf(group, func(r asm.Result) string { return v.label(r.Other) }), ", ")).Toned(diagram.Special))
		}
	}
	p.Print(report.Gap())
	p.Print(report.Title(fmt.Sprintf("%d same, %d inconclusive, %d different", tally[asm.Same], tally[asm.Inconclusive], tally[asm.Different])))
}

// printTable writes once the long reason that inconclusive mutants mostly share.
func (v verdicts) printTable(p *terminal.Printer, results []asm.Result) {
	slices.SortStableFunc(results, func(a, b asm.Result) int { return cmp.Compare(a.Verdict, b.Verdict) })
	previous := ""
	p.Print(report.TableOf(results, func(r asm.Result) report.Row {
		why := report.Cell{Text: r.Why}
		switch {
		case r.Verdict == asm.Same:
			why.Text = ""
		case r.Why == previous:
			why = report.Cell{Text: "as above", Tone: diagram.Routine}
		}
		previous = r.Why
		return report.Row{{Text: v.label(r.Other)}, {Text: r.Verdict.String(), Tone: codefig.VerdictLook(r.Verdict).Tone}, why}
	}).Indented(1))
}
