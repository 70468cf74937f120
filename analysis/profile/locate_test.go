package profile

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

var outerMethod, innerMethod = jvm.Method{Class: "A", Name: "outer"}, jvm.Method{Class: "A$$Lambda/0x1", Name: "inner"}

// codeOfOuter returns code that is valid between two seconds, and inlines a method at bci 5 unless that is nil.
func codeOfOuter(id, tier int, from, until time.Duration, inlines *jvm.Method) *jit.Compilation {
	c := jit.NewCompilation(id)
	c.Method, c.Tier, c.State, c.Finished, c.Tree = &outerMethod, tier, jit.Installed, from*time.Second, new(jit.Tree)
	if until > 0 {
		c.Invalidation = &jit.Invalidation{Time: until * time.Second}
	}
	if inlines != nil {
		c.Tree.Calls = []jit.Call{{Callee: inlines, BCI: 5, Outcome: jit.Inlined}}
	}
	return c
}

// sampledAt returns a profile of inner, in a mode, called by outer in compiled code.
func sampledAt(inner Mode, times ...time.Duration) *Profile {
	var b Builder
	stack := b.Stack(Stack{Frames: []int32{b.Frame(b.Method(innerMethod), 0, 1, inner), b.Frame(b.Method(outerMethod), 5, 1, Compiled)}})
	for _, at := range times {
		b.CPU.Samples = append(b.CPU.Samples, Sample{Time: at, Stack: stack})
	}
	b.Start = time.Unix(1, 0)
	return &b.Profile
}

func innermostCode(p *Profile) (ids []int) {
	for _, sample := range p.CPU.Samples {
		id := jit.Unknown
		if f := p.Frames[p.Stacks[sample.Stack].Frames[0]]; f.Located && f.Mode == Inlined {
			id = f.Code.ID
		}
		ids = append(ids, id)
	}
	return ids
}

func TestLocateChoosesCode(t *testing.T) {
	loop := codeOfOuter(1, 4, 1, 0, &innerMethod)
	loop.OSR = true
	outlived := []*jit.Compilation{loop}
	for i := range time.Duration(500) {
		outlived = append(outlived, codeOfOuter(int(i)+2, 3, i+2, i+3, &innerMethod))
	}
	for name, test := range map[string]struct {
		code    []*jit.Compilation
		inner   Mode
		seconds []time.Duration
		want    []int
	}{
		"by time, in any order": {[]*jit.Compilation{codeOfOuter(1, 3, 2, 4, &innerMethod), codeOfOuter(2, 4, 4, 6, &innerMethod)},
			Inlined, []time.Duration{3, 5, 1, 9, 3}, []int{1, 2, jit.Unknown, 2, 1}},
		"old code that alone has the call": {[]*jit.Compilation{codeOfOuter(1, 3, 1, 2, &innerMethod), codeOfOuter(2, 4, 2, 0, nil)},
			Inlined, []time.Duration{3}, []int{1}},
		"another lambda": {[]*jit.Compilation{codeOfOuter(1, 4, 1, 0, &jvm.Method{Class: "A$$Lambda/0x2", Name: "inner"})},
			Inlined, []time.Duration{3}, []int{jit.Unknown}},
		"a lambda without its address": {[]*jit.Compilation{codeOfOuter(1, 4, 1, 0, &jvm.Method{Class: "A$$Lambda", Name: "inner"})},
			Inlined, []time.Duration{3}, []int{1}},
		"unmarked inlining":             {[]*jit.Compilation{codeOfOuter(1, 4, 1, 0, &innerMethod)}, Compiled, []time.Duration{3}, []int{1}},
		"a loop that outlives hundreds": {outlived, Inlined, []time.Duration{400}, []int{1}},
	} {
		for i := range test.seconds {
			test.seconds[i] *= time.Second
		}
		located := sampledAt(test.inner, test.seconds...).Locate(t.Context(), &jit.Log{Compilations: test.code}, time.Time{})
		if got := innermostCode(located); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestLocateLeavesInlinedFramesWhoseRootIsCutOff(t *testing.T) {
	p := sampledAt(Inlined, 3*time.Second)
	p.Stacks[0].Frames, p.Stacks[0].Truncated = p.Stacks[0].Frames[:1], true
	located := p.Locate(t.Context(), &jit.Log{Compilations: []*jit.Compilation{codeOfOuter(1, 4, 1, 0, &innerMethod)}}, time.Time{})
	if got := innermostCode(located); got[0] != jit.Unknown || !located.Stacks[0].Truncated {
		t.Errorf("got %v", got)
	}
}

func TestLocateStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if p := sampledAt(Inlined, 1).Locate(ctx, &jit.Log{Compilations: []*jit.Compilation{codeOfOuter(1, 4, 0, 0, nil)}}, time.Time{}); len(p.CPU.Samples) > 0 {
		t.Error("it went on")
	}
}

func BenchmarkLocateMillionSamplesIn50000Versions(b *testing.B) {
	log, times := new(jit.Log), make([]time.Duration, 1_000_000)
	for i := range time.Duration(50_000) {
		log.Compilations = append(log.Compilations, codeOfOuter(int(i)+1, 4, i, i+1, &innerMethod))
	}
	for i := range times {
		times[i] = time.Duration(i) * time.Second / 20
	}
	p := sampledAt(Inlined, times...)
	for b.Loop() {
		p.Locate(b.Context(), log, time.Time{})
	}
}

func TestATargetThatIsInlinedAndAlsoReallyCalled(t *testing.T) {
	c := codeOfOuter(1, 4, 0, 0, &innerMethod)
	c.Tree.Calls = append(c.Tree.Calls, jit.Call{Callee: &jvm.Method{Class: "Face", Name: "inner"}, BCI: 5, Outcome: jit.NotInlined})
	for mode, i := range map[Mode]int{Inlined: 0, Interpreted: 1} {
		p := sampledAt(mode, time.Second)
		p.MarksInlining = true
		p = p.Locate(t.Context(), &jit.Log{Compilations: []*jit.Compilation{c}}, time.Time{})
		frames, want := p.Stacks[p.CPU.Samples[0].Stack].Frames, &c.Tree.Calls[i]
		site, _ := Arc{Caller: &p.Frames[frames[1]], Callee: &p.Frames[frames[0]]}.Site()
		if weight := p.Select(Scope{}).Shares().Call(want); site.Call != want || weight.Total != 1 {
			t.Errorf("a callee that is %v has the call %+v, and call %d has %v", mode, site.Call, i, weight)
		}
	}
}
