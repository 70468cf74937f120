package findings_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/testdata/planted"
)

func TestRejectedCaches(t *testing.T) {
	const changedJar = "its cache: This file is not the one used while building the shared archive file: quarry.jar"
	for path, want := range map[string]string{
		fixture.Path("reports/cache-rejected-warning.txt"): changedJar,
		fixture.Path("reports/cache-rejected-healthy.txt"): changedJar,

		"testdata/cache/jdk11-class-path.txt":    "its cache: shared class paths mismatch",
		"testdata/cache/jdk17-other-jdk.txt":     "its cache: The shared archive file has the wrong version",
		"testdata/cache/jdk17-zgc.txt":           "its cache: The saved state of UseCompressedOops",
		"testdata/cache/jdk17-quiet.txt":         "its cache, and these logs don't say why",
		"testdata/cache/jdk21-missing.txt":       "its cache: Specified shared archive not found (none.jsa)",
		"testdata/cache/jdk21-alignment.txt":     "the JDK's default CDS archive: The shared archive file's ObjectAlignmentInBytes",
		"testdata/cache/jdk25-headers.txt":       "its cache: The AOT cache's UseCompactObjectHeaders setting (disabled)",
		"testdata/cache/jdk25-class-path.txt":    "its cache: The name of app classpath [1] does not match",
		"testdata/cache/jdk25-modules.txt":       "its cache: Mismatched values for property jdk.module.addmods",
		"testdata/cache/jdk25-modules-works.txt": "",
	} {
		found := findings.Find(load(t, file(path)))
		got := titles(t, found)
		if want == "" && len(found) == 0 {
			continue
		}
		if want == "" || len(found) != 1 || !strings.HasPrefix(got[0], "cache-not-used: The JVM did not use "+want) || found[0].Severity != findings.Serious {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestAReasonOfUnknownWordingIsKept(t *testing.T) {
	run := load(t, text("[0.900s][warning][aot] An earlier JVM's warning\n"+
		"[0.004s][warning][aot] Unable to use AOT cache.\n[                    ] Some new setting differs.\n"+
		"[0.004s][error  ][aot] Unable to map shared spaces\n"))
	want := []string{"cache-not-used: The JVM did not use its cache: Some new setting differs"}
	if got := titles(t, findings.Find(run)); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestASilentRejectionShowsInTheLoads(t *testing.T) {
	log := fixture.Write(t, "jit.log", "<hotspot_log process='6293'>\n<args>\n-XX:SharedArchiveFile=app.jsa\n</args>\n<tty>\n</tty>\n<hotspot_log_done/>\n")
	for source, want := range map[string]int{"jrt:/java.base": 1, "shared objects file": 0} {
		loads := fixture.Write(t, "load.log", "[0.036s][6293][class,load] java.lang.Object source: "+source+"\n")
		if got := titles(t, findings.Find(planted.Load(t, log, loads))); len(got) != want {
			t.Errorf("from %s: got %q", source, got)
		}
	}
}

func TestTrainingHasNoHitRate(t *testing.T) {
	const load1 = "[0.011s][info][class,load] java.lang.Object source: jrt:/java.base\n"
	for _, path := range []string{
		fixture.Path("reports/training-as-production.log"),
		fixture.Write(t, "dynamic.txt", load1+"[0.189s][info][cds] Dumping shared data to file: \n"),
		fixture.Write(t, "one-step.txt", load1+"Temporary AOTConfiguration recorded: a.aot.config\n"+load1+"AOTCache creation is complete: a.aot 1 bytes\n"),
	} {
		run := load(t, file(path))
		if notices := run.Files[0].Notices; run.AOT.Misses().Loads != 0 || len(notices) != 1 || !strings.Contains(notices[0].Text, "training run") {
			t.Errorf("%s: %+v, with %+v", path, run.AOT.Misses(), notices)
		}
		wantVerdict(t, run, findings.Unknown, "Nothing here shows that a JVM used the cache")
	}
}

func TestCacheProof(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		program := jdk.Compile(t, "Ending")
		program.Classes = jarOf(t, program.Classes)
		archive := filepath.Join(t.TempDir(), "app.jsa")
		exec := func(log string, flags ...string) string {
			dir, err := program.Exec(t, flags, "clean")
			if err != nil {
				t.Fatal(err)
			}
			return filepath.Join(dir, log)
		}
		exec("", "-XX:ArchiveClassesAtExit="+archive)
		given := "-XX:SharedArchiveFile=" + archive

		used := findings.Check(planted.Load(t, exec("stdout.txt", given, "-Xlog:cds,class+load")), findings.Options{})
		if len(used.Findings) > 0 || !slices.Contains(used.Checked, findings.CacheNotUsed) {
			t.Errorf("a cache that is used gives %+v", used)
		}
		logged := slices.Concat(planted.Logged, []string{"-Xbatch", given})
		wantVerdict(t, planted.Load(t, exec("jit.log", logged...)), findings.Unknown, "Nothing here shows")
		wantVerdict(t, planted.Load(t, exec("jit.log", append(logged, "-Xshare:on")...)), findings.Clear, "")

		if err := os.Chtimes(program.Classes, time.Time{}, time.Unix(1e9, 0)); err != nil {
			t.Fatal(err)
		}
		got := titles(t, findings.Find(planted.Load(t, exec("stdout.txt", given, "-Xlog:cds"))))
		if len(got) != 1 || !strings.Contains(got[0], "is not the one used while building") {
			t.Errorf("a changed jar gives %q", got)
		}
	})
}
