package asm_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func normalsIn(t *testing.T, path string) []*asm.Normal {
	t.Helper()
	var normals []*asm.Normal
	for _, l := range printedIn(t, path) {
		code, err := l.Load(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		normals = append(normals, asm.Normalize(code))
	}
	return normals
}

func TestTwoCompilationsInTwoRuns(t *testing.T) {
	a, b := normalsIn(t, fixture.Path("cases/machcode-a.txt")), normalsIn(t, fixture.Path("cases/machcode-b.txt"))
	if len(a) != 2 || len(b) != 2 {
		t.Fatalf("%d and %d listings", len(a), len(b))
	}
	for i := range a {
		if got := asm.Compare(a[i], b[i]); !got.CodeMatches {
			t.Errorf("compilation %d: %s", i, got.Why)
		}
	}
	if got := asm.Compare(a[0], a[1]); got.Verdict != asm.Different {
		t.Errorf("first against second is %v", got.Verdict)
	}
}

func TestEmptyOptoBodiesAreNeverTheSame(t *testing.T) {
	listings := printedIn(t, fixture.Path("cases/opto-on-product.txt"))
	for _, got := range compareRuns(t, "", listings, listings) {
		if got.Verdict != asm.Inconclusive || got.CodeMatches {
			t.Errorf("%v: %s", got.Verdict, got.Why)
		}
	}
	empty := asm.Normalize(&asm.Code{Syntax: asm.OptoSyntax})
	if got := asm.Compare(empty, empty); got.Verdict != asm.Inconclusive || !strings.Contains(got.Why, "no instructions") {
		t.Errorf("%v: %s", got.Verdict, got.Why)
	}
}

func TestFlawedListingsAreInconclusive(t *testing.T) {
	whole := written(asm.Intel, 0, "ret")
	cut, undecoded := written(asm.Intel, 0, "ret"), written(asm.Intel, 0, "ret")
	cut.Code.Cut, undecoded.Code.Instructions[0].Undecoded = true, true
	for want, other := range map[string]*asm.Normal{
		"no listing": nil, "cut short": cut, "didn't decode": undecoded, "AArch64": written(asm.AArch64, 0, "ret"),
	} {
		if got := asm.Compare(whole, other); got.Verdict != asm.Inconclusive || !strings.Contains(got.Why, want) {
			t.Errorf("%s: %v: %s", want, got.Verdict, got.Why)
		}
	}
}

// The twins are separate runs in other spellings, so what one leaves out or doubts the others must too.
func TestTwinsNormaliseAlike(t *testing.T) {
	for _, run := range []string{"jdk17-c1", "jdk17-c2", "jdk21-c1", "jdk21-c2", "jdk25-c1", "jdk25-c2", "jdk27-c1", "jdk27-c2"} {
		load := func(form string) []*asm.Normal {
			return normalsIn(t, fixture.Corpus(t, "code/listings/"+run+"."+form+".txt.gz"))
		}
		decoded, twins := load("machcode"), [][]*asm.Normal{load("att")}
		if strings.HasPrefix(run, "jdk25") {
			twins = append(twins, load("intel"))
		}
		for _, twin := range twins {
			for i, want := range decoded {
				// A name that the hex listing has no room for must be doubted.
				lost := slices.ContainsFunc(want.Doubts, func(d asm.Doubt) bool { return d.Kind == "lost-relocation" })
				if diff := cmp.Diff(outline(want), outline(twin[i])); (diff != "") != lost {
					t.Errorf("%s listing %d, lost relocation %v:\n%s", run, i, lost, diff)
				}
			}
		}
	}
}

// outline returns what doesn't depend on spelling: each line's name and target.
func outline(n *asm.Normal) []string {
	var lines []string
	for _, line := range n.Lines {
		text, _, _ := strings.Cut(line.Text, " (on null")
		kept := ""
		if open := strings.IndexByte(text, '{'); open >= 0 {
			kept = text[open:strings.LastIndexByte(text, '}')]
		}
		_, target, _ := strings.Cut(text, " @")
		lines = append(lines, kept+"@"+target)
	}
	return lines
}

func TestAlignmentFollowsJumps(t *testing.T) {
	differing := func(a, b *asm.Normal) (rows []asm.Row) {
		return slices.DeleteFunc(asm.Align(a, b), func(row asm.Row) bool { return !row.Differs })
	}
	before := written(asm.Intel, 0, "je >3", "inc eax", "jne >4", "dec eax", "ret")
	inserted := written(asm.Intel, 0, "je >4", "neg eax", "inc eax", "jne >5", "dec eax", "ret")
	if got := differing(before, inserted); !slices.Equal(got, []asm.Row{{Left: asm.Unknown, Right: 1, Differs: true}}) {
		t.Errorf("an inserted line: %v", got)
	}
	retargeted := written(asm.Intel, 0, "je >4", "inc eax", "jne >4", "dec eax", "ret")
	if got := differing(before, retargeted); !slices.Equal(got, []asm.Row{{Differs: true}}) {
		t.Errorf("another target: %v", got)
	}
	if got := differing(before, nil); len(got) != len(before.Lines) {
		t.Errorf("a missing side: %v", got)
	}
}
