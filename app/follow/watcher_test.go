package follow

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
)

const (
	first  = "[0.021s][info][jit,compilation]    1       3       a.A::one (5 bytes)\n"
	second = "[0.022s][info][jit,compilation]    2       3       a.A::two (6 bytes)\n"
	third  = "[0.023s][info][jit,compilation]    3       3       a.A::three (7 bytes)\n"
)

// watched is a folder in which j.log is open and followed.
type watched struct {
	*testing.T
	watcher Watcher
	targets Targets
	folder  string
}

func watch(t *testing.T) *watched {
	path := fixture.Write(t, "j.log", first)
	w := &watched{T: t, folder: filepath.Dir(path), targets: Targets{Open: map[string]int64{path: int64(len(first))}}}
	w.add("j.log.7", "[9.000s][info][jit,compilation]    9       3       old.Run::m (5 bytes)\n")
	w.expect("")
	return w
}

func (w *watched) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *watched) path(name string) string { return filepath.Join(w.folder, name) }

func (w *watched) add(name, text string) {
	w.must(os.MkdirAll(filepath.Dir(w.path(name)), 0o700))
	out, err := os.OpenFile(w.path(name), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	w.must(err)
	_, err = out.WriteString(text)
	w.must(err)
	w.must(out.Close())
}

func (w *watched) expect(message string, stale ...string) {
	w.Helper()
	changes := w.watcher.Poll(w.Context(), w.targets)
	w.watcher.MarkRead()
	for i, name := range stale {
		stale[i] = w.path(name)
	}
	if !slices.Equal(changes.Stale, stale) {
		w.Errorf("stale: %q, want %q", changes.Stale, stale)
	}
	if len(changes.Messages) != min(1, len(message)) || !strings.Contains(strings.Join(changes.Messages, ""), message) {
		w.Errorf("messages: %q, want %q", changes.Messages, message)
	}
}

func TestGrowthIsReportedUntilItIsRead(t *testing.T) {
	w := watch(t)
	w.add("j.log", second)
	w.watcher.Poll(t.Context(), w.targets)
	w.expect("", "j.log")
	w.expect("")
}

func TestGrowthBeforeFollowingBeganIsCaughtUp(t *testing.T) {
	w := watch(t)
	w.add("j.log", second)
	w.watcher = Watcher{}
	w.expect("", "j.log")
}

func TestALogThatLosesTextIsGivenUpWithOneMessage(t *testing.T) {
	for message, damage := range map[string]func(path string) error{
		"j.log was deleted":     os.Remove,
		"j.log was truncated":   func(path string) error { return os.Truncate(path, 10) },
		"j.log was overwritten": func(path string) error { return os.WriteFile(path, []byte(second+third), 0o600) },
	} {
		t.Run(message, func(t *testing.T) {
			w := watch(t)
			w.must(damage(w.path("j.log")))
			w.expect(message)
			w.add("j.log", third)
			w.expect("")
		})
	}
}

func TestRotationIsFollowedUntilItOverwritesAPiece(t *testing.T) {
	w := watch(t)
	w.add("j.log", second)
	w.must(os.Rename(w.path("j.log"), w.path("j.log.0")))
	w.add("j.log", "")
	w.expect("j.log was rotated to j.log.0")
	w.add("j.log", third)
	w.expect("", "j.log", "j.log.0")

	w.must(os.Rename(w.path("j.log"), w.path("j.log.0")))
	w.add("j.log", second)
	w.expect("j.log.0 was overwritten by rotation")
	w.add("j.log", third)
	w.expect("")
}

func TestRotationByCopyAndTruncate(t *testing.T) {
	w := watch(t)
	w.add("j.log.1", first)
	w.must(os.WriteFile(w.path("j.log"), []byte(second), 0o600))
	w.expect("j.log was rotated to j.log.1", "j.log", "j.log.1")
}

func TestAFolderIsFollowedFromBeforeItExists(t *testing.T) {
	w := &watched{T: t, folder: filepath.Join(t.TempDir(), "logs")}
	w.targets.Paths = []string{w.folder}
	w.expect("")
	w.add("deep/a.log", "")
	w.add("notes.txt", "hello\n")
	w.add(".hidden/b.log", first)
	w.expect("")
	w.add("deep/a.log", first)
	w.must(os.Remove(w.path("notes.txt")))
	w.expect("", "deep/a.log")
}
