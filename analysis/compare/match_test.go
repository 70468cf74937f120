package compare

import (
	"testing"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

func TestArityTellsClojuresFunctionsOfOneSizeApart(t *testing.T) {
	const none, one = "()Ljava/lang/Object;", "(Ljava/lang/Object;)Ljava/lang/Object;"
	runOf := func(class string, descriptors ...string) *jitRun {
		run := &jitRun{described: true}
		for _, descriptor := range descriptors {
			method := &jvm.Method{Class: "app.core$f$" + class, Name: "invoke", Descriptor: descriptor}
			run.lives = append(run.lives, &jit.Life{Method: method, Versions: []*jit.Version{{Compilation: &jit.Compilation{BytecodeSize: 9}}}})
		}
		return run
	}
	pairs, ambiguous := matchMethods(runOf("fn__7", none, one), runOf("fn__9", one, none))
	if len(pairs) != 2 || ambiguous != 0 || pairs[0].after.Method.Descriptor != none {
		t.Errorf("the arities of a renumbered function give %v, and %d without a match", pairs, ambiguous)
	}
	if pairs, ambiguous = matchMethods(runOf("fn__7", none), runOf("fn__9", one)); len(pairs) != 0 || ambiguous != 1 {
		t.Errorf("functions of different arities give %v, and %d without a match", pairs, ambiguous)
	}
}
