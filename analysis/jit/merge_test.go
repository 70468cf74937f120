package jit_test

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

func logOf(ids ...int) *jit.Log {
	log := new(jit.Log)
	for _, id := range ids {
		log.Compilations = append(log.Compilations, jit.NewCompilation(id))
	}
	return log
}

func TestMergeKeepsEachIDOnceAndInOrder(t *testing.T) {
	var ids []int
	for _, c := range jit.Merge(logOf(2, 5, jit.Unknown), logOf(1, 2, 3, 9, jit.Unknown, jit.Unknown)).Compilations {
		ids = append(ids, c.ID)
	}
	if want := []int{1, 2, 3, 5, 9, jit.Unknown, jit.Unknown}; !slices.Equal(ids, want) {
		t.Errorf("ids = %v, want %v", ids, want)
	}
}

func TestMergeFillsGapsAndChangesNoInput(t *testing.T) {
	primary, secondary := logOf(1), logOf(1)
	p, s := primary.Compilations[0], secondary.Compilations[0]
	p.Method, s.Method = &jvm.Method{Class: "A", Name: "f", Descriptor: "()V"}, &jvm.Method{Class: "A", Name: "f"}
	p.Started, s.Started, s.BytecodeSize = time.Second, 2*time.Second, 10
	p.Tree, s.Tree = &jit.Tree{Uncertain: "two threads"}, &jit.Tree{}
	p.Invalidation, s.Invalidation = &jit.Invalidation{Time: time.Minute}, &jit.Invalidation{Time: time.Hour, Reason: "not used"}

	c := jit.Merge(primary, secondary).ByID(1)
	if c.Method != p.Method || c.Started != time.Second || c.BytecodeSize != 10 || c.Tree != s.Tree ||
		*c.Invalidation != (jit.Invalidation{Time: time.Minute, Reason: "not used"}) {
		t.Errorf("merged = %+v", c)
	}
	if p.BytecodeSize != jit.Unknown || p.Invalidation.Reason != "" || p.Tree.Uncertain == "" {
		t.Errorf("the input became %+v", p)
	}
}

func TestMergedState(t *testing.T) {
	for _, test := range []struct {
		stated      jit.State
		invalidated bool
		want        jit.State
	}{
		{jit.Failed, false, jit.Failed},
		{jit.Unfinished, false, jit.Unfinished},
		{jit.Waiting, false, jit.Unfinished},
		{jit.Waiting, true, jit.Installed},
		{jit.StateUnknown, false, jit.Installed},
	} {
		xml, text := logOf(1), logOf(1)
		xml.ByID(1).State = test.stated
		text.ByID(1).State, text.ByID(1).StateInferred = jit.Installed, true
		if test.invalidated {
			text.ByID(1).Invalidation = new(jit.Invalidation)
		}
		if got := jit.Merge(xml, text).ByID(1).State; got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestTrapsAddUpOnlyAcrossPieces(t *testing.T) {
	a, b := logOf(1), logOf(1)
	a.ByID(1).Traps, b.ByID(1).Traps = make([]jit.FiredTrap, 2), make([]jit.FiredTrap, 3)
	if merged, joined := len(jit.Merge(a, b).ByID(1).Traps), len(jit.Concat(a, b).ByID(1).Traps); merged != 3 || joined != 5 {
		t.Errorf("Merge has %d traps and Concat %d, want 3 and 5", merged, joined)
	}
}

// firings returns a log in which one site fires so many times in each millisecond from first to last.
func firings(first, last, each int) *jit.Log {
	var times []int
	for ms := first; ms <= last; ms++ {
		times = append(times, slices.Repeat([]int{ms}, each)...)
	}
	return firingsAt(7, times...)
}

func firingsAt(bci int, milliseconds ...int) *jit.Log {
	log := logOf(1)
	for _, ms := range milliseconds {
		trap := jit.FiredTrap{Time: max(jit.Unknown, time.Duration(ms)*time.Millisecond), Reason: "null_check", Frames: []jit.Frame{{BCI: bci}}}
		log.ByID(1).Traps = append(log.ByID(1).Traps, trap)
	}
	return log
}

func TestTrapsMergeByTimeAndSite(t *testing.T) {
	frameless := firingsAt(7, 10, 20)
	frameless.ByID(1).Traps[1].Frames = nil
	for name, test := range map[string]struct {
		a, b *jit.Log
		want int
	}{
		"overlap":                     {firings(1, 30, 1), firings(21, 60, 1), 60},
		"overlap by all but one":      {firings(1, 30, 1), firings(2, 31, 1), 31},
		"overlap, many at once":       {firings(1, 30, 50), firings(21, 60, 50), 3000},
		"overlap within milliseconds": {firingsAt(7, 1, 5, 5, 5, 6, 9), firingsAt(7, 5, 6, 9, 9, 9, 12), 9},
		"one within the other":        {firings(1, 60, 2), firings(21, 30, 2), 120},
		"apart":                       {firings(1, 30, 1), firings(41, 60, 1), 50},
		"two sites at one time":       {firingsAt(7, 10, 20), firingsAt(8, 10, 20), 4},
		"another clock":               {firingsAt(7, 10, 20, 30), firingsAt(7, 11, 20, 31), 3},
		"another clock, overlap":      {firingsAt(7, 10, 20, 30), firingsAt(7, 21, 31, 41), 4},
		"another clock, many at once": {firingsAt(7, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5), firingsAt(7, 1, 2, 2, 3, 4, 4, 4, 5, 5, 6), 10},
		"a thread held up":            {firingsAt(7, 10, 20, 300), firingsAt(7, 10, 220, 300), 3},
		"held up at the only firing":  {firingsAt(7, 10), firingsAt(7, 14), 1},
		"no times in one":             {firingsAt(7, 10, 20), firingsAt(7, jit.Unknown, jit.Unknown, jit.Unknown), 3},
		"cut before the frames":       {frameless, firingsAt(7, 10, 20, 30), 3},
	} {
		for _, merged := range []*jit.Log{jit.Merge(test.a, test.b), jit.Merge(test.b, test.a)} {
			traps := merged.ByID(1).Traps
			sorted := slices.IsSortedFunc(traps, func(a, b jit.FiredTrap) int { return cmp.Compare(uint64(a.Time), uint64(b.Time)) })
			if len(traps) != test.want || !sorted {
				t.Errorf("%s: %d firings, want %d; sorted: %v", name, len(traps), test.want, sorted)
			}
		}
	}
}

func TestALogVouchesOnlyForItsOwnTime(t *testing.T) {
	whole := &jit.Log{Declared: &jit.Coverage{From: 0, To: time.Minute, Compilations: jit.Complete}}
	for _, test := range []struct {
		other jit.Coverage
		want  jit.Extent
	}{
		{jit.Coverage{From: time.Second, To: 2 * time.Second}, jit.Complete},
		{jit.Coverage{From: time.Second, To: time.Minute, MidRun: true}, jit.Partial},
		{jit.Coverage{From: 0, To: time.Second, End: jit.Cut}, jit.Partial},
		{jit.Coverage{From: 0, To: time.Minute, End: jit.Cut}, jit.Complete},
	} {
		test.other.Traps = jit.Complete
		want := jit.Coverage{To: time.Minute, End: test.other.End, Compilations: jit.Complete, Traps: test.want}
		if got := jit.Merge(whole, &jit.Log{Declared: &test.other}).Coverage(); got != want {
			t.Errorf("with %+v: got %+v, want %+v", test.other, got, want)
		}
	}
}

func TestLogBuiltByHandIsJudgedByWhatItHolds(t *testing.T) {
	log := firingsAt(7, 10, 20)
	want := jit.Coverage{From: 10 * time.Millisecond, To: 20 * time.Millisecond, Compilations: jit.Partial, Traps: jit.Partial}
	if got := log.Coverage(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	log.ByID(1).Annotations = func() ([]jit.Annotation, error) { return nil, nil }
	if got := log.Coverage(); got.Traps != jit.Complete || !got.Descriptors {
		t.Errorf("with a LogCompilation task: got %+v", got)
	}
}

func TestMergeNamesTheTargetThatC1Refused(t *testing.T) {
	refusing := func(callee jvm.Method, size int32) *jit.Log {
		log := logOf(1)
		refusal := jit.Decision{Callee: &callee, Message: "callee is too large", Verdict: jit.Refused}
		refused := jit.Call{Callee: &callee, BCI: 11, Size: size, Decisions: []jit.Decision{refusal}}
		log.ByID(1).Compiler = jit.C1
		log.ByID(1).Tree = &jit.Tree{Calls: []jit.Call{{Outcome: jit.Inlined, Calls: []jit.Call{refused}}}}
		return log
	}
	xml := refusing(jvm.Method{Class: "Shape", Name: "area", Descriptor: "()I"}, 0)
	merged := jit.Merge(xml, refusing(jvm.Method{Class: "Square", Name: "area"}, 50))

	call := merged.ByID(1).Tree.Calls[0].Calls[0]
	if *call.Callee != (jvm.Method{Class: "Square", Name: "area", Descriptor: "()I"}) || call.Size != 50 || call.Final().Callee != call.Callee {
		t.Errorf("merged = %+v", call)
	}
	if input := xml.ByID(1).Tree.Calls[0].Calls[0]; input.Callee.Class != "Shape" || input.Final().Callee.Class != "Shape" {
		t.Errorf("the input became %+v", input)
	}

	link := refusing(jvm.Method{Class: "java.lang.invoke.MethodHandle", Name: "linkToStatic", Descriptor: "(IL)I"}, 0)
	target := jvm.Method{Class: "T", Name: "f"}
	if got := jit.Merge(link, refusing(target, 50)).ByID(1).Tree.Calls[0].Calls[0].Callee; *got != target {
		t.Errorf("the method handle leads to %+v", got)
	}
}
