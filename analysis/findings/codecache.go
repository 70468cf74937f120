package findings

import (
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
)

// codeCacheFull gives one case if the JVM ever ran out of room for code. It outranks all else, as it stops the JIT.
func codeCacheFull(s *scope) []candidate {
	var evidence []Evidence
	title := "The code cache was full"
	for _, sample := range s.JIT.CodeCache {
		if !sample.Full || !s.covers(sample.Time) {
			continue
		}
		if evidence == nil {
			title = "The code cache filled up" + when(sample.Time)
		}
		label := "Full" + when(sample.Time)
		if sample.Free != jit.Unknown {
			label += fmt.Sprintf(", with %s KB free in all", number(int(sample.Free>>10)))
		}
		evidence = append(evidence, Evidence{Label: label, At: sample.At})
	}
	if len(evidence) > 1 {
		title += ", and was reported full " + times(len(evidence)) + " in all"
	}
	for _, c := range s.JIT.Compilations {
		if failedForRoom(c) && s.covers(max(c.Started, c.Finished)) {
			evidence = append(evidence, Evidence{Label: codeName(c) + " failed: " + c.Failure, At: c.At, Compilation: c})
		}
	}
	if evidence == nil {
		return nil
	}
	advice, try := codeCacheAdvice(s.Run)
	return []candidate{{cost: 1000, Finding: Finding{Kind: CodeCacheFull, Title: title, Advice: advice, Try: try, Evidence: evidence}}}
}

func failedForRoom(c *jit.Compilation) bool {
	return c.State == jit.Failed && strings.Contains(strings.ReplaceAll(strings.ToLower(c.Failure), " ", ""), "codecacheisfull")
}

func codeCacheAdvice(run *analysis.Run) (advice string, try []string) {
	flushing := "The JVM starts compiling again if flushing frees enough room."
	if hasFlag(run.VM, "UseCodeCacheFlushing", "false") {
		flushing = "With -XX:-UseCodeCacheFlushing, the compilers stay off for the rest of the run."
	} else if len(run.VM.Args) == 0 {
		flushing = "" // that option may have been given
	}
	size, try := largerCache(run)
	return sentences("While the cache is full the compilers stop, and methods stay in the interpreter or in slower code.",
		flushing, size, "-XX:+PrintCodeCache shows at exit how much of each code heap was used."), try
}
