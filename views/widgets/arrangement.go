package widgets

import (
	"maps"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Arrangement is how the user has laid the views out: splits, folds and columns, which outlast the program. Their
// names are stored in window.json, so a name must never change.
type Arrangement struct {
	stored StoredArrangement
	splits map[string]*container.Split
}

// StoredArrangement is an Arrangement as window.json has it.
type StoredArrangement struct {
	Splits  map[string]float64      `json:"splits"`
	Folded  map[string]bool         `json:"folded,omitempty"`
	Columns map[string]ColumnLayout `json:"columns,omitempty"`
}

// ColumnLayout is what the user changed about a table's columns, by their titles. A column that a map lacks keeps
// its default, and Hidden is false for one that is hidden by default and that the user wants.
type ColumnLayout struct {
	Widths map[string]float32 `json:"widths,omitempty"`
	Hidden map[string]bool    `json:"hidden,omitempty"`
}

// The bounds of a stored column's width.
const MinColumnWidth, MaxColumnWidth = 24, 4000

// NewArrangement returns an arrangement that starts as an earlier one was Stored.
func NewArrangement(stored StoredArrangement) *Arrangement {
	a := &Arrangement{splits: map[string]*container.Split{}}
	a.stored = StoredArrangement{Splits: map[string]float64{}, Folded: map[string]bool{}, Columns: map[string]ColumnLayout{}}
	maps.Copy(a.stored.Splits, stored.Splits)
	maps.Copy(a.stored.Folded, stored.Folded)
	maps.Copy(a.stored.Columns, stored.Columns)
	return a
}

// Stored returns the arrangement as it stands.
func (a *Arrangement) Stored() StoredArrangement {
	for name, split := range a.splits {
		a.stored.Splits[name] = split.Offset
	}
	return a.stored
}

// Columns returns a copy of a table's layout. Its maps are never nil.
func (a *Arrangement) Columns(table string) ColumnLayout {
	layout := ColumnLayout{Widths: map[string]float32{}, Hidden: map[string]bool{}}
	maps.Copy(layout.Widths, a.stored.Columns[table].Widths)
	maps.Copy(layout.Hidden, a.stored.Columns[table].Hidden)
	return layout
}

// SetColumns remembers a table's layout. An empty one brings back the defaults.
func (a *Arrangement) SetColumns(table string, layout ColumnLayout) {
	if a.stored.Columns[table] = layout; len(layout.Widths)+len(layout.Hidden) == 0 {
		delete(a.stored.Columns, table)
	}
}

// Beside returns a named split of left and right, at offset until the user moves it.
func (a *Arrangement) Beside(name string, offset float64, left, right fyne.CanvasObject) *container.Split {
	return a.keep(name, offset, container.NewHSplit(left, right))
}

// Above returns a named split of top and bottom, at offset until the user moves it.
func (a *Arrangement) Above(name string, offset float64, top, bottom fyne.CanvasObject) *container.Split {
	return a.keep(name, offset, container.NewVSplit(top, bottom))
}

func (a *Arrangement) keep(name string, offset float64, split *container.Split) *container.Split {
	if stored, ok := a.stored.Splits[name]; ok {
		offset = stored
	}
	split.Offset, a.splits[name] = offset, split
	return split
}
