package logcompilation

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/jit"
)

// checkAnnotations compares a log's annotations with counts of its elements, and their chains with its trees.
func checkAnnotations(t *testing.T, content string, log *jit.Log) {
	t.Helper()
	counted := map[jit.AnnotationKind]int{}
	for _, c := range log.Compilations {
		if c.Annotations == nil {
			continue
		}
		annotations, err := c.Annotations()
		if err != nil {
			t.Fatal(err)
		}
		for _, a := range annotations {
			counted[a.Kind]++
			if n := len(a.Frames); n > 0 && (*a.Frames[n-1].Method != *c.Method || !inlinesChain(c.Tree.Calls, a.Frames)) {
				t.Errorf("%v: the tree of compilation %d lacks %s", a.At, c.ID, spell(a))
			}
		}
	}
	kept := withoutAbandonedAttempts(content)
	matches := func(pattern string) int { return len(regexp.MustCompile(pattern).FindAllStringIndex(kept, -1)) }
	check(t, "planted traps", counted[jit.PlantedTrap], matches(`<uncommon_trap bci=`))
	check(t, "branches", counted[jit.Branch], matches(`<branch `))
	check(t, "allocations", counted[jit.EliminatedAllocation], matches(`<eliminate_(allocation|boxing) `))
	check(t, "locks", counted[jit.EliminatedLock], matches(`<eliminate_lock .*='lock'`))
}

func inlinesChain(calls []jit.Call, frames []jit.Frame) bool {
	n := len(frames)
	return n == 1 || slices.ContainsFunc(calls, func(c jit.Call) bool {
		return int(c.BCI) == frames[n-1].BCI && *c.Callee == *frames[n-2].Method && inlinesChain(c.Calls, frames[:n-1])
	})
}

func spell(a jit.Annotation) string {
	words := []string{[...]string{"trap", "branch", "allocation", "lock"}[a.Kind], a.Reason, a.Class}
	if a.Kind == jit.Branch {
		words = append(words, fmt.Sprintf("to %d %d/%d", a.TargetBCI, a.Taken, a.NotTaken))
	}
	for _, f := range a.Frames {
		words = append(words, fmt.Sprintf("%s@%d", f.Method.Name, f.BCI))
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func TestAnnotationsOfARetriedTaskWithALateInline(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	runs, err := Read(ctx, spool(t, `<task compile_id='7' method='A root ()V' stamp='1.0'>
<type id='1' name='void'/>
<klass id='2' name='A'/>
<klass id='3' name='Missing' unloaded='1'/>
<method id='4' holder='2' name='root' return='1' bytes='9'/>
<method id='5' holder='2' name='late' return='1' bytes='9'/>
<uncommon_trap method='5' bci='8' reason='unloaded' action='reinterpret' index='45' klass='3'/>
<parse method='4'>
<bc code='153' bci='1'/>
<branch target_bci='6' taken='1' not_taken='1'/>
<failure reason='retry without escape analysis' phase='compile'/>
<parse method='4'>
<bc code='153' bci='1'/>
<branch target_bci='6' taken='0' not_taken='90'/>
<uncommon_trap bci='1' reason='unstable_if' action='reinterpret'/>
<bc code='184' bci='4'/>
<call method='5' count='1000' prof_factor='0,250000' inline='1'/>
<inline_success reason='inline (hot)'/>
</parse>
<late_inline method='5' inline_id='1'>
<jvms bci='4' method='4'/>
</late_inline>
<parse method='5'>
<uncommon_trap bci='8' reason='unloaded' action='reinterpret' index='45'/>
</parse>
<eliminate_boxing type='2'>
<jvms bci='2' method='5'/>
<jvms bci='4' method='4'/>
</eliminate_boxing>
<eliminate_lock class='unlock' kind='NonEscObj'>
</eliminate_lock>
<eliminate_lock class='lock' kind='NonEscObj'>
<jvms bci='-1' method='5'/>
<jvms bci='4' method='4'/>
</eliminate_lock>
<code_cache free_code_cache='5000000000'/>
<task_done success='1' stamp='1.5'/>
</task>
`), noConsole)
	cancel()
	if err != nil {
		t.Fatal(err)
	}
	log := runs[0].JIT
	annotations, err := log.ByID(7).Annotations()
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, a := range annotations {
		got = append(got, spell(a))
	}
	check(t, "annotations", got, []string{
		"branch to 6 0/90 root@1", "trap unstable_if root@1", "trap unloaded Missing late@8 root@4",
		"allocation A late@2 root@4", "lock NonEscObj late@-1 root@4",
	})
	check(t, "weight", log.ByID(7).Tree.Calls[0].Weight, 250)
	check(t, "code cache", fmt.Sprint(log.CodeCache[0].Time, log.CodeCache[0].Free), "1.5s 5000000000")
}
