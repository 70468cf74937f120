package formats

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/nmethod"
	"github.com/hotlens/hotlens/analysis/internal/read/opto"
	"github.com/hotlens/hotlens/analysis/internal/read/perfasm"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// listingReader reads machine code and Opto together, as they share banners and each ends the other. The lines of
// perfasm's regions are kept from both.
type listingReader struct {
	regions *perfasm.Reader
	machine *nmethod.Reader
	opto    *opto.Reader
}

func newListingReader(text *scan.Text) contract.LineReader {
	return listingReader{perfasm.NewReader(text), nmethod.NewReader(text), opto.NewReader(text)}
}

func (r listingReader) Take(line *scan.Line) bool {
	if r.regions.Line(line) {
		return true
	}
	isMachine, isOpto := r.machine.Line(line), r.opto.Line(line)
	return isMachine || isOpto
}

func (r listingReader) Finish(c *contract.Console) []source.Notice {
	machine, machineNotices := r.machine.Finish()
	opto, optoNotices := r.opto.Finish()
	listings := slices.Concat(machine, opto)
	slices.SortStableFunc(listings, func(a, b *asm.Listing) int { return cmp.Compare(a.At.Offset, b.At.Offset) })
	if len(c.Runs) == 0 {
		c.Runs = splitListings(c.File, listings)
	} else {
		contract.Place(c.Runs, listings, func(l *asm.Listing) source.Pos { return l.At },
			func(run *contract.Run, l *asm.Listing) { run.Listings = append(run.Listings, l) })
	}
	// JMH keeps the output of a JVM that it profiles to itself, so other lines are from other JVMs.
	forks, regionNotices := r.regions.Finish()
	for _, fork := range forks {
		run := contract.NewUntimedRun(c.File, fork.VM)
		run.Listings = fork.Listings
		c.Runs = append(c.Runs, run)
	}
	return slices.Concat(machineNotices, optoNotices, regionNotices)
}

// splitListings finds the runs in a console that has no JIT log: a JVM prints a compilation once in each form.
func splitListings(file *source.File, listings []*asm.Listing) []*contract.Run {
	type printing struct {
		id   int
		opto bool
	}
	var runs []*contract.Run
	seen := map[printing]bool{}
	for _, l := range listings {
		key := printing{l.ID, l.Form == asm.Opto}
		if len(runs) == 0 || seen[key] {
			runs = append(runs, contract.NewUntimedRun(file, jvm.VM{}))
			clear(seen)
		}
		seen[key] = l.ID != asm.Unknown
		run := runs[len(runs)-1]
		run.Listings = append(run.Listings, l)
	}
	return runs
}
