package words

import (
	"testing"

	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

func TestChangeSidesSayLate(t *testing.T) {
	side := func(call jit.Call) compare.Side {
		return compare.Side{Compilation: &jit.Compilation{Tree: &jit.Tree{Calls: []jit.Call{call}}}, Path: jit.Path{0}}
	}
	before, after := ChangeSides(&compare.Change{
		Callee: new(jvm.Method), Before: "not inlined: too big", After: "inlined",
		Old: side(jit.Call{Outcome: jit.NotInlined}), New: side(jit.Call{Outcome: jit.Inlined, Late: jit.Late}),
	})
	if before != "not inlined: too big" || after != "inlined late" {
		t.Errorf("%q, then %q", before, after)
	}
}
