package jfr

import (
	"math/rand/v2"
	"testing"
)

func TestSkippingIntegersEndsWhereReadingThemDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		data := make([]byte, random.IntN(40))
		for i := range data {
			if data[i] = byte(random.IntN(128)); random.IntN(6) > 0 { // often long enough for the ninth byte
				data[i] |= 0x80
			}
		}
		n, read, skipped := random.IntN(6), cursor{data: data}, cursor{data: data}
		for range n {
			read.integer()
		}
		if skipped.skipIntegers(n); skipped.at != read.at || skipped.failed != read.failed {
			t.Fatalf("%d integers of % x: skipped to %+v, and read to %+v", n, data, skipped, read)
		}
	}
}
