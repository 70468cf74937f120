package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/mutation"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/codefig"
	"github.com/hotlens/hotlens/views/report"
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
	groups := lists.GroupBy(v.results, func(r asm.Result) key { return key{r.Original, words.WholeName(r.Method), r.Group} })
	return lists.Filter(groups, func(group []asm.Result) bool { return len(group) > 1 && group[0].Group > 0 })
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
		lists.Map(m.Changed, func(method jvm.Method) methodJSON { return newMethodJSON(&method) }), append([]string{}, m.Classes...), m.Unconfirmed}
}

func (v verdicts) resultJSON(r asm.Result) verdictOnCodeJSON {
	other := v.others[r.Other]
	return verdictOnCodeJSON{numberOrNull(other.run), other.path, newMethodJSON(r.Method), r.Verdict.String(), r.CodeMatches, r.Why,
		idOrNull(r.Original), idOrNull(r.Listing)}
}

func (v verdicts) dataLists() []dataList {
	runOf := func(r asm.Result) int { return v.others[r.Other].run }
	pathOf := func(r asm.Result) string { return v.others[r.Other].path }
	all := []dataList{
		newList("results", v.results, v.resultJSON),
		newList("groups", v.groups(), func(group []asm.Result) groupJSON {
			return groupJSON{newMethodJSON(group[0].Method), lists.Map(group, runOf), lists.Map(group, pathOf)}
		}),
	}
	if v.mutants != nil {
		all = append(all, newList("mutants", v.mutants, v.mutantJSON))
	}
	return all
}

func idOrNull(l *asm.Listing) *int {
	if l == nil {
		return nil
	}
	return numberOrNull(l.ID)
}

// describeMutants lists each mutant once, under the methods by which it was judged.
func (v verdicts) describeMutants() report.Page {
	// Mutants that change several methods are alike only if they are in all of them, which --json tells.
	v.results = lists.Map(v.mutants, func(m mutation.Mutant) asm.Result {
		r := m.Results[0]
		if len(m.Results) > 1 || len(m.Changed) != 1 {
			r.Group = asm.Unknown
			if r.Method != nil && r.Verdict == asm.Different {
				r.Why = "In " + words.ShortName(r.Method) + ": " + r.Why
			}
		}
		return r
	})
	p := report.Page{report.Prose("Each mutant is judged by the methods whose bytecode differs from the original's."), report.Gap()}
	p.Add(v.describe(func(r asm.Result) string {
		names := lists.Map(v.mutants[r.Other].Changed, func(m jvm.Method) string { return words.WholeName(&m) })
		return cmp.Or(strings.Join(names, ", "), "No changed method to judge by")
	})...)
	if slices.ContainsFunc(v.mutants, func(m mutation.Mutant) bool { return m.Unconfirmed }) {
		p.Add(report.Prose(mutation.Unconfirmed))
	}
	return p
}

// describe returns a table of the results under each title, and their tally.
func (v verdicts) describe(title func(asm.Result) string) (p report.Page) {
	groupsOf := map[string][][]asm.Result{}
	for _, group := range v.groups() {
		groupsOf[title(group[0])] = append(groupsOf[title(group[0])], group)
	}
	for _, results := range lists.GroupBy(v.results, title) {
		name := title(results[0])
		p.Add(report.Title(name), v.table(results).Indented(1))
		for _, group := range groupsOf[name] {
			p.Line(diagram.Special, "  Match each other: "+strings.Join(lists.Map(group, func(r asm.Result) string { return v.label(r.Other) }), ", "))
		}
	}
	var tally [asm.Different + 1]int
	for _, r := range v.results {
		tally[r.Verdict]++
	}
	p.Add(report.Gap(), report.Title(fmt.Sprintf("%d same, %d inconclusive, %d different", tally[asm.Same], tally[asm.Inconclusive], tally[asm.Different])))
	return p
}

// table gives only once the long reason that inconclusive mutants mostly share.
func (v verdicts) table(results []asm.Result) report.Block {
	slices.SortStableFunc(results, func(a, b asm.Result) int { return cmp.Compare(a.Verdict, b.Verdict) })
	previous := ""
	return report.TableOf(results, func(r asm.Result) report.Row {
		why := report.Cell{Text: r.Why}
		switch {
		case r.Verdict == asm.Same:
			why.Text = ""
		case r.Why == previous:
			why = report.Cell{Text: "as above", Tone: diagram.Routine}
		}
		previous = r.Why
		return report.Row{{Text: v.label(r.Other)}, {Text: r.Verdict.String(), Tone: codefig.VerdictLook(r.Verdict).Tone}, why}
	})
}
