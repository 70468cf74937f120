package terminal

import (
	"bufio"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
)

func TestBlocksInColour(t *testing.T) {
	var out strings.Builder
	p := &Printer{bufio.NewWriter(&out), true}
	table := report.Table(
		report.Row{{Text: "größe"}, {}, report.NumberCell(7), {Text: "failed", Tone: diagram.Routine}},
		report.Row{{Text: "\x1b[2J"}, {}, report.NumberCell(120)},
	).Indented(1)
	p.Print(report.Title("a\u202eb"), table, report.Gap(), report.Callout("Storm", "Look here.", diagram.Trouble))
	want := "\x1b[1ma\\u202eb\x1b[0m\n" +
		"  größe        7  \x1b[2mfailed\x1b[0m\n" +
		"  \\u001b[2J  120\n\n" +
		"\x1b[31mStorm\x1b[0m\n    Look here.\n"
	if err := p.Flush(); err != nil || out.String() != want {
		t.Errorf("got %q (%v), want %q", out.String(), err, want)
	}
}
