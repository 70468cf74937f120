package aotlink

// unknown is the offset of a field that wasn't found.
const unknown = -1

// ballot finds a fact of the layout. Each sample votes for every candidate that fits it, so a few damaged samples
// can't hide the answer, and one that fits by chance can't win.
type ballot[K comparable] struct {
	votes  map[K]int
	voters int
}

// cast records one sample. A sample that no candidate fits counts against them all.
func (b *ballot[K]) cast(candidates ...K) {
	if b.votes == nil {
		b.votes = map[K]int{}
	}
	b.voters++
	for _, candidate := range candidates {
		b.votes[candidate]++
	}
}

// winner returns the candidate that fits nearly all samples, and more of them than any other does.
func (b *ballot[K]) winner() (winner K, ok bool) {
	most := 0
	for candidate, votes := range b.votes {
		if votes > most {
			winner, most, ok = candidate, votes, true
		} else if votes == most {
			ok = false
		}
	}
	return winner, ok && nearlyAll(most, b.voters)
}

func nearlyAll(part, whole int) bool { return 10*part >= 9*whole }

func electedOffset(b *ballot[int]) int {
	if offset, ok := b.winner(); ok {
		return offset
	}
	return unknown
}

// castOffsets records a sample that votes for the places of a u2 in an entry that fit.
func castOffsets(b *ballot[int], entry []byte, step int, fits func(pair []byte) bool) {
	offsets := make([]int, 0, 16)
	for offset := 0; offset+2 <= len(entry); offset += step {
		if fits(entry[offset:]) {
			offsets = append(offsets, offset)
		}
	}
	b.cast(offsets...)
}
