package words

import (
	"cmp"
	"fmt"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// ListingSubject returns the name of a listing's method, or of the stub that a region lies in.
func ListingSubject(l *asm.Listing, name func(*jvm.Method) string) string {
	if l.Region != nil && l.Region.Name != "" {
		return l.Region.Name
	}
	return name(l.Method)
}

// RegionName returns "hot region 1 with 55.00% of cycles".
func RegionName(r *asm.Region) string {
	name := fmt.Sprint("hot region ", r.Number)
	if len(r.Shares) > 0 && r.Shares[0] > 0 {
		name += " with " + ProfilerShare(r.Shares[0]) + " of " + EventName(r, 0)
	}
	return name
}

// EventName returns what a column of a region counts.
func EventName(r *asm.Region, column int) string {
	return cmp.Or(r.Events[column], fmt.Sprint("event ", column+1))
}

// ProfilerShare returns "12.50%", as exact as perfasm is, or "" for none.
func ProfilerShare(share float64) string {
	if share == 0 {
		return ""
	}
	return fmt.Sprintf("%.2f%%", 100*share)
}

// CodeCounts returns "120 instructions, 3 traps", and says so where those are not the whole method's.
func CodeCounts(code *asm.Code) string {
	counts := Count(len(code.Instructions), "instruction") + ", " + Count(len(code.Traps), "trap")
	switch {
	case code.Listing.Region != nil:
		return counts + " in " + RegionName(code.Listing.Region)
	case code.Listing.At.Wrapped():
		return counts + " in what could be read of wrapped lines"
	case code.Cut:
		return counts + " in what there is of a cut listing"
	}
	return counts
}
