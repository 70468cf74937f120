package join

import (
	"context"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/internal/formats"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func readFolders(t *testing.T, dirs ...string) (files []*File) {
	for _, dir := range dirs {
		err := filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
			if err != nil || d.IsDir() {
				return err
			}
			text := fixture.Open(t, path)
			if found, _ := formats.Read(t.Context(), contract.NewFile(text)); len(found.Runs) > 0 {
				files = append(files, &File{Path: path, Key: path, Source: text, Contents: found})
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return files
}

// checkLinks compares the links that the index leads to with those from weighing every pair.
func checkLinks(t *testing.T, files []*File) {
	var members []*member
	for _, file := range files {
		e := &entry{File: *file}
		for _, run := range file.Runs {
			members = append(members, &member{Run: run, file: e, index: len(members)})
		}
	}
	found := map[link]bool{}
	for _, l := range findLinks(t.Context(), members) {
		found[l] = true
	}
	for i, later := range members {
		for _, earlier := range members[:i] {
			if k := earlier.evidenceWith(t.Context(), later); k > unrelated && !found[link{earlier, later, k}] {
				t.Errorf("evidence %d between %s and %s is missed", k, earlier.file.Path, later.file.Path)
			}
		}
	}
	if len(found) == 0 {
		t.Error("no files are linked")
	}
}

func TestTheIndexMissesNoLink(t *testing.T) {
	dirs := []string{fixture.Path("")}
	for _, kind := range []string{"pids", "containers", "text", "xlog", "untimed", "echoes", "graphs"} {
		dirs = append(dirs, fixture.Folder(t, kind, 12))
	}
	checkLinks(t, readFolders(t, dirs...))
}

func TestTheIndexMissesNoLinkInTheCorpus(t *testing.T) {
	checkLinks(t, readFolders(t, fixture.Corpus(t, "")))
}

// The logs cover different stretches, on two clocks, and have about as many odd times as timesAgree allows.
func TestTheIndexMissesNoLinkNearTheLimits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var dirs []string
	for range 200 {
		var log strings.Builder
		first, odd, printed := 1+random.IntN(3)*random.IntN(60), random.IntN(4)*random.IntN(8), random.IntN(2) == 0
		for id, last := first, first+random.IntN(120); id <= last; id++ {
			ms := 10 * id
			if random.IntN(100) < odd {
				ms += 1 + random.IntN(3)
			}
			stamp := fmt.Sprintf("[%.3fs][debug][jit,compilation]", float64(ms)/1000)
			if printed {
				stamp = fmt.Sprintf("%7d", ms)
			}
			fmt.Fprintf(&log, "%s %4d       3       kiln.Kiln::step%d (10 bytes)\n", stamp, id, id)
		}
		dirs = append(dirs, fixture.Write(t, "jit.txt", log.String()))
	}
	checkLinks(t, readFolders(t, dirs...))
}

func TestRunsOfOneProgramAreNotWeighedInPairs(t *testing.T) {
	for _, kind := range []string{"pids", "containers", "text", "xlog", "untimed", "listings", "graphs"} {
		var members []*member
		for _, file := range readFolders(t, fixture.Folder(t, kind, 150)) {
			members = append(members, &member{Run: file.Runs[0], file: &entry{File: *file}})
		}
		pairs := 0
		for range candidatePairs(t.Context(), members) {
			pairs++
		}
		if len(members) != 150 || pairs > fewCandidates*len(members) {
			t.Errorf("%s: %d pairs of %d runs", kind, pairs, len(members))
		}
	}
}

func TestACancelledJoinMakesNoRuns(t *testing.T) {
	files := readFolders(t, fixture.Folder(t, "text", 20))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if whole, stopped := Files(t.Context(), files, Cache{}), Files(ctx, files, Cache{}); len(whole.Runs) != 20 || len(stopped.Runs) != 0 {
		t.Errorf("%d runs, and %d when cancelled", len(whole.Runs), len(stopped.Runs))
	}
}

func TestCountingSixtyFourAtOnce(t *testing.T) {
	var sets []bitset // item i is in i of them
	for n := 1; n <= 130; n++ {
		sets = append(sets, firstItems(130).subtract(append(firstItems(n), 0, 0)))
	}
	for limit := range 130 {
		if got := slices.Collect(firstItems(130).inMoreThan(limit, slices.Values(sets)).all()); len(got) != 129-limit || len(got) > 0 && got[0] != limit+1 {
			t.Errorf("in more than %d: %v", limit, got)
		}
	}
}
