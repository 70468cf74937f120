package join

import "testing"

func TestMemoWorksAgainOnlyForOtherParts(t *testing.T) {
	earlier, calls := memo[string, int]{}, 0
	for i, step := range []struct {
		parts []string
		want  int
	}{{[]string{"a", "b"}, 1}, {[]string{"a", "b"}, 1}, {[]string{"a", "b"}, 1}, {[]string{"a", "b", "c"}, 2}, {[]string{"a", "b"}, 3}} {
		next := memo[string, int]{}
		if got := next.get(earlier, step.parts, func() int { calls++; return calls }); got != step.want {
			t.Errorf("join %d has the result of call %d, want %d", i, got, step.want)
		}
		earlier = next
	}
}
