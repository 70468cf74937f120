package analysis

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/nmethod"
	"github.com/hotlens/hotlens/analysis/internal/read/opto"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// listingReader reads machine code and Opto together, as they share banners and each ends the other.
type listingReader struct {
	machine *nmethod.Reader
	opto    *opto.Reader
}

func newListingReader(text *scan.Text) lineReader {
	return listingReader{nmethod.NewReader(text), opto.NewReader(text)}
}

func (r listingReader) take(line *scan.Line) bool {
	isMachine, isOpto := r.machine.Line(line), r.opto.Line(line)
	return isMachine || isOpto
}

func (r listingReader) finish() contents {
	machine, machineNotices := r.machine.Finish()
	opto, optoNotices := r.opto.Finish()
	listings := slices.Concat(machine, opto)
	slices.SortStableFunc(listings, func(a, b *asm.Listing) int { return cmp.Compare(a.At.Offset, b.At.Offset) })
	return contents{listings: listings, printNotices: slices.Concat(machineNotices, optoNotices)}
}

// placeListings gives each listing to the run that was printing at that point of the file.
func (c *contents) placeListings(file *source.File) {
	switch {
	case len(c.listings) == 0:
	case len(c.parts) == 0:
		if c.empty() {
			c.format = FormatListing
		}
		c.parts = splitListings(file, c.listings)
	default:
		place(c.parts, c.listings, func(l *asm.Listing) source.Pos { return l.At },
			func(p *part, l *asm.Listing) { p.listings = append(p.listings, l) })
	}
}

// splitListings finds the runs in a console that has no JIT log: a JVM prints a compilation once in each form.
func splitListings(file *source.File, listings []*asm.Listing) []*part {
	type printing struct {
		id   int
		opto bool
	}
	var parts []*part
	seen := map[printing]bool{}
	for _, l := range listings {
		key := printing{l.ID, l.Form == asm.Opto}
		if len(parts) == 0 || seen[key] {
			parts = append(parts, newUntimedPart(file, jvm.VM{}))
			clear(seen)
		}
		seen[key] = l.ID != asm.Unknown
		p := parts[len(parts)-1]
		p.listings = append(p.listings, l)
	}
	return parts
}
