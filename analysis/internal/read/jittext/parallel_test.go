package jittext

import (
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestCoresDoNotChangeResults(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	file := fixture.Open(t, "testdata/six-threads.txt.gz")
	runtime.GOMAXPROCS(1)
	want := readFile(t, file)
	if n := len(want[0].JIT.Compilations); n <= 2*batchSize {
		t.Fatalf("%d compilations are too few to be shared", n)
	}
	runtime.GOMAXPROCS(4)
	if !reflect.DeepEqual(readFile(t, file), want) {
		t.Error("four cores read the log differently from one")
	}
}

func TestRunsDoNotAffectEachOther(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // so that all share one runBuffers
	two, six := contents(t, "testdata/two-threads.txt.gz"), contents(t, "testdata/six-threads.txt.gz")
	texts := []string{six, two, six}
	runs := readText(t, strings.Join(texts, ""))
	if len(runs) != len(texts) {
		t.Fatalf("got %d runs, want %d", len(runs), len(texts))
	}
	for i, text := range texts {
		expect(t, "trees", summary(runs[i].JIT), summary(readText(t, text)[0].JIT))
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() { expect(t, "panic", recover(), any("broken")) }()
	fault.InParallel(2, 100, func(_, job int) {
		if job == 50 {
			panic("broken")
		}
	})
}
