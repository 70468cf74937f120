package cli_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
)

var update = flag.Bool("update", false, "rewrite the files in testdata/golden")

const (
	demoLog     = "testdata/demo/JitDemo.log.gz"
	demoCache   = "testdata/demo/aot"
	demoGraph   = "testdata/graph/small.xml.gz"
	demoCode    = "testdata/code/mutants/original.txt.gz"
	demoProfile = "testdata/jfr/jdk25/jit.log.gz testdata/jfr/jdk25/profile.jfr.gz"
	demoRuns    = "testdata/compare/before.log.gz testdata/compare/after.log.gz"
)

// goldenCommands are each run as they are, with --json and with --csv.
var goldenCommands = map[string]string{
	"summary":          "summary testdata/demo",
	"summary-cases":    "summary testdata/cases",
	"profile":          "profile testdata/jfr/jdk25/profile.jfr.gz testdata/jfr/jdk25/jit.log.gz --method ProfileDemo --top 12",
	"profile-calls":    "profile " + demoProfile + " --method ProfileDemo --top 6 --calls",
	"profile-alloc":    "profile testdata/jfr/jdk25/default.jfr.gz --alloc --from 3 --to 9 --method ProfileDemo",
	"profile-stacks":   "profile testdata/jfr/async-profiler/stacks.collapsed --method apply",
	"inline":           "inline " + demoLog + " --method JitDemo::sizes",
	"inline-late":      "inline testdata/cases/late-jdk25.log --method batch",
	"inline-lines":     "inline " + demoLog + " testdata/classes --method JitDemo::sizes",
	"inline-failures":  "inline " + demoLog + " --method JitDemo::sizes --failures",
	"inline-depth":     "inline " + demoLog + " --method JitDemo::deep0 --depth 2",
	"inline-text":      "inline testdata/cases/tiers-jdk25.txt",
	"inline-c1-only":   "inline testdata/jit/c1-only.log.gz --method Kiln::fire",
	"inline-samples":   "inline " + demoProfile + " --method ProfileDemo::run --hottest --depth 2",
	"life-samples":     "life " + demoProfile + " --method ProfileDemo::run --hottest",
	"life":             "life " + demoLog + " --method flipFlop",
	"life-dependency":  "life testdata/dependency/load.log",
	"findings":         "findings " + demoLog,
	"findings-storm":   "findings testdata/cases/trap-storm.log",
	"findings-c1-only": "findings testdata/jit/c1-only.log.gz",
	"findings-cache":   "findings " + demoCache,
	"aot-list":         "aot list " + demoCache + " --name AotDemo$Square",
	"aot-links":        "aot links testdata/cases/aot-one-step --class kiln.Kiln",
	"aot-why-cached":   "aot why " + demoCache + " --class AotDemo$Base",
	"aot-training":     "aot training " + demoCache + " --name AotDemo",
	"aot-misses":       "aot misses " + demoCache,
	"aot-excluded":     "aot excluded " + demoCache,
	"aot-why":          "aot why " + demoCache + " --class AotDemo$NeedsExcluded",
	"graph-list":       "graph list " + demoGraph,
	"graph-show":       "graph show testdata/cases/graph-cut.xml --graph 0",
	"graph-show-text":  "graph show testdata/graph/ideal.txt.gz --graph 0 --around 3 --depth 1",
	"graph-history":    "graph history " + demoGraph + " --graph 0 --idx 25",
	"graph-find":       "graph find " + demoGraph + " --name Cmp*",
	"graph-diff":       "graph diff " + demoGraph + " --from 3 --to 4",
	"code-show":        "code show testdata/cases/machcode-a.txt",
	"code-show-opto":   "code show testdata/cases/opto-mailed.txt",
	"code-loops":       "code loops testdata/code/loops/planted-jdk25.txt.gz",
	"code-loops-sve":   "code loops testdata/code/loops/shapes-jdk17-sve.txt.gz",
	"code-compare":     "code compare " + demoCode + " testdata/code/mutants/minus.txt.gz",
	"diff":             "diff " + demoRuns,
	"diff-repeats":     "diff --repeats testdata/repeats/before testdata/repeats/after",
	"diff-caches":      "diff testdata/cases/aot-one-step/aot.map.0 testdata/cases/aot-one-step/aot.map",
}

// goldenPictures are each run with -o.
var goldenPictures = map[string]string{
	"flame":          "profile testdata/jfr/jdk25/profile.jfr.gz --method dispatch",
	"inline":         "inline testdata/cases/late-jdk25.log --method batch",
	"inline-c1-only": "inline testdata/jit/c1-only.log.gz --method Kiln::fire",
	"inline-icicle":  "inline " + demoLog + " --method JitDemo::sizes --icicle",
	"inline-samples": "inline " + demoProfile + " --method ProfileDemo::run --icicle --widths samples",
	"inline-depth":   "inline " + demoLog + " --method JitDemo::deep0 --depth 2 --failures",
	"story":          "life " + demoLog + " --method flipFlop",
	"timeline":       "life testdata/cases/trap-storm.log",
	"treemap":        "aot list testdata/cases/aot-one-step",
	"pool":           "aot links testdata/cases/aot-one-step --class kiln.Kiln",
	"reach":          "aot why " + demoCache + " --class AotDemo$Base",
	"training":       "aot training " + demoCache + " --name AotDemo",
	"exclusion":      "aot why " + demoCache + " --class AotDemo$NeedsExcluded",
	"graph":          "graph show " + demoGraph + " --graph 3",
	"graph-text":     "graph show testdata/graph/ideal.txt.gz --graph 0 --around 50 --depth 2",
	"graph-blocks":   "graph show " + demoGraph + " --graph 5 --blocks",
	"graph-diff":     "graph diff " + demoGraph + " --from 3 --to 4",
	"code-blocks":    "code show testdata/cases/machcode-a.txt",
	"code-compare":   "code compare " + demoCode + " testdata/code/mutants/minus.txt.gz",
	"tree-changes":   "diff " + demoRuns,
	"experiment":     "diff --repeats testdata/repeats/before testdata/repeats/after",
	"cache-changes":  "diff testdata/cases/aot-one-step/aot.map.0 testdata/cases/aot-one-step/aot.map",
}

func TestGoldenCommands(t *testing.T) {
	t.Chdir(fixture.Path(".."))
	for name, command := range goldenCommands {
		for extension, flag := range map[string]string{".txt": "", ".json": " --json", ".csv": " --csv"} {
			t.Run(name+extension, func(t *testing.T) {
				r := run(t, "", strings.Fields(command+flag)...)
				if extension == ".txt" {
					r.stdout = fmt.Sprintf("$ hotlens %s\n%s%sexit status %d\n", command, r.stdout, r.stderr, r.status)
				}
				wantGolden(t, name+extension, r.stdout)
			})
		}
	}
}

func TestGoldenPictures(t *testing.T) {
	t.Chdir(fixture.Path(".."))
	for name, command := range goldenPictures {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), name+".svg")
			t.Log(run(t, "", append(strings.Fields(command), "-o", path)...).stderr)
			wantGoldenFile(t, path)
		})
	}
}

// TestGoldenWindowPictures covers the figures that no command draws.
func TestGoldenWindowPictures(t *testing.T) {
	t.Chdir(fixture.Path(".."))
	workspace, err := analysis.Load(t.Context(), analysis.Paths(demoCache, "testdata/cases/tiers-jdk25.txt"), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer workspace.Close()
	var cached, compiled *analysis.Run
	for _, run := range workspace.Runs {
		if run.AOT != nil {
			cached = run
		} else {
			compiled = run
		}
	}
	var bulky jit.Target
	for _, callee := range compiled.JIT.Callees() {
		if callee.Target.Name == "bulky" {
			bulky = callee.Target
		}
	}
	square := cachefig.LinkItem{Asset: cached.AOT.Map.Classes("AotDemo$Square")[0], Class: "AotDemo$Square"}
	for name, scene := range map[string]*diagram.Scene{
		"callers":    inlinefig.Callers(bulky, inlinefig.GroupCallers(compiled.JIT.SitesOf(bulky), inlinefig.Options{VM: compiled.VM}), inlinefig.Options{}),
		"referrers":  cachefig.Referrers(cached.AOT, square, cachefig.LinkOptions{}).Scene,
		"pointees":   cachefig.Pointees(cached.AOT, square, cachefig.LinkOptions{}).Scene,
		"casualties": cachefig.Casualties(cached.AOT.RootCauses()[0]),
		"misses":     cachefig.MissChart(cached.AOT),
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), name+".svg")
			if _, err := diagram.Export(t.Context(), path, scene, diagram.Light); err != nil {
				t.Fatal(err)
			}
			wantGoldenFile(t, path)
		})
	}
}

func wantGoldenFile(t *testing.T, path string) {
	t.Helper()
	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	wantWholeExport(t, got)
	wantGolden(t, filepath.Base(path), string(got))
}

func wantGolden(t *testing.T, name, got string) {
	t.Helper()
	if filepath.Separator != '/' {
		t.Skip("the golden files hold paths with slashes")
	}
	path := fixture.Path("golden/" + name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := udiff.Unified(name, "now", string(want), got); diff != "" {
		t.Errorf("%.4000s\nIf the change is meant: go test ./app/cli -run Golden -update", diff)
	}
}
