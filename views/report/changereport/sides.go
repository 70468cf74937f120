package changereport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/inlinereport"
	"github.com/hotlens/hotlens/views/words"
)

// Verdict says what changed. Caller is the inlined method that makes the changed call, or nil.
func Verdict(c *compare.Change, caller *jvm.Method) []report.Block {
	_, tone := words.ChangeLook(c)
	before, after := words.ChangeSides(c)
	blocks := report.Page{report.Callout(c.Kind.Title(), "Before: "+before+". After: "+after+".", tone)}
	if c.Minor {
		blocks.Add(report.Note("A change like this seldom matters."))
	}
	if c.Callee != nil {
		blocks.Add(report.Field("Compiled in", words.JavaName(c.Method)))
		blocks.FieldIf(caller != nil, "Called by", words.JavaName(caller))
	} else if c.Allocation != nil {
		blocks.Add(report.Field("Class", c.Name), report.Field("Allocated by", fmt.Sprintf("%s, at bci %d", words.JavaName(c.Allocation.Method), c.Allocation.BCI)))
	}
	if share := Share(c); share != "" {
		blocks.Add(report.Field("Share", share+" of samples, in this code itself, on the side that has more"))
	}
	return blocks
}

// Side says what one run did with a call or a method.
func Side(heading string, vm jvm.VM, site jit.Site, at source.Pos, library *classes.Library) []report.Block {
	var blocks report.Page
	if trap := trapAt(site.Compilation, at); trap != nil {
		meaning, _ := jit.ExplainTrap(trap.Reason)
		blocks.Add(report.Callout("Trap: "+trap.Reason, meaning, diagram.Caution))
	} else if site.Call != nil {
		blocks = inlinereport.Verdict(site, vm)
		blocks.Add(report.Field("Callee", words.CalleeSize(site.Call.Size)), report.Field("Called at", cmp.Or(library.CallLine(site), "bci "+words.BCI(site.Call.BCI))))
		blocks.FieldIf(site.Call.Count >= 0, "Profiled", words.Count(site.Call.Count, "call"))
	}
	if c := site.Compilation; c != nil {
		blocks.Add(report.Field("Compilation", words.CompileID(c)+" "+words.Kind(c)))
		blocks.FieldIf(c.CodeSize != jit.Unknown, "Native code", words.Count(c.CodeSize, "byte"))
		blocks.Add(inlinereport.Uncertainty(c)...)
	}
	if at.Valid() {
		blocks.Add(report.Prose("Show its line in the log").Linked(report.Evidence(at)))
	}
	return report.Section(heading, blocks...)
}

// trapAt returns the trap of a compilation that fired on a line of the log, or nil.
func trapAt(c *jit.Compilation, at source.Pos) *jit.FiredTrap {
	if c != nil {
		if i := slices.IndexFunc(c.Traps, func(trap jit.FiredTrap) bool { return trap.At == at }); i >= 0 {
			return &c.Traps[i]
		}
	}
	return nil
}

// Summary says how much was compared, and what was not.
func Summary(result *compare.Report, before, after *analysis.Run) []report.Block {
	blocks := report.Page{report.Heading("This comparison")}
	if len(result.Changes) == 0 {
		blocks[0] = report.Title(NoChange(result))
	}
	if len(before.JIT.Compilations) > 0 && len(after.JIT.Compilations) > 0 {
		blocks.Add(report.Prose("Both runs compiled " + words.Count(result.Compared, "method") + "."))
	}
	if before.AOT != nil && after.AOT != nil {
		blocks.Add(report.Prose("The caches have " + words.Count(result.Classes, "class") + " in common."))
	}
	if changes := Setup(before.VM, after.VM); len(changes) > 0 {
		blocks.Add(report.Prose("The run after was started differently:"), report.Code(strings.Join(changes, "\n")))
	}
	return append(blocks, report.Cautions(result.Caveats)...)
}

// NoChange is the title of a comparison that found no change.
func NoChange(result *compare.Report) string {
	if result.Compared == 0 && result.Classes == 0 {
		return "Nothing could be compared"
	}
	return "Nothing changed"
}
