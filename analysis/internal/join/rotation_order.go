package join

import (
	"cmp"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
)

// rotated is a file that may be a piece of a log.
type rotated struct {
	*File
	number int
	pid    int
	// first and last are the times of its outermost lines, or jit.Unknown.
	first, last time.Duration
	// ended is set if its last line is whole, as rotation leaves it.
	ended          bool
	previous, next *rotated
}

func newRotated(file *File) *rotated {
	p := &rotated{File: file, first: jit.Unknown, last: jit.Unknown}
	_, p.number = splitRotated(file.Key)
	var first, last scan.Decorators
	if text, err := scan.NewText(file.Source); err == nil {
		first, last, p.ended = text.Ends()
	}
	switch p.pid = first.PID; {
	case !first.Wall.IsZero() && !last.Wall.IsZero():
		p.first, p.last = time.Duration(first.Wall.UnixNano()), time.Duration(last.Wall.UnixNano())
	case first.Decorated && last.Decorated && first.Uptime >= 0 && last.Uptime >= 0:
		p.first, p.last = first.Uptime, last.Uptime
	case len(file.Runs) > 0 && file.Runs[0].Records[0].Clock != nil && file.Runs[0].Records[0].Clock.InText:
		p.first, p.last = file.Runs[0].Records[0].From, file.Runs[0].Records[0].To
	}
	return p
}

// chainRotated returns the chains of two or more pieces that follow each other with none missing, oldest first. -Xlog
// numbers its pieces in a ring, which an earlier JVM's may share, and logrotate counts up from the newest.
func chainRotated(files []*File) (chains [][]*File) {
	ring := lists.Map(files, newRotated)
	slices.SortStableFunc(ring, func(a, b *rotated) int { return cmp.Compare(a.number, b.number) })
	all := slices.CompactFunc(ring, func(a, b *rotated) bool { return a.number == b.number })
	if len(all) < 2 {
		return nil
	}
	if ring = all; all[0].number == current {
		ring = all[1:]
	}
	linkNumbered(ring)
	if newest := all[0]; newest.number == current {
		slices.SortFunc(ring, func(a, b *rotated) int { return cmp.Or(cmp.Compare(b.last, a.last), cmp.Compare(b.number, a.number)) })
		for _, p := range ring {
			p.linkIfNear(newest)
		}
	}
	for _, p := range all {
		if p.previous == nil && p.next != nil {
			var chain []*File
			for ; p != nil; p = p.next {
				chain = append(chain, p.File)
			}
			chains = append(chains, chain)
		}
	}
	return chains
}

// linkNumbered links pieces that are in the order of their numbers.
func linkNumbered(ring []*rotated) {
	ascends := false
	for i, b := range ring[1:] {
		if a := ring[i]; a.number+1 == b.number && a.linkTo(b) {
			ascends = true
		}
	}
	if lowest, highest := ring[0], ring[len(ring)-1]; lowest.number == 0 {
		highest.linkIfNear(lowest)
		return
	}
	for i, b := range ring[1:] {
		if a := ring[i]; !ascends && a.number+1 == b.number && a.first != jit.Unknown {
			b.linkIfNear(a)
		}
	}
}

// linkIfNear is linkTo for pieces whose names don't show that there is none between them.
func (p *rotated) linkIfNear(later *rotated) {
	if !p.skipsIDs(later) {
		p.linkTo(later)
	}
}

// linkTo makes later the next piece, if it can be.
func (p *rotated) linkTo(later *rotated) bool {
	end := later
	for end.next != nil {
		end = end.next
	}
	if p.next != nil || later.previous != nil || end == p || !p.leadsTo(later) {
		return false
	}
	p.next, later.previous = later, p
	return true
}

// leadsTo reports whether nothing speaks against later going on where p ends.
func (p *rotated) leadsTo(later *rotated) bool {
	timed := p.first != jit.Unknown && later.first != jit.Unknown
	switch {
	case !p.ended, p.pid != 0 && later.pid != 0 && p.pid != later.pid:
		return false
	case timed && (later.first+timeSlack < p.last || later.first < p.first):
		return false
	case len(p.CacheLogs) > 0 && len(later.CacheLogs) > 0 && (!p.CacheLogs[0].LeadsTo(later.CacheLogs[0]) || repeatsLoads(p.CacheLogs[0].Loads, later.CacheLogs[0].Loads)):
		return false
	case len(p.CacheLogs) > 0 && len(p.CacheLogs[0].Pools) > 0 && later.Blank:
		return timed || later.number == current // what is blank in a resolve log comes before its pools
	case len(p.Runs) == 0 || len(later.Runs) == 0:
		return true
	}
	a, b := p.Runs[0].Records[0], later.Runs[0].Records[0]
	if o := overlapOf(a, b); 2*o.repeated > min(len(a.JIT.Compilations), len(b.JIT.Compilations)) || relate(a, b) == contradicted {
		return false
	}
	return timed || later.number == current || b.LastID == 0 || a.LastID < b.LastID
}

// skipsIDs reports whether so many compile ids lie between two pieces that another must be missing. The tail of a
// tree would then go to the wrong compilation.
func (p *rotated) skipsIDs(later *rotated) bool {
	if len(p.Runs) == 0 || len(later.Runs) == 0 {
		return false
	}
	a, b := p.Runs[0].Records[0], later.Runs[0].Records[0]
	next := slices.IndexFunc(b.JIT.Compilations, func(c *jit.Compilation) bool { return c.ID > a.LastID })
	const fewIDs = 3 // native wrappers and dropped tasks take ids that a log may not show
	return a.Calls > 0 && next >= 0 && b.JIT.Compilations[next].ID-a.LastID > max(fewIDs, len(a.JIT.Compilations)/4)
}
