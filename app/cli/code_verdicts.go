package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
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

func (v verdicts) resultJSON(r asm.Result) verdictOnCodeJSON {
	other := v.others[r.Other]
	return verdictOnCodeJSON{numberOrNull(other.run), other.path, newMethodJSON(r.Method), r.Verdict.String(), r.CodeMatches, r.Why,
		idOrNull(r.Original), idOrNull(r.Listing)}
}

func (v verdicts) writeJSON(ctx context.Context, out io.Writer) error {
	runOf := func(r asm.Result) int { return v.others[r.Other].run }
	pathOf := func(r asm.Result) string { return v.others[r.Other].path }
	return writeJSONLists(ctx, out,
		newJSONList("results", v.results, v.resultJSON),
		newJSONList("groups", v.groups(), func(group []asm.Result) groupJSON {
			return groupJSON{newMethodJSON(group[0].Method), listOf(group, runOf), listOf(group, pathOf)}
		}))
}

func idOrNull(l *asm.Listing) *int {
	if l == nil {
		return nil
	}
	return numberOrNull(l.ID)
}

// print writes a table for each method. Inconclusive mutants mostly share their long reason, which is written once.
func (v verdicts) print(p *terminal.Printer) error {
	byMethod, groupsOf := map[string][]asm.Result{}, map[string][][]asm.Result{}
	var methods []string
	var tally [asm.Different + 1]int
	for _, r := range v.results {
		name := words.WholeName(r.Method)
		if byMethod[name] == nil {
			methods = append(methods, name)
		}
		byMethod[name] = append(byMethod[name], r)
		tally[r.Verdict]++
	}
	for _, group := range v.groups() {
		name := words.WholeName(group[0].Method)
		groupsOf[name] = append(groupsOf[name], group)
	}
	for _, name := range methods {
		p.Print(report.Title(name))
		v.printTable(p, byMethod[name])
		for _, group := range groupsOf[name] {
			p.Print(report.Code("  Match each other: " + strings.Join(listOf(group, func(r asm.Result) string { return v.label(r.Other) }), ", ")).Toned(diagram.Special))
		}
	}
	p.Print(report.Gap())
	p.Print(report.Title(fmt.Sprintf("%d same, %d inconclusive, %d different", tally[asm.Same], tally[asm.Inconclusive], tally[asm.Different])))
	return p.Flush()
}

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
