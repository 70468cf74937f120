package analysis_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// cacheRuns describes each run by its files and what it holds.
func cacheRuns(w *analysis.Workspace) []string {
	var runs []string
	for _, run := range w.Runs {
		var names []string
		for _, file := range run.Files {
			names = append(names, filepath.Base(file.Path))
		}
		slices.Sort(names)
		runs = append(runs, fmt.Sprintf("%s: %d links, %d excluded, %d loads",
			strings.Join(names, " "), run.Counts().Links, len(run.AOT.Exclusions), len(run.AOT.Loads)))
	}
	return runs
}

func cacheWarnings(w *analysis.Workspace) string {
	var texts []string
	for _, file := range w.Files {
		for _, notice := range file.Notices {
			if notice.Severity > source.Info {
				texts = append(texts, filepath.Base(file.Path)+": "+notice.Text)
			}
		}
	}
	return strings.Join(texts, "\n")
}

func TestCacheFilesJoinInAnyOrder(t *testing.T) {
	paths := []string{casePath("aot-one-step/aot.map"), casePath("aot-one-step/aot.map.0"), casePath("aot-one-step/train.log"), casePath("skip-chain.log")}
	want := []string{"aot.map skip-chain.log train.log: 21 links, 5 excluded, 0 loads", "aot.map.0: 0 links, 0 excluded, 0 loads"}
	for range paths {
		paths = append(paths[1:], paths[0])
		stepwise := new(analysis.Workspace)
		for _, path := range paths {
			stepwise = add(t, stepwise, path)
		}
		for _, w := range []*analysis.Workspace{load(t, paths...), stepwise} {
			if diff := cmp.Diff(want, cacheRuns(w)); diff != "" {
				t.Error(paths, diff)
			}
		}
	}
}

func TestAnAssemblyThatLeftNothingOutIsNoBadFile(t *testing.T) {
	w := loadText(t, "[0.011s][info][aot] Opened AOT configuration file app.aotconf.\n[1.982s][info][aot] Number of classes 1347\n")
	wantEqual(t, "failed", w.Files[0].Failed(), false)
	wantNotice(t, w, "names no class that was left out")
}

func TestSnapshotsShareAMap(t *testing.T) {
	before := load(t, casePath("aot-one-step/aot.map"))
	after := add(t, before, casePath("aot-one-step/train.log"))
	if before.Runs[0].AOT.Map != after.Runs[0].AOT.Map || before.Counts().Links != 0 || after.Counts().Links != 21 {
		t.Errorf("before %v, after %v", cacheRuns(before), cacheRuns(after))
	}
}

func TestRotatedMapIsOneRun(t *testing.T) {
	text := textOf(t, casePath("aot-one-step/aot.map"))
	cut := strings.Index(text, "0x000000080027b0c0")
	w := load(t, folderOf(t, map[string]string{"aot.map.0": text[:cut], "aot.map": text[cut:]}))
	if len(w.Runs) != 1 || w.Counts().Assets != strings.Count(text, " @@ ") {
		t.Errorf("%d assets in %v", w.Counts().Assets, cacheRuns(w))
	}
}

func TestLogsOfAnotherCacheStayApart(t *testing.T) {
	for _, text := range []string{
		strings.ReplaceAll(textOf(t, casePath("aot-one-step/train.log")), "kiln", "forge"),
		"[warning][aot] Skipping AotDemo: Failed verification\n",
		"[info][class,load] forge.Anvil source: shared objects file\n",
	} {
		w := load(t, fixture.Path("demo/aot/app.map.gz"), fixture.Write(t, "other.log", text))
		if len(w.Runs) != 2 || w.Runs[1].AOT.Map != nil || !strings.Contains(cacheWarnings(w), "other.log: Not joined to app.map") {
			t.Errorf("%v\n%s", cacheRuns(w), cacheWarnings(w))
		}
	}
}

func TestEachProductionRunHasItsCachesLogs(t *testing.T) {
	const loads = "[info][class,load] java.lang.Object source: shared objects file\n[info][class,load] kiln.Kiln source: shared objects file\n"
	elsewhere := folderOf(t, map[string]string{"a.log": loads + "a\n", "b.log": loads + "b\n"}) // whose paths sort first
	w := load(t, elsewhere, folderOf(t, map[string]string{
		"aot.map": textOf(t, casePath("aot-one-step/aot.map")), "production.log": loads,
		"training.log": "[info][aot] Writing binary AOTConfiguration file: a\n[warning][aot] Skipping kiln/Old: Signed JAR\n",
	}))
	want := []string{
		"a.log training.log: 0 links, 1 excluded, 2 loads", "aot.map production.log training.log: 0 links, 1 excluded, 2 loads",
		"b.log training.log: 0 links, 1 excluded, 2 loads",
	}
	if diff := cmp.Diff(want, slices.Sorted(slices.Values(cacheRuns(w)))); diff != "" || cacheWarnings(w) != "" {
		t.Error(diff, cacheWarnings(w))
	}
}

func TestAnotherProgramsTrainingIsNotJoined(t *testing.T) {
	loads := func(class, from string) string {
		return "[info][class,load] java.lang.Object source: " + from + "\n[info][class,load] " + class + " source: " + from + "\n"
	}
	for class, runs := range map[string]int{"kiln.Kiln": 1, "oven.Oven": 2} {
		production := folderOf(t, map[string]string{"production.log": loads(class, "shared objects file")}) // whose path sorts first
		training := folderOf(t, map[string]string{"training.log": loads("kiln.Kiln", "file:/kiln.jar") + "[info][aot] Writing binary AOTConfiguration file: a\n"})
		if w := load(t, production, training); len(w.Runs) != runs {
			t.Errorf("a run of %s: %q", class, cacheRuns(w))
		}
	}
}

func TestACacheItselfIsNoLog(t *testing.T) {
	wantNotice(t, loadText(t, "\xa2\xab\x0b\xf0"+strings.Repeat("\x00\x01\x02\x03", 200)), "an AOT cache or CDS archive itself")
}

func TestLogsWithoutAMapAreOneRun(t *testing.T) {
	w := load(t, casePath("skip-chain.log"), casePath("aot-one-step/train.log"), fixture.Path("demo/aot/load.log.gz"))
	if len(w.Runs) != 1 || w.Counts().Links != 21 || len(w.Runs[0].AOT.Exclusions) != 5 || len(w.Runs[0].AOT.Loads) == 0 {
		t.Error(cacheRuns(w))
	}
}

func TestClassLoadsInAConsoleMakeNoSecondRun(t *testing.T) {
	text := "[0.010s][info][class,load] java.lang.Object source: shared objects file\n" + textOf(t, casePath("plain.txt"))
	w := load(t, fixture.Write(t, "console.txt", text))
	if len(w.Runs) != 1 || w.Files[0].Format != analysis.FormatJITText || w.Counts() != load(t, casePath("plain.txt")).Counts() {
		t.Errorf("%d runs, %s, %+v", len(w.Runs), w.Files[0].Format, w.Counts())
	}
}

func TestCorpusCaches(t *testing.T) {
	for jdk, maps := range map[string]int{"jdk21": 1, "jdk24": 1, "jdk25": 2, "jdk26": 3, "jdk27": 2} {
		t.Run(jdk, func(t *testing.T) {
			dir := fixture.Corpus(t, "aot/"+jdk)
			w := load(t, dir)
			if len(w.Runs) != maps || cacheWarnings(w) != "" {
				t.Errorf("%v\n%s", cacheRuns(w), cacheWarnings(w))
			}
			archived := strings.Count(textOf(t, filepath.Join(dir, "resolve.log.gz")), "] archived ")
			loads := strings.Count(textOf(t, filepath.Join(dir, "load.log.gz")), " source: ")
			for _, run := range w.Runs {
				assets := strings.Count(textOf(t, run.AOT.Map.At.File.Path), ": @@ ")
				if n := run.Counts(); n.Assets != assets || n.Links < archived || len(run.AOT.Loads) != loads || len(run.AOT.Exclusions) == 0 {
					t.Errorf("run %d has %d assets, want %d, %d links and %d loads: %v", run.Index, n.Assets, assets, archived, loads, cacheRuns(w))
				}
			}
		})
	}
}
