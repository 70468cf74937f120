package runreport

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

var severityTones = [...]diagram.Tone{findings.Minor: diagram.Routine, findings.Notable: diagram.Caution, findings.Serious: diagram.Trouble}

// SeverityTone returns the colour of a severity.
func SeverityTone(s findings.Severity) diagram.Tone { return severityTones[s] }

// Findings gives a run's verdict, then what to look at first, and then what was and was not checked.
func Findings(result findings.Result) []report.Block {
	p := report.Page(slices.Concat(CacheVerdict(result), []report.Block{verdict(result)}, ranking(result)))
	given := givenAdvice{}
	for i, f := range result.Findings {
		f.Advice = given.shorten(i+1, f)
		p.Add(report.Gap())
		p.Add(Finding(i+1, f)...)
	}
	for _, block := range Checked(result) {
		p.Add(report.Gap(), block)
	}
	return p
}

// Verdict sums a run up, and says what was and was not checked.
func Verdict(result findings.Result) []report.Block {
	return slices.Concat(CacheVerdict(result), []report.Block{verdict(result)}, ranking(result), Checked(result))
}

var cacheTones = map[findings.CacheState]diagram.Tone{
	findings.CacheWorking: diagram.Good, findings.CacheUnused: diagram.Trouble,
	findings.CacheImpaired: diagram.Caution, findings.CacheUsed: diagram.Routine, findings.CacheUnknown: diagram.Routine,
}

// CacheVerdict says whether the run's cache is working. It is empty for a run that has none.
func CacheVerdict(result findings.Result) []report.Block {
	if result.Cache == nil {
		return nil
	}
	blocks := []report.Block{report.Callout(result.Cache.Title, result.Cache.Detail, cacheTones[result.Cache.State])}
	if result.Cache.Caveat != "" {
		blocks = append(blocks, report.Note(result.Cache.Caveat))
	}
	return blocks
}

func ranking(result findings.Result) []report.Block {
	if result.Ranking == "" || len(result.Findings) == 0 {
		return nil
	}
	return []report.Block{report.Note(result.Ranking)}
}

// Share returns a finding's share of the samples for a column. It is empty where the finding has not been weighed.
func Share(f findings.Finding) string {
	if f.Share == nil {
		return ""
	}
	return cmp.Or(words.SampleShare(f.Share.Samples, f.Share.Of), "0%")
}

// HasShares reports whether any of some findings has been weighed.
func HasShares(found []findings.Finding) bool {
	return slices.ContainsFunc(found, func(f findings.Finding) bool { return f.Share != nil })
}

// ShareText says what a finding's share is, and what it counts. It is empty without one.
func ShareText(f findings.Finding) string {
	if f.Share == nil {
		return ""
	}
	return words.Sentence(words.OfSamplesCounted(f.Share.Samples, f.Share.Of) + ", counting those " + f.Share.Counts)
}

// Checked names the rules that had all they need, and says what the logs can't show unless the verdict does.
func Checked(result findings.Result) (blocks []report.Block) {
	if len(result.Checked) > 0 {
		kinds := lists.Map(result.Checked, func(kind findings.Kind) string { return string(kind) })
		blocks = append(blocks, report.Note("Checked: "+strings.Join(kinds, ", ")+"."))
	}
	if result.Unchecked != "" && result.Verdict != findings.Unknown {
		blocks = append(blocks, report.Note(result.Unchecked))
	}
	return blocks
}

// Finding gives a finding's title and advice, the flags to try and its evidence. The rank counts from 1.
func Finding(rank int, f findings.Finding) []report.Block {
	title := report.Callout(f.Title, f.Advice, SeverityTone(f.Severity))
	title.Rank, title.Tags = rank, []string{string(f.Kind), f.Severity.String()}
	if f.Share != nil {
		title.Text = ShareText(f) + " " + title.Text
	}
	p := report.Page{title}
	if len(f.Try) > 0 {
		flags := report.Command(words.CommandLine(f.Try)).Indented(2)
		flags.Label = "Try"
		p.Add(flags)
	}
	p.Add(report.TableOf(f.Evidence, func(e findings.Evidence) report.Row {
		return report.Row{{Text: "- " + e.Label, To: new(PlaceOf(e))}, {At: e.At, Text: e.ClassFile, Tone: diagram.Routine}}
	}).Indented(2))
	for _, more := range report.AndMore(f.More) {
		p.Add(more.Linked(report.Here(report.AllFindings{})).Toned(diagram.Routine).Indented(3))
	}
	return p
}

// Standing is the verdict in one block, with the findings by severity and what ranked them.
func Standing(result findings.Result) report.Block {
	block := verdict(result)
	if len(result.Findings) > 0 {
		var counts [len(severityTones)]int
		for _, f := range result.Findings {
			counts[f.Severity]++
		}
		var parts []string
		tone := diagram.Plain
		for severity, n := range slices.Backward(counts[:]) {
			if n > 0 {
				parts, tone = append(parts, words.Number(n)+" "+findings.Severity(severity).String()), cmp.Or(tone, severityTones[severity])
			}
		}
		block = report.Callout(block.Text+" ("+strings.Join(parts, ", ")+")", result.Ranking, tone)
	}
	return block
}

// Where names the method or class that a finding is about, for a column beside its Summary. It may be empty.
func Where(f findings.Finding) string {
	switch {
	case f.Folded > 0:
		return "(several)"
	case f.Method != nil:
		return words.ShortName(f.Method)
	case f.Kind == findings.AOTExclusion:
		return words.ShortClass(f.Evidence[0].Class)
	}
	return subjects[f.Kind]
}

// subjects holds what the kinds of finding that need no method are about.
var subjects = map[findings.Kind]string{
	findings.CodeCacheFull: "code cache", findings.CodeCachePressure: "code cache", findings.CompilerBacklog: "C2's queue",
	findings.CacheNotUsed: "start-up", findings.AOTNotLinked: "start-up", findings.AOTMisses: "start-up",
	findings.JVMCrash: "JVM", findings.DependencyStorm: "(several)",
}

// Explanation is Finding for a narrow inspector, where each piece of evidence links to its view and to the log.
func Explanation(f findings.Finding) []report.Block {
	p := report.Page{report.Callout(f.Title, f.Severity.String()+" · "+string(f.Kind), SeverityTone(f.Severity))}
	if len(f.Try) > 0 {
		p.Add(report.Command(words.CommandLine(f.Try)), report.Button("Try it…", report.TryFlags(f.Try)))
	}
	for _, text := range paragraphs(f.Advice) {
		p.Add(report.Prose(text))
	}
	if f.Share != nil {
		p.Add(report.Section("Share", report.Prose(ShareText(f)))...)
	}
	p.Add(report.Heading("Evidence"))
	for _, e := range f.Evidence {
		p.Add(report.Prose(e.Label).Linked(PlaceOf(e)))
		if e.At.Valid() {
			p.Add(report.Code(e.At.String()).Toned(diagram.Routine).Linked(report.Evidence(e.At)).Indented(2))
		} else if e.ClassFile != "" {
			p.Add(report.Code(e.ClassFile).Toned(diagram.Routine).Indented(2))
		}
	}
	for _, more := range report.AndMore(f.More) {
		p.Add(more.Toned(diagram.Accent).Linked(report.Here(report.AllFindings{})))
	}
	return p
}

func verdict(result findings.Result) report.Block {
	switch {
	case result.Verdict == findings.Clear && !slices.Contains(result.Checked, findings.DeoptLoop):
		return report.Callout("Clear: no findings about the cache. These files record no compilations", "", diagram.Good)
	case result.Verdict == findings.Clear:
		return report.Callout("Clear: no findings, in whole logs of a run that optimized the program", "", diagram.Good)
	case result.Verdict == findings.Unknown:
		return report.Callout("Unknown: no findings, but the files could hide a problem", result.Unchecked, diagram.Caution)
	case len(result.Findings) == 0:
		return report.Callout("Problems: there are findings, but none in the code or time that was asked for", "", diagram.Caution)
	}
	return report.Title("Problems: " + words.Count(len(result.Findings), "finding"))
}

// PlaceOf returns the place that shows a piece of evidence best.
func PlaceOf(evidence findings.Evidence) report.Place {
	switch c := evidence.Compilation; {
	case evidence.ClassFile != "":
		return report.At(report.SourceView, report.Spot{ID: jit.Unknown, Method: evidence.Method})
	case evidence.Class != "":
		return report.At(report.AOTCacheView, report.Excluded(evidence.Class))
	case evidence.Missed != "":
		return report.At(report.AOTCacheView, report.Missed(evidence.Missed))
	case evidence.Listing != nil && c != nil:
		return report.At(report.CodeView, report.CompilationSpot(c))
	case c == nil || c.ID == jit.Unknown:
		return report.Evidence(evidence.At)
	case len(evidence.Path) > 0:
		return report.At(report.InliningView, report.Compilation{ID: c.ID, Path: evidence.Path})
	default:
		return report.At(report.LifecycleView, report.Version{ID: c.ID})
	}
}

// RunResult is what the rules made of one run.
type RunResult struct {
	// Run is nil for class files on their own.
	Run *analysis.Run
	findings.Result
}

// CheckRuns applies the rules to some runs of a workspace. With several, what only the class files show is said once,
// after the runs, and not for each.
func CheckRuns(ws *analysis.Workspace, runs []*analysis.Run, opts findings.Options) (results []RunResult) {
	classesApart := len(runs) != 1
	opts.LostInput, opts.Library = ws.HasLostInput(), nil
	if !classesApart {
		opts.Library = ws.Library
	}
	for _, run := range runs {
		results = append(results, RunResult{run, findings.Check(run, opts)})
	}
	if opts.Library = ws.Library; classesApart && !ws.Library.Empty() {
		result := findings.CheckClasses(runs, opts)
		if len(runs) == 0 || result.Verdict == findings.Problems || result.Unchecked != "" {
			results = append(results, RunResult{nil, result})
		}
	}
	return results
}
