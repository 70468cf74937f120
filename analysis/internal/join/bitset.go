package join

import (
	"iter"
	"math/bits"
	"slices"
)

// postings holds, for each key, the numbers of the items that have it.
type postings[K comparable] map[K][]word

// word is up to 64 items, of which the first has the number 64*at.
type word struct {
	at   int
	bits uint64
}

func (p postings[K]) add(key K, item int) {
	if words := p[key]; len(words) > 0 && words[len(words)-1].at == item/64 {
		words[len(words)-1].bits |= 1 << (item % 64)
	} else {
		p[key] = append(words, word{item / 64, 1 << (item % 64)})
	}
}

// bitset is a choice among the first so many items. Its methods change it in place, and return it.
type bitset []uint64

// firstItems returns the set of the items before n.
func firstItems(n int) bitset {
	s := slices.Repeat(bitset{^uint64(0)}, n/64+1)
	s[n/64] = 1<<(n%64) - 1
	return s
}

// none returns a new, empty set with the room of s.
func (s bitset) none() bitset { return make(bitset, len(s)) }

func (s bitset) add(words []word) bitset {
	for _, w := range words {
		s[w.at] |= w.bits
	}
	return s
}

func (s bitset) remove(words []word) bitset {
	for _, w := range words {
		s[w.at] &^= w.bits
	}
	return s
}

func (s bitset) intersect(other bitset) bitset {
	for i := range s {
		s[i] &= other[i]
	}
	return s
}

func (s bitset) subtract(other bitset) bitset {
	for i := range s {
		s[i] &^= other[i]
	}
	return s
}

func (s bitset) count() (n int) {
	for _, w := range s {
		n += bits.OnesCount64(w)
	}
	return n
}

// all yields the items in ascending order.
func (s bitset) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for at, w := range s {
			for ; w != 0; w &= w - 1 {
				if !yield(64*at + bits.TrailingZeros64(w)) {
					return
				}
			}
		}
	}
}

// inMoreThan returns the items of s that are in more than limit of some sets. It counts for 64 items at once, with a
// bitset for each binary digit, and stops when all are past the limit.
func (s bitset) inMoreThan(limit int, sets iter.Seq[bitset]) bitset {
	digits := make([]bitset, bits.Len(uint(limit)))
	for d := range digits {
		if digits[d] = s.none(); limit>>d&1 == 0 { // so that the count overflows at limit+1
			copy(digits[d], s)
		}
	}
	within := slices.Clone(s)
	for set := range sets {
		var left uint64
		for at, carry := range set {
			carry &= within[at]
			for d := 0; carry != 0 && d < len(digits); d++ {
				digits[d][at], carry = digits[d][at]^carry, digits[d][at]&carry
			}
			within[at] &^= carry
			left |= within[at]
		}
		if left == 0 {
			break
		}
	}
	return slices.Clone(s).subtract(within)
}
