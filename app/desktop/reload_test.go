package desktop

import (
	"archive/zip"
	"os"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/testdata/fixture"
)

func (s testShell) offersReload() bool {
	looked := false
	for s.lookForChanges(func() { looked = true }); !looked; {
		(<-s.queue)()
	}
	return s.status.reload.Visible()
}

func TestAnOverwrittenLogCanBeReloaded(t *testing.T) {
	s, padding := newTestShell(t), strings.Repeat("\n", 600<<10)
	path := fixture.Write(t, "jit.log", string(fixtureBytes(t, "cases/lambda-jdk17.log"))+padding)
	s.drop(path)
	if s.offersReload() {
		t.Error("nothing has changed yet")
	}
	if err := os.WriteFile(path, append(fixtureBytes(t, "cases/plain.txt"), padding...), 0o600); err != nil {
		t.Fatal(err)
	}
	if !s.offersReload() || !strings.Contains(s.status.reload.Text, "jit.log") {
		t.Fatalf("the offer is %q", s.status.reload.Text)
	}
	test.Tap(s.status.reload)
	s.settle()
	if len(s.run.JIT.Compilations) != 2 || len(s.workspace.Files) != 1 || s.status.reload.Visible() {
		t.Errorf("%d compilations, status %q", len(s.run.JIT.Compilations), s.status.caption.Text())
	}
}

func TestAnArchiveOpensAndIsRemembered(t *testing.T) {
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	member, _ := archive.Create("run/jit.txt")
	_, _ = member.Write(fixtureBytes(t, "cases/plain.txt"))
	_ = archive.Close()
	s, path := newTestShell(t), fixture.Write(t, "logs.zip", packed.String())
	s.drop(path)
	if len(s.run.JIT.Compilations) != 2 || !slices.Equal(s.prefs.Recent, []string{path}) {
		t.Errorf("%d compilations, recent files %q", len(s.run.JIT.Compilations), s.prefs.Recent)
	}
}
