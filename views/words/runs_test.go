package words_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/recording"
	"github.com/hotlens/hotlens/views/words"
)

func TestForksAreNamed(t *testing.T) {
	const forked, mega = "org.openjdk.jmh.runner.ForkedMain 127.0.0.1 1", "b.jmh_generated.B_mega_jmhTest mega_avgt_jmhStub"
	logs := []struct {
		command string
		methods []string
		want    string
	}{
		{"benchmarks.jar", nil, "0.log"},
		{forked, []string{mega}, "B.mega, avgt, fork 2"}, // each starts before the one above
		{forked, []string{mega}, "B.mega, avgt, fork 1"},
		{forked, []string{"b.jmh_generated.B_mega_jmhTest mega_thrpt_jmhStub"}, "B.mega, thrpt, fork 1"},
		{forked, []string{"b.generated.My_B_do_it_jmhTest do_it_avgt_jmhStub"}, "My_B.do_it, fork 1"},
		{forked, []string{"b.jmh_generated.O_In_m_jmhTest m_avgt_jmhStub", "b.O$In m"}, "In.m, fork 1"},
		{forked, []string{"b.jmh_generated.Q_read_write_jmhTest put_avgt_jmhStub", "b.jmh_generated.Q_read_write_jmhTest get_avgt_jmhStub", "b.Q put"}, "Q.read_write, fork 1"},
		{forked, []string{mega, "b.jmh_generated.B_vec_jmhTest vec_avgt_jmhStub"}, "7.log"},
		{"benchmarks.jar -f 0", []string{"b.jmh_generated.B_vec_jmhTest vec_avgt_jmhStub"}, "B.vec, not forked"},
		{forked, nil, "B.once (size = 1), warm-up fork 1"},
	}
	dir := t.TempDir()
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("can't write", path)
		}
	}
	// The entry for 101 is another benchmark's, and is passed over.
	write(recording.Forks.In(""), `{"109": {"name": "b.B.once", "mode": "ss", "params": "size = 1", "number": 1, "warmup": true}, "101": {"name": "b.B.other", "mode": "avgt"}}`)
	for i, log := range logs {
		var text strings.Builder
		fmt.Fprintf(&text, "<hotspot_log version='160 1' process='%d' time_ms='%d'>\n<vm_arguments>\n<command>\n%s\n</command>\n</vm_arguments>\n<tty>\n", 100+i, 1798501219568-60000*i, log.command)
		for id, method := range append(log.methods, "java.lang.String length") {
			fmt.Fprintf(&text, "<nmethod compile_id='%d' compiler='c2' level='4' method='%s ()V' stamp='1.000'/>\n", id+1, method)
		}
		write(fmt.Sprint(i, ".log"), text.String()+"</tty>\n</hotspot_log>\n")
	}
	w, err := analysis.Load(t.Context(), analysis.Paths(dir), analysis.Options{})
	if err != nil || len(w.Runs) != len(logs) {
		t.Fatal(w, err)
	}
	defer func() { _ = w.Close() }()
	for i, run := range w.Runs {
		if got := words.NamesAmong(w.Runs).Run(run); got != logs[i].want {
			t.Errorf("run %d is named %q, want %q", i, got, logs[i].want)
		}
	}
	if got := w.Runs[5].Fork.Name; got != "b.O.In.m" {
		t.Errorf("a nested class's benchmark is named %q", got)
	}
}
