package jfr

import (
	"context"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/source"
)

// Counts returns the number of events of each type, for each JVM.
func Counts(ctx context.Context, file *source.File) (counts []map[string]int) {
	_, readers := readProcesses(ctx, []*contract.File{contract.NewFile(file)})
	for _, r := range readers {
		counts = append(counts, r.counts)
	}
	return counts
}
