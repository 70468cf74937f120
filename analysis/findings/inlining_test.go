package findings_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/testdata/planted"
)

func TestCalleeOverTwoLimits(t *testing.T) {
	prove(t, proof{
		program: "TwoLimits", kind: findings.HotCallNotInlined, title: "TwoLimits::scan is not inlined",
		says: []string{"over InlineSmallCode (2500) too", "may not be enough"}, omits: []string{"FreqInlineSize="},
		try: []string{"-XX:CompileCommand=inline,TwoLimits::scan"},
	})
}

func TestCalleeWithBigCode(t *testing.T) {
	prove(t, proof{
		program: "BigCode", kind: findings.HotCallNotInlined, title: "bytes of machine code, over InlineSmallCode",
		try: []string{"-XX:CompileCommand=inline,BigCode$Inner::mix(I)I"},
	})
}

func TestNoFlagWhereThereIsNoRoom(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		program := jdk.Compile(t, "BigCode")
		find := func(flags ...string) []findings.Finding {
			return findings.Find(program.Run(t, slices.Concat(planted.Logged, []string{"-Xbatch"}, flags), "crowded"))
		}
		if found := find(); len(found) != 1 || len(found[0].Try) > 0 || !strings.Contains(found[0].Advice, "No flag is likely to inline them all") {
			t.Errorf("got %+v", found)
		}
		isMix := func(f findings.Finding) bool {
			return strings.Contains(f.Evidence[0].Label, "BigCode$Inner::mix in BigCode::crowded")
		}
		if !slices.ContainsFunc(find("-XX:CompileCommand=inline,BigCode$Inner::mix"), isMix) {
			t.Error("the flag would have worked")
		}
	})
}

func TestDepthBelowAMethodHandle(t *testing.T) {
	prove(t, proof{
		program: "HandleDepth", kind: findings.HotCallNotInlined, title: "16 levels deep, 1 over MaxInlineLevel",
		try: []string{"-XX:MaxInlineLevel=16"},
	})
}

func TestFavouriteThatCameLate(t *testing.T) {
	prove(t, proof{
		program: "LateFavourite", kind: findings.MegamorphicCall, title: "in LateFavourite::measure",
		says: []string{"not the commonest", "LateFavourite$Square::area"}, try: []string{"-XX:TypeProfileWidth=8"},
	})
}

func TestNoFavourite(t *testing.T) {
	prove(t, proof{
		program: "LateFavourite", args: []string{"even"}, kind: findings.MegamorphicCall, title: "in LateFavourite::measure",
		says: []string{"a wider profile would not help"}, omits: []string{"TypeProfileWidth"},
	})
}

func TestHotConstructor(t *testing.T) {
	prove(t, proof{
		program: "ColdConstructor", args: []string{"often"}, twinArgs: []string{},
		kind: findings.HotCallNotInlined, title: "ColdConstructor$Big::<init> is not inlined",
		try: []string{"-XX:CompileCommand=inline,ColdConstructor$Big::<init>"},
	})
}

var printed = []string{"-Xbatch", "-XX:+UnlockDiagnosticVMOptions", "-XX:+PrintCompilation", "-XX:+PrintInlining"}

func TestColdConstructorAsText(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		run := jdk.Compile(t, "ColdConstructor").Run(t, printed)
		refused := false
		for _, r := range run.JIT.Refusals() {
			refused = refused || r.Reason == "hot method too big"
		}
		if found := findings.Find(run); !refused || len(found) > 0 {
			t.Errorf("refused as hot: %t; found %q", refused, titles(t, found))
		}
	})
}

func TestFlagFromText(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		program := jdk.Compile(t, "TwoLimits")
		isScan := func(f findings.Finding) bool { return f.Callee != nil && f.Callee.Name == "scan" }
		found := findings.Find(program.Run(t, printed))
		i := slices.IndexFunc(found, isScan)
		if i < 0 || len(found[i].Try) == 0 {
			t.Fatalf("got %+v", found)
		}
		if after := findings.Find(program.Run(t, slices.Concat(printed, found[i].Try))); slices.ContainsFunc(after, isScan) {
			t.Errorf("with %q there is still %q", found[i].Try, titles(t, after))
		}
	})
}

func TestRefusalsInText(t *testing.T) {
	const header = "    210   14    b  4       kiln.Kiln::fire (10 bytes)\n"
	at := func(depth int, line string) string { return strings.Repeat(" ", 30+2*depth) + "@ 1   " + line + "\n" }
	for name, test := range map[string]struct{ tree, advice string }{
		"huge":     {tree: at(0, "kiln.Kiln::vast (8001 bytes)   hot method too big")},
		"iterator": {tree: at(0, "kiln.Kiln::iterator (400 bytes)   hot method too big")},
		"boxing":   {tree: at(0, "java.lang.Long::valueOf (40 bytes)   already compiled into a big method")},
		"in a constructor": {tree: at(0, "kiln.Pot::<init> (9 bytes)   inline (hot)") +
			at(1, "kiln.Pot::shape (400 bytes)   hot method too big")},
		"odd name":  {at(0, "kiln.Kiln::fire, slowly (400 bytes)   hot method too big"), "No flag can name"},
		"near huge": {at(0, "kiln.Kiln::vast (7995 bytes)   hot method too big"), "No flag is likely"},
		"recursive": {at(0, "kiln.Kiln::fire (10 bytes)   inline (hot)") +
			at(1, "kiln.Kiln::fire (10 bytes)   already compiled into a big method"), "MaxRecursiveInlineLevel"},
	} {
		found := slices.DeleteFunc(findings.Find(load(t, text(header+test.tree))), func(f findings.Finding) bool {
			return f.Kind != findings.HotCallNotInlined
		})
		if (len(found) == 0) != (test.advice == "") || len(found) > 0 && (len(found[0].Try) > 0 || !strings.Contains(found[0].Advice, test.advice)) {
			t.Errorf("%s: got %+v", name, found)
		}
	}
}

func TestCallEvidenceAddsUp(t *testing.T) {
	const copyOfCaller = `<bc code='184' bci='%d'/>
<call method='4' count='4000' prof_factor='1.0' inline='1'/>
<inline_success reason='inline (hot)'/>
<parse method='4'>
<bc code='184' bci='7'/>
<call method='5' count='8000' prof_factor='%.2f' inline='1'/>
<inline_fail reason='hot method too big'/>
<direct_call bci='7'/>
</parse>
`
	log := `<hotspot_log>
<tty>
<nmethod compile_id='1' compiler='c2' level='4' method='T root ()V' bytes='9' stamp='1.000'/>
<make_not_entrant thread='1' compile_id='1' compiler='c2' level='4' stamp='2.500'/>
</tty>
<task compile_id='1' method='T root ()V' bytes='9' stamp='0.900'>
<type id='1' name='void'/>
<klass id='2' name='T' flags='1'/>
<method id='3' holder='2' name='root' return='1' bytes='9'/>
<method id='4' holder='2' name='caller' return='1' bytes='11'/>
<method id='5' holder='2' name='big' return='1' bytes='400'/>
<parse method='3'>
` + fmt.Sprintf(copyOfCaller, 1, 0.25) + fmt.Sprintf(copyOfCaller, 4, 0.5) + `</parse>
<task_done success='1' stamp='1.000'/>
</task>
`
	f := wantOne(t, findings.Find(load(t, text(log))), "hot-call-not-inlined: T::big is not inlined at 2 hot calls")
	const want = "T::caller @ 7 in #1 T::root: 4,000 of 8,000 calls, the hottest of 2 copies; the code ended at 2.500 s"
	if len(f.Evidence) != 1 || f.Evidence[0].Label != want {
		t.Errorf("got %+v", f.Evidence)
	}
}
