package desktop

import (
	"bytes"
	"context"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/viewtest"
)

// runUntil runs the UI goroutine until something holds and no task is left.
func (s testShell) runUntil(holds func() bool) {
	for !holds() || s.busy() {
		(<-s.queue)()
	}
}

func (s testShell) runUntilItSays(text string) {
	s.runUntil(func() bool { return strings.Contains(s.status.caption.Text(), text) })
}

func fixtureBytes(t *testing.T, name string) []byte {
	file := fixture.Open(t, fixture.Path(name))
	data, err := io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func appendTo(t *testing.T, path string, data []byte) {
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	if _, err := out.Write(data); err != nil {
		t.Fatal(err)
	}
}

func TestAFollowedLogGrowsKeepsTheSelectionAndOutlivesItsFile(t *testing.T) {
	s, path := newTestShell(t), fixture.Write(t, "jit.txt", string(fixtureBytes(t, "cases/plain.txt")))
	s.drop(path)
	s.Go(report.Place{View: report.InliningView, Subject: report.Compilation{ID: 14, Path: jit.Path{0}}})
	s.toggleFollowing()
	s.runUntilItSays("Following 1 file")

	appendTo(t, path, []byte("    900   99       4       kiln.Kiln::cool (12 bytes)\n"))
	s.runUntilItSays("3 compilations")
	if at := s.current.Subject().(report.Compilation); at.ID != 14 || len(at.Path) != 1 || s.run.JIT.ByID(99) == nil {
		t.Errorf("the selection is %+v", at)
	}

	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	s.runUntilItSays("jit.txt was deleted")
	viewtest.Says(t, s.status.caption.Text(), "3 compilations", "Following 0 of 1 file")
	s.toggleFollowing()
	s.runUntil(func() bool { return s.following.stopPolling == nil })
}

func TestAnOpenedFolderGainsFilesWhileFollowed(t *testing.T) {
	s, folder := newTestShell(t), t.TempDir()
	s.drop(folder)
	s.toggleFollowing()
	appendTo(t, filepath.Join(folder, "a.txt"), fixtureBytes(t, "cases/plain.txt"))
	s.runUntilItSays("2 compilations")
	if len(s.workspace.Files) != 1 {
		t.Errorf("the notice about an empty folder stayed: %d files", len(s.workspace.Files))
	}

	s.closeAll()
	s.drop(folder)
	s.toggleFollowing()
	appendTo(t, filepath.Join(folder, "b.log"), fixtureBytes(t, "cases/trap-storm.log"))
	s.runUntilItSays("2 runs")
	if s.run.Index != 0 {
		t.Error("a new file took the run on show away")
	}
}

func TestAnAwaitedRunIsShownWhenItAppears(t *testing.T) {
	s, path := newTestShell(t), filepath.Join(t.TempDir(), "later.log")
	s.drop(fixture.Path("cases/plain.txt"))
	s.followPaths([]string{path})
	s.runUntilItSays("Following 1 file")
	appendTo(t, path, fixtureBytes(t, "cases/trap-storm.log"))
	s.runUntilItSays("2 runs")
	if s.run.Files[0].Path != path {
		t.Errorf("showing %s", s.run.Files[0].Path)
	}
}

func TestLiveGraphsAppearAndAreRemovedOnClose(t *testing.T) {
	s, data := newTestShell(t), fixtureBytes(t, "graph/network.bin.gz")
	t.Cleanup(s.stopFollowing)
	if err := s.acceptGraphs(0); err != nil {
		t.Fatal(err)
	}
	live := s.following.live
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp4", live.receiver.Address())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if _, err := conn.Write(data); err != nil {
		t.Fatal(err)
	}
	s.runUntil(func() bool { return s.workspace.Counts().Graphs == bytes.Count(data, []byte("</graph>")) })
	if s.current.name != report.GraphsView || len(s.prefs.Recent) != 0 {
		t.Errorf("view %s, recent files %q", s.current.name, s.prefs.Recent)
	}
	s.closeAll()
	if _, err := os.Stat(live.spool.Folder); err == nil || s.followItems()[1].Checked {
		t.Error("live graphs outlived Close All Files")
	}
}

func TestLogsAreFollowedWhileTheirProgramIsRecorded(t *testing.T) {
	s, folder := newTestShell(t), t.TempDir()
	stop := s.tasks.start(recordingLabel, func(ctx context.Context, _ func(float64)) (func(), error) {
		<-ctx.Done()
		return nil, nil
	}, nil)
	defer stop()
	if s.busy() {
		t.Fatal("the recording holds up following")
	}
	s.followPaths([]string{folder})
	appendTo(t, filepath.Join(folder, "a.txt"), fixtureBytes(t, "cases/plain.txt"))
	s.runUntilItSays("2 compilations")
}
