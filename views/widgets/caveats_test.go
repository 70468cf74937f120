package widgets

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"
)

func TestCaveatsTakeOneLineUntilTheyAreUnfolded(t *testing.T) {
	test.NewTempApp(t)
	resized := false
	c := NewCaveats(func() { resized = true })
	if c.Set("None: "); c.HeightAt(600) != 0 {
		t.Error("no caveats take room")
	}
	c.Set("Two: ", "Stacks are cut, so totals are low.", "There are few samples. Record for longer.")
	if c.line != "Two: Stacks are cut · There are few samples" || c.HeightAt(600) != handleHeight {
		t.Errorf("the line is %q, and %v high", c.line, c.HeightAt(600))
	}
	test.Tap(c.handle)
	if !resized || c.HeightAt(600) < 3*handleHeight || !strings.Contains(c.Text(), "Record for longer") {
		t.Errorf("unfolded, they are %v high, and say %q", c.HeightAt(600), c.Text())
	}
}
