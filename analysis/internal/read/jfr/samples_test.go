package jfr_test

import (
	"encoding/binary"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/profile"
)

// madeTypes are the classes of a made chunk, whose ids count from 2. A field is its name, its class, and "*" if
// that is pooled or "[" if it is an array.
var madeTypes = [][]string{
	{"long"}, {"java.lang.String"},
	{"java.lang.Thread", "javaName java.lang.String", "javaThreadId long"},
	{"java.lang.Class", "name java.lang.String"},
	{"jdk.types.Method", "type java.lang.Class *", "name java.lang.String"},
	{"jdk.types.StackFrame", "method jdk.types.Method *"},
	{"jdk.types.StackTrace", "frames jdk.types.StackFrame ["},
	{"jdk.ExecutionSample", "startTime long", "stackTrace jdk.types.StackTrace *", "state java.lang.String"},
	{"jdk.CPUTimeSample", "startTime long", "stackTrace jdk.types.StackTrace *"},
	{"jdk.CPUTimeSamplesLost", "lostSamples long"},
	{"jdk.ObjectAllocationSample", "startTime long", "eventThread java.lang.Thread *", "stackTrace jdk.types.StackTrace *", "objectClass java.lang.Class *", "weight long"},
	{"jdk.ObjectAllocationInNewTLAB", "tlabSize long"},
	{"jdk.ObjectAllocationOutsideTLAB", "allocationSize long"},
	{"jdk.ActiveSetting", "name java.lang.String", "value java.lang.String"},
	{"jdk.BooleanFlag", "name java.lang.String", "value long", "origin java.lang.String"},
	{"jdk.JVMInformation", "jvmName java.lang.String", "jvmArguments java.lang.String", "jvmVersion java.lang.String"},
}

func idOf(class string) int {
	return 2 + slices.IndexFunc(madeTypes, func(k []string) bool { return k[0] == class })
}

func encoded(values ...any) (data []byte) {
	for _, value := range values {
		switch v := value.(type) {
		case int:
			data = binary.AppendUvarint(data, uint64(v))
		case string:
			data = append(append(data, encoded(3, len(v))...), v...)
		case []byte:
			data = append(data, v...)
		}
	}
	return data
}

func framed(id int, values ...any) []byte {
	body := encoded(id, encoded(values...))
	n := len(body) + 4
	return append([]byte{byte(n) | 0x80, byte(n>>7) | 0x80, byte(n>>14) | 0x80, byte(n >> 21)}, body...)
}

func made(class string, values ...any) []byte { return framed(idOf(class), values...) }

func constant(class string, key int, values ...any) []byte {
	return framed(1, 0, 0, 0, 0, 1, idOf(class), 1, key, encoded(values...))
}

// madeChunk has thread, class, method and stack 1, and then some records.
func madeChunk(async bool, records ...[]byte) []byte {
	var table []any
	text := func(s string) int {
		if !slices.Contains(table, any(s)) {
			table = append(table, s)
		}
		return slices.Index(table, any(s))
	}
	types := madeTypes
	if async {
		types = append(slices.Clone(types), []string{"profiler.Log"})
	}
	tree := encoded(text("root"), 0, 1, text("metadata"), 0, len(types))
	for i, k := range types {
		tree = encoded(tree, text("class"), 2, text("name"), text(k[0]), text("id"), text(fmt.Sprint(i+2)), len(k)-1)
		for _, field := range k[1:] {
			f := append(strings.Fields(field), "")
			tree = encoded(tree, text("field"), 4, text("name"), text(f[0]), text("class"), text(fmt.Sprint(idOf(f[1]))),
				text("constantPool"), text(fmt.Sprint(f[2] == "*")), text("dimension"), text(fmt.Sprint(strings.Count(f[2], "["))), 0)
		}
	}
	body := slices.Concat(framed(0, 0, 0, 0, len(table), encoded(table...), tree), constant("java.lang.Thread", 1, "main", 1),
		constant("java.lang.Class", 1, "A"), constant("jdk.types.Method", 1, 1, "run"), constant("jdk.types.StackTrace", 1, 1, 1), slices.Concat(records...))
	head, _ := binary.Append([]byte("FLR\x00\x00\x02\x00\x01"), binary.BigEndian, []int64{int64(68 + len(body)), 0, 0, 1e18, 1e9, 0, 1e9})
	return slices.Concat(head, make([]byte, 4), body)
}

func TestOnlyCPUSamplesOfOneKindCount(t *testing.T) {
	sample := func(state string) []byte { return made("jdk.ExecutionSample", 1, 1, state) }
	setting := func(name, value string) []byte { return made("jdk.ActiveSetting", name, value) }
	cpu, running, asleep, cpuTime := sample("STATE_DEFAULT"), sample("STATE_RUNNABLE"), sample("STATE_SLEEPING"), made("jdk.CPUTimeSample", 1, 1)
	for _, c := range []struct {
		chunk   []byte
		samples int
		notice  string
	}{
		{madeChunk(false, running, cpuTime, cpuTime), 1, ""},
		{madeChunk(false, cpuTime, cpuTime), 2, ""},
		{madeChunk(false), 0, "has no CPU samples"},
		{madeChunk(true, setting("event", "itimer"), cpu, running), 2, ""},
		{madeChunk(true, setting("event", "wall"), running, asleep), 0, "warning: async-profiler sampled wall-clock time"},
		{madeChunk(true, setting("event", "cpu"), setting("wall", "0"), cpu, running, asleep), 1, "note: The samples of wall-clock time are left out"},
		{madeChunk(true, setting("event", "cache-misses"), cpu), 0, `the event "cache-misses"`},
		{madeChunk(true, setting("event", ""), setting("lock", "0")), 0, "has no CPU samples"},
	} {
		if w := opened(t, c.chunk); w.Counts().Samples != c.samples || !strings.Contains(said(w), c.notice) {
			t.Errorf("%d samples, want %d and %q: %s", w.Counts().Samples, c.samples, c.notice, said(w))
		}
	}
	if p := opened(t, madeChunk(false, cpuTime, made("jdk.CPUTimeSamplesLost", 3))).Runs[0].Profile; p.Lost != 3 {
		t.Errorf("%d lost", p.Lost)
	}
}

func TestAllocationsAreOfOneKind(t *testing.T) {
	sample := func(time, weight int) []byte { return made("jdk.ObjectAllocationSample", time, 1, 1, 1, weight) }
	tlabs := slices.Concat(made("jdk.ObjectAllocationInNewTLAB", 500), made("jdk.ObjectAllocationOutsideTLAB", 70))
	if got := opened(t, madeChunk(false, tlabs)).Runs[0].Profile.Allocations.Weights; !slices.Equal(got, []int64{500, 70}) {
		t.Errorf("TLABs weigh %v", got)
	}
	got := opened(t, madeChunk(false, tlabs, sample(2, 10), sample(1, 17_000_000), sample(3, 30))).Runs[0].Profile.Allocations.Weights
	if !slices.Equal(got, []int64{10, 20, 30}) {
		t.Errorf("samples weigh %v", got)
	}
}

func TestDebugInfo(t *testing.T) {
	jvm := func(args string) []byte { return made("jdk.JVMInformation", "OpenJDK", args, "17.0.1+12") }
	flag := func(value int, origin string) []byte {
		return made("jdk.BooleanFlag", "DebugNonSafepoints", value, origin)
	}
	for i, c := range []struct {
		async  bool
		events []byte
		want   profile.DebugInfo
	}{
		{false, nil, profile.DebugInfoUnknown},
		{false, jvm("-agentlib:jdwp=server=y"), profile.AtSafepoints},
		{false, slices.Concat(jvm("-XX:+PrintAssembly"), flag(1, "Default")), profile.Everywhere},
		{false, slices.Concat(jvm("-agentpath:other.so"), flag(0, "Default")), profile.DebugInfoUnknown},
		{true, jvm("-agentpath:asprof.so"), profile.Everywhere},
		{true, jvm("-agentpath:asprof.so -XX:-DebugNonSafepoints"), profile.AtSafepoints},
		{true, jvm(""), profile.DebugInfoUnknown},
	} {
		if got := opened(t, madeChunk(c.async, c.events, made("jdk.ExecutionSample", 1, 1, ""))).Runs[0].Profile.DebugInfo; got != c.want {
			t.Errorf("case %d: %d, want %d", i, got, c.want)
		}
	}
}

func TestSharedConstantsCannotBlowUp(t *testing.T) {
	const n = 3000
	longName, deepStack := constant("java.lang.Class", 1, strings.Repeat("x/", 5*n)), constant("jdk.types.StackTrace", 1, n, slices.Repeat([]byte{1}, n))
	for i := 2; i < n; i++ {
		longName = append(longName, slices.Concat(constant("jdk.types.Method", i, 1, fmt.Sprint(i)), constant("jdk.types.StackTrace", i, 1, i), made("jdk.CPUTimeSample", 1, i))...)
		deepStack = append(deepStack, slices.Concat(constant("java.lang.Class", i, fmt.Sprint(i)), made("jdk.ObjectAllocationSample", 1, 1, 1, i, 1))...)
	}
	for _, records := range [][]byte{longName, deepStack} {
		data := madeChunk(false, records)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		w := opened(t, data)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 200*uint64(len(data)) || !strings.Contains(said(w), "constants of a chunk are damaged") {
			t.Errorf("%d bytes took %d: %s", len(data), used, said(w))
		}
	}
}

func FuzzRead(f *testing.F) {
	events := slices.Concat(made("jdk.JVMInformation", "OpenJDK", "-Xint", "17"), made("jdk.ExecutionSample", 1, 1, ""), made("jdk.ObjectAllocationSample", 1, 1, 1, 1, 8))
	f.Add(madeChunk(false, events))
	f.Add(slices.Concat(madeChunk(true, events), madeChunk(false)))
	f.Add(bytesOf(f, "async-profiler/profile.jfr"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, run := range opened(t, data).Runs {
			if run.Shares(); run.Profile != nil && len(run.Profile.Stacks) > 0 {
				if _, err := run.Profile.Stacks[0].At.Excerpt(3, 3); err != nil {
					t.Error(err)
				}
			}
		}
	})
}
