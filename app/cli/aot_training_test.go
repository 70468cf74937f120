package cli_test

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestTrainingAgreesWithTheMapsLines(t *testing.T) {
	file, err := os.Open(fixture.Path("demo/aot/app.map.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	in, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := io.ReadAll(in)
	count := func(pattern string) int { return len(regexp.MustCompile(pattern).FindAll(text, -1)) }
	var got struct {
		Methods []struct {
			Method string
			Tiers  []int
		}
		Jars []struct{ Profiled, Compilations, Optimized int }
	}
	r := run(t, "", "aot", "training", file.Name(), "--json")
	if err := json.Unmarshal([]byte(r.stdout), &got); err != nil {
		t.Fatal(err, r.stderr)
	}
	var sums [3]int
	for _, jar := range got.Jars {
		sums = [3]int{sums[0] + jar.Profiled, sums[1] + jar.Compilations, sums[2] + jar.Optimized}
	}
	if want := [3]int{count(`@@ MethodData +\d+ \S`), count(`@@ CompileTrainingData +\d+ \d \S`), count(`@@ CompileTrainingData +\d+ 4 \S`)}; sums != want || want[2] == 0 {
		t.Errorf("got %v, want %v", sums, want)
	}

	// Without AotDemo's compilations at tier 4, and without all that there is on String.
	less := regexp.MustCompile(`(?m)^.*@@ (?:CompileTrainingData +\d+ 4 \S+ AotDemo|(?:CompileTraining|Method)Data .* java\.lang\.String\.\w+\().*\n`).ReplaceAll(text, nil)
	diff := run(t, "", "diff", file.Name(), fixture.Write(t, "less.map", string(less)), "--limit", "0").stdout
	if !strings.Contains(diff, "Training changed: AotDemo::hot") || !strings.Contains(diff, "Training lost (minor): java.lang.String::") || strings.Contains(diff, "Training gained") {
		t.Error(diff)
	}
}

func TestTrainingDataOfJDK25IsFoundByName(t *testing.T) {
	path := fixture.Corpus(t, "aot/jdk25/trace.map.zst")
	var got struct {
		Assets []struct {
			Name string
			Tier int
		}
	}
	r := run(t, "", "aot", "list", path, "--type", "CompileTrainingData", "--name", "AotDemo::hot(", "--json")
	if err := json.Unmarshal([]byte(r.stdout), &got); err != nil || !slices.Contains(got.Assets, struct {
		Name string
		Tier int
	}{"AotDemo::hot", 4}) {
		t.Errorf("%v: %+v", err, r)
	}
	if r := run(t, "", "aot", "training", fixture.Corpus(t, "aot/jdk25/debug.map.gz")); r.stdout != "" || !strings.Contains(r.stderr, "JDK 25 names none") {
		t.Errorf("%+v", r)
	}
}
