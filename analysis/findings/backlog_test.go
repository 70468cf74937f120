package findings_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/testdata/planted"
)

// RepeatCompilation keeps C2's one thread on a method for as long as the program runs, on any machine.
func TestBacklogProof(t *testing.T) {
	free := []string{"-XX:+PrintCompilation", "-XX:-DisplayVMOutput", "-XX:-TieredCompilation", "-XX:CICompilerCount=1",
		"-XX:CompileCommand=compileonly,Backlog::*", "-XX:CompileCommand=dontinline,Backlog::*"}
	prove(t, proof{
		program: "Backlog", flags: append(slices.Clip(free), "-XX:CompileCommand=RepeatCompilation,Backlog::slow,1000000000"),
		kind: findings.CompilerBacklog, title: "C2 was behind", says: []string{"Backlog::slow held it", "never started"},
		try: []string{"-XX:CICompilerCount=2", "-XX:-UseDynamicNumberOfCompilerThreads"}, twinFlags: free,
	})
}

// queueLog writes a log in which tasks are all queued at 1 s. C2 then spends a step on each of the first, drops
// some, and never gets to the rest.
func queueLog(flags string, compiled, dropped, waiting int, step float64) string {
	var events, tasks strings.Builder
	for i := range compiled + dropped + waiting {
		task := fmt.Sprintf("compile_id='%d' method='kiln.Kiln m%d ()V' bytes='10'", i+1, i)
		fmt.Fprintf(&events, "<task_queued %s stamp='1.000'/>\n", task)
		start := 1 + step*float64(min(i, compiled))
		if i < compiled {
			fmt.Fprintf(&tasks, "<task %s stamp='%.3f'>\n<task_done success='1' stamp='%.3f'/>\n</task>\n", task, start, start+step)
		} else if i < compiled+dropped {
			fmt.Fprintf(&tasks, "<task %s stamp='%.3f'>\n<failure reason='stale task'/>\n<task_done success='0' stamp='%.3f'/>\n</task>\n", task, start, start)
		}
	}
	return fmt.Sprintf(`<?xml version='1.0' encoding='UTF-8'?>
<hotspot_log version='160 1' process='1' time_ms='1700000000000'>
<vm_version>
<name>
OpenJDK 64-Bit Server VM
</name>
<release>
25+36
</release>
</vm_version>
<vm_arguments>
<args>
%s
</args>
</vm_arguments>
<tty>
%s<task_queued compile_id='999' method='kiln.Kiln last ()V' bytes='10' level='3' stamp='60.000'/>
</tty>
<compilation_log thread='2'>
<start_compile_thread name='C2 CompilerThread0' thread='2' process='1' stamp='0.100'/>
%s</compilation_log>
<hotspot_log_done stamp='60.000'/>
</hotspot_log>
`, flags, &events, &tasks)
}

func TestBacklog(t *testing.T) {
	for name, c := range map[string]struct {
		log, says, try string
		from           time.Duration
	}{
		"much work": {log: queueLog("", 40, 5, 7, 0.1),
			says: "for 4.0 s: 32 tasks waited 2 s or more, the longest 4.0 s From 1.000 s to 5.000 s, C2's queue held between 10 and 51 tasks. " +
				"Of those that waited long, 20 reached the compiler, 5 went stale and 7 never started."},
		"one slow task":   {log: queueLog("", 1, 10, 0, 3), says: "#1 Kiln::m0 held it for 100%", try: "-XX:CICompilerCount=3 -XX:-UseDynamicNumberOfCompilerThreads"},
		"threads allowed": {log: queueLog("-XX:CICompilerCount=12", 1, 10, 0, 3), says: "held it", try: "-XX:-UseDynamicNumberOfCompilerThreads"},
		"all compiled":    {log: queueLog("", 40, 0, 0, 0.1), says: " tasks. A method runs"},
		"few waiting":     {log: queueLog("", 1, 9, 0, 30)},
		"burst":           {log: queueLog("", 150, 0, 0, 0.01)},
		"batch":           {log: queueLog("-Xbatch", 40, 5, 7, 0.1)},
		"tasks lost":      {log: queueLog("", 0, 0, 50, 0)},
		"over by then":    {log: queueLog("", 40, 5, 7, 0.1), from: 6 * time.Second},
	} {
		found := findings.Check(load(t, text(c.log)), findings.Options{From: c.from}).Findings
		if len(titles(t, found)) != min(len(c.says), 1) {
			t.Errorf("%s: %q", name, titles(t, found))
		} else if c.says != "" && (!strings.Contains(found[0].Title+" "+found[0].Advice, c.says) || strings.Join(found[0].Try, " ") != c.try) {
			t.Errorf("%s: %s %s %q", name, found[0].Title, found[0].Advice, found[0].Try)
		}
	}
}

// The recording's first sample is at 3.3 s, and the tasks are queued at 1 s.
func TestTheRecordersStartIsNoBacklog(t *testing.T) {
	samples := planted.Load(t, fixture.Path("jfr/jdk25/profile.jfr.gz")).Profile
	for flags, want := range map[string]bool{"-XX:StartFlightRecording": false, "-XX:StartFlightRecording=delay=3s": true, "": true} {
		logged := load(t, text(queueLog(flags, 40, 5, 7, 0.1)))
		found := findings.Find(&analysis.Run{VM: logged.VM, JIT: logged.JIT, Profile: samples})
		if got := slices.ContainsFunc(found, func(f findings.Finding) bool { return f.Is(findings.CompilerBacklog) }); got != want {
			t.Errorf("with %q, a backlog is found: %v", flags, got)
		}
	}
}
