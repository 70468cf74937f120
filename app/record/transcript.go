package record

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/lists"
)

// transcript is what JMH's printed output says of its forks. Nothing else tells their parameters.
type transcript struct {
	forks []*announcedFork
	// resultFile is where JMH said that it saved its results.
	resultFile string

	current analysis.Benchmark
	line    []byte
}

// announcedFork is a fork that JMH said it would start. Its Number is 0 if JMH ran the benchmark itself.
type announcedFork struct {
	analysis.Fork
	started, failed bool
	// iterations counts those that were measured, and scores holds the ones that could be read.
	iterations int
	scores     []float64
	unit       string
}

var (
	modeLabels = map[string]string{"Throughput": "thrpt", "Average time": "avgt", "Sampling time": "sample", "Single shot invocation time": "ss"}
	forkLine   = regexp.MustCompile(`^# (Warmup )?Fork: (?:(\d+) of \d+|N/A)`)
	// JMH prints three decimals, so a score below 0.1 is too coarse to compare.
	scoreLine = regexp.MustCompile(`^Iteration +\d+: (?:([1-9]\d*[.,]\d{3}|0[.,][1-9]\d\d) (?:±\S+ \S+ |\?\S+ \S+ )?(\S+/\S+)$)?`)
)

// longestLine bounds what is kept of a benchmark's own output.
const longestLine = 4096

func (t *transcript) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		t.line = append(t.line, piece[:min(len(piece), longestLine-len(t.line))]...)
		if piece[len(piece)-1] == '\n' {
			t.read(strings.TrimRight(string(t.line), "\r\n"))
			t.line = t.line[:0]
		}
	}
	return len(data), nil
}

func (t *transcript) read(line string) {
	if label, ok := strings.CutPrefix(line, "# Benchmark mode: "); ok {
		label, _, _ = strings.Cut(label, ",")
		t.current = analysis.Benchmark{Mode: modeLabels[label]}
	} else if name, ok := strings.CutPrefix(line, "# Benchmark: "); ok {
		t.current.Name = name
	} else if params, ok := strings.CutPrefix(line, "# Parameters: ("); ok {
		t.current.Params = strings.TrimSuffix(params, ")")
	} else if path, ok := strings.CutPrefix(line, "Benchmark result is saved to "); ok {
		t.resultFile = path
	} else if match := forkLine.FindStringSubmatch(line); match != nil {
		number, _ := strconv.Atoi(match[2])
		t.forks = append(t.forks, &announcedFork{Fork: analysis.Fork{Benchmark: t.current, Number: number, Warmup: match[1] != ""}})
	} else if len(t.forks) > 0 {
		t.forks[len(t.forks)-1].read(line)
	}
}

func (f *announcedFork) read(line string) {
	f.started = f.started || lists.HasPrefix(line, "# Warmup Iteration", "Iteration ")
	f.failed = f.failed || strings.HasSuffix(line, "<failure>") || strings.Contains(line, "<forked VM failed with") ||
		strings.Contains(line, "<failed to invoke the VM") || strings.Contains(line, "<failure: VM prematurely exited")
	if match := scoreLine.FindStringSubmatch(line); match != nil {
		f.iterations++
		if score, err := strconv.ParseFloat(strings.Replace(match[1], ",", ".", 1), 64); err == nil {
			f.scores, f.unit = append(f.scores, score), match[2]
		}
	}
}
