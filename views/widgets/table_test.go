package widgets

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"
)

func numberTable(tb testing.TB, rows int) *Table[int] {
	test.NewTempApp(tb).Settings().SetTheme(Theme{Appearance: LightTheme})
	table := NewTable(
		Column[int]{Title: "n", Chars: 8, Numeric: true, Compare: func(a, b int) int { return a - b },
			Cell: func(n int) Cell { return Cell{Text: strconv.Itoa(n)} }},
		Column[int]{Title: "rest", Chars: 30, Optional: true, Compare: func(a, b int) int { return a%3 - b%3 },
			Cell: func(n int) Cell { return Cell{Text: "mod " + strconv.Itoa(n%3)} }},
	)
	numbers := make([]int, rows)
	for i := range numbers {
		numbers[i] = i
	}
	test.NewTempWindow(tb, table).Resize(fyne.NewSize(500, 400))
	table.SetRows(numbers)
	return table
}

func drawnText(w fyne.Widget) (texts []string) {
	for _, object := range test.WidgetRenderer(w).Objects() {
		if text, ok := object.(*canvas.Text); ok {
			texts = append(texts, text.Text)
		}
	}
	return texts
}

func TestTableDrawsOnlyTheRowsInView(t *testing.T) {
	table := numberTable(t, 1_000_000)
	table.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEnd})
	texts := drawnText(table)
	if !slices.Contains(texts, "999999") || len(texts) > 50 {
		t.Errorf("drew %d texts: %q", len(texts), texts)
	}
}

func TestTableSortsStablyAndKeepsItsSelection(t *testing.T) {
	table := numberTable(t, 6)
	var picked []int
	table.OnSelect = func(n int) { picked = append(picked, n) }
	test.TapAt(table, fyne.NewPos(20, headerHeight+4.5*rowHeight))
	test.TapAt(table, fyne.NewPos(120, 5))
	if want := []int{0, 3, 1, 4, 2, 5}; !slices.Equal(table.Rows(), want) {
		t.Errorf("rows %v, want %v", table.Rows(), want)
	}
	if selected, _ := table.Selected(); selected != 4 || !slices.Equal(picked, []int{4}) {
		t.Errorf("selected %d, reported %v", selected, picked)
	}
	table.TypedShortcut(&fyne.ShortcutCopy{})
	if got := fyne.CurrentApp().Clipboard().Content(); got != "4\tmod 1" {
		t.Errorf("copied %q", got)
	}
}

func TestATextColumnSortsStablyAndMakesEachTextOnce(t *testing.T) {
	rows, made := []string{"b1", "a1", "b2", "c1", "a2"}, 0
	TextColumn("letter", 1, 0, func(s string) Cell { made++; return Cell{Text: s[:1]} }).sort(rows, true)
	if want := []string{"c1", "b1", "b2", "a1", "a2"}; !slices.Equal(rows, want) || made != len(rows) {
		t.Errorf("rows %q from %d cells, want %q", rows, made, want)
	}
}

func TestOptionalColumnsScrollIntoView(t *testing.T) {
	table := numberTable(t, 2)
	table.Resize(fyne.NewSize(80, 200))
	if texts := drawnText(table); !slices.Equal(texts, []string{"n", "0", "1"}) {
		t.Errorf("drew %q", texts)
	}
	for name, scroll := range map[string]func(){
		"wheel": func() { table.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DX: -25}}) },
		"key":   func() { table.TypedKey(&fyne.KeyEvent{Name: fyne.KeyRight}) },
		"bar":   func() { drag(table, fyne.NewPos(5, 196), 12) },
	} {
		table.scrollSideways(0)
		if scroll(); !slices.Contains(drawnText(table), "mod 1") {
			t.Errorf("after the %s, drew %q", name, drawnText(table))
		}
	}
}

func TestWrapLosesNothingAndFits(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(Theme{})
	const text = "java.util.concurrent.ConcurrentHashMap$TreeBin::putTreeVal was not inlined"
	lines := wrap(text, codeFace, 150)
	if got := strings.Join(lines, ""); strings.ReplaceAll(got, " ", "") != strings.ReplaceAll(text, " ", "") {
		t.Errorf("wrapped to %q", lines)
	}
	for _, line := range lines {
		if codeFace.measure(line).Width > 150 {
			t.Errorf("%q is too wide", line)
		}
	}
}

func TestWrapKeepsAMethodsNameWhole(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(Theme{})
	for _, want := range [][]string{{"Attr::", "visitTypeParameter"}, {"#10 ", "Types::isCaptureOf"}, {"Types::isSameType", "(Type)"}} {
		lines := wrap(strings.Join(want, ""), codeFace, 20.5*codeCharWidth())
		if !slices.Equal(lines, []string{strings.TrimSpace(want[0]), want[1]}) {
			t.Errorf("wrapped to %q", lines)
		}
	}
}

func BenchmarkTable100kRows(b *testing.B) {
	table := numberTable(b, 100_000)
	b.Run("scroll", func(b *testing.B) {
		for b.Loop() {
			table.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DY: -25}})
		}
	})
	b.Run("sort", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			table.SortBy([]string{"rest", "n"}[i%2], true)
		}
	})
}
