package inlinereport

import (
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

func TestLimitIsSetAgainstWhatC2Compares(t *testing.T) {
	vm := jvm.VM{Version: jvm.StatedVersion(25)}
	callee := &jvm.Method{Class: "Kiln", Name: "fire"}
	for _, test := range []struct {
		reason string
		call   jit.Call
		want   string
	}{
		{"already compiled into a big method", jit.Call{Size: 17, CodeID: 9, CodeSize: 3352}, "#9, has 3,352 bytes"},
		{"already compiled into a big method", jit.Call{Size: 17}, "machine code is unknown"},
		{"already compiled into a medium method", jit.Call{Size: 17, CodeID: 9, CodeSize: 704}, "A quarter of it, 625,"},
		{"inlining too deep", jit.Call{}, "at level 1, not counting 1 level of"},
	} {
		test.call.Callee = callee
		inner := jit.Call{Callee: callee, Calls: []jit.Call{test.call}}
		c := &jit.Compilation{Compiler: jit.C2, Tree: &jit.Tree{Calls: []jit.Call{{Callee: callee, Discounted: true, Calls: []jit.Call{inner}}}}}
		site, _ := c.Site(jit.Path{0, 0, 0})
		why, _ := jit.Explain(test.reason, jit.C2, vm)
		if got := limitText(why.Limits[0], site); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.reason, got, test.want)
		}
	}
}
