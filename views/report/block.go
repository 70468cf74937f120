// Package report holds what is said about a thing, as plain data that the window and the terminal both draw. It is
// part of the Hotlens program, not of its public interface.
package report

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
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
	TableKind
	GapKind
	ButtonKind
)

// Block is one paragraph of a report.
type Block struct {
	Kind        Kind
	Label, Text string
	Tone        diagram.Tone
	// Raw is a name in Text as the JVM spells it, descriptor and all, for copying. It may be empty.
	Raw string
	// Share is the length of a Meter's bar, from 0 to 1.
	Share float32
	// To is where the block leads, or nil.
	To    *Place
	Tiles []Tile
	// Header and Rows are a Table's. Header may be empty.
	Header Row
	Rows   []Row
	// Rank numbers a Callout in a list, from 1, and Tags classify it. An output may leave both out.
	Rank int
	Tags []string
	// Indent is the block's depth below the one that it belongs to.
	Indent int
}

// Title names what a report is about.
func Title(text string) Block { return Block{Kind: TitleKind, Text: text} }

// Headline is a large line of prose.
func Headline(text string) Block { return Block{Kind: HeadlineKind, Text: text} }

// Heading starts a section.
func Heading(text string) Block { return Block{Kind: HeadingKind, Text: text, Tone: diagram.Routine} }

// Prose is a paragraph of ordinary text.
func Prose(text string) Block { return Block{Text: text} }

// Note is Prose that is secondary.
func Note(text string) Block { return Block{Text: text, Tone: diagram.Routine} }

// Code is a line of monospaced text, which a terminal never breaks.
func Code(text string) Block { return Block{Kind: CodeKind, Text: text} }

// Callout is a statement that stands out: a verdict or a notice. Its label may be empty.
func Callout(label, text string, tone diagram.Tone) Block {
	return Block{Kind: CalloutKind, Label: label, Text: text, Tone: tone}
}

// Cautions returns a Callout for each reason not to trust something.
func Cautions(reasons []string) []Block {
	return lists.Map(reasons, func(reason string) Block { return Callout("", reason, diagram.Caution) })
}

// Field is a named value.
func Field(label, value string) Block { return Block{Kind: FieldKind, Label: label, Text: value} }

// Meter is a named value over a bar of a fraction.
func Meter(label, value string, share float32) Block {
	return Block{Kind: MeterKind, Label: label, Text: value, Share: share, Tone: diagram.Accent}
}

// Command is text for the user to copy and run.
func Command(text string) Block { return Block{Kind: CommandKind, Text: text} }

// Button asks the window to act on a subject.
func Button(label string, subject any) Block {
	return Block{Kind: ButtonKind, Text: label}.Linked(Here(subject))
}

// Gap is an empty line between items.
func Gap() Block { return Block{Kind: GapKind} }

// Tile is a headline figure.
type Tile struct {
	Value, Label string
	// Plural, if set, is the label for where it goes before the value: "traps: 1".
	Plural string
}

// Tiles is a row of headline figures.
func Tiles(tiles ...Tile) Block {
	text := lists.Map(tiles, func(tile Tile) string { return tile.Value + " " + tile.Label })
	return Block{Kind: TilesKind, Text: strings.Join(text, ", "), Tiles: tiles}
}

// Toned returns the block in another colour.
func (b Block) Toned(tone diagram.Tone) Block {
	b.Tone = tone
	return b
}

// Indented returns the block at a depth.
func (b Block) Indented(depth int) Block {
	b.Indent = depth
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

// Page collects blocks.
type Page []Block

// Add appends blocks.
func (p *Page) Add(blocks ...Block) { *p = append(*p, blocks...) }

// Line appends a line of Code.
func (p *Page) Line(tone diagram.Tone, text string) { p.Add(Code(text).Toned(tone)) }

// FieldIf appends a Field if its value is known. The value is computed either way, so it must be safe to compute.
func (p *Page) FieldIf(known bool, label, value string) {
	if known {
		p.Add(Field(label, value))
	}
}

// Section puts a Heading above blocks, if there are any.
func Section(heading string, blocks ...Block) []Block {
	if len(blocks) == 0 {
		return nil
	}
	return append([]Block{Heading(heading)}, blocks...)
}

// Named is a Title, followed by the whole name where that says more.
func Named(short, whole string) []Block {
	if whole == "" || whole == short {
		return []Block{Title(short)}
	}
	return []Block{Title(short), Code(whole).Toned(diagram.Routine)}
}

// MethodTitle heads a report with a method's name as Java writes it, and its package. For Clojure, the JVM's name
// takes the package's place.
func MethodTitle(m *jvm.Method) []Block {
	title := Title(words.JavaName(m))
	if m == nil {
		return []Block{title}
	}
	title.Raw = words.WholeName(m)
	where := jvm.Package(m.Class)
	if strings.Contains(m.Class, "/") {
		where = m.Class // only its suffix tells a hidden class from its namesakes
	} else if m.IsClojure() {
		where = m.String()
	}
	if where == "" {
		return []Block{title}
	}
	return []Block{title, Code(where).Toned(diagram.Routine)}
}

// GoTo returns a section of links.
func GoTo(links ...Link) []Block { return Section("Go to", lists.Map(links, Link.Block)...) }

// AndMore ends a list from which some items were left out, if any were.
func AndMore(rest int) []Block {
	if rest <= 0 {
		return nil
	}
	return []Block{Note("and " + words.Number(rest) + " more")}
}

// List returns a block for each of the first few items, and says how many more there are.
func List[T any](items []T, most int, block func(T) Block) []Block {
	return append(lists.Map(items[:min(most, len(items))], block), AndMore(len(items)-most)...)
}
