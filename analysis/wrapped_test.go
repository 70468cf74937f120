package analysis_test

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// fold breaks lines as fold and fold -s do.
func fold(text string, width int, atBlanks bool) string {
	var folded strings.Builder
	for line := range strings.Lines(text) {
		for len(line) > width+1 {
			at := width
			if blank := strings.LastIndexByte(line[:width], ' '); atBlanks && blank >= 0 {
				at = blank + 1
			}
			folded.WriteString(line[:at] + "\n")
			line = line[at:]
		}
		folded.WriteString(line)
	}
	return folded.String()
}

// eachWrapped calls check with the first run of a file, and with that of each wrapped copy.
func eachWrapped(t *testing.T, name string, check func(whole, wrapped *analysis.Run)) {
	t.Helper()
	whole := loadListings(t, analysis.Paths(fixture.Path(name))...).Runs[0]
	for _, width := range []int{72, 76, 78, 80} {
		for _, atBlanks := range []bool{false, true} {
			w := loadListings(t, analysis.Paths(fixture.Write(t, "mail.txt", fold(wholeText(t, fixture.Path(name)), width, atBlanks)))...)
			if !slices.ContainsFunc(w.Files[0].Notices, func(n source.Notice) bool { return strings.Contains(n.Text, "look wrapped") }) {
				t.Errorf("%s at %d, at blanks %v: no warning", name, width, atBlanks)
			} else if len(w.Runs) > 0 {
				check(whole, w.Runs[0])
			}
		}
	}
}

func TestWrappedListingsGiveNoVerdict(t *testing.T) {
	for _, name := range []string{"code/jdk25-c2.machcode.txt.gz", "code/jdk25-c2.att.txt.gz", "reports/jdk8-string-false-cut.txt"} {
		eachWrapped(t, name, func(whole, wrapped *analysis.Run) {
			results, err := asm.CompareAll(t.Context(), whole.Listings, [][]*asm.Listing{wrapped.Listings}, jvm.Pattern{})
			if err != nil || len(results) == 0 || slices.ContainsFunc(results, func(r asm.Result) bool { return r.Verdict != asm.Inconclusive }) {
				t.Errorf("%s: %v, %+v", name, err, results)
			}
			if code, err := wrapped.Listings[0].Load(t.Context()); err != nil || !code.Cut {
				t.Errorf("%s: its traps pass for complete (%v)", name, err)
			}
		})
	}
}

func TestNothingIsConcludedFromWrappedNames(t *testing.T) {
	for _, name := range []string{"cases/skip-chain.log", "cases/two-maps.map", "cases/late-jdk25.txt"} {
		eachWrapped(t, name, func(whole, wrapped *analysis.Run) {
			if result := findings.Check(wrapped, findings.Options{}); result.Verdict != findings.Unknown || len(result.Checked) > 0 {
				t.Errorf("%s: %+v", name, result)
			}
			if report := compare.Runs(whole, wrapped); len(report.Changes)+report.Compared+report.Classes > 0 || len(report.Caveats) != 1 {
				t.Errorf("%s: %+v", name, report)
			}
			if wrapped.AOT == nil {
				return
			}
			classes := []string{"kiln.Kiln"}
			for _, e := range whole.AOT.Exclusions {
				classes = append(classes, e.Class)
			}
			for _, class := range classes {
				if v := wrapped.AOT.Why(class); v.Presence != aot.PresenceUnknown || !strings.Contains(v.Explanation, "wrapped") {
					t.Errorf("%s: %+v", name, v)
				}
			}
		})
	}
}

func TestWholeLinesDoNotLookWrapped(t *testing.T) {
	for name, root := range map[string]func(*testing.T) string{
		"cases":   func(*testing.T) string { return fixture.Path("cases") },
		"reports": func(*testing.T) string { return fixture.Path("reports") },
		"code":    func(*testing.T) string { return fixture.Path("code") },
		"corpus":  func(t *testing.T) string { return fixture.Corpus(t, "") },
	} {
		t.Run(name, func(t *testing.T) {
			err := filepath.WalkDir(root(t), func(path string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				file := fixture.Open(t, path)
				if _, err = scan.NewText(file); file.Wrapped != (entry.Name() == "opto-mailed.txt") {
					t.Errorf("%s: wrapped is %v", path, file.Wrapped)
				}
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}

func TestWrappedCrashNamesNoMethod(t *testing.T) {
	eachWrapped(t, "reports/hserr-compiler-crash.log", func(_, wrapped *analysis.Run) {
		if found := findings.Find(wrapped); len(found) != 1 || found[0].Kind != findings.JVMCrash || found[0].Method != nil || len(found[0].Try) > 0 {
			t.Errorf("got %+v", found)
		}
	})
}

func TestWrappedTracesLoseNoTrapSilently(t *testing.T) {
	eachWrapped(t, "reports/tracedeopt.txt", func(_, wrapped *analysis.Run) {
		if result := findings.Check(wrapped, findings.Options{}); len(result.Checked) > 0 {
			t.Errorf("checked %v", result.Checked)
		}
	})
	cut := "    115    2    b  4       Quarry::weigh (19 bytes)\nUNCOMMON TRAP method=Quarry.weigh(I)I  bci=8\n"
	wantNotice(t, loadText(t, cut), "not understood")
}

func TestWrappedBeyondReadingIsNotCalledForeign(t *testing.T) {
	w := loadText(t, fold(wholeText(t, fixture.Path("reports/perfasm-regions.txt")), 80, true))
	if wantNotice(t, w, "look wrapped"); strings.Contains(notices(w), "Nothing in") || !w.Files[0].Failed() {
		t.Error(notices(w))
	}
}
