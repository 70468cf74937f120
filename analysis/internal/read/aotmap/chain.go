package aotmap

import (
	"cmp"
	"math"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
)

// unmeasured is the distance between pieces that fit by the order of regions alone.
const unmeasured = math.MaxUint32

// Chain groups the rotated pieces of each map, in the map's order. It goes by their addresses and not by the names of
// their files, so pieces with a missing one between them stay apart. Groups are in the order of their first pieces.
func Chain(pieces []*Piece) [][]*Piece {
	next, follows := map[*Piece]*Piece{}, map[*Piece]bool{}
	for _, s := range continuations(pieces) {
		if next[s.before] != nil || follows[s.after] {
			continue
		}
		last := s.after
		for next[last] != nil {
			last = next[last]
		}
		if last != s.before {
			next[s.before], follows[s.after] = s.after, true
		}
	}
	var chains [][]*Piece
	for _, piece := range pieces {
		if follows[piece] {
			continue
		}
		var chain []*Piece
		for ; piece != nil; piece = next[piece] {
			chain = append(chain, piece)
		}
		chains = append(chains, chain)
	}
	return chains
}

// continuation is a place where one piece can go on from another.
type continuation struct {
	before, after *Piece
	distance      uint64
}

// continuations returns the possible seams, the closest first.
func continuations(pieces []*Piece) []continuation {
	var found []continuation
	headless := slices.DeleteFunc(slices.Clone(pieces), func(p *Piece) bool { return p.HasStart })
	for _, before := range pieces {
		if before.HasEnd {
			continue
		}
		for _, after := range headless {
			if after.text == before.text {
				continue
			}
			if distance, ok := distanceBetween(before.sections[len(before.sections)-1], after.sections[0]); ok {
				found = append(found, continuation{before, after, distance})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b continuation) int { return cmp.Compare(a.distance, b.distance) })
	return found
}

// distanceBetween returns how far head's first address lies beyond tail's last, if head can follow tail.
func distanceBetween(tail, head *section) (uint64, bool) {
	distance, reach := head.addresses.first-tail.addresses.last, tail.addresses.reach
	ascends := tail.addresses.known && head.addresses.known && head.addresses.first >= tail.addresses.last
	switch {
	case tail.tag != "" && head.tag != "" && tail.tag != head.tag:
		return 0, false
	case tail.area == headerArea:
		return unmeasured, head.area == headerArea || head.region != nil && head.region.Name == "rw"
	case head.region != nil && head.area == metadataArea:
		return distance, tail.area <= metadataArea && ascends && distance <= reach+gapReach
	case head.region != nil:
		return unmeasured, head.area >= bitmapArea && tail.area <= head.area && tail.mayEndRegion()
	case !head.addresses.known:
		return unmeasured, head.hasEnd && tail.mayEndRegion()
	}
	sameArea := tail.area == head.area || tail.area == unknownArea || head.area == unknownArea
	return distance, sameArea && ascends && distance <= reach
}

// mayEndRegion reports whether nothing shows that more of the section's region is to come.
func (s *section) mayEndRegion() bool {
	switch {
	case s.area == metadataArea && len(s.assets) > 0:
		return s.assets[len(s.assets)-1].Type == aot.MiscData
	case s.region == nil || s.addresses.last == s.region.Start:
		return true
	}
	return s.addresses.last+s.addresses.reach >= s.region.Start+s.region.Size
}
