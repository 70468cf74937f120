package profile_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/testdata/planted"
)

type printedFrame struct {
	Method struct {
		Type             struct{ Name string }
		Name, Descriptor string
	}
	LineNumber, BytecodeIndex int
}

// printedStacks returns the CPU samples of a gzipped recording as the JDK's own tool reads them.
func printedStacks(t *testing.T, recording string) (stacks [][]printedFrame) {
	t.Helper()
	tool, err := exec.LookPath("jfr")
	if err != nil {
		t.Skip("needs a JDK's jfr")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	packed, err := os.ReadFile(recording)
	must(err)
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	must(err)
	plain, err := io.ReadAll(reader)
	must(err)
	path := filepath.Join(t.TempDir(), "profile.jfr")
	must(os.WriteFile(path, plain, 0o600))
	out, err := exec.CommandContext(t.Context(), tool, "print", "--json", "--stack-depth", "2048", "--events", "jdk.ExecutionSample", path).Output()
	must(err)
	var printed struct {
		Recording struct {
			Events []struct {
				Values struct {
					StackTrace struct{ Frames []printedFrame }
				}
			}
		}
	}
	must(json.Unmarshal(out, &printed))
	for _, event := range printed.Recording.Events {
		stacks = append(stacks, event.Values.StackTrace.Frames)
	}
	return stacks
}

func TestSharesOfMethodsLinesAndBytecodesEqualThoseOfJFRPrint(t *testing.T) {
	recording := fixture.Path("jfr/jdk17/profile.jfr.gz")
	stacks, run := printedStacks(t, recording), planted.Load(t, recording, fixture.Path("jfr/jdk17/jit.log.gz"))
	type place struct {
		method jvm.Method
		kind   string
		at     int
	}
	want := map[place]profile.Weight{}
	for _, stack := range stacks {
		seen := map[place]bool{}
		for depth, f := range stack {
			if !strings.HasPrefix(f.Method.Type.Name, "ProfileDemo") || strings.Contains(f.Method.Type.Name, "$$Lambda") {
				continue
			}
			m := jvm.Method{Class: f.Method.Type.Name, Name: f.Method.Name, Descriptor: f.Method.Descriptor}
			for _, at := range []place{{m, "method", 0}, {m, "line", f.LineNumber}, {m, "bci", f.BytecodeIndex}} {
				w := want[at]
				if depth == 0 {
					w.Self++
				}
				if !seen[at] {
					w.Total++
				}
				want[at], seen[at] = w, true
			}
		}
	}
	shares := run.Shares()
	if len(want) < 50 || shares.Total != int64(len(stacks)) {
		t.Fatalf("%d places, and %d samples against %d", len(want), shares.Total, len(stacks))
	}
	for at, w := range want {
		got := map[string]profile.Weight{"method": shares.Method(&at.method), "line": shares.Line(&at.method, at.at), "bci": shares.Bytecode(&at.method, at.at)}[at.kind]
		if got != w {
			t.Errorf("%v: %+v, want %+v", at, got, w)
		}
	}
	// A call of the demo's, summed over every tree, can't have more than its bytecode, and lacks only what was interpreted.
	inTrees := map[place]int64{}
	for _, c := range run.JIT.Compilations {
		for path, call := range c.Tree.All() {
			if site, _ := c.Site(path); site.Caller != nil && site.Caller.Class == "ProfileDemo" && call.Remains() {
				inTrees[place{*site.Caller, "bci", int(call.BCI)}] += shares.Call(call).Total
			}
		}
	}
	hot := 0
	for at, got := range inTrees {
		all := want[at].Total
		if all >= 50 && at.method.Name != "main" && at.method.Name != "run" {
			hot++
			if got < all*9/10 {
				t.Errorf("%v: the trees have %d of %d samples", at, got, all)
			}
		}
		if got > all {
			t.Errorf("%v: the trees have %d samples, and the bytecode %d", at, got, all)
		}
	}
	if hot == 0 {
		t.Error("no hot call was compared")
	}
}

func TestSharesOfCallsUnderRecursionAndWithSeveralTargets(t *testing.T) {
	method := func(class, name string) *jvm.Method { return &jvm.Method{Class: class, Name: name, Descriptor: "()V"} }
	walk, leaf, pair, other := method("Tree", "walk"), method("Leaf", "visit"), method("Pair", "visit"), method("Other", "visit")
	c := jit.NewCompilation(1)
	c.Method, c.State, c.Tree = walk, jit.Installed, &jit.Tree{Calls: []jit.Call{
		{BCI: 3, Callee: leaf, Outcome: jit.Inlined},
		{BCI: 3, Callee: pair, Outcome: jit.NotInlined},
		{BCI: 3, Callee: method("Node", "visit"), Outcome: jit.NotInlined},
		{BCI: 9, Callee: walk, Outcome: jit.NotInlined},
	}}
	p := &profile.Profile{Start: time.Unix(1, 0)}
	inWalk := func(bci int32) profile.Frame {
		return profile.Frame{Method: walk, BCI: bci, Mode: profile.Compiled, Code: c, Located: true}
	}
	called := func(m *jvm.Method) profile.Frame { return profile.Frame{Method: m, Mode: profile.Interpreted} }
	sample := func(count int, frames ...profile.Frame) {
		var stack profile.Stack
		for _, f := range frames {
			stack.Frames, p.Frames = append(stack.Frames, int32(len(p.Frames))), append(p.Frames, f)
		}
		for range count {
			p.CPU.Samples = append(p.CPU.Samples, profile.Sample{Time: 5 * time.Second, Stack: int32(len(p.Stacks))})
		}
		p.Stacks = append(p.Stacks, stack)
	}
	inlinedLeaf := profile.Frame{Method: leaf, Mode: profile.Inlined, Code: c, Located: true, Body: jit.Path{0}}
	sample(1, inlinedLeaf, inWalk(3), inWalk(9), inWalk(9))
	sample(2, called(pair), inWalk(3))
	sample(4, called(other), called(other), inWalk(3))
	sample(8, called(leaf), inWalk(3)) // a subclass that inherits the inlined method takes the virtual call
	sample(16, inWalk(0), inWalk(9))
	shares := p.Select(profile.Scope{}).Shares()
	for i, want := range [][3]int64{{1, 1, 1}, {2, 2, 2}, {8, 12, 12}, {16, 17, 0}} {
		call := &c.Tree.Calls[i]
		if got := [3]int64{shares.Call(call).Self, shares.Call(call).Total, shares.Innermost(call)}; got != want {
			t.Errorf("%s: self, total and innermost are %v, want %v", call.Callee, got, want)
		}
	}
	if got := shares.Compilation(c); got != (profile.Weight{Self: 17, Total: 31}) {
		t.Errorf("the compilation has %+v", got)
	}

	for want, life := range map[profile.Gap][2]time.Duration{profile.EndedBefore: {1, 2}, profile.NoGap: {1, 6}, profile.InstalledAfter: {6, 7}} {
		idle := jit.NewCompilation(2)
		idle.Method, idle.State, idle.Finished, idle.Invalidation = pair, jit.Installed, life[0]*time.Second, &jit.Invalidation{Time: life[1] * time.Second}
		if got := shares.Gap(idle); got != want {
			t.Errorf("code of seconds %d: gap %d, want %d", life, got, want)
		}
	}
}
