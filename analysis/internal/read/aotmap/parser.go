package aotmap

import (
	"bytes"
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// How far the next address can lie beyond a line's own, where the line doesn't settle it.
const (
	gapReach    = 64 << 10 // vtables, alignment and what a production map leaves out
	objectReach = 1 << 20  // the JVM archives no larger object
)

// maxStringText bounds what stray lines can add to a string. The JVM abridges strings at 256 characters.
const maxStringText = 4 << 10

// chunk is what one range of a file holds.
type chunk struct {
	sections []*section
	foreign  []scan.Span
	err      error
}

// parser reads chunks, one after another, with the same buffers.
type parser struct {
	text  *scan.Text
	names *names

	chunk   chunk
	current *section // nil until a line of a map comes
	at      source.Pos
	area    area
	quoted  stringState
	// inObjectLine is set while quoted is about the last asset, and not about a reference to a string.
	inObjectLine bool

	assets []aot.Asset
	links  []link
	// hex is the run that starts at hexAddress.
	hex        []byte
	hexAddress uint64
}

func (p *parser) read(ctx context.Context, from, to int64) chunk {
	p.chunk, p.area, p.quoted = chunk{}, unknownArea, noString
	lines := p.text.Lines(ctx, from, to)
	for lines.Scan() {
		line := lines.Line()
		p.at = p.text.File.At(line.Offset)
		if !p.take(line) {
			p.passOn(scan.Span{From: line.Offset, To: lines.Offset()})
		} else if s := p.current; s != nil {
			s.last = p.at
			if s.tag == "" && isMapTags(line.Tags) {
				s.tag = string(line.Tags[:len("aot")])
			}
			if s.hasEnd {
				p.finishSection()
			}
		}
	}
	p.finishSection()
	p.chunk.err = lines.Err()
	return p.chunk
}

func (p *parser) passOn(line scan.Span) {
	if n := len(p.chunk.foreign); n > 0 && p.chunk.foreign[n-1].To == line.From {
		p.chunk.foreign[n-1].To = line.To
		return
	}
	p.chunk.foreign = append(p.chunk.foreign, line)
}

// take reads a line and reports whether it is a map's.
func (p *parser) take(line *scan.Line) bool {
	text, tagged := line.Text, len(line.Tags) > 0
	if tagged && !isMapTags(line.Tags) {
		return false
	}
	quoted := p.quoted
	p.quoted = noString
	switch {
	case line.Last && p.current != nil && !isEnd(text):
		// A name or a word that is cut short would read as another.
		return tagged || resemblesMap(text)
	case p.takeAddressed(text), p.takeMember(text), p.takeLandmark(text), p.takeHeader(text, line.Offset == 0):
	case quoted.continuedBy(text):
		p.continueString(text, quoted)
	case p.current == nil:
		return false
	case len(text) == 0:
		return tagged
	case tagged || resemblesMap(text):
		p.current.unread.Add(p.at)
	default:
		return false
	}
	return true
}

// resemblesMap reports whether a line starts as only a map's lines do.
func resemblesMap(text []byte) bool {
	return scan.HasPrefix(text, "0x") || scan.HasPrefix(text, " -") || scan.HasPrefix(text, " root[") || scan.HasPrefix(text, "roots[")
}

// currentSection returns the section that the current line belongs to, and starts one if none is open.
func (p *parser) currentSection() *section {
	if p.current == nil {
		p.current = &section{at: p.at}
	}
	return p.current
}

func (p *parser) startSection(in area) *section {
	p.finishSection()
	p.enter(in)
	return p.current
}

func (p *parser) enter(in area) { p.area, p.currentSection().area = in, in }

func (p *parser) finishSection() {
	if p.current == nil {
		return
	}
	p.finishRun()
	p.current.assets, p.current.links = slices.Clone(p.assets), slices.Clone(p.links)
	p.chunk.sections = append(p.chunk.sections, p.current)
	p.current, p.assets, p.links = nil, p.assets[:0], p.links[:0]
}

func (p *parser) finishRun() {
	if len(p.hex) > 0 {
		p.current.runs = append(p.current.runs, hexRun{p.hexAddress, slices.Clone(p.hex)})
		p.hex = p.hex[:0]
	}
}

// takeLandmark reads a title, a region's line or the end line.
func (p *parser) takeLandmark(text []byte) bool {
	if region, production, ok := parseRegion(text); ok {
		s := p.startSection(areaOf(region.Name))
		region.At = p.at
		s.region, s.production = new(region), production
		s.addresses.extend(region.Start, gapReach)
		return true
	}
	switch {
	case isTitle(text):
		p.passOnPreamble()
		s, match := p.startSection(headerArea), titleLine.FindSubmatch(text)
		s.form, s.archive = string(match[1]), jvm.DecodeName(match[2])
	case isEnd(text):
		s := p.currentSection()
		s.hasEnd, s.production, p.area = true, s.production || scan.HasPrefix(text, "[End of map"), outside
	default:
		return false
	}
	return true
}

// passOnPreamble passes on the lines before a file's first title if they only looked like fields, as a list does.
func (p *parser) passOnPreamble() {
	s := p.current
	if s != nil && len(p.chunk.sections) == 0 && s.form == "" && s.tag == "" && !s.addresses.known {
		p.current, p.links, p.chunk.foreign = nil, p.links[:0], []scan.Span{{To: p.at.Offset}}
	}
}

func (p *parser) takeHeader(text []byte, startsFile bool) bool {
	if p.area != headerArea && (!startsFile || !startsInHeader(text)) {
		return false
	}
	line, ok := parseHeaderLine(text)
	if ok {
		p.enter(headerArea)
		line.at = p.at
		p.current.header = append(p.current.header, line)
	}
	return ok
}

// takeAddressed reads a line that starts with an address.
func (p *parser) takeAddressed(text []byte) bool {
	address, rest, ok := cutAddressLabel(text)
	switch {
	case !ok:
		return false
	case scan.HasPrefix(rest, hexMark), len(rest) == 0: // JDK 17 prints lines without words
		return p.area != outside && p.takeHex(address, scan.SkipSpaces(rest))
	case scan.HasPrefix(rest, assetMark+"Object "):
		p.takeObject(address, rest[len(assetMark+"Object "):])
	case scan.HasPrefix(rest, segmentMark), scan.HasPrefix(rest, fillerMark):
		p.enter(heapArea)
		p.current.addresses.extend(address, objectReach)
	case scan.HasPrefix(rest, assetMark):
		return p.takeMetadata(address, rest[len(assetMark):])
	default:
		return false
	}
	return true
}

func (p *parser) takeHex(address uint64, words []byte) bool {
	s := p.currentSection()
	narrow := len(words) >= wordDigits/2 && (len(words) == wordDigits/2 || words[wordDigits/2] == ' ')
	if p.area == metadataArea || p.area == unknownArea && !narrow {
		if address != p.hexAddress+uint64(len(p.hex)) {
			p.finishRun()
			p.hexAddress = address
		}
		var ok bool
		if p.hex, ok = appendWords(p.hex, words); !ok {
			return false
		}
	}
	s.hasHex = true
	s.addresses.extend(address, 2*bytesPerLine)
	return true
}

func (p *parser) takeMetadata(address uint64, text []byte) bool {
	kind, size, name, ok := cutSizedAsset(text)
	if !ok {
		return false
	}
	p.enter(metadataArea)
	p.assets = append(p.assets, aot.Asset{Type: aot.Type(p.names.word(kind)), At: p.at, Address: address, Size: uint32(size)})
	p.names.nameMetadata(&p.assets[len(p.assets)-1], name)
	p.current.addresses.extend(address, uint64(size)+gapReach)
	return true
}

func (p *parser) takeObject(address uint64, description []byte) {
	p.enter(heapArea)
	p.assets = append(p.assets, aot.Asset{Type: aot.Object, At: p.at, Address: address})
	p.names.nameObject(&p.assets[len(p.assets)-1], description)
	p.current.addresses.extend(address, objectReach)
	p.quoted, p.inObjectLine = stringStateAfter(trimNarrow(description)), true
}

func (p *parser) continueString(text []byte, before stringState) {
	p.quoted = stringStateAfterText(text)
	if !p.inObjectLine {
		return
	}
	if object := &p.assets[len(p.assets)-1]; len(object.Detail) < maxStringText {
		if before == closedString {
			object.Detail += `"`
		}
		text, _ = cutClosingQuote(text)
		object.Detail += "\n" + string(appendLowBytes(nil, text))
	}
}

func (p *parser) takeMember(text []byte) bool {
	if p.area != heapArea && p.area != unknownArea {
		return false
	}
	m := parseMember(text)
	if m.kind == notMember {
		return false
	}
	p.enter(heapArea)
	s := p.current
	s.hasFields = s.hasFields || m.kind != rootMember
	l := link{object: int32(len(p.assets) - 1), index: m.index}
	target, description, refers := m.reference()
	if m.kind == rootMember {
		s.roots = append(s.roots, root{target: target, offset: p.at.Offset, number: m.index, null: !refers})
	}
	switch {
	case refers:
		l.target = target
		p.quoted, p.inObjectLine = stringStateAfter(description), false
	case m.kind == typeMember:
		l.kind = toOwnType
		l.target, refers = m.pointer()
	case bytes.Equal(m.name, []byte(mirrorsClassField)):
		l.kind = toClass
		l.target, refers = m.pointer()
	}
	if refers {
		l.field = p.names.word(m.name)
		p.links = append(p.links, l)
	}
	return true
}
