package jit_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/testdata/fixture"
)

var printedReason = regexp.MustCompile(`(?m)(<make_not_entrant[^>]*?) reason='[^']*'|(made not entrant): .*$`)

// recovery counts, by the JVM's reason, the invalidations and those that inference got right.
type recovery map[string]struct{ right, all int }

// add compares the reasons in a log with those inferred from a copy that has none.
func (r recovery) add(t *testing.T, path string) {
	t.Helper()
	stripped := printedReason.ReplaceAll(unzip(t, path), []byte("$1$2"))
	truth := loadOneRun(t, analysis.Input{Path: path})
	for _, life := range loadOneRun(t, analysis.Input{Path: "stripped", Reader: bytes.NewReader(stripped)}).Lives() {
		for _, v := range life.Versions {
			if v.Ending == nil {
				continue
			}
			want := truth.ByID(v.ID).Invalidation.Reason
			count := r[want]
			count.all++
			if v.Ending.Inferred && v.Ending.Reason == want {
				count.right++
			} else {
				t.Logf("%s: id %d, tier %d: inferred %q for %q", path, v.ID, v.Tier, v.Ending.Reason, want)
			}
			r[want] = count
		}
	}
}

var commonReasons = []string{"not used", "OSR invalidation of lower level", "uncommon trap", "marked for deoptimization"}

// check wants 95% of all reasons recovered, and 95% of each of the kinds.
func (r recovery) check(t *testing.T, kinds []string) {
	t.Helper()
	right, all := 0, 0
	for _, reason := range kinds {
		count := r[reason]
		t.Logf("%s: %d of %d", reason, count.right, count.all)
		if count.all == 0 || count.right*100 < count.all*95 {
			t.Errorf("too few of %q were recovered", reason)
		}
	}
	for _, count := range r {
		right, all = right+count.right, all+count.all
	}
	if right*100 < all*95 {
		t.Errorf("recovered %d of %d", right, all)
	}
}

func unzip(t *testing.T, path string) []byte {
	t.Helper()
	packed, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestInferenceRecoversTheDemosReasons(t *testing.T) {
	r := recovery{}
	r.add(t, demoLog)
	r.check(t, commonReasons)
}

func TestInferenceRecoversTheCorpusReasons(t *testing.T) {
	// The demo's one broken assumption ends C2 code alone, which PrintCompilation shows just as it does a trap.
	inPlainText := commonReasons[:3]
	for name, kinds := range map[string][]string{
		"batch.log": commonReasons, "xlog.log": commonReasons, "xlog.txt": commonReasons,
		"batch.txt": inPlainText, "concurrent.txt": inPlainText,
	} {
		t.Run(name, func(t *testing.T) {
			r := recovery{}
			for _, jdk := range []string{"jdk25", "jdk26", "jdk27"} {
				r.add(t, fixture.Corpus(t, filepath.Join("jit", jdk, name+".gz")))
			}
			r.check(t, kinds)
		})
	}
}

func TestInferenceWithoutTimesGoesByTheOrderOfLines(t *testing.T) {
	const text = `[info][jit,compilation]    1       3       a.A::f (8 bytes)
[info][jit,compilation]    2       3       a.A::g (9 bytes)
[info][jit,compilation]    3       4       a.A::f (8 bytes)
[info][jit,compilation]    1       3       a.A::f (8 bytes)   made not entrant
[info][jit,compilation]    2       3       a.A::g (9 bytes)   made not entrant
[info][jit,compilation]    4       3       a.A::g (9 bytes)
[info][jit,compilation]    3       4       a.A::f (8 bytes)   made not entrant
`
	lives := livesIn(t, fixture.Write(t, "untimed.txt", text))
	wantStory(t, lives, `1 "not used" inferred routine by 3`, `3 "uncommon trap" inferred`, `2 "marked for deoptimization" inferred`, `4`)
}

func TestC2CodeThatDiesWithC1CodeLostAnAssumption(t *testing.T) {
	const text = `    10    1       4       a.A::f (8 bytes)
    11    2       3       a.A::g (9 bytes)
    12    3       4       a.A::h (7 bytes)
    50    1       4       a.A::f (8 bytes)   made not entrant
    50    2       3       a.A::g (9 bytes)   made not entrant
    90    3       4       a.A::h (7 bytes)   made not entrant
`
	wantStory(t, livesIn(t, fixture.Write(t, "together.txt", text)),
		`1 "marked for deoptimization" inferred`, `2 "marked for deoptimization" inferred`, `3 "uncommon trap" inferred`)
}
