// Package html writes reports as one web page that loads nothing and has no scripts. It knows nothing of the JVM. It is
// part of the Hotlens program, not of its public interface.
package html

import (
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/terminal"
)

// Page is a whole document.
type Page struct {
	Title    string
	Sections []Section
	// Redact, if set, takes out of each text what its readers must not see. It spares Commands, which have to work.
	Redact func(string) string
}

// Section is a part of a page. Below a row of a table, it quotes the lines that the row's cells are At.
type Section struct {
	// ID is empty if nothing links here.
	ID Anchor
	// Figure, if any, stands between Blocks and Below.
	Blocks []report.Block
	Figure *diagram.Scene
	Below  []report.Block
	// LinesBefore is how many lines are quoted ahead of each, for those that say little alone.
	LinesBefore int
}

// Anchor names a Section. A link leads there if it is the subject of its Place, and other links are plain text.
type Anchor string

// The most characters of one text, and of one quoted line. A log can make either as long as it likes.
const (
	maxText  = 4000
	maxQuote = 500
)

var (
	//go:embed page.tmpl
	pageTemplate string
	//go:embed page.css
	styleSheet string
)

var (
	kindNames = [...]string{
		report.ProseKind: "prose", report.TitleKind: "title", report.HeadlineKind: "headline", report.HeadingKind: "heading",
		report.CodeKind: "code", report.CalloutKind: "callout", report.FieldKind: "field", report.MeterKind: "meter",
		report.CommandKind: "command", report.TilesKind: "tiles", report.TableKind: "table", report.GapKind: "gap",
	}
	toneNames = [...]string{
		diagram.Plain: "plain", diagram.Routine: "routine", diagram.Good: "good", diagram.Late: "late", diagram.Caution: "caution",
		diagram.Trouble: "trouble", diagram.Accent: "accent", diagram.Special: "special",
	}
)

// Write writes the page. Whatever its texts hold, they stay text.
func (p Page) Write(ctx context.Context, w io.Writer) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"style": style, "anchor": anchorOf, "printable": printable, "text": p.text, "prose": p.prose, "quotes": p.quotes,
		"blocks": func(s Section, blocks []report.Block) Section {
			return Section{Blocks: blocks, LinesBefore: s.LinesBefore}
		},
		"kind": func(k report.Kind) string { return kindNames[k] },
		"tone": func(t diagram.Tone) string { return toneNames[t] },
		"svg":  func(s *diagram.Scene) (template.HTML, error) { return p.svg(ctx, s) },
	}).Parse(pageTemplate)
	if err == nil {
		err = t.Execute(w, p)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// style gives the text the colours that the figures have.
func style() template.CSS {
	css := styleSheet
	for tone, name := range toneNames {
		css += fmt.Sprintf(":root { --%[1]s: %[2]s } .%[1]s { --tone: var(--%[1]s) }\n", name, diagram.Hex(diagram.Light.Color(diagram.Tone(tone))))
	}
	return template.CSS(css)
}

func anchorOf(to *report.Place) Anchor {
	if to == nil {
		return ""
	}
	anchor, _ := to.Subject.(Anchor)
	return anchor
}

func (p Page) redact(text string) string {
	if p.Redact == nil {
		return text
	}
	return p.Redact(text)
}

func (p Page) text(text string) string { return printable(p.redact(text)) }

// printable spells out control characters, among them those that would reorder the text in a browser.
func printable(text string) string {
	lines := strings.Split(strings.ReplaceAll(diagram.Shorten(text, maxText), "\t", "  "), "\n")
	return strings.Join(lists.Map(lines, terminal.Printable), "\n")
}

// quote is a line of a log, with those that lead up to it.
type quote struct {
	Before []string
	Line   string
}

// quotes returns the lines that a row's cells are at.
func (p Page) quotes(row report.Row, before int) (quotes []quote) {
	for _, cell := range row {
		if !cell.At.Valid() {
			continue
		}
		lines, err := cell.At.Excerpt(before, 0)
		if err != nil {
			quotes = append(quotes, quote{Line: p.text("(" + err.Error() + ")")})
		} else if last := len(lines) - 1; last >= 0 {
			texts := make([]string, len(lines))
			for i, line := range lines {
				texts[i] = printable(diagram.Shorten(p.redact(strings.TrimSpace(line.Text)), maxQuote))
			}
			quotes = append(quotes, quote{texts[:last], texts[last]})
		}
	}
	return quotes
}

// option matches a word such as -Xss1m, which a browser would break after its hyphen.
var option = regexp.MustCompile(`(^|\s)(--?[A-Za-z]\S*)`)

// prose is text in which options stay whole.
func (p Page) prose(text string) template.HTML {
	return template.HTML(option.ReplaceAllString(template.HTMLEscapeString(p.text(text)), `$1<span class="option">$2</span>`))
}

func (p Page) svg(ctx context.Context, scene *diagram.Scene) (template.HTML, error) {
	scene, err := scene.Exported(ctx) // a copy, down to its boxes
	if err != nil {
		return "", err
	}
	scene.Title, scene.Subtitle = p.redact(scene.Title), p.redact(scene.Subtitle)
	for i := range scene.Boxes {
		box := &scene.Boxes[i]
		box.Tip, box.Lines = p.redact(box.Tip), slices.Clone(box.Lines)
		for j, line := range box.Lines {
			box.Lines[j] = slices.Clone(line)
			for k, span := range line {
				box.Lines[j][k].Text = p.redact(span.Text)
			}
		}
	}
	var svg strings.Builder
	err = diagram.WriteSVG(ctx, &svg, scene)
	return template.HTML(svg.String()), err // the SVG writer escapes all text
}
