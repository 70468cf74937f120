package jfr_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func chunksOf(data []byte) (chunks [][]byte) {
	for len(data) > 0 {
		size := binary.BigEndian.Uint64(data[8:])
		chunks, data = append(chunks, data[:size]), data[size:]
	}
	return chunks
}

func TestChunksCountOnceHoweverTheyCome(t *testing.T) {
	whole := bytesOf(t, "jdk25/chunks.jfr")
	c, want := chunksOf(whole), opened(t, whole).Counts()
	rest := slices.Concat(c[2:]...)
	for name, files := range map[string][][]byte{
		"repository":        c,
		"backwards":         {slices.Concat(rest, c[1], c[0])},
		"overlapping dumps": {slices.Concat(c[1], rest), slices.Concat(c[0], c[1])},
		"growing dumps":     {c[0], whole, slices.Concat(c[0], c[1][:len(c[1])/2])},
		"twice in one file": {slices.Concat(whole, whole)},
	} {
		t.Run(name, func(t *testing.T) {
			w := opened(t, files...)
			if len(w.Runs) != 1 || len(w.Runs[0].Files) != len(files) || w.Counts() != want {
				t.Fatalf("%d runs with %+v, want %+v\n%s", len(w.Runs), w.Counts(), want, said(w))
			}
			wantMethods(t, w.Runs[0], fixture.Path("jfr/jdk25/chunks.jfr"))
		})
	}
	if w := opened(t, c[0], rest); !strings.Contains(said(w), "leave out") {
		t.Errorf("a missing chunk is not told: %s", said(w))
	}
}

func TestProfilersChunkMayComeFirst(t *testing.T) {
	whole := bytesOf(t, "async-profiler/profile.jfr")
	c := chunksOf(whole)
	got, want := opened(t, slices.Concat(c[1], c[0])), opened(t, whole).Runs[0].Profile
	if p := got.Runs[0].Profile; len(got.Runs) != 1 || !p.Start.Equal(want.Start) || !slices.Equal(p.CPU.Samples, want.CPU.Samples) {
		t.Errorf("%d runs, from %v", len(got.Runs), p.Start)
	}
}

func TestConcatenatedJVMsAreSeparateRuns(t *testing.T) {
	names := []string{"jdk25/killed.jfr", "jdk8/profile.jfr", "async-profiler/profile.jfr", "jdk25/chunks.jfr", "jdk25/profile.jfr"}
	var all []byte
	for _, name := range names {
		all = append(all, bytesOf(t, name)...)
	}
	w := opened(t, all)
	if len(w.Runs) != len(names) {
		t.Fatalf("%d runs", len(w.Runs))
	}
	for i, name := range names {
		wantMethods(t, w.Runs[i], fixture.Path("jfr/"+name))
	}
}

func TestCutFileGivesOnlyTrueSamplesAndSaysSo(t *testing.T) {
	for _, name := range []string{"jdk8/profile.jfr", "jdk17/profile.jfr", "async-profiler/profile.jfr"} {
		whole, most := bytesOf(t, name), 0
		full := map[string]profile.Weight{}
		for _, m := range opened(t, whole).Runs[0].Profile.Select(profile.Scope{}).Methods() {
			full[m.Method.String()+m.Method.Descriptor] = m.Weight
		}
		for size := len(whole) - 1; size > 4; size = size * 3 / 4 {
			w := opened(t, whole[:size])
			if told := said(w); !strings.Contains(told, "warning") && !strings.Contains(told, "error: This Flight Recorder file") {
				t.Errorf("%s cut at %d: %s", name, size, told)
			}
			if most = max(most, w.Counts().Samples); w.Counts().Samples == 0 {
				continue
			}
			for _, m := range w.Runs[0].Profile.Select(profile.Scope{}).Methods() {
				if all := full[m.Method.String()+m.Method.Descriptor]; m.Self > all.Self || m.Total > all.Total {
					t.Fatalf("%s cut at %d: %v has %+v of %+v", name, size, m.Method, m.Weight, all)
				}
			}
		}
		if name == "jdk17/profile.jfr" && most == 0 {
			t.Error("nothing is left of", name)
		}
	}
}

func TestUnreadableFileIsExplained(t *testing.T) {
	zeros := strings.Repeat("\x00", 100)
	for want, text := range map[string]string{
		"format 0.9, from Oracle's JDK 7 or 8":  "FLR\x00\x00\x00\x00\x09" + zeros,
		"format 1.0, from Oracle's JDK 9 or 10": "FLR\x00\x00\x01\x00\x00" + zeros,
		"format 3.0, from a newer JDK":          "FLR\x00\x00\x03\x00\x00" + zeros,
		"when JDK 8 or 11 is killed":            "FLR\x00\x00\x02\x00\x00" + zeros,
		"within a chunk's header":               "FLR\x00\x00\x02\x00\x01\x00\x00",
	} {
		if w := opened(t, []byte(text)); !w.Files[0].Failed() || w.Files[0].Format != analysis.FormatJFR || !strings.Contains(said(w), want) {
			t.Errorf("want %q in %s", want, said(w))
		}
	}
}

func TestPositionShowsItsEvent(t *testing.T) {
	w := opened(t, bytesOf(t, "jdk25/chunks.jfr"))
	p := w.Runs[0].Profile
	for _, sample := range p.CPU.Samples[:50] {
		stack := p.Stacks[sample.Stack]
		lines, err := stack.At.Excerpt(1, 1)
		top := p.Frames[stack.Frames[0]].Method.String()
		if err != nil || len(lines) != 3 || !strings.HasPrefix(lines[1].Text, "jdk.ExecutionSample startTime=") ||
			!strings.Contains(lines[1].Text, "stackTrace=["+top) || stack.At.String() != fmt.Sprint("file0:event ", lines[1].Number) {
			t.Fatalf("%s in %s: %v, %v", top, stack.At, lines, err)
		}
	}
	all, err := p.Stacks[0].At.Excerpt(1<<20, 1<<20)
	events := 0
	for _, count := range oracle(t, fixture.Path("jfr/jdk25/chunks.jfr"), "counts.tsv") {
		var n int
		_, _ = fmt.Sscan(count, &n)
		events += n
	}
	if err != nil || len(all) != events || all[events-1].Number != events {
		t.Errorf("%d events, want %d: %v", len(all), events, err)
	}
}

// withPID returns a recording and its log as if their JVM had run in a container.
func withPID(t *testing.T, dir string, pid int) (recording, log []byte) {
	t.Helper()
	recording, log = bytesOf(t, dir+"/profile.jfr"), bytesOf(t, dir+"/jit.log")
	old := opened(t, recording).Runs[0].VM.PID
	padded := []byte{byte(pid) | 0x80, 0x80, 0}
	command := []byte("ProfileDemo")
	for at := 0; ; { // the id follows the command and the start
		i := bytes.Index(recording[at:], command)
		if i < 0 {
			break
		}
		at += i + 1
		near := recording[at:min(at+40, len(recording))]
		if i := bytes.Index(near, binary.AppendUvarint(nil, uint64(old))); i >= 0 {
			copy(near[i:], padded)
		}
	}
	if got := opened(t, recording).Runs[0].VM.PID; got != pid {
		t.Fatalf("the pid is %d", got)
	}
	return recording, bytes.ReplaceAll(log, fmt.Appendf(nil, "process='%d'", old), fmt.Appendf(nil, "process='%d'", pid))
}

func TestContainersAreToldApartByTheirStart(t *testing.T) {
	recording, log := withPID(t, "jdk8", 7)
	w := opened(t, recording, log)
	if len(w.Runs) != 1 || w.Runs[0].Shares().Located == 0 || strings.Contains(said(w), "Taken to be") {
		t.Fatalf("%d runs: %s", len(w.Runs), said(w))
	}
	start := w.Runs[0].VM.Start.UnixMilli()
	for _, later := range []int64{30, 400, 60_000} {
		other := bytes.Replace(log, fmt.Appendf(nil, "time_ms='%d'", start), fmt.Appendf(nil, "time_ms='%d'", start+later), 1)
		w := opened(t, other, recording, log)
		if len(w.Runs) != 2 || w.Runs[0].Profile != nil || w.Runs[1].Profile == nil {
			t.Errorf("with a JVM %d ms later there are %d runs: %s", later, len(w.Runs), said(w))
		}
		// Without compilations, only the start can tell.
		head, _, _ := bytes.Cut(other, []byte("<tty>"))
		empty := append(slices.Clone(head), "<tty>\n<task_queued compile_id='99999' method='A b ()V' stamp='9.0'/>\n</tty>\n</hotspot_log>\n"...)
		if w := opened(t, empty, recording); len(w.Runs) != 2 {
			t.Errorf("joined to a JVM that started %d ms later: %s", later, said(w))
		}
	}
}

func TestCollapsedStacksGoWithTheOneLogThatFits(t *testing.T) {
	stacks, log := fixture.Path("jfr/async-profiler/stacks.collapsed"), fixture.Path("jfr/jdk8/jit.log.gz")
	if w := loadInputs(t, analysis.Paths(stacks, log)); len(w.Runs) != 1 || w.Runs[0].Profile == nil || !strings.Contains(said(w), "name no process") {
		t.Errorf("%d runs: %s", len(w.Runs), said(w))
	}
	for want, paths := range map[int][]string{
		2: {stacks, fixture.Path("cases/late-jdk25.log")},
		3: {stacks, log, fixture.Path("jfr/jdk17/jit.log.gz")},
	} {
		if w := loadInputs(t, analysis.Paths(paths...)); len(w.Runs) != want {
			t.Errorf("%q are %d runs", paths, len(w.Runs))
		}
	}
}
