package formats

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/logcompilation"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

const logCompilationName = "logcompilation"

var logCompilationTraits = contract.Traits{Rank: contract.RankLogCompilation, Clock: &contract.Clock{Exact: true}}

// readLogCompilation reads the XML, and as a console the text in each log's <tty> and around the logs.
func readLogCompilation(ctx context.Context, text *scan.Text) (contract.Contents, error) {
	var consoles []console
	logs, err := logcompilation.Read(ctx, text, func() func(*scan.Line) {
		consoles = append(consoles, newConsole(text))
		return consoles[len(consoles)-1].take
	})
	all := contract.Console{File: text.File, OneJVM: true}
	var runs []*contract.Run
	for i, log := range logs {
		xml := contract.NewRecord(text.File, logCompilationTraits, log.VM, log.JIT)
		run := &contract.Run{Records: []*contract.Record{xml}, CopiesConsole: true, IsSideFile: log.TasksOnly}
		if !log.Complete && !log.TasksOnly {
			run.Unfinished, run.SideFiles = true, log.SideFiles
		}
		runs, all.Runs = append(runs, run), []*contract.Run{run}
		all.Notices = append(all.Notices, log.Notices...)
		if i < len(consoles) {
			aboutLogs, aboutPrintouts := consoles[i].finish(&all)
			if xml.Calls > 0 {
				aboutLogs = nil // doubts about the text don't matter where the XML has the trees
			}
			all.Notices = slices.Concat(all.Notices, aboutPrintouts, aboutLogs)
		}
	}
	all.Runs = runs
	if err != nil || len(logs) == 0 {
		return all.Contents, err
	}
	inOrder, err := addTextAround(ctx, text, 0, logcompilation.Start(ctx, text), &all.Contents)
	for i, log := range logs {
		inOrder = append(inOrder, runs[i])
		next := text.File.Size()
		if i+1 < len(logs) {
			next = logs[i+1].Start
		}
		if err != nil || !log.Complete || log.TasksOnly {
			continue
		}
		if end := logcompilation.End(ctx, text.File, next); end > log.Start {
			var after []*contract.Run
			after, err = addTextAround(ctx, text, end, next, &all.Contents)
			inOrder = append(inOrder, after...)
		}
	}
	all.Runs = inOrder
	return all.Contents, err
}
