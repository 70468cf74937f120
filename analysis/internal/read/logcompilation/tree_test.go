package logcompilation

import (
	"errors"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/jit"
)

// task wraps steps in a task that compiles T::root (10). Shape::area is 11, X::area 12, Y::area 13 and T::link 14.
func task(steps string) string {
	return `<task compile_id='1' method='T root ()I' bytes='9' stamp='1.0'>
<type id='1' name='int'/><klass id='2' name='T'/><klass id='3' name='Shape'/><klass id='4' name='X'/><klass id='5' name='Y'/>
<method id='10' holder='2' name='root' return='1' bytes='9'/><method id='11' holder='3' name='area' return='1' bytes='0'/>
<method id='12' holder='4' name='area' return='1' bytes='5'/><method id='13' holder='5' name='area' return='1' bytes='5'/>
<method id='14' holder='2' name='link' return='1' bytes='0'/>
<parse method='10'><bc bci='1'/>
` + steps + "\n</task>\n"
}

const (
	accepted  = `<inline_success reason='ok'/>`
	bimorphic = `<call method='11' count='9' virtual='1' receiver='4' receiver_count='5' receiver2='5' receiver2_count='4'/>`
	guards    = `<predicted_call klass='4'/><predicted_call klass='5'/>`
	atRoot    = `<jvms bci='1' method='10'/></late_inline>`
	leaf      = `<bc bci='7'/><call method='14'/><inline_fail reason='no'/></parse>`
)

var treeTests = []struct {
	name, steps string
	want        []string
}{
	{
		"bodies in reverse order",
		bimorphic + `<call method='12'/>` + accepted + `<call method='13'/>` + accepted + guards +
			`<parse method='13'>` + leaf + `<parse method='12'></parse>`,
		[]string{"@1 X::area inlined (ok) for X", "@1 Y::area inlined (ok) for Y", "  @7 T::link failed (no)"},
	},
	{
		"an intrinsic as the first of two targets",
		bimorphic + `<call method='12'/><call method='13'/>` + accepted + guards + `<parse method='13'></parse><intrinsic/>`,
		[]string{"@1 X::area intrinsic ((intrinsic)) for X", "@1 Y::area inlined (ok) for Y"},
	},
	{
		"an intrinsic that did not apply",
		`<call method='12'/><inline_fail reason='native method'/><call method='12'/><inline_fail reason='native method'/><direct_call/>`,
		[]string{"@1 X::area failed (native method)"},
	},
	{"a virtual call in JDK 8", bimorphic + `<virtual_call/>`, []string{"@1 Shape::area failed (virtual call)"}},
	{"a call of which nothing came", `<call method='12'/><uncommon_trap reason='null_check'/>`, nil},
	{"C1's declared method", `<call method='11'/>` + accepted + `<parse method='12'></parse>`, []string{"@1 X::area inlined (ok)"}},
	{
		"C1's refusal of the only implementation",
		`<call method='11' instr='invokeinterface'/><dependency type='unique_concrete_method_4' ctxk='3' x='12' x3='11'/>` +
			`<inline_fail reason='callee is too large'/><dependency type='unique_concrete_method' ctxk='3' x='13'/>`,
		[]string{"@1 X::area failed (callee is too large)"},
	},
	{"C1's intrinsic", `<call method='12'/><inline_success reason='intrinsic'/>`, []string{"@1 X::area intrinsic (intrinsic)"}},
	{
		"postponed and then refused",
		`<call method='12'/>` + accepted + `<direct_call/></parse><late_inline method='12' inline_id='5'>` + atRoot +
			`<inline_fail reason='live nodes'/>`,
		[]string{"@1 X::area failed (live nodes) late"},
	},
	{
		"the way out beside a guarded target, bound late",
		bimorphic + `<call method='12'/>` + accepted + `<predicted_call klass='4'/><virtual_call/><parse method='12'></parse></parse>` +
			`<late_inline method='11' inline_id='0'>` + atRoot + `<call method='13'/><inline_fail reason='too big'/><direct_call/>`,
		[]string{"@1 X::area inlined (ok) for X", "@1 Y::area devirtualized (too big) late"},
	},
	{
		"JDK 8's verdicts before their site",
		`<call method='14'/><direct_call/></parse><call method='13'/><inline_fail reason='too big'/>` +
			`<call method='12'/>` + accepted + `<late_inline method='14'>` + atRoot + `<parse method='12'></parse>`,
		[]string{"@1 X::area inlined (ok) late"},
	},
	{
		"one bytecode parsed twice",
		strings.Repeat(`<bc bci='1'/><call method='12'/>`+accepted+`<direct_call/>`, 2) + `</parse>` +
			strings.Repeat(`<late_inline method='12' inline_id='5'>`+atRoot+`<parse method='12'></parse>`, 2),
		[]string{"@1 X::area inlined (ok) late", "@1 X::area inlined (ok) late"},
	},
	{
		"a second attempt",
		`<call method='12'/>` + accepted + `<parse method='12'><failure reason='retry without escape analysis' phase='compile'/>` +
			`<parse method='10'>` + leaf,
		[]string{"@7 T::link failed (no)"},
	},
}

func TestTrees(t *testing.T) {
	for _, test := range treeTests {
		// Only a tag on a line of its own can be read as a common one.
		for _, steps := range []string{test.steps, strings.ReplaceAll(test.steps, "><", ">\n<")} {
			run := readRun(t, spool(t, task(steps+`<task_done success='1'/>`)))
			check(t, test.name, outline(run.JIT.ByID(1).Tree), test.want)
			check(t, test.name, run.Notices, nil)
		}
	}
}

func TestFailures(t *testing.T) {
	for reason, want := range map[string]jit.State{"stale task": jit.Dropped, "out of nodes": jit.Failed} {
		c := readRun(t, spool(t, task(`<failure reason='`+reason+`'/><task_done success='0' stamp='1.5'/>`))).JIT.ByID(1)
		check(t, "state", c.State, want)
		check(t, "failure", c.Failure, reason)
		check(t, "seconds", c.CompileTime().Seconds(), 0.5)
	}
}

func TestLinesNotUnderstood(t *testing.T) {
	run := readRun(t, spool(t, task(`<call method='99'/>
<novelty method='99'/>
<bc bci='2'/><call method='12'/>`+accepted+`
<parse method='12
`+leaf+`<bc bci='3'/><call method='13'/>`+accepted+`<task_done success='1'/>`)))
	check(t, "tree", outline(run.JIT.ByID(1).Tree), []string{"@2 X::area inlined (ok)", "@3 Y::area inlined (ok)"})
	if len(run.Notices) != 1 || !strings.HasPrefix(run.Notices[0].Text, "2 lines") {
		t.Fatalf("notices %v", run.Notices)
	}
	evidence := run.Notices[0].Evidence
	check(t, "lines", []int{evidence[0].Line(), evidence[1].Line()}, []int{7, 10})
}

func TestNestingLimit(t *testing.T) {
	deep := strings.Repeat(`<call method='12'/>`+accepted+"<parse method='12'>\n", MaxNesting+1)
	runs, err := Read(t.Context(), spool(t, strings.Replace(task(""), "'1'", "'7'", 1)+task(deep)), noConsole)
	if !errors.Is(err, ErrTooDeep) || len(runs) != 1 || runs[0].JIT.ByID(7).Tree == nil {
		t.Errorf("%d runs, error %v", len(runs), err)
	}
}

func TestTierWhereLevelIsOmitted(t *testing.T) {
	for args, want := range map[string]int{"": 4, "-Dname=a b -XX:TieredStopAtLevel=1": 1} {
		run := readRun(t, spool(t, "<hotspot_log process='1'>\n<name>\nOpenJDK 64-Bit Server VM\n</name>\n<args>\n"+args+
			" </args>\n<tty>\n<task_queued compile_id='1' method='T root ()I'/>\n"))
		check(t, args, run.JIT.ByID(1).Tier, want)
	}
}

func TestContinuationWrapperIsNative(t *testing.T) {
	run := readRun(t, spool(t, "<hotspot_log process='1'>\n<tty>\n"+
		"<nmethod compile_id='4' compile_kind='cnt' compiler='' level='0' method='jdk.internal.vm.Continuation doYield ()I'/>\n"))
	check(t, "native", run.JIT.ByID(4).Native, true)
}
