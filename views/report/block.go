// Package report holds what is said about a thing, as plain data that the window and the terminal both draw. It is
// part of the Hotlens program, not of its public interface.
package report

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/words"
)

// Kind says how a Block is set.
type Kind uint8

// The kinds of block, each made by the function of its name.
const (
	ProseKind Kind = iota
	TitleKind
	HeadlineKind
	HeadingKind
	CodeKind
	CalloutKind
	FieldKind
	MeterKind
	CommandKind
	TilesKind
)

// Block is one paragraph of a report.
type Block struct {
	Kind        Kind
	Label, Text string
	Tone        diagram.Tone
	// Share is the length of a Meter's bar, from 0 to 1.
	Share float32
	// To is where the block leads, or nil.
	To    *Place
	Tiles []Tile
}

// Title names what a report is about.
func Title(text string) Block { return Block{Kind: TitleKind, Text: text} }

// Headline is a large line of prose.
func Headline(text string) Block { return Block{Kind: HeadlineKind, Text: text} }

// Heading starts a section.
func Heading(text string) Block { return Block{Kind: HeadingKind, Text: text, Tone: diagram.Routine} }

// Prose is a paragraph of ordinary text.
func Prose(text string) Block { return Block{Text: text} }

// Code is a line of monospaced text.
func Code(text string) Block { return Block{Kind: CodeKind, Text: text} }

// Callout is a statement that stands out: a verdict or a notice. Its label may be empty.
func Callout(label, text string, tone diagram.Tone) Block {
	return Block{Kind: CalloutKind, Label: label, Text: text, Tone: tone}
}

// Field is a named value.
func Field(label, value string) Block { return Block{Kind: FieldKind, Label: label, Text: value} }

// Meter is a named value over a bar of a fraction.
func Meter(label, value string, share float32) Block {
	return Block{Kind: MeterKind, Label: label, Text: value, Share: share, Tone: diagram.Accent}
}

// Command is text for the user to copy and run.
func Command(text string) Block { return Block{Kind: CommandKind, Text: text} }

// Tile is a headline figure.
type Tile struct{ Value, Label string }

// Tiles is a row of headline figures.
func Tiles(tiles ...Tile) Block {
	var text []string
	for _, tile := range tiles {
		text = append(text, tile.Value+" "+tile.Label)
	}
	return Block{Kind: TilesKind, Text: strings.Join(text, ", "), Tiles: tiles}
}

// Toned returns the block in another colour.
func (b Block) Toned(tone diagram.Tone) Block {
	b.Tone = tone
	return b
}

// Linked returns the block as a link to a place.
func (b Block) Linked(to Place) Block {
	b.To = &to
	if b.Tone == diagram.Plain {
		b.Tone = diagram.Accent
	}
	return b
}

// String returns the block's text, as it is copied.
func (b Block) String() string {
	if b.Label == "" || b.Text == "" {
		return b.Label + b.Text
	}
	return b.Label + ": " + b.Text
}

// Named is a Title, followed by the whole name where that says more.
func Named(short, whole string) []Block {
	if whole == "" || whole == short {
		return []Block{Title(short)}
	}
	return []Block{Title(short), Code(whole).Toned(diagram.Routine)}
}

// MethodTitle heads a report with a method's short and whole name.
func MethodTitle(m *jvm.Method) []Block {
	if m == nil {
		return Named(words.ShortName(m), "")
	}
	return Named(m.Short(), m.String()+m.Descriptor)
}

// GoTo returns a section of links.
func GoTo(links ...Link) []Block {
	if len(links) == 0 {
		return nil
	}
	blocks := []Block{Heading("Go to")}
	for _, link := range links {
		blocks = append(blocks, Prose(link.Label).Linked(link.To))
	}
	return blocks
}

// AndMore ends a list from which some items were left out, if any were.
func AndMore(rest int) []Block {
	if rest <= 0 {
		return nil
	}
	return []Block{Prose("and " + words.Number(rest) + " more").Toned(diagram.Routine)}
}
