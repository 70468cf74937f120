package analysis

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/recording"
)

// Benchmark is what JMH gives one score for. Runs with equal Benchmarks are repeats, if their Forks are Exact.
type Benchmark struct {
	// Name is JMH's, such as "org.example.Maps.get".
	Name string `json:"name"`
	// Mode is thrpt, avgt, sample or ss.
	Mode string `json:"mode"`
	// Params is "kind = tree, size = 10", in the order of the names. It is empty if there are none, or they aren't known.
	Params string `json:"params"`
}

// Fork says which JMH benchmark a JVM ran.
type Fork struct {
	Benchmark
	// Number counts from 1, and warm-up forks apart. It is 0 if the benchmark ran in JMH's own JVM.
	Number int `json:"number"`
	// Warmup is set if JMH discarded the fork's score.
	Warmup bool `json:"warmup"`
	// Exact is set if Hotlens saw JMH start the fork. A log alone tells neither Params nor Warmup, and Number then
	// counts the open runs of that name and mode in one folder, in the order of their starts.
	Exact bool `json:"-"`
}

// IsFork reports whether JMH started the JVM, even if the benchmark is unknown.
func (r *Run) IsFork() bool {
	return strings.HasPrefix(r.VM.Command, "org.openjdk.jmh.runner.ForkedMain ")
}

// nameForks sets the Fork of each run that ran one benchmark.
func nameForks(runs []*Run) {
	type series struct {
		folder string
		Benchmark
	}
	recorded, counts := map[string]map[int]Fork{}, map[series]int{}
	byStart := slices.SortedStableFunc(slices.Values(runs), func(a, b *Run) int { return a.VM.Start.Compare(b.VM.Start) })
	for _, run := range byStart {
		if len(run.Files) == 0 {
			continue
		}
		folder := filepath.Dir(run.Files[0].Path)
		if _, read := recorded[folder]; !read && run.IsFork() {
			recorded[folder] = recordedForks(folder)
		}
		ran := run.benchmarks()
		if fork, ok := recorded[folder][run.VM.PID]; ok && run.IsFork() && (len(ran) != 1 || ran[0].isLike(fork.Benchmark)) {
			fork.Exact, run.Fork = true, &fork
		} else if len(ran) == 1 {
			run.Fork = &Fork{Benchmark: ran[0]}
			if run.IsFork() || run.VM.Command == "" || run.VM.PID == 0 { // what JMH prints tells no command
				counts[series{folder, ran[0]}]++
				run.Fork.Number = counts[series{folder, ran[0]}]
			}
		}
	}
}

// isLike allows for a name that was cut at the wrong underscore.
func (b Benchmark) isLike(other Benchmark) bool {
	return b.Mode == other.Mode && strings.ReplaceAll(b.Name, "_", ".") == strings.ReplaceAll(other.Name, "_", ".")
}

func recordedForks(folder string) (forks map[int]Fork) {
	if !recording.Forks.ReadJSON(folder, &forks) {
		return nil
	}
	return forks
}

// JMH measures the method m of p.B in p.jmh_generated.B_m_jmhTest::m_avgt_jmhStub. For a group, the class has the
// group's name. Older versions call the package "generated".
var stubName = regexp.MustCompile(`^(.+)\.(?:jmh_)?generated\.([^.]+)_jmhTest::(.+)_(thrpt|avgt|sample|ss)_jmhStub$`)

// benchmarks returns those whose stubs the run names. There are several after a bulk warm-up, or without forks.
func (r *Run) benchmarks() (found []Benchmark) {
	seen := map[[2]string]bool{}
	for m := range r.methods {
		if m == nil || !strings.HasSuffix(m.Name, "_jmhStub") {
			continue
		}
		if match := stubName.FindStringSubmatch(m.String()); match != nil && !seen[[2]string{m.Class, match[4]}] {
			seen[[2]string{m.Class, match[4]}] = true
			found = append(found, Benchmark{Name: r.benchmarkName(match[1], match[2], match[3]), Mode: match[4]})
		}
	}
	return found
}

// benchmarkName undoes JMH's joining of the outer classes, the class and the method or group with underscores.
func (r *Run) benchmarkName(pkg, joined, method string) string {
	class := ""
	for m := range r.methods {
		if m == nil || jvm.Package(m.Class) != pkg {
			continue
		}
		name := jvm.SimpleName(m.Class)
		if len(name) > len(class) && strings.HasPrefix(joined, strings.ReplaceAll(name, "$", "_")+"_") {
			class = name
		}
	}
	if prefix, ok := strings.CutSuffix(joined, "_"+method); ok {
		class = cmp.Or(class, prefix)
	}
	if class = cmp.Or(class, joined[:max(0, strings.LastIndexByte(joined, '_'))]); class == "" {
		return pkg + "." + joined
	}
	return pkg + "." + strings.ReplaceAll(class, "$", ".") + "." + joined[len(class)+1:]
}

// methods yields those that were compiled, listed or sampled, with repeats and nils.
func (r *Run) methods(yield func(*jvm.Method) bool) {
	for _, c := range r.JIT.Compilations {
		if !yield(c.Method) {
			return
		}
	}
	for _, listing := range r.Listings {
		if !yield(listing.Method) {
			return
		}
	}
	if r.Profile != nil {
		for _, frame := range r.Profile.Frames {
			if !yield(frame.Method) {
				return
			}
		}
	}
}
