package record

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/recording"
	"github.com/hotlens/hotlens/views/words"
)

// gatherForks names the files of JMH's forks after their benchmarks, puts those of its other JVMs out of sight, and
// reads the scores.
func (p *Plan) gatherForks(jvms []loggedJVM, end ending, printed *transcript) Result {
	result := Result{Status: end.status, Elapsed: end.elapsed}
	if path := absolute(p.workDir, p.harness.value("o")); p.harness.value("o") != "" && end.wrote(path) {
		if file, err := os.Open(path); err == nil {
			_, _ = io.Copy(printed, file)
			_ = file.Close()
		}
	}
	forks := lists.Filter(jvms, func(j loggedJVM) bool { return j.isFork })
	named := matchForks(forks, printed.forks)
	if len(forks) > 0 && named == nil {
		result.say("JMH's output doesn't tell which fork wrote which log, so the runs are named without their parameters")
	} else if len(forks) > 0 {
		if err := recording.Forks.WriteJSON(p.Dir, named); err != nil {
			result.say("the forks' parameters could not be kept: %v", err)
		}
	}
	for i, fork := range forks {
		stem := fmt.Sprintf("%0*d-%s", len(strconv.Itoa(len(forks))), i+1, fileStem(named[fork.pid].Benchmark))
		p.gatherOther(fork, fileNames{stem + ".log", stem + ".codecache.txt", stem + ".jfr"}, end, &result)
	}
	unforked := slices.ContainsFunc(printed.forks, func(f *announcedFork) bool { return f.Number == 0 }) || p.harness.value("f") == "0" ||
		p.harness.ownMain && len(forks) == 0 && len(printed.forks) == 0
	for i, j := range jvms {
		switch {
		case j.isFork:
		case i == 0 && unforked, !j.isHelper && i > 0:
			p.gatherOther(j, j.ownNames(), end, &result)
		default:
			p.discard(j)
		}
	}
	if result.HasLogs = p.hasLogs(); !result.HasLogs && !end.stopped {
		result.say("JMH ran no benchmark that wrote a log; its own output says why")
	}
	for _, f := range printed.forks {
		if f.failed && !end.stopped && !slices.Contains(result.Failed, f.Benchmark) {
			result.Failed = append(result.Failed, f.Benchmark)
			result.say("the benchmark %s failed; JMH's output says why", words.Benchmark(f.Benchmark))
		}
	}
	if end.status == 0 {
		result.Scores = p.readScores(end, printed)
	}
	return result
}

// matchForks pairs logs with what JMH announced, by their order. It returns nil if their numbers differ.
func matchForks(logged []loggedJVM, announced []*announcedFork) map[int]analysis.Fork {
	announced = lists.Filter(announced, func(f *announcedFork) bool { return f.Number != 0 })
	if len(announced) != len(logged) {
		// A JVM that refuses a flag, or is stopped as it starts, writes no log.
		announced = slices.DeleteFunc(announced, func(f *announcedFork) bool { return !f.started })
	}
	if len(announced) != len(logged) {
		return nil
	}
	named := map[int]analysis.Fork{}
	for i, j := range logged {
		named[j.pid] = announced[i].Fork
	}
	return named
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN_.]+`)

func fileStem(b analysis.Benchmark) string {
	stem := []rune(strings.Trim(unsafeInName.ReplaceAllString(words.Benchmark(b), "-"), "-."))
	return cmp.Or(string(stem[:min(len(stem), 60)]), "fork")
}

// readScores keeps JMH's JSON with the recording. Where the user asked for another format, or a main class of theirs
// for none, the printed scores have to do.
func (p *Plan) readScores(end ending, printed *transcript) []experiment.Score {
	kept, h := p.ownFile(scoresFile), p.harness
	path := cmp.Or(printed.resultFile, h.value("rff"))
	if strings.EqualFold(h.value("rf"), "json") {
		path = cmp.Or(path, scoresFile)
	}
	if path = absolute(p.workDir, path); hasContent(kept) || !end.wrote(path) {
		path = kept
	}
	data, _ := os.ReadFile(path)
	scores, err := parseScores(data)
	if err != nil || len(scores) == 0 {
		return printed.scores()
	}
	if path != kept {
		_ = os.WriteFile(kept, data, 0o600) // only a copy
	}
	return scores
}

// awaitFork gives the last fork of an interrupted JMH, which doesn't wait for it, the time to finish its files.
func (p *Plan) awaitFork(overdue <-chan time.Time, kill <-chan struct{}) {
	jvms := p.loggedJVMs()
	for len(jvms) > 0 && !logIsFinished(p.file(jvms[len(jvms)-1].ownNames().log)) {
		select {
		case <-overdue:
			return
		case <-kill:
			return
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func logIsFinished(path string) bool {
	tail, err := readTail(path, 32)
	return err != nil || strings.Contains(tail, "</hotspot_log>")
}
