// Package figures holds what the figures share. Each package below it turns the models of one subject into Scenes. It
// is part of the Hotlens program, not of its public interface.
package figures

import (
	"math"
	"slices"

	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
)

// RootKey is the key of the method that a tree grows from.
const RootKey diagram.Key = "root"

// MaxName is the most characters of a name that a box shows.
const MaxName = 34

// The styles that mean the same in every figure.
var (
	SubjectStyle  = diagram.Style{Tone: diagram.Accent, Stroke: diagram.Thick}
	ContextStyle  = diagram.Style{Tone: diagram.Routine, Fill: diagram.Hollow}
	BackEdgeStyle = diagram.Style{Tone: diagram.Late, Stroke: diagram.Dashed}
)

// Legend gathers the entries of a legend, each once, in the order of their first use.
type Legend []diagram.LegendEntry

// Use adds an entry, unless one has its label.
func (l *Legend) Use(label string, style diagram.Style, edge bool) {
	for _, entry := range *l {
		if entry.Label == label {
			return
		}
	}
	*l = append(*l, diagram.LegendEntry{Label: label, Style: style, Edge: edge})
}

// LegendFor returns the entries whose style some box has.
func LegendFor(boxes []diagram.Box, entries []diagram.LegendEntry) []diagram.LegendEntry {
	return lists.Filter(entries, func(entry diagram.LegendEntry) bool {
		return slices.ContainsFunc(boxes, func(box diagram.Box) bool { return box.Style == entry.Style })
	})
}

// RoundStep returns the least of 1, 2 and 5, times any power of ten, that is at least a length on an axis.
func RoundStep(length float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(length)))
	for _, factor := range [...]float64{1, 2, 5} {
		if factor*power >= length*0.999 {
			return factor * power
		}
	}
	return 10 * power
}

// Decimals returns how many the ticks of an axis need at a RoundStep.
func Decimals(step float64) int { return max(0, -int(math.Floor(math.Log10(step)+1e-9))) }
