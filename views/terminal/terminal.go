// Package terminal writes reports as text, in colour on a terminal. It is part of the Hotlens program, not of its
// public interface.
package terminal

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
)

const (
	// proseWidth is where paragraphs break.
	proseWidth = 100
	// maxColumnWidth keeps one very long entry from pushing all the others apart.
	maxColumnWidth = 100
	bold           = "1"
)

// colours holds the parameter of each tone's colour sequence.
var colours = [...]string{
	diagram.Routine: "2", diagram.Trouble: "31", diagram.Good: "32", diagram.Caution: "33",
	diagram.Accent: "34", diagram.Late: "35", diagram.Special: "36",
}

// Printer writes blocks. Nothing that passes through it can control a terminal.
type Printer struct {
	out    *bufio.Writer
	colour bool
}

// NewPrinter returns a printer that must be flushed.
func NewPrinter(out io.Writer) *Printer {
	// Windows' older console prints colour sequences as they are; Windows Terminal sets WT_SESSION.
	understood := runtime.GOOS != "windows" || os.Getenv("WT_SESSION") != ""
	return &Printer{bufio.NewWriter(out), understood && Is(out) && os.Getenv("NO_COLOR") == ""}
}

// Print writes a whole report.
func Print(out io.Writer, blocks ...report.Block) error {
	p := NewPrinter(out)
	p.Print(blocks...)
	return p.Flush()
}

// Flush returns the first error of any write.
func (p *Printer) Flush() error { return p.out.Flush() }

// Print writes a part of a report.
func (p *Printer) Print(blocks ...report.Block) {
	for _, b := range blocks {
		indent := strings.Repeat("  ", b.Indent)
		switch b.Kind {
		case report.TitleKind, report.HeadlineKind, report.HeadingKind:
			p.line(bold, indent+b.Text)
		case report.ProseKind:
			p.paragraph(colours[b.Tone], indent, b.Text)
		case report.CalloutKind:
			p.callout(b, indent)
		case report.TableKind:
			p.table(b, indent)
		default:
			p.line(colours[b.Tone], indent+b.String())
		}
	}
}

func (p *Printer) line(colour, text string) {
	_, _ = p.out.WriteString(p.paint(colour, Printable(text)) + "\n")
}

func (p *Printer) paint(colour, text string) string {
	if !p.colour || colour == "" || text == "" {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

// paragraph breaks text between words, so that a flag or a name stays whole.
func (p *Printer) paragraph(colour, indent, text string) {
	line := ""
	for word := range strings.FieldsSeq(text) {
		if line != "" && len(indent)+len(line)+len(word) > proseWidth {
			p.line(colour, indent+strings.TrimSpace(line))
			line = ""
		}
		line += word + " "
	}
	if line != "" {
		p.line(colour, indent+strings.TrimSpace(line))
	}
}

func (p *Printer) callout(b report.Block, indent string) {
	label, colour := b.Label, colours[b.Tone]
	if b.Rank > 0 {
		label = fmt.Sprintf("%2d. %s", b.Rank, label)
	}
	if len(b.Tags) > 0 {
		label += "  [" + strings.Join(b.Tags, ", ") + "]"
	}
	if b.Tone == diagram.Routine {
		colour = bold // a dim label would stand out less than its text
	}
	if label != "" {
		p.line(colour, indent+label)
	}
	p.paragraph("", indent+"    ", b.Text)
}

func (p *Printer) table(b report.Block, indent string) {
	rows := b.AllRows()
	text := func(row report.Row, column int) string {
		if column == 0 {
			return Printable(indent + row[0].String())
		}
		return Printable(row[column].String())
	}
	var widths []int
	for _, row := range rows {
		for i := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], min(maxColumnWidth, runewidth.StringWidth(text(row, i))))
		}
	}
	for n, row := range rows {
		var parts []string
		for i, cell := range row {
			entry, colour := text(row, i), colours[cell.Tone]
			if n == 0 && len(b.Header) > 0 {
				colour = bold
			}
			switch gap := strings.Repeat(" ", max(0, widths[i]-runewidth.StringWidth(entry))); {
			case widths[i] == 0:
			case cell.Right:
				parts = append(parts, gap+p.paint(colour, entry))
			default:
				parts = append(parts, p.paint(colour, entry)+gap)
			}
		}
		_, _ = p.out.WriteString(strings.TrimRight(strings.Join(parts, "  "), " ") + "\n")
	}
}

// Is reports whether w is a terminal that understands control sequences.
func Is(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// controlsTerminal reports whether a terminal would act on a character, or reorder the text around it.
func controlsTerminal(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}

// Printable spells out the characters that could control a terminal, in a form that JSON also understands.
func Printable(text string) string {
	text = strings.ToValidUTF8(text, string(unicode.ReplacementChar))
	if !strings.ContainsFunc(text, controlsTerminal) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if controlsTerminal(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
