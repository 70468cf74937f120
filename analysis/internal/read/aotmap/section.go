package aotmap

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/source"
)

// area is where in a map a line is. The areas are in the order that a map prints them.
type area uint8

const (
	unknownArea area = iota // before the first line that tells
	headerArea
	metadataArea
	bitmapArea
	heapArea
	outside // after the end line
)

func areaOf(region string) area {
	switch {
	case region == "header":
		return headerArea
	case region == "bitmap":
		return bitmapArea
	case strings.HasSuffix(region, "heap"):
		return heapArea
	}
	return metadataArea
}

// section is what consecutive lines of one region say. A title, a region's line or a chunk of the file starts one.
// It doesn't change once it is read.
type section struct {
	at source.Pos
	// form is the title's wording for the sort of archive. It is empty unless a title starts the section.
	form, archive string
	// region is set if the region's line starts the section.
	region *aot.Region
	area   area
	// tag is "aot" or "cds" where decorators show it.
	tag string

	header    []headerLine
	assets    []aot.Asset // without Region and Owner, and an object without Size
	runs      []hexRun
	links     []link
	roots     []root
	addresses addressRange

	unread                                scan.Evidence
	production, hasHex, hasFields, hasEnd bool
	// last is the section's last line.
	last source.Pos
}

// link is a reference from a heap object whose target is not looked up yet.
type link struct {
	field  string
	target uint64
	// object is an index in the section's assets, or -1 for the last object before the section.
	object, index int32
	kind          linkKind
}

type linkKind uint8

const (
	toObject linkKind = iota
	toClass
	toOwnType
)

type root struct {
	target uint64
	offset int64
	number int32
	null   bool
}

// addressRange is the addresses that a section covers, by which rotated pieces find one another.
type addressRange struct {
	known       bool
	first, last uint64
	// reach is how far beyond last the map's next address can lie.
	reach uint64
}

func (e *addressRange) extend(address, reach uint64) {
	if !e.known {
		e.known, e.first = true, address
	}
	e.last, e.reach = address, reach
}
