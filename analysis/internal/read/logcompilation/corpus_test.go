package logcompilation

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestCorpus(t *testing.T) {
	for _, jdk := range []int{8, 11, 17, 21, 24, 25, 26, 27} {
		t.Run(fmt.Sprint("jdk", jdk), func(t *testing.T) {
			text := textOf(t, fixture.Open(t, fixture.Corpus(t, fmt.Sprintf("jit/jdk%d/batch.log.gz", jdk))))
			run := readRun(t, text)
			check(t, "version", run.VM.Version, jvm.StatedVersion(jdk))
			check(t, "command", run.VM.Command, "JitDemo")
			checkAgainstElements(t, text, run)
			checkHierarchy(t, run.JIT)
			if jdk > 8 {
				text = textOf(t, fixture.Open(t, fixture.Corpus(t, fmt.Sprintf("jit/jdk%d/xlog.log.gz", jdk))))
				checkAgainstElements(t, text, readRun(t, text))
			}
		})
	}
}

func TestLargeLog(t *testing.T) {
	text := textOf(t, fixture.Open(t, fixture.Large(t)))
	checkAgainstElements(t, text, readRun(t, text))
}

// checkAgainstElements compares a run with plain counts of the elements in its file.
func checkAgainstElements(t *testing.T, text *scan.Text, run Run) {
	t.Helper()
	content := contentOf(t, text)
	elements := func(start string) int { return strings.Count(content, "\n<"+start) }
	matches := func(pattern string) int { return len(regexp.MustCompile(pattern).FindAllStringIndex(content, -1)) }
	native := matches(`<nmethod .* level='0'`)
	check(t, "notices", run.Notices, nil)
	check(t, "counts", count(run.JIT), counts{
		Compilations: elements("task_queued ") + native, Installed: elements("nmethod "), Native: native,
		Trees:         matches(`<task .*\n(?:<(?:[^tp]|ty|ph).*\n)*<parse `),
		Invalidations: elements("make_not_entrant ") - matches(`<make_not_entrant .*zombie='1'`),
		Traps:         elements("uncommon_trap thread="),
	})

	check(t, "failed dependencies", len(run.JIT.Dependencies), matches(`<dependency_failed type='\w+' ctxk='\D`))
	check(t, "not compilable", len(run.JIT.NotCompilable), elements("make_not_compilable "))
	check(t, "code cache samples", len(run.JIT.CodeCache), elements("code_cache ")+elements("code_cache_full "))
	checkAnnotations(t, content, run.JIT)

	decisions := map[string]int{}
	methods := map[jvm.Method]*jvm.Method{}
	for _, c := range run.JIT.Compilations {
		if c.Tier == jit.Unknown || c.State == jit.Installed && c.CodeSize <= 0 || c.OSR && c.EntryBCI < 0 {
			t.Errorf("incomplete: %+v", c)
		}
		if c.Tree != nil {
			head, _, _ := strings.Cut(content[c.At.Offset:], "\n")
			if !strings.Contains(head, " "+c.Method.Descriptor+"'") {
				t.Errorf("descriptor %s, built from ids, is not that of %s", c.Method.Descriptor, head)
			}
		}
		for _, call := range c.Tree.All() {
			if known := methods[*call.Callee]; known != nil && known != call.Callee {
				t.Errorf("%v has two pointers", known)
			}
			methods[*call.Callee] = call.Callee
			for _, d := range call.Decisions {
				name, _, _ := strings.Cut(content[d.At.Offset+1:], " ")
				decisions[name]++
			}
		}
	}
	kept := withoutAbandonedAttempts(content)
	for _, name := range []string{"inline_success", "inline_fail", "intrinsic", "late_inline"} {
		check(t, name, decisions[name], strings.Count(kept, "\n<"+name+" "))
	}
}

// withoutAbandonedAttempts cuts from each task what came before its last retry.
func withoutAbandonedAttempts(content string) string {
	var kept strings.Builder
	for task := range strings.SplitSeq(content, "<task ") {
		kept.WriteString(task[max(0, strings.LastIndex(task, "<failure reason='retry")):])
	}
	return kept.String()
}
