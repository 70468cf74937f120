package scan_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/testdata/fixture"
)

var savedLogs = []string{"plain.txt", "plain-sbt.txt", "excerpt.txt", "xlog-jdk17.txt", "lambda-jdk25.log"}

func TestNonBreakingSpacesGiveTheSameLines(t *testing.T) {
	for _, name := range savedLogs {
		clean := readStart(t, fixture.Path("cases/"+name))
		want := allLines(t, textOf(t, clean))
		for _, swap := range [][2]string{{" ", "\u00a0"}, {"  ", "\u00a0 "}, {"  ", " \u00a0"}, {" ", "\xa0"}, {"  ", " \xa0"}} {
			if strings.HasSuffix(name, ".log") && swap[0] != " " {
				continue // XML has no runs of spaces that matter
			}
			if got := allLines(t, textOf(t, strings.ReplaceAll(clean, swap[0], swap[1]))); !slices.Equal(got, want) {
				t.Errorf("%s with %q for %q gives other lines", name, swap[1], swap[0])
			}
		}
	}
}

func TestCleanFileKeepsItsBytes(t *testing.T) {
	for _, line := range []string{
		"0x0000000800000000:   00000000000000a0 000000000000a0c2   \xa0.......\xc2\xa0......",
		"0x00000000ffe00000: @@ Object (0xffe00000) java.lang.String \"\u00a0\"",
		"        @ 1   Spec::adds\u00a0up (5 bytes)   inline",
		"voilà, 1\u00a0000 €",
	} {
		if got := allLines(t, textOf(t, line+"\n"))[0].Text; got != line {
			t.Errorf("%q became %q", line, got)
		}
	}
}

func TestCarriageReturnsAloneAreNamed(t *testing.T) {
	for _, name := range savedLogs {
		clean := readStart(t, fixture.Path("cases/"+name))
		old := strings.ReplaceAll(clean, "\n", "\r")
		for content, want := range map[string]error{
			old:        scan.ErrCarriageReturns,
			old + "\n": scan.ErrCarriageReturns,
			strings.Repeat("downloading 10%\r", 5000) + clean: nil,
			strings.ReplaceAll(clean, "\n", "\r\r\n"):         nil,
		} {
			if _, err := scan.NewText(fixture.Open(t, fixture.Write(t, "input.txt", content))); !errors.Is(err, want) {
				t.Errorf("%s: got %v, want %v", name, err, want)
			}
		}
	}
}
