package opto

import (
	"bytes"
	"context"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/source"
)

// minWrapWidth is the narrowest that a mailer wraps to.
const minWrapWidth = 64

// bodyRange is where a listing's body lies, and how it is written.
type bodyRange struct {
	text     *scan.Text
	from, to int64
	escaped  bool
	// A listing that is titled should also be closed, by a rule. JDK 8 prints neither.
	titled, closed bool
	// wide is set if a line is too long for the listing to have been wrapped.
	wide bool
	// squeezed is set if runs of spaces have become single ones.
	squeezed bool
}

// joinedRow is a row with its wrapped lines joined.
type joinedRow struct {
	kind   kind
	offset uint64
	text   string
	at     source.Pos
}

func (x bodyRange) read(ctx context.Context) (*asm.Code, error) {
	joined, err := x.joinedRows(ctx)
	if err != nil {
		return nil, err
	}
	b := builder{code: &asm.Code{Syntax: asm.OptoSyntax, Cut: x.titled && !x.closed}}
	b.code.Instructions = make([]asm.Instruction, 0, len(joined))
	for _, s := range joined {
		b.add(s)
	}
	b.link()
	return b.code, nil
}

func (x bodyRange) joinedRows(ctx context.Context) ([]joinedRow, error) {
	var joined []joinedRow
	// width is the length of the line above, if that can have been wrapped. joined[:ours] ends in a row.
	width, ours := 0, 0
	var rows rowParser
	err := x.text.Reread(ctx, []scan.Span{{From: x.from, To: x.to}}, x.escaped, func(text []byte, offset int64) {
		r := rows.parse(text, x.squeezed)
		switch {
		case r.kind == blank || r.kind == compiler:
			width = 0
		case r.kind == foreign && !x.wide && wasWrapped(width, r.text):
			joined[len(joined)-1].text += " " + string(r.text)
			if width = len(text); len(joined[len(joined)-1].text) > maxJoined {
				width = 0
			}
		default:
			joined = append(joined, joinedRow{r.kind, r.offset, string(r.text), x.text.File.At(offset)})
			if width = 0; r.kind != foreign {
				width, ours = len(text)+tabSlack*bytes.Count(text, []byte("\t")), len(joined)
			}
		}
	})
	return joined[:ours], err
}

const (
	// tabSlack is how much wider than a space a mailer can take a tab to be.
	tabSlack = 7
	// maxJoined is more than any line of C2's that a mailer wrapped.
	maxJoined = 8 << 10
)

// wasWrapped reports whether a line's first word would not have fitted on the line above.
func wasWrapped(widthAbove int, text []byte) bool {
	word, _, _ := bytes.Cut(text, []byte(" "))
	return widthAbove > 0 && widthAbove+1+len(word) > minWrapWidth
}
