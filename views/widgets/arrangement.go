package widgets

import (
	"maps"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Arrangement is how the user has laid the views out: splits, folds and columns, which outlast the program. Their
// names are stored in window.json, so a name must never change.
type Arrangement struct {
	stored StoredArrangement
	splits map[string]placedSplit
}

// placedSplit is a split, and the offset that it was made with.
type placedSplit struct {
	*container.Split
	initial float64
}

// StoredArrangement is an Arrangement as window.json has it.
type StoredArrangement struct {
	Splits  map[string]float64      `json:"splits"`
	Folded  map[string]bool         `json:"folded"`
	Columns map[string]ColumnLayout `json:"columns,omitempty"`
}

// ColumnLayout is what the user changed about a table's columns, by their titles. A column that a map lacks keeps
// its default, and Hidden is false for one that is hidden by default and that the user wants.
type ColumnLayout struct {
	Widths map[string]float32 `json:"widths,omitempty"`
	Hidden map[string]bool    `json:"hidden,omitempty"`
}

// The bounds of a stored column's width.
const (
	MinColumnWidth = 24
	MaxColumnWidth = 4000
)

// NewArrangement returns an arrangement that starts as an earlier one was Stored.
func NewArrangement(stored StoredArrangement) *Arrangement {
	a := &Arrangement{splits: map[string]placedSplit{}}
	a.stored = StoredArrangement{Splits: map[string]float64{}, Folded: map[string]bool{}, Columns: map[string]ColumnLayout{}}
	maps.Copy(a.stored.Splits, stored.Splits)
	maps.Copy(a.stored.Folded, stored.Folded)
	maps.Copy(a.stored.Columns, stored.Columns)
	return a
}

// Stored returns the arrangement as it stands. It lacks the splits that were never moved, so their defaults can change.
func (a *Arrangement) Stored() StoredArrangement {
	for name := range a.splits {
		a.noteMove(name)
	}
	return a.stored
}

func (a *Arrangement) noteMove(name string) {
	if split, ok := a.splits[name]; ok && split.Offset != split.initial {
		a.stored.Splits[name] = split.Offset
		a.splits[name] = placedSplit{split.Split, split.Offset}
	}
}

// Folded reports whether a named part is folded away.
func (a *Arrangement) Folded(name string, byDefault bool) bool {
	if folded, ok := a.stored.Folded[name]; ok {
		return folded
	}
	return byDefault
}

// SetFolded remembers whether a named part is folded away.
func (a *Arrangement) SetFolded(name string, folded bool) { a.stored.Folded[name] = folded }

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
	a.noteMove(name) // of the split that this one replaces
	if stored, ok := a.stored.Splits[name]; ok {
		offset = stored
	}
	split.Offset, a.splits[name] = offset, placedSplit{split, offset}
	return split
}

// Grow moves the innermost split around a control, so that the control's side gains a share of the room, or loses
// it if that is negative. It reports whether there is such a split.
func Grow(content fyne.CanvasObject, control fyne.Focusable, share float64) bool {
	switch o := content.(type) {
	case *fyne.Container:
		return slices.ContainsFunc(o.Objects, func(part fyne.CanvasObject) bool { return Grow(part, control, share) })
	case *container.Split:
		if !Holds(o, control) {
			return false
		}
		if Grow(o.Leading, control, share) || Grow(o.Trailing, control, share) {
			return true
		}
		if Holds(o.Trailing, control) {
			share = -share
		}
		o.SetOffset(min(max(o.Offset+share, 0.1), 0.9))
		return true
	}
	return false
}
