package inlining

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// whyNoTrees explains a run without inline trees.
func whyNoTrees(log *jit.Log) []report.Block {
	why := "These files hold no JIT compilations."
	switch {
	case slices.ContainsFunc(log.Compilations, func(c *jit.Compilation) bool { return c.Compiler == jit.JVMCI }):
		return []report.Block{
			report.Prose(words.GraalTraceOff),
			report.Heading("Up to JDK 21"), report.Command(views.LogCompilationFlags + " -XX:+PrintInlining -Dgraal.TraceInlining=true"),
			report.Heading("From JDK 22 on"), report.Command(views.LogCompilationFlags + " -XX:+PrintInlining -Djdk.graal.TraceInlining=true"),
		}
	case log.Coverage().Recording:
		return []report.Block{
			report.Prose(words.InliningEventOff),
			report.Heading("Turn it on, from JDK 17 on"), report.Command(words.RecordJITEvents),
			report.Heading("Or add the fullest log, on any JDK"), report.Command(views.LogCompilationFlags),
		}
	case len(log.Compilations) > 0:
		why = "The log names " + words.Count(len(log.Compilations), "compilation") + ", but not what they inlined. " +
			"If the JVM was killed or is still running, its trees are in the hs_c*.log files of the temporary folder: drop those here too."
	}
	return []report.Block{
		report.Prose(why),
		report.Heading("The fullest log, on any JDK"),
		report.Command(views.LogCompilationFlags),
		report.Heading("Or as text, from JDK 11 on"),
		report.Command("-Xlog:jit+compilation=debug,jit+inlining=debug:file=jit.txt:uptime,tid,tags:filesize=0"),
	}
}

// whyNoCalls explains a compilation of which no call is on show.
func whyNoCalls(row *compilationRow) string {
	switch {
	case row.tally.Total() > 0:
		return "No call passes the filters."
	case row.Tree != nil && row.Tree.OmitsCalls:
		return "No call was recorded. " + words.CallsOmitted
	case row.Tree == nil && row.Recorded && row.Compiler != jit.JVMCI:
		return words.InliningEventOff
	case row.Tree != nil:
		return "The log lists no calls for this compilation."
	case row.Native:
		return "A native wrapper has no bytecode, so nothing is inlined into it."
	case row.State == jit.Dropped || row.State == jit.Waiting:
		return "This task never left the queue, so nothing was compiled."
	case row.Compiler == jit.JVMCI:
		return words.GraalTraceOff
	}
	return "The log doesn't say what this compilation inlined."
}
