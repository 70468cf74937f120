package record

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// start returns a JVM that has done its first work. These tests attach to no other.
func (g guest) start(t *testing.T, args ...string) *os.Process {
	cmd := exec.CommandContext(t.Context(), g.jvm.Path, args...)
	cmd.Dir = g.dir
	output, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("the guest did not start:", err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if lines.Text() == "null" {
			break
		}
	}
	return cmd.Process
}

// attach calls during, if it is set, a second into the recording.
func attach(t *testing.T, pid, seconds int, during func(stop func())) (*Attachment, outcome) {
	t.Helper()
	a, err := NewAttachment(pid, seconds, Options{Dir: filepath.Join(t.TempDir(), "my logs, a=b")})
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	result, err := a.Run(ctx, func(elapsed time.Duration) {
		if during != nil && elapsed > time.Second {
			during(stop)
			during = nil
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return a, outcome{Result: result, dir: a.Dir}
}

func (g guest) testAttach(t *testing.T) {
	process := g.start(t, "-Dpassword="+secret, "-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints", "-Djava.io.tmpdir="+t.TempDir(), "-jar", "guest.jar", "spin")
	if !slices.ContainsFunc(ListRunning(), func(r Running) bool {
		return r.PID == process.Pid && r.Command == "guest.jar spin" && r.Feature() == g.jvm.Feature
	}) {
		t.Errorf("JVM %d is not listed", process.Pid)
	}
	a, o := attach(t, process.Pid, 2, nil)
	if wantSamples(t, wantPrivateProfile(t, o.dir)); len(o.Notices) > 0 {
		t.Error(o.Notices)
	}

	if _, err := a.ask(t.Context(), "JFR.start", "name=own"); err != nil {
		t.Fatal(err)
	}
	_, o = attach(t, process.Pid, 3600, func(stop func()) { stop() })
	left, err := a.ask(t.Context(), "JFR.check")
	if !strings.Contains(left, "name=own") || !strings.Contains(left, "(running)") || strings.Contains(left, "hotlens") {
		t.Errorf("after a cancelled recording the JVM has: %s %v", left, err)
	}
	if !o.says("another recording, which goes on") || !o.says("environment variables") {
		t.Errorf("beside the user's recording: %+v", o)
	}

	if runtime.GOOS != "windows" {
		_, o = attach(t, process.Pid, 3600, func(func()) { adopt(process, false).interrupt() })
		if !o.says("exited during") || !hasContent(filepath.Join(o.dir, profileFile)) {
			t.Errorf("exited: %+v", o)
		}
	}
}

func (g guest) testAttachRefused(t *testing.T) {
	process := g.start(t, "-XX:+DisableAttachMechanism", "-jar", "guest.jar", "wait")
	if _, err := FindRunning(process.Pid); err == nil || !strings.Contains(err.Error(), "DisableAttachMechanism") {
		t.Errorf("attach is disabled: %v", err)
	}
	process = g.start(t, "-XX:-FlightRecorder", "-jar", "guest.jar", "wait")
	a, err := NewAttachment(process.Pid, 1, Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := a.Run(t.Context(), func(time.Duration) {}); err == nil || !strings.Contains(err.Error(), "did not start a recording") {
		t.Errorf("no recorder: %v", err)
	}

	// A killed JVM leaves its counters behind, and its process id can go to another program.
	if runtime.GOOS == "linux" {
		stale := filepath.Join(filepath.Dir(a.Target.counters), strconv.Itoa(os.Getpid()))
		if err := copyFile(a.Target.counters, stale); err != nil {
			t.Fatal(err)
		}
		defer func() { _ = os.Remove(stale) }()
	}
	for _, pid := range []int{os.Getpid(), 0, -1} {
		if _, err := FindRunning(pid); err == nil {
			t.Errorf("%d was taken for a JVM", pid)
		}
	}
	data := []byte(readHead(a.Target.counters))
	for cut := range min(len(data), 2000) {
		parseCounters(data[:cut])
	}
}

func TestAJVMThatIsStillStartingIsNotListed(t *testing.T) {
	for begun, want := range map[string]bool{"": false, "0": false, "1700000000000": true} {
		if got := hasStarted(map[string]string{"sun.rt.vmInitDoneTime": "1700000000040", "sun.rt.createVmBeginTime": begun}); got != want {
			t.Errorf("begun at %q: got %v", begun, got)
		}
	}
}
