package app

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/layout"
)

// programVariable makes the test binary act as hotlens.
const programVariable = "HOTLENS_TEST_AS_PROGRAM"

// metadataVariable names FyneApp.toml, for a program that runs in another folder.
const metadataVariable = "HOTLENS_TEST_METADATA"

func TestMain(m *testing.M) {
	if os.Getenv(programVariable) == "" {
		os.Exit(m.Run())
	}
	metadataTOML, err := os.ReadFile(cmp.Or(os.Getenv(metadataVariable), "../FyneApp.toml"))
	if err != nil {
		panic(err)
	}
	os.Exit(Main(metadataTOML))
}

func runProgram(t *testing.T, args ...string) (output string, status int) {
	t.Setenv(programVariable, "1")
	program := exec.CommandContext(t.Context(), os.Args[0], args...)
	text, err := program.CombinedOutput()
	if program.ProcessState == nil {
		t.Fatal(err)
	}
	return string(text), program.ProcessState.ExitCode()
}

func TestVersionComesFromTheMetadata(t *testing.T) {
	if output, status := runProgram(t, "--version"); status != 0 || !regexp.MustCompile(`\d+\.\d+\.\d+`).MatchString(output) {
		t.Errorf("status %d, output %q", status, output)
	}
}

func TestWithoutADisplayTheSubcommandsAreOffered(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("there is always a display")
	}
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	if output, status := runProgram(t); status != 2 || !strings.Contains(output, "hotlens summary FILE") {
		t.Errorf("status %d, output %q", status, output)
	}
}

func TestProgramServesLayouts(t *testing.T) {
	t.Setenv(programVariable, "1")
	box := diagram.Size{W: 60, H: 20}
	result, err := layout.Dot(t.Context(), layout.Graph{Nodes: []diagram.Size{box, box}, Edges: []layout.Edge{{From: 1, To: 0}}})
	if err != nil || result.Nodes[1].Bottom() >= result.Nodes[0].Y {
		t.Errorf("got %v, %v", result, err)
	}
}

// The order in which packages are initialised depends on all of them, so this is checked on the whole program.
func TestGraphvizLeavesTheSharedTemporaryFolderAlone(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	output, status := runProgram(t, "--version")
	if _, err := os.Stat(filepath.Join(temp, "go-graphviz")); status != 0 || err == nil {
		t.Errorf("go-graphviz ran before its cache was redirected: status %d, output %q", status, output)
	}
}
