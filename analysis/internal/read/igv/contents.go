package igv

import (
	"context"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

// ReadRuns reads a file and groups its documents by JVM.
func ReadRuns(ctx context.Context, text *scan.Text) (contract.Contents, error) {
	documents, err := Read(ctx, text)
	var all contract.Contents
	var run *contract.Run
	for _, document := range documents {
		all.Notices = append(all.Notices, document.Notices...)
		if len(document.Compilations) == 0 {
			continue
		}
		// The files of one JVM's compiler threads may have been concatenated.
		if run == nil || run.Records[0].VM.PID != document.VM.PID || contract.ShareCompileID(run.Graphs, document.Compilations) {
			run = contract.NewUntimedRun(text.File, document.VM)
			all.Runs = append(all.Runs, run)
		}
		run.Graphs = append(run.Graphs, document.Compilations...)
	}
	if len(all.Runs) == 0 && len(all.Notices) == 0 && err == nil {
		all.Notices = append(all.Notices, warning("The graph file ends before its first graph."))
	}
	all.Explained = len(all.Notices) > 0
	return all, err
}
