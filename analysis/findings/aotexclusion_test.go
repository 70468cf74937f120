package findings_test

import (
	"archive/zip"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/testdata/planted"
)

// jarOf packs a folder of classes, since a JVM makes no cache from a folder.
func jarOf(t *testing.T, folder string) string {
	t.Helper()
	out, err := os.Create(filepath.Join(t.TempDir(), "app.jar"))
	if err != nil {
		t.Fatal(err)
	}
	jar := zip.NewWriter(out)
	if err := errors.Join(jar.AddFS(os.DirFS(folder)), jar.Close(), out.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Name()
}

func TestExclusionProof(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		program := jdk.Compile(t, "FailedBase")
		program.Classes = jarOf(t, program.Classes)
		// Class loads make the twin's output a log too, where the JVM has nothing to warn of.
		flags := []string{"-Xlog:cds,class+load", "-XX:ArchiveClassesAtExit=app.jsa"}
		if jdk.Feature >= 25 {
			flags = []string{"-Xlog:aot", "-XX:AOTCacheOutput=app.aot"}
		}
		find := func(args ...string) []findings.Finding {
			dir, err := program.Exec(t, flags, args...)
			if err != nil {
				t.Fatal(err)
			}
			return findings.Find(planted.Load(t, filepath.Join(dir, "stdout.txt")))
		}
		found := find()
		want := []string{"aot-exclusion: FailedBase$Base is left out of the cache, and takes 3 classes with it"}
		if got := titles(t, found); !slices.Equal(got, want) || !strings.Contains(found[0].Advice, "Initializing it") {
			t.Errorf("got %+v", found)
		}
		if twin := find("twin"); len(twin) > 0 {
			t.Errorf("the twin gives %q", titles(t, twin))
		}
	})
}
