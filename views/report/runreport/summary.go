// Package runreport describes a run as a whole: its files, counts, notices and findings. It is part of the Hotlens
// program, not of its public interface.
package runreport

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/cachereport"
	"github.com/hotlens/hotlens/views/report/codereport"
	"github.com/hotlens/hotlens/views/words"
)

// FileTable lists files, a row each.
func FileTable(files []*analysis.File) []report.Block {
	return report.Section("Files", report.TableOf(files, func(f *analysis.File) report.Row {
		size, remark := report.Cell{Right: true}, report.Cell{}
		if f.Size > 0 {
			size.Text = words.Bytes(f.Size)
		}
		if f.Failed() {
			remark = report.Cell{Text: "not read", Tone: diagram.Trouble}
		} else if len(f.Notices) > 0 {
			remark = report.Cell{Text: words.PlainCount(len(f.Notices), "notice"), Tone: diagram.Caution}
		}
		return report.Row{{Text: words.Path(f.Path)}, {Text: f.Format.Title()}, size, remark}
	}).Indented(1))
}

// Summary says in few lines what a run holds.
func Summary(run *analysis.Run) []report.Block {
	p := report.Page{report.Title(words.RunTitle(run))}
	var paths, dumps []string
	for _, file := range run.Files {
		if file.Format == analysis.FormatBGV {
			dumps = append(dumps, words.Path(file.Path))
		} else {
			paths = append(paths, words.Path(file.Path))
		}
	}
	if len(dumps) > 1 { // there is one for each compilation
		dumps = []string{words.Count(len(dumps), "Graal dump")}
	}
	paths = append(paths, dumps...)
	p.Line(diagram.Routine, "  from "+strings.Join(paths, ", "))
	if run.AOT != nil && run.AOT.Map != nil {
		p.Add(report.Code("  Map of the " + words.CacheTitle(run.AOT)))
	}
	n := run.Counts()
	covered := run.JIT.Coverage()
	unreported := map[string]bool{
		"Call sites": !knowsCalls(run.JIT), "Invalidations": covered.Invalidations == jit.Unreported,
		"Traps fired": covered.Traps == jit.Unreported || covered.RecordedTrapsOnly,
	}
	var rows []report.Row
	for _, count := range []struct {
		name  string
		value int
		// A value of 0 is shown only if the related count is not 0.
		related int
	}{
		{"Compilations", n.Compilations, len(run.JIT.Compilations)},
		{"Installed", n.Installed, n.Compilations},
		{"Call sites", n.CallSites, n.Compilations},
		{"Invalidations", n.Invalidations, n.Compilations},
		{"Traps fired", n.TrapsFired, n.Compilations},
		{"Assets", n.Assets, 0},
		{"Links", n.Links, n.Assets},
		{"Graphs", n.Graphs, 0},
		{"Listings", n.Listings, 0},
		{"CPU samples", n.Samples, 0},
	} {
		if cmp.Or(count.value, count.related) > 0 {
			value := report.NumberCell(count.value)
			if count.value == 0 && unreported[count.name] {
				value.Text = "unknown"
			}
			rows = append(rows, report.Row{{Text: count.name}, value})
		}
	}
	p.Add(report.Table(rows...).Indented(1))
	if gaps := words.RecordingGaps(covered); gaps != "" {
		p.Add(report.Note(gaps).Indented(1))
	}
	if len(run.Graphs) > 0 {
		p.Line(diagram.Routine, fmt.Sprintf(`  The graphs are of %s; "hotlens graph list" lists them.`, words.PlainCount(len(run.Graphs), "compilation")))
	}
	if len(run.Listings) > 0 {
		p.Line(diagram.Routine, fmt.Sprintf(`  The listings are %s; "hotlens code show" prints them.`, codereport.Forms(run.Listings)))
	}
	if run.AOT != nil {
		p.Add(cachereport.Summary(run.AOT)...)
	}
	return p
}
