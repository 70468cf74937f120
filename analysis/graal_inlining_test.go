package analysis_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// reasonsOf writes each call of a tree as "bci name: reason", behind a dot for each level.
func reasonsOf(tree *jit.Tree) string {
	var calls []string
	for path, call := range tree.All() {
		calls = append(calls, fmt.Sprintf("%s%d %s %s: %s", strings.Repeat(".", len(path)-1), call.BCI, call.Callee.Name, call.Outcome, call.Reason()))
	}
	return strings.Join(calls, "\n")
}

// The trees are those that GraalDemo's source calls for, and the ids those in the names of the same runs' dumps.
func TestGraalInlineTrees(t *testing.T) {
	const walk = `21 <init> inlined: relevance-based
24 norm inlined: relevance-based
.4 abs inlined: relevance-based
.11 abs inlined: relevance-based
38 audit failed: it is marked non-inlinable`
	for _, c := range []struct {
		dir                string
		walk, price, again int
		want               string
	}{
		{"level1", 74, 75, 79, walk},
		{"jdk11", 91, 103, 108, strings.NewReplacer(".4 ", ".-1 ", ".11 ", ".-1 ").Replace(walk)},
	} {
		for _, name := range []string{"run.log.gz", "run.txt.gz"} {
			text := unpackedText(t, fixture.Path("graal/"+c.dir+"/"+name))
			w := loadText(t, text)
			log, what := onlyRun(t, w), c.dir+"/"+name
			wantEqual(t, what+" notices", len(w.Files[0].Notices), 0)
			wantEqual(t, what, reasonsOf(log.ByID(c.walk).Tree), c.want)
			wantEqual(t, what+" compiler", log.ByID(c.walk).Compiler, jit.JVMCI)
			wantEqual(t, what+" two receivers", log.ByID(c.price).Tree.Tally(), jit.Tally{Inlined: 4})
			wantEqual(t, what+" four receivers", log.ByID(c.again).Tree.Tally(), jit.Tally{Inlined: 8})
			inlined := 0
			for _, code := range log.Compilations {
				if code.Compiler == jit.JVMCI && code.Tree != nil && code.Tree.Uncertain == "" {
					inlined += code.Tree.Tally().Inlined
				}
			}
			wantEqual(t, what+" inlined calls", inlined, strings.Count(text, "): yes, "))
		}
	}
}

const (
	putHeading = "compilation of a.Map.put(Object): \n"
	putCall    = "  at a.Map.put(Map.java:6) [bci: 9]: <GraphBuilderPhase> a.Map.grow(int): no, " + jit.GraalUndecided + "\n"
	putStart   = "    747  595       4       a.Map::put (13 bytes)\n"
)

func graalRefusal(bci int, message string) string {
	return fmt.Sprintf("%s@ %d  a.Map.grow(int):void (300 bytes)   not inlining %s\n", strings.Repeat(" ", 30), bci, message)
}

func TestGraalRefusalsComeFromPrintInlining(t *testing.T) {
	const large, bulky = "too large previous low-level graph", "relevance-based"
	for printed, want := range map[string]string{
		"":                                     jit.GraalUndecided,
		graalRefusal(9, large+" (nodes=1039)"): large,
		graalRefusal(9, large+" (nodes=1039)") + graalRefusal(9, "no type profile exists"):           large,
		graalRefusal(8, large+" (nodes=1039)"):                                                       jit.GraalUndecided,
		graalRefusal(9, bulky+" (nodes=400 > 300.0)") + graalRefusal(9, bulky+" (nodes=400 > 30.0)"): bulky,
		graalRefusal(9, bulky+" (nodes=400 > 300.0)") + graalRefusal(9, large+" (nodes=1039)"):       jit.GraalUndecided,
	} {
		tree := runOfText(t, putStart+printed+putHeading+putCall+"\n").JIT.ByID(595).Tree
		wantEqual(t, printed, reasonsOf(tree), "9 grow failed: "+want)
		_, explained := jit.Explain(want, jit.JVMCI, runOfText(t, putStart).VM)
		wantEqual(t, want+" is explained", explained, true)
	}
}

func TestGraalTraceInText(t *testing.T) {
	for what, c := range map[string]struct {
		text string
		id   int
		sure bool
	}{
		"whole":         {putStart + putHeading + putCall + "\n", 595, true},
		"alone":         {putHeading + putCall + "\n", jit.Unknown, true},
		"cut":           {putStart + putHeading + putCall, 595, false},
		"C1 cuts in":    {putStart + putHeading + "@ 4   a.B::" + putCall + "\n", 595, false},
		"an overload":   {strings.Replace(putStart, "595", "594", 1) + putStart + putHeading + putCall + "\n", 595, false},
		"a lost caller": {putStart + putHeading + "  " + putCall + "\n", 595, false},
	} {
		all := runOfText(t, c.text).JIT.Compilations
		code := all[len(all)-1]
		if code.ID != c.id || code.Compiler != jit.JVMCI || code.Tree == nil || (code.Tree.Uncertain == "") != c.sure {
			t.Errorf("%s: id %d by %s has %+v", what, code.ID, code.Compiler, code.Tree)
		}
	}
}

func TestGraalTraceGoesToItsThreadsCode(t *testing.T) {
	escape := strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace
	writer := func(thread int) string { return fmt.Sprintf("<writer thread='%d'/>\n", thread) }
	installed := func(id int, name string) string {
		return fmt.Sprintf("<nmethod compile_id='%d' compiler='jvmci' level='4' method='a.Map %s (Ljava/lang/Object;)V' bytes='13' stamp='0.%d'/>\n", id, name, id)
	}
	// Thread 1 is interrupted within a line, and thread 3's compilation fails after its tree.
	log := runOfText(t, "<hotspot_log version='160 1' process='7' time_ms='1'>\n<tty>\n"+
		writer(1)+putHeading+escape(putCall[:60])+"\n"+
		writer(2)+installed(2, "put")+
		writer(1)+escape(putCall[60:])+"\n"+
		writer(3)+strings.Replace(putHeading+escape(putCall), "put", "add", 3)+"\n"+installed(3, "get")+
		writer(1)+installed(1, "put")+"</tty>\n").JIT
	wantEqual(t, "the tree of thread 1", reasonsOf(log.ByID(1).Tree), "9 grow failed: "+jit.GraalUndecided)
	wantEqual(t, "its doubts", log.ByID(1).Tree.Uncertain, "")
	wantEqual(t, "calls of thread 2", len(log.ByID(2).Tree.Calls), 0)
	wantEqual(t, "the tree of thread 3", log.ByID(3).Tree, nil)
}

func TestGraalsCalleesAreThoseOfC1(t *testing.T) {
	var norms []string
	for _, callee := range onlyRun(t, load(t, fixture.Path("graal/level1/run.log.gz"))).Callees() {
		if callee.Target.Name == "norm" {
			norms = append(norms, callee.Target.Descriptor)
		}
	}
	wantEqual(t, "descriptors", fmt.Sprintf("%q", norms), `["()I"]`)
}

func TestGraalsCallWithoutADecisionIsExplained(t *testing.T) {
	run := runOfText(t, putStart+putHeading+"  at a.Map.put(Map.java:6) [bci: 9]: (no decisions made about a.Map.hash(int))\n\n")
	why, _ := jit.Explain(run.JIT.ByID(595).Tree.Calls[0].Reason(), jit.JVMCI, run.VM)
	wantEqual(t, "routine", why.Routine, true)
}

// The recording is of a recursive method, for which Graal weighs far more calls than it keeps.
func TestARecordingGivesNoTreeForGraal(t *testing.T) {
	code := load(t, fixture.Path("graal/inlining.jfr.gz")).Runs[0].JIT.ByID(44)
	wantEqual(t, "compiler", code.Compiler, jit.JVMCI)
	wantEqual(t, "tree", code.Tree, nil)
}
