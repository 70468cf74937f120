package source

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/viewtest"
)

// rangeChecks returns the notes on range checks in a method of b.B, each after its bci.
func rangeChecks(t *testing.T, method, path string) []string {
	t.Helper()
	p, _ := viewtest.Open(t, New, path, fixture.Write(t, "B.java", "package b;\n\nclass B {}\n"))
	p.Reveal(methodSpot("b.B", method))
	var notes []string
	for _, n := range p.body.notes {
		if strings.Contains(n.text, "range_check") {
			notes = append(notes, strconv.Itoa(n.bci)+" "+n.String())
		}
	}
	return notes
}

const (
	removed = " · trap range_check planted while parsing, then removed"
	left    = " • trap range_check planted while parsing, and left in"
	planted = " · trap range_check planted while parsing"
)

// vec is c[i] = a[i] + b[i], and range is s += a[idx[i]]: only a check of idx[i]'s value can't leave the loop.
func TestPlantedTrapsAgainstListing(t *testing.T) {
	for method, want := range map[string][]string{
		"vec":   {"21" + removed, "27" + removed, "29" + removed},
		"range": {"23" + removed, "24" + left},
	} {
		if got := rangeChecks(t, method, "testdata/"+method+"-jdk25.log.gz"); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", method, got, want)
		}
	}
}

func TestNoRemovalWithoutWholeListing(t *testing.T) {
	log := string(unpack(t, "testdata/range-jdk25.log.gz"))
	for name, c := range map[string]struct {
		pattern, replacement string
		want                 []string
	}{
		"no listing":  {`(?s)<print_nmethod.*</print_nmethod>\n`, "", []string{"23" + planted, "24" + planted}},
		"cut listing": {`(?s)(UncommonTrapBlob.*?UncommonTrapBlob\}\n).*(</print_nmethod>)`, "$1$2", []string{"23" + planted, "24" + left}},
	} {
		path := fixture.Write(t, "jit.log", regexp.MustCompile(c.pattern).ReplaceAllString(log, c.replacement))
		if got := rangeChecks(t, "range", path); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
