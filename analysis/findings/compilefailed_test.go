package findings_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/testdata/planted"
)

func TestOutOfNodesProof(t *testing.T) {
	prove(t, proof{
		program: "Knot", flags: []string{"-Xbatch", "-XX:CompileCommand=MaxNodeLimit,Knot::knot,1000"}, twinFlags: []string{"-Xbatch"},
		kind: findings.CompileFailed, title: "Knot::knot was made not compilable at tier 4: out of nodes", says: []string{"from C1"},
		try: []string{"-XX:CompileCommand=MaxNodeLimit,Knot::knot,240000"},
	})
}

// An invokedynamic makes C2 forget the method's own limit.
func TestOutOfNodesWithIndyProof(t *testing.T) {
	prove(t, proof{
		program: "Knot", args: []string{"tied"},
		flags: []string{"-Xbatch", "-XX:MaxNodeLimit=1000", "-XX:NodeLimitFudgeFactor=400"}, twinFlags: []string{"-Xbatch"},
		kind: findings.CompileFailed, title: "Knot::tied", try: []string{"-XX:MaxNodeLimit=240000", "-XX:NodeLimitFudgeFactor=6000"},
	})
}

func TestMemoryLimitProof(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		if jdk.Feature < 22 {
			t.Skip("MemLimit came with JDK 22")
		}
		proof{
			program: "Knot", flags: []string{"-Xbatch", "-XX:CompileCommand=MemLimit,Knot::knot,500k"}, twinFlags: []string{"-Xbatch"},
			kind: findings.CompileFailed, title: "hit memory limit", try: []string{"-XX:CompileCommand=MemLimit,Knot::knot,0"},
		}.check(t, jdk)
	})
}

func TestFailureAdvice(t *testing.T) {
	for reason, want := range map[string]string{
		"OSR in empty or breakpointed method":                       "debugger",
		"method holder is in error state":                           "failed to initialize",
		"can't create method counters":                              "Metaspace",
		"OSR starts with non-empty stack":                           "operand stack",
		"cannot parse method: not compilable (unbalanced monitors)": "monitorenter",
		"malformed control flow":                                    "no remedy",
	} {
		line := "    210   14       4       kiln.Kiln::fire (10 bytes)"
		found := findings.Find(load(t, text(line+"\n"+line+"   COMPILE SKIPPED: "+reason+" (retry at different tier)\n")))
		if len(found) != 1 || !strings.Contains(found[0].Advice, want) || strings.Contains(found[0].Advice, "plit") || found[0].Try != nil {
			t.Errorf("%s: %+v", reason, found)
		} else if strings.Contains(found[0].Advice, "ran in the interpreter") {
			t.Errorf("an excerpt is taken for the whole run: %s", found[0].Advice)
		}
	}
}

func TestJVMCIFailuresThatSayNothingOfTheMethod(t *testing.T) {
	const fire = "method='kiln.Kiln fire ()V' bytes='10'"
	for reason, want := range map[string]string{
		"in JVMCI shutdown": "unfinished 0 0 ",
		"Code installation failed: dependencies failed\nFailed dependency of type leaf_type\n  context = kiln.Pot": "failed 1 0 " +
			"Code installation failed: dependencies failed; Failed dependency of type leaf_type; context = kiln.Pot",
		"Code installation failed: code is too large": "failed 1 1 Code installation failed: code is too large",
	} {
		run := load(t, text("<hotspot_log version='160 1' process='7' time_ms='1'>\n<tty>\n"+
			"<make_not_compilable thread='2' osr='0' level='-1' reason='MethodCompilable_never' "+fire+" stamp='2.0'/>\n</tty>\n"+
			"<compilation_log thread='2'>\n<start_compile_thread name='JVMCI-native CompilerThread0' thread='2' process='7' stamp='0.1'/>\n"+
			"<task compile_id='1' "+fire+" stamp='2.0'>\n<failure reason='"+reason+"'/>\n<task_done success='0' stamp='2.0'/>\n</task>\n"+
			"</compilation_log>\n<hotspot_log_done stamp='2.1'/>\n</hotspot_log>\n"))
		c := run.JIT.ByID(1)
		got := fmt.Sprintf("%s %d %d %s", c.State, len(run.JIT.NotCompilable), len(findings.Find(run)), c.Failure)
		if got != want || len(run.Files[0].Notices) > 0 {
			t.Errorf("%q gives %q and %v", reason, got, run.Files[0].Notices)
		}
	}
}
