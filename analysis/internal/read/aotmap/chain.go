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
	for _, s := range seams(pieces) {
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

// seam is a place where one piece can go on from another.
type seam struct {
	before, after *Piece
	distance      uint64
}

// seams returns the possible seams, the closest first.
func seams(pieces []*Piece) []seam {
	var found []seam
	for _, before := range pieces {
		if before.HasEnd {
			continue
		}
		for _, after := range pieces {
			if after.HasStart || after.text == before.text {
				continue
			}
			if distance, ok := distanceBetween(before.stretches[len(before.stretches)-1], after.stretches[0]); ok {
				found = append(found, seam{before, after, distance})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b seam) int { return cmp.Compare(a.distance, b.distance) })
	return found
}

// distanceBetween returns how far head's first address lies beyond tail's last, if head can follow tail.
func distanceBetween(tail, head *stretch) (uint64, bool) {
	distance, reach := head.extent.first-tail.extent.last, tail.extent.reach
	ascends := tail.extent.known && head.extent.known && head.extent.first >= tail.extent.last
	switch {
	case tail.tag != "" && head.tag != "" && tail.tag != head.tag:
		return 0, false
	case tail.area == headerArea:
		return unmeasured, head.area == headerArea || head.region != nil && head.region.Name == "rw"
	case head.region != nil && head.area == metadataArea:
		return distance, tail.area <= metadataArea && ascends && distance <= reach+gapReach
	case head.region != nil:
		return unmeasured, head.area >= bitmapArea && tail.area <= head.area && tail.mayEndRegion()
	case !head.extent.known:
		return unmeasured, head.hasEnd && tail.mayEndRegion()
	}
	sameArea := tail.area == head.area || tail.area == unknownArea || head.area == unknownArea
	return distance, sameArea && ascends && distance <= reach
}

// mayEndRegion reports whether nothing shows that more of the stretch's region is to come.
func (s *stretch) mayEndRegion() bool {
	switch {
	case s.area == metadataArea && len(s.assets) > 0:
		return s.assets[len(s.assets)-1].Type == aot.MiscData
	case s.region == nil || s.extent.last == s.region.Start:
		return true
	}
	return s.extent.last+s.extent.reach >= s.region.Start+s.region.Size
}
