//go:build unix

package app

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestAHangupDuringAnExportLeavesNoTemporaryFile(t *testing.T) {
	if signal.Ignored(syscall.SIGHUP) {
		t.Skip("the tests run under nohup")
	}
	t.Setenv(programVariable, "1")
	dir := t.TempDir()
	program := exec.CommandContext(t.Context(), os.Args[0], "life", fixture.Path("demo/JitDemo.log.gz"), "-o", filepath.Join(dir, "life.png"))
	if err := program.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- program.Wait() }()
	// A closing terminal and its shell each send one, so they go on until the program ends.
	for hungUp := false; ; {
		select {
		case err := <-ended:
			if left, _ := filepath.Glob(filepath.Join(dir, ".*")); len(left) > 0 || err != nil && !hungUp {
				t.Errorf("it ended with %v, and left %q", err, left)
			}
			return
		case <-time.After(time.Millisecond):
			if files, _ := os.ReadDir(dir); len(files) > 0 {
				hungUp = program.Process.Signal(syscall.SIGHUP) == nil || hungUp
			}
		}
	}
}
