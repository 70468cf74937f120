package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
)

// style is the parameter of a terminal's colour sequence. The colours mean what they do in the diagrams.
type style string

const (
	plain   style = ""
	heading style = "1"
	routine style = "2"
	trouble style = "31"
	good    style = "32"
	caution style = "33"
	late    style = "35"
	special style = "36"
)

// cell is one entry of a table.
type cell struct {
	text       string
	style      style
	alignRight bool
}

func numberCell(n int) cell { return cell{text: strconv.Itoa(n), alignRight: true} }

// printer writes the readable form of a result. Nothing that passes through it can control a terminal.
type printer struct {
	out    *bufio.Writer
	colour bool
}

func newPrinter(out io.Writer) *printer {
	// Windows' older console prints colour sequences as they are; Windows Terminal sets WT_SESSION.
	understood := runtime.GOOS != "windows" || os.Getenv("WT_SESSION") != ""
	return &printer{bufio.NewWriter(out), understood && isTerminal(out) && os.Getenv("NO_COLOR") == ""}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// flush returns the first error of any write.
func (p *printer) flush() error { return p.out.Flush() }

func (p *printer) line(s style, text string) {
	_, _ = p.out.WriteString(p.paint(s, printable(text)) + "\n")
}

func (p *printer) paint(s style, text string) string {
	if !p.colour || s == plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// maxColumnWidth keeps one very long entry from pushing all the others apart.
const maxColumnWidth = 100

// table writes rows in aligned columns, leaving out the columns that are empty.
func (p *printer) table(rows [][]cell) {
	var widths []int
	for _, row := range rows {
		for i := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			row[i].text = printable(row[i].text)
			widths[i] = max(widths[i], min(maxColumnWidth, runewidth.StringWidth(row[i].text)))
		}
	}
	for _, row := range rows {
		var parts []string
		for i, c := range row {
			gap := strings.Repeat(" ", max(0, widths[i]-runewidth.StringWidth(c.text)))
			switch {
			case widths[i] == 0:
			case c.alignRight:
				parts = append(parts, gap+p.paint(c.style, c.text))
			default:
				parts = append(parts, p.paint(c.style, c.text)+gap)
			}
		}
		_, _ = p.out.WriteString(strings.TrimRight(strings.Join(parts, "  "), " ") + "\n")
	}
}

// controlsTerminal reports whether a terminal would act on a character, or reorder the text around it.
func controlsTerminal(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}

// printable spells out the characters that could control a terminal, in a form that JSON also understands.
func printable(text string) string {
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

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
