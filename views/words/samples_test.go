package words

import "testing"

func TestSampleShareNeverRoundsToNoneOrAll(t *testing.T) {
	for _, c := range []struct {
		part, whole int64
		want        string
	}{{0, 100, ""}, {1, 0, ""}, {1, 1001, "<0.1%"}, {1, 1000, "0.1%"}, {7, 100, "7.0%"}, {9999, 10000, ">99.9%"}, {5, 5, "100%"}} {
		if got := SampleShare(c.part, c.whole); got != c.want {
			t.Errorf("%d of %d is %q, want %q", c.part, c.whole, got, c.want)
		}
	}
}
