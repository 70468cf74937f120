package aotmap

import (
	"context"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// fieldReader reads an object's lines again, which can run on into the next piece.
type fieldReader struct {
	assets            []aot.Asset
	metadata, objects addressIndex
	pieces            []pieceLines
}

// pieceLines is where a piece lies. It spares fieldReader from holding on to all that the piece does.
type pieceLines struct {
	text *scan.Text
	scan.Span
}

func newFieldReader(c *Contents, pieces []*Piece) *fieldReader {
	r := &fieldReader{assets: c.Map.Assets, metadata: c.metadata, objects: c.objects}
	for _, piece := range pieces {
		r.pieces = append(r.pieces, pieceLines{piece.text, scan.Span{From: piece.sections[0].at.Offset, To: piece.last().Offset + 1}})
	}
	return r
}

func (p *Piece) last() source.Pos { return p.sections[len(p.sections)-1].last }

func (r *fieldReader) read(id aot.AssetID) ([]aot.Field, error) {
	if id < 0 || int(id) >= len(r.assets) || r.assets[id].Type != aot.Object {
		return nil, nil
	}
	at := r.assets[id].At
	first := slices.IndexFunc(r.pieces, func(p pieceLines) bool { return p.text.File == at.File && at.Offset < p.To })
	var list fieldList
	for i, piece := range r.pieces[first:] {
		if i == 0 {
			piece.From = at.Offset
		}
		lines := piece.text.Lines(context.Background(), piece.From, piece.To)
		for lines.Scan() {
			line := lines.Line()
			pos := piece.text.File.At(line.Offset)
			switch {
			case pos == at || line.Last || len(line.Tags) > 0 && !isMapTags(line.Tags):
			case isOnlyInMaps(line.Text):
				return list.fields, nil
			default:
				r.add(&list, line.Text, pos)
			}
		}
		if err := lines.Err(); err != nil {
			return list.fields, fmt.Errorf("reading the fields of the object at %#x: %w", r.assets[id].Address, err)
		}
	}
	return list.fields, nil
}

type fieldList struct {
	fields []aot.Field
	quoted stringState
}

func (r *fieldReader) add(list *fieldList, text []byte, at source.Pos) {
	m, quoted := parseMember(text), list.quoted
	list.quoted = noString
	field := aot.Field{Descriptor: jvm.DecodeName(m.descriptor), Static: m.static, Target: aot.NoAsset, At: at}
	switch m.kind {
	case fieldMember:
		field.Name = jvm.DecodeName(m.name)
	case elementMember, rootMember:
		field.Name = fmt.Sprintf("[%d]", m.index)
	case notMember:
		if quoted.continuedBy(text) && !isHex(text) {
			if last := &list.fields[len(list.fields)-1]; len(last.Value) < maxStringText {
				last.Value += "\n" + string(appendLowBytes(nil, text))
			}
			list.quoted = stringStateAfterText(text)
		}
		return
	default:
		return
	}
	value := m.value
	if address, description, ok := m.reference(); ok {
		field.Target, value, list.quoted = r.objects.find(address), description, stringStateAfter(description)
	} else if address, ok := m.pointer(); ok {
		field.Target = r.metadata.find(address)
	}
	if list.quoted != noString {
		value = appendLowBytes(nil, value)
	}
	field.Value = jvm.DecodeName(value)
	list.fields = append(list.fields, field)
}
