package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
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
		return fmt.Sprintf("%s (run %d)", displayPath(s.path), s.run)
	}
	return displayPath(s.path)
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
		k := key{r.Original, signature(r.Method), r.Group}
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

func (v verdicts) writeJSON(ctx context.Context, out io.Writer) error {
	runOf := func(r asm.Result) int { return v.others[r.Other].run }
	pathOf := func(r asm.Result) string { return v.others[r.Other].path }
	return writeJSONLists(ctx, out,
		newJSONList("results", v.results, func(r asm.Result) verdictOnCodeJSON {
			return verdictOnCodeJSON{numberOrNull(runOf(r)), pathOf(r), newMethodJSON(r.Method), r.Verdict.String(), r.CodeMatches, r.Why,
				idOrNull(r.Original), idOrNull(r.Listing)}
		}),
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

var verdictStyles = [...]style{asm.Same: good, asm.Inconclusive: caution, asm.Different: trouble}

// print writes a table for each method. Inconclusive mutants mostly share their long reason, which is written once.
func (v verdicts) print(p *printer) error {
	byMethod, groupsOf := map[string][]asm.Result{}, map[string][][]asm.Result{}
	var methods []string
	var tally [len(verdictStyles)]int
	for _, r := range v.results {
		name := signature(r.Method)
		if byMethod[name] == nil {
			methods = append(methods, name)
		}
		byMethod[name] = append(byMethod[name], r)
		tally[r.Verdict]++
	}
	for _, group := range v.groups() {
		name := signature(group[0].Method)
		groupsOf[name] = append(groupsOf[name], group)
	}
	for _, name := range methods {
		p.line(heading, name)
		v.printTable(p, byMethod[name])
		for _, group := range groupsOf[name] {
			p.line(special, "  Match each other: "+strings.Join(listOf(group, func(r asm.Result) string { return v.label(r.Other) }), ", "))
		}
	}
	p.line(plain, "")
	p.line(heading, fmt.Sprintf("%d same, %d inconclusive, %d different", tally[asm.Same], tally[asm.Inconclusive], tally[asm.Different]))
	return p.flush()
}

func (v verdicts) printTable(p *printer, results []asm.Result) {
	slices.SortStableFunc(results, func(a, b asm.Result) int { return cmp.Compare(a.Verdict, b.Verdict) })
	previous := ""
	p.table(listOf(results, func(r asm.Result) []cell {
		why := cell{text: r.Why}
		switch {
		case r.Verdict == asm.Same:
			why.text = ""
		case r.Why == previous:
			why = cell{text: "as above", style: routine}
		}
		previous = r.Why
		return []cell{{text: "  " + v.label(r.Other)}, {text: r.Verdict.String(), style: verdictStyles[r.Verdict]}, why}
	}))
}
