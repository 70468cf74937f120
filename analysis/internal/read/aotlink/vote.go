package aotlink

// unknown is the offset of a field that wasn't found.
const unknown = -1

// layoutVote finds an offset or size in a HotSpot structure by majority. Each sample counts for every candidate that
// fits it, so a few damaged samples can't hide the answer, and a candidate that fits one by chance can't win.
type layoutVote[K comparable] struct {
	votes   map[K]int
	samples int
}

// addSample records one sample. A sample that no candidate fits counts against them all.
func (b *layoutVote[K]) addSample(candidates ...K) {
	if b.votes == nil {
		b.votes = map[K]int{}
	}
	b.samples++
	for _, candidate := range candidates {
		b.votes[candidate]++
	}
}

// winner returns the candidate that fits nearly all samples, and more of them than any other does, or otherwise.
func (b *layoutVote[K]) winner(otherwise K) K {
	winner, most := otherwise, 0
	for candidate, votes := range b.votes {
		if votes > most && nearlyAll(votes, b.samples) {
			winner, most = candidate, votes
		} else if votes == most {
			winner = otherwise
		}
	}
	return winner
}

func nearlyAll(part, whole int) bool { return 10*part >= 9*whole }

// addOffsetSample adds a sample whose candidates are the offsets in an entry at which two bytes satisfy fits.
func addOffsetSample(b *layoutVote[int], entry []byte, step int, fits func(pair []byte) bool) {
	offsets := make([]int, 0, 16)
	for offset := 0; offset+2 <= len(entry); offset += step {
		if fits(entry[offset:]) {
			offsets = append(offsets, offset)
		}
	}
	b.addSample(offsets...)
}
