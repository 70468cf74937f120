package runreport

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// maxListed bounds the lists of files and notices, which a dropped folder can make as long as it likes.
const maxListed = 100

// Files lists the files, with their formats and runs.
func Files(ws *analysis.Workspace) []report.Block {
	runsOf := map[*analysis.File][]int{}
	for _, run := range ws.Runs {
		for _, file := range run.Files {
			runsOf[file] = append(runsOf[file], run.Index)
		}
	}
	blocks := []report.Block{report.Heading("Files")}
	for _, file := range ws.Files[:min(maxListed, len(ws.Files))] {
		facts := file.Format.Title()
		if file.Size > 0 {
			facts += " · " + words.Bytes(file.Size)
		}
		if runs := runsOf[file]; len(ws.Runs) > 1 {
			for _, index := range runs[:min(maxListed, len(runs))] {
				facts += fmt.Sprintf(" · run %d", index)
			}
			if len(runs) > maxListed {
				facts += " · and " + words.Count(len(runs)-maxListed, "more run")
			}
		}
		blocks = append(blocks, report.Prose(file.Path), report.Code(facts).Toned(diagram.Routine))
	}
	return append(blocks, andMore(len(ws.Files), "file")...)
}

func andMore(total int, noun string) []report.Block {
	if total <= maxListed {
		return nil
	}
	return []report.Block{report.Note("and " + words.Count(total-maxListed, "more "+noun) + "; hotlens summary lists them all")}
}

// Notices gives what there is to say about the files, the gravest first.
func Notices(ws *analysis.Workspace) []report.Block {
	tones := [...]diagram.Tone{source.Info: diagram.Routine, source.Warning: diagram.Caution, source.Error: diagram.Trouble}
	var blocks []report.Block
	count := 0
	for _, severity := range []source.Severity{source.Error, source.Warning, source.Info} {
		for _, file := range ws.Files {
			for _, notice := range file.Notices {
				if notice.Severity != severity {
					continue
				}
				if count++; count > maxListed {
					continue
				}
				blocks = append(blocks, report.Callout(filepath.Base(file.Path)+": "+severity.String(), notice.Text, tones[severity]))
				if len(notice.Evidence) > 0 {
					blocks = append(blocks, report.Prose("Show "+words.Count(len(notice.Evidence), "line")).Linked(report.Evidence(notice.Evidence...)))
				}
			}
		}
	}
	return report.Section("Notices", append(blocks, andMore(count, "notice")...)...)
}

// JVM gives the version, the program and the flags, or nothing if the logs tell none of them.
func JVM(vm jvm.VM) []report.Block {
	var p report.Page
	build := strings.TrimSpace(vm.Name + " " + vm.Release)
	p.FieldIf(vm.Version != jvm.Version{}, "Version", vm.Version.String())
	p.FieldIf(build != "", "Build", build)
	p.FieldIf(vm.Command != "", "Program", diagram.Shorten(vm.Command, 400))
	p.FieldIf(len(vm.Args) > 0, "Options", diagram.Shorten(strings.Join(vm.Args, "\n"), 2000))
	p.FieldIf(vm.PID != 0, "Process", fmt.Sprint(vm.PID))
	p.FieldIf(!vm.Start.IsZero(), "Started", vm.Start.UTC().Format(time.DateTime)+" UTC")
	return report.Section("JVM", p...)
}
