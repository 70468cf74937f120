package cli_test

import (
	"archive/tar"
	"os"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestRunIsNotClearBesideARefusedFile(t *testing.T) {
	log := fixture.Path("cases/lambda-jdk17.log")
	wantJSON(t, run(t, "", "findings", "--json", log), `{"verdicts": [{"verdict": "clear"}]}`)
	if r := run(t, "", "findings", log, fixture.Path("reports/other-jit.txt")); !strings.Contains(r.stdout, "Unknown") || !strings.Contains(r.stdout, "Some of the input") {
		t.Errorf("got %+v", r)
	}
}

func TestPictureDoesNotReplaceAnArchive(t *testing.T) {
	log, _ := os.ReadFile(fixture.Path("cases/plain.txt"))
	var packed strings.Builder
	archive := tar.NewWriter(&packed)
	_ = archive.WriteHeader(&tar.Header{Name: "jit.txt", Size: int64(len(log))})
	_, _ = archive.Write(log)
	_ = archive.Close()
	path := fixture.Write(t, "logs.svg", packed.String())
	r := run(t, "", "inline", path, "--method", "Kiln::fire", "-o", path)
	if kept, _ := os.ReadFile(path); string(kept) != packed.String() || !strings.Contains(r.stderr, "is one of the inputs") {
		t.Errorf("got %+v", r)
	}
	if r := run(t, packed.String(), "summary", "-"); !strings.Contains(r.stdout, "standard input!/jit.txt") {
		t.Errorf("got %+v", r)
	}
}
