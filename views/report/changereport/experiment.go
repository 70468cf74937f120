package changereport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/runreport"
	"github.com/hotlens/hotlens/views/words"
)

// Outcome gives an experiment's verdict, what was tried, and which time is meant.
func Outcome(r *experiment.Result) []report.Block {
	return append([]report.Block{report.Callout(words.ExperimentVerdict(r.Times), unclearNote(r), words.VerdictTone(r.Overall.Verdict))}, methodBlocks(r)...)
}

// Explanation goes beside a picture that states the verdict.
func Explanation(r *experiment.Result) []report.Block {
	headline := strings.TrimSuffix(words.Sentence(string(r.Overall.Verdict)), ".")
	if len(r.Benchmarks) > 1 {
		headline = words.BenchmarkVerdicts(r.Times)
	}
	p := report.Page{report.Headline(headline).Toned(words.VerdictTone(r.Overall.Verdict))}
	if text := unclearNote(r); text != "" {
		p.Add(report.Prose(text))
	}
	p.Add(Findings(r)...)
	p.Add(report.Section("What was measured", methodBlocks(r)...)...)
	return append(p, report.Cautions(Caveats(r))...)
}

func methodBlocks(r *experiment.Result) (p report.Page) {
	if flags := r.Flags(); len(flags) > 0 {
		p.Add(report.Prose(words.ExperimentRuns(r)+". Those after had:"), report.Command(words.CommandLine(flags)))
	} else if changes := Setup(r.Before.Runs[0].VM, r.After.Runs[0].VM); len(changes) > 0 {
		p.Add(report.Prose(words.ExperimentRuns(r)+". Those after were started differently:"), report.Code(strings.Join(changes, "\n")))
	} else {
		p.Add(report.Prose(words.ExperimentRuns(r) + "."))
	}
	p.Add(report.Note(words.ExperimentMethod(r)))
	return p
}

// unclearNote says what the verdict alone would hide.
func unclearNote(r *experiment.Result) string {
	unclear := func(t experiment.Timing) bool { return t.Verdict == experiment.Unclear && t.Interval != nil }
	if unclear(r.Overall) || slices.ContainsFunc(r.Benchmarks, unclear) {
		return "Unclear doesn't mean that nothing changed. More runs, or a quieter machine, narrow the interval."
	}
	return ""
}

// Times lists each run's time or, for several benchmarks, what became of each.
func Times(r *experiment.Result) []report.Block {
	if r.Clock == experiment.NoClock {
		return nil
	}
	median := func(t experiment.Timing, values []float64) report.Cell {
		return report.Cell{Text: words.Measured(experiment.Median(values), t.Unit), Right: true}
	}
	if len(r.Benchmarks) > 1 {
		table := report.TableOf(r.Benchmarks, func(t experiment.Timing) report.Row {
			return report.Row{{Text: words.ScoreName(t)}, median(t, t.Before), median(t, t.After), {Text: string(t.Verdict), Tone: words.VerdictTone(t.Verdict)}, {Text: words.Interval(t)}}
		})
		table.Header = report.Row{{Text: "benchmark"}, {Text: "before", Right: true}, {Text: "after", Right: true}, {Text: "verdict"}, {Text: "time, 95% interval"}}
		return report.Section("Median scores", table)
	}
	row := func(label string, values []float64) report.Row {
		row := report.Row{{Text: label, Tone: diagram.Routine}, {Text: "median", Tone: diagram.Routine}, median(r.Overall, values), {Text: "of", Tone: diagram.Routine}}
		for _, value := range values {
			row = append(row, report.Cell{Text: strings.TrimSpace(words.Measured(value, "")), Right: true})
		}
		return row
	}
	return report.Section(words.MeasureName(r.Times), report.Table(row("before", r.Overall.Before), row("after", r.Overall.After)))
}

// Totals gives the median and the range of what the JIT did on each side.
func Totals(r *experiment.Result) []report.Block {
	if len(r.Totals) == 0 {
		return nil
	}
	table := report.TableOf(r.Totals, func(t experiment.Total) report.Row {
		row := report.Row{{Text: words.QuantityName(t.Quantity)}}
		for _, side := range []experiment.Spread{t.Before, t.After} {
			median, span := words.Spread(side)
			row = append(row, report.Cell{Text: median, Right: true}, report.Cell{Text: span, Tone: diagram.Routine})
		}
		return row
	})
	table.Header = report.Row{{}, {Text: "before", Right: true}, {}, {Text: "after", Right: true}, {}}
	return report.Section("Totals, as median and range", table)
}

// FindingGroup is findings that an experiment did the same to.
type FindingGroup struct {
	Heading  string
	Tone     diagram.Tone
	Findings []experiment.Finding
}

// FindingGroups returns the groups that aren't empty.
func FindingGroups(r *experiment.Result) []FindingGroup {
	return slices.DeleteFunc([]FindingGroup{
		{"Fixed", diagram.Good, r.Fixed}, {"Advised these flags, and not shown to be fixed", diagram.Caution, r.Remaining}, {"Introduced", diagram.Trouble, r.Introduced},
	}, func(g FindingGroup) bool { return len(g.Findings) == 0 })
}

// findingCounts returns "in 5 of 5 runs before, and 2 of 5 after".
func findingCounts(f experiment.Finding) string {
	text := fmt.Sprintf("in %d of %s before, and %d of %d after", f.Before.With, words.Count(f.Before.Of, "run"), f.After.With, f.After.Of)
	if f.After.Unchecked > 0 {
		text += fmt.Sprintf(", of which %d could not have shown it", f.After.Unchecked)
	}
	return text
}

// Findings lists those that were fixed, that were meant to be, and that were introduced. Each links to its evidence.
func Findings(r *experiment.Result) []report.Block {
	var p report.Page
	for _, group := range FindingGroups(r) {
		p.Add(report.Heading(group.Heading))
		for _, f := range group.Findings {
			p.Add(findingLink(f, group.Tone), report.Note(f.Severity.String()+" "+string(f.Kind)+", "+findingCounts(f)).Indented(1))
		}
	}
	if len(p) == 0 {
		p.Add(report.Heading("Findings"), report.Prose("None is in every run of one side and in no run of the other."))
	}
	return p
}

func findingLink(f experiment.Finding, tone diagram.Tone) report.Block {
	to := runreport.PlaceOf(f.Evidence[0])
	to.Run = &f.Run.Index
	return report.Prose(f.Title).Toned(tone).Linked(to)
}

// FindingsApart lists the findings that only one of two single runs has. Minor ones come and go by chance.
func FindingsApart(gone, appeared []experiment.Finding) (p report.Page) {
	for _, group := range []FindingGroup{{"Findings only before", diagram.Good, gone}, {"Findings only after", diagram.Trouble, appeared}} {
		if found := lists.Filter(group.Findings, func(f experiment.Finding) bool { return f.Severity > findings.Minor }); len(found) > 0 {
			p.Add(report.Section(group.Heading, lists.Map(found, func(f experiment.Finding) report.Block { return findingLink(f, group.Tone) })...)...)
		}
	}
	if len(p) > 0 {
		p.Add(report.Note("With one run a side, that can be chance."))
	}
	return p
}

// Caveats returns what an experiment could not compare, and warns of repeats that aren't alike.
func Caveats(r *experiment.Result) []string {
	caveats := slices.Clone(r.Caveats)
	for i, side := range []experiment.Side{r.Before, r.After} {
		if len(r.Flags()) > 0 || r.Clock == experiment.JMHScore {
			break
		}
		var differences []string
		if slices.ContainsFunc(side.Runs, func(run *analysis.Run) bool {
			differences = Setup(side.Runs[0].VM, run.VM)
			return len(differences) > 0
		}) {
			caveats = append(caveats, "The runs "+[]string{"before", "after"}[i]+" were not all started alike. One was "+strings.Join(differences, "; ")+".")
		}
	}
	return caveats
}
