package inlinereport

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
)

// CallSamples says how much of the time was spent in and below a call. The shares may be nil.
func CallSamples(shares *profile.Shares, site jit.Site) []report.Block {
	if shares == nil {
		return nil
	}
	c, w := site.Compilation, shares.Call(site.Call)
	blocks := report.Page(report.NotSampled(shares, c))
	measured := blocks == nil
	if measured {
		blocks.Add(report.SamplesHeading(shares), report.SampleMeter(shares, "Self", w.Self), report.SampleMeter(shares, "Total", w.Total))
	}
	everywhere := shares.Bytecode(site.Caller, int(site.Call.BCI)).Total
	_, ambiguous := shares.Ambiguous(c)
	elsewhere := site.Call.BCI != jit.Unknown && site.Caller != nil && everywhere > 0 && (everywhere != w.Total || ambiguous.Total > 0)
	var text []string
	if measured {
		text = append(text, "Self is the callee's own bytecodes, and total adds all below it. Neither is the cost of making the call.")
	}
	if elsewhere {
		blocks.Add(report.SampleMeter(shares, "In all code", everywhere))
		text = append(text, "“In all code” is this call site's total for every target, wherever its caller ran.")
	}
	if !shares.HasBCIs && measured {
		text = append(text, "The profile has no bcis, so a caller's first call to a method gets the samples of them all.")
	}
	if len(text) > 0 {
		blocks.Add(report.Prose(strings.Join(text, " ")).Toned(diagram.Routine))
	}
	if measured {
		blocks.Add(report.CodeInference(shares, c)...)
	}
	return blocks
}
