package codereport

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

const partOfMethod = "A region is only part of the code, and most traps lie outside it. A sample often lands just after the instruction that caused it."

// shareColumns says what stands before each instruction of a region.
func shareColumns(r *asm.Region) string {
	if len(r.Events) == 0 {
		return "It has no percentages."
	}
	names := make([]string, len(r.Events))
	for i := range names {
		names[i] = words.EventName(r, i)
	}
	return "Percentages are of all samples of " + strings.Join(names, ", then of ") + "."
}

// shareMargin returns an instruction's percentages, and a bar that is full for the hottest.
func shareMargin(in *asm.Instruction, hottest float64) string {
	const barWidth = 10
	if hottest == 0 {
		return ""
	}
	var margin strings.Builder
	for _, share := range in.Shares {
		fmt.Fprintf(&margin, "%8s", words.ProfilerShare(share))
	}
	return fmt.Sprintf("%s %-*s", &margin, barWidth, strings.Repeat("█", int(math.Round(barWidth*in.Share()/hottest))))
}

func shareFields(r *asm.Region, shares []float64) (fields []report.Block) {
	for i, share := range shares {
		fields = append(fields, report.Field(words.EventName(r, i), cmp.Or(words.ProfilerShare(share), "0%")+" of all samples"))
	}
	return fields
}
