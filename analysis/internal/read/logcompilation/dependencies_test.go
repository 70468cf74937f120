package logcompilation

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// causes spells the dependency of each invalidation that has one, by compile id.
func causes(log *jit.Log) map[int]string {
	found := map[int]string{}
	for _, c := range log.Compilations {
		if c.Invalidation != nil && c.Invalidation.Dependency != nil {
			d := c.Invalidation.Dependency
			found[c.ID] = fmt.Sprintf("%s %s by %s", d.Type, d.Context, d.Witness)
		}
	}
	return found
}

// checkHierarchy checks that loading Derived cost JitDemo the C2 code of hierarchy, and no other code of its own.
func checkHierarchy(t *testing.T, log *jit.Log) {
	t.Helper()
	var victims []string
	for id, cause := range causes(log) {
		if c := log.ByID(id); strings.HasSuffix(cause, "Derived") {
			victims = append(victims, fmt.Sprint(c.Method, " ", c.Compiler, " ", strings.Replace(cause, "_4", "", 1)))
		}
	}
	check(t, "victims", victims, []string{"JitDemo::hierarchy C2 unique_concrete_method JitDemo$Base by JitDemo$Derived"})
}

func TestVictimsAreFoundWithoutReasons(t *testing.T) {
	for _, jdk := range []int{25, 26, 27} {
		text := textOf(t, fixture.Open(t, fixture.Corpus(t, fmt.Sprintf("jit/jdk%d/batch.log.gz", jdk))))
		content := contentOf(t, text)
		stripped := regexp.MustCompile(`(<make_not_entrant \S+) reason='[^']*'`).ReplaceAllString(content, "$1")
		want := causes(readRun(t, text).JIT)
		check(t, "victims", len(want), strings.Count(content, "reason='"+jit.MarkedReason))
		check(t, "causes", causes(readRun(t, spool(t, stripped)).JIT), want)
	}
}

func TestRoutineInvalidationsAreNoVictims(t *testing.T) {
	log := readRun(t, spool(t, `<task_queued compile_id='9' stamp='0.9'/>
<writer thread='1'/>
<dependency_failed type='leaf_type' ctxk='a/Base' witness='a/Sub' stamp='1.000'/>
<dependency_failed type='leaf_type' ctxk='a/Base' witness='a/Sub' stamp='1.000'/>
<dependency_failed type='unique_implementor' ctxk='a/Base' witness='a/Sub' stamp='1.000'/>
<writer thread='2'/>
<nmethod compile_id='9' stamp='1.000'/>
<make_not_entrant thread='2' compile_id='1' stamp='1.000'/>
<writer thread='1'/>
some console text
<deoptimized thread='1' compile_id='2'/>
<make_not_entrant thread='1' compile_id='2' stamp='1.001'/>
<uncommon_trap thread='1' reason='unstable_if' action='reinterpret' compile_id='3' stamp='1.002'/>
<make_not_entrant thread='1' compile_id='3' stamp='1.002'/>
<dependency_failed type='leaf_type' ctxk='a/Other' witness='a/Late' stamp='2.000'/>
<make_not_entrant thread='1' compile_id='4' stamp='2.500'/>
<code_cache_full free_code_cache='2816' stamp='3.000'/>
`)).JIT
	// Without its task, nothing says which of the failures was the victim's.
	check(t, "causes", causes(log), map[int]string{2: " a.Base by a.Sub"})
	check(t, "full", log.CodeCache[0].Full, true)
}
