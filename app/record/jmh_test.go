package record

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/experiment"
)

func writeFiles(t *testing.T, files map[string]string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("can't write", path)
		}
	}
	return dir
}

// listed returns a line of a BenchmarkList, given its fields for jvmArgs, jvmArgsPrepend and jvmArgsAppend.
func listed(fields string) string {
	return "JMH S 3 b.P S 29 b.jmh_generated.P_sum_jmhTest S 3 sum S 11 AverageTime E A 1 1 1 E I 1 1 T 6 300 ms E I 1 2 T 6 200 ms E I 1 1 E E " +
		fields + " M 1 4 size 1 8 xAgNAA== U 11 NANOSECONDS E E \n"
}

func TestFlagsReachForksAndDisplaceNothing(t *testing.T) {
	t.Setenv(lastOptions, "")
	const plain, appends, prepends = "E E E", "E E L 2 6 -Da= é 21 -XX:MaxInlineLevel=12", "E L 1 3 -ea E"
	for _, c := range []struct{ list, args, want, avoid string }{
		{listed(plain), jmhMain, "-jvmArgsAppend -XX:+UnlockDiagnosticVMOptions", lastOptions},
		{listed(plain), jmhMain, "print,b.*::* -XX:MaxInlineLevel=11", "jmhStub"},
		{listed(plain), jmhMain + " -rf csv", "-rf csv", "json"},
		{listed(appends), jmhMain + " -jvmArgsAppend=-Dmine", "-jvmArgsAppend -Dmine -XX:+Unlock", lastOptions},
		{listed(appends), jmhMain, "-jvmArgsPrepend -XX:+Unlock", "-jvmArgsAppend"},
		{listed(appends), jmhMain, "ExperimentalVMOptions -XX:MaxInlineLevel=11 java", "-jvmArgsAppend"},
		{listed(appends) + listed(prepends), jmhMain, `-XX:Compile""Command=print,b.*::*`, "-jvmArgs"},
		{listed(plain), jmhMain + " -f 0", "=11 java -XX:+UnlockDiagnosticVMOptions -XX:-DisplayVMOutput -cp", "CompileCommand"},
		{"b.P,b.generated.P_sum,sum", jmhMain, "print,*::*_jmhStub", "-jvmArgs"},
		{listed(plain), "b.Own", lastOptions, "-rf"},
		{listed(plain), "b.Other", "-XX:MaxInlineLevel=11 b.Other", lastOptions},
		{listed(plain), jmhMain + " -jvmArgs -XX:LogFile=x", "would undo", "-cp"},
		{listed(plain), jmhMain + " -prof perfasm:hotThreshold=0.1", "for itself", "-cp"},
	} {
		dir := writeFiles(t, map[string]string{"META-INF/BenchmarkList": c.list, "b/Own.class": "org/openjdk/jmh/runner/Runner", "b/Other.class": "org/openjdk/jmh/annotations/State"})
		opts := Options{Presets: []Preset{Code}, WorkDir: dir, Flags: []string{"-XX:MaxInlineLevel=11"}}
		plan, err := NewPlan(JVM{Path: "java", Feature: 25}, strings.Fields("-cp . "+c.args), opts)
		got := fmt.Sprint(err)
		if err == nil {
			got = strings.Join(slices.Concat(plan.program.Env, plan.program.Command), " ")
		}
		if !strings.Contains(got, c.want) || strings.Contains(got, c.avoid) {
			t.Errorf("%s: %s\nwant %s without %s", c.args, got, c.want, c.avoid)
		}
	}
}

const printedByJMH = `# Benchmark mode: Throughput, ops/time
# Benchmark: b.P.sum
# Parameters: (kind = a, size = 16)
# Warmup Fork: 1 of 1
Iteration   1: 9,000 ops/us
# Fork: 1 of 1
# Warmup Iteration   1: 100,000 ops/us
Iteration   1: 1,000 ±(99.9%) 0,100 ops/us
Iteration   2: 2,000 ops/us
# Benchmark mode: Sampling time
# Benchmark: b.P.refused
# Fork: 1 of 1
<forked VM failed with exit code 1>
# Benchmark mode: Average time, time/op
# Benchmark: b.P.tiny
# Fork: 1 of 1
Iteration   1: 0,002 s/op
`

func TestTranscript(t *testing.T) {
	var printed transcript
	for piece := range slices.Chunk([]byte(strings.ReplaceAll(printedByJMH, "\n", "\r\n")), 7) {
		_, _ = printed.Write(piece)
	}
	_, _ = io.WriteString(&printed, strings.Repeat("x", 3*longestLine))
	sum := analysis.Benchmark{Name: "b.P.sum", Mode: "thrpt", Params: "kind = a, size = 16"}
	if got, want := printed.scores(), []experiment.Score{{Benchmark: sum, Unit: "ops/us", HigherIsBetter: true, Forks: []float64{1.5}}}; !reflect.DeepEqual(got, want) {
		t.Errorf("%+v, want %+v", got, want)
	}
	want := map[int]analysis.Fork{
		7: {Benchmark: sum, Number: 1, Warmup: true}, 5: {Benchmark: sum, Number: 1},
		9: {Benchmark: analysis.Benchmark{Name: "b.P.tiny", Mode: "avgt"}, Number: 1},
	}
	if got := matchForks([]loggedJVM{{pid: 7}, {pid: 5}, {pid: 9}}, printed.forks); !reflect.DeepEqual(got, want) || !printed.forks[2].failed {
		t.Errorf("%+v, want %+v", got, want)
	}
	if got := matchForks([]loggedJVM{{pid: 7}, {pid: 9}}, printed.forks); got != nil {
		t.Errorf("with a log missing: %+v", got)
	}
}

func TestParseScores(t *testing.T) {
	got, err := parseScores([]byte(`[
		{"benchmark": "b.P.sum", "mode": "thrpt", "params": {"size": "16", "kind": "a"}, "primaryMetric": {"scoreError": "NaN", "scoreUnit": "ops/s", "rawData": [[1, 3], [5, 7]]}},
		{"benchmark": "b.P.sum", "mode": "sample", "primaryMetric": {"scoreUnit": "ns/op", "rawDataHistogram": [[[[10, 3]], [[50, 1]]]]}}]`))
	want := []experiment.Score{
		{Benchmark: analysis.Benchmark{Name: "b.P.sum", Mode: "thrpt", Params: "kind = a, size = 16"}, Unit: "ops/s", HigherIsBetter: true, Forks: []float64{2, 6}},
		{Benchmark: analysis.Benchmark{Name: "b.P.sum", Mode: "sample"}, Unit: "ns/op", Forks: []float64{20}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%+v, %v", got, err)
	}
}
