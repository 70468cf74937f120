package join

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// identifyByAddress gives a listing without an id that of the nmethod at its address. The JVM reuses the place of
// flushed code, so the method must fit too, and the compilations of one place are taken in order.
func identifyByAddress(listings []*asm.Listing, log *jit.Log) {
	lacksID := func(l *asm.Listing) bool { return l.ID == asm.Unknown && l.Address != 0 }
	if !slices.ContainsFunc(listings, lacksID) {
		return
	}
	installed := map[uint64][]*jit.Compilation{}
	for _, c := range log.Compilations {
		installed[c.Address] = append(installed[c.Address], c)
	}
	for _, l := range listings {
		here := installed[l.Address]
		i := slices.IndexFunc(here, func(c *jit.Compilation) bool {
			return l.ID == c.ID || lacksID(l) && jvm.CouldBe(l.Method, c.Method)
		})
		if l.Address != 0 && i >= 0 {
			l.ID = here[i].ID
			installed[l.Address] = slices.Delete(here, i, i+1)
		}
	}
}
