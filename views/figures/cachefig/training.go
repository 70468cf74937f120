package cachefig

import (
	"cmp"
	"fmt"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

// What stands where a jar's name would.
const (
	TheJDK     = "(JDK)"
	UnknownJar = "(jar unknown)"
)

// TrainingTotals sums up some trained methods in three ways.
type TrainingTotals struct {
	All            aot.TrainingTotal
	Jars, Packages []aot.TrainingTotal
}

// JarKey returns the key of a jar's row in TrainingChart. That of a package's is PackageKey.
func JarKey(name string) diagram.Key { return diagram.Key("jar " + name) }

var trainingLegend = []diagram.LegendEntry{
	{Label: "compiled at tier 4", Style: diagram.Style{Shape: diagram.Square, Tone: diagram.Good, Fill: diagram.Solid}},
	{Label: "only at tiers 1–3", Style: diagram.Style{Shape: diagram.Square, Tone: diagram.Accent}},
	{Label: "only profiled", Style: diagram.Style{Shape: diagram.Square, Tone: diagram.Routine, Fill: diagram.Hollow}},
}

// TrainingChart draws how many methods of each jar and package were trained, and how far.
func TrainingChart(totals TrainingTotals) *diagram.Scene {
	return figures.Draw(func(medium figures.Medium) *diagram.Scene { return trainingChart(totals, medium) })
}

func trainingChart(totals TrainingTotals, medium figures.Medium) *diagram.Scene {
	const nameChars, barWidth, countWidth = 34, 220, 60
	all := totals.All
	scene := &diagram.Scene{Title: "What training saw", Legend: trainingLegend, Subtitle: fmt.Sprintf("%s: %s profiled, %s compiled, %s of them at tier 4",
		words.Count(all.Methods, "method"), words.Number(all.Profiled), words.Number(all.Compiled), words.Number(all.Optimized))}
	columns := len(aot.UnnamedPackage)
	for _, rows := range [][]aot.TrainingTotal{totals.Jars, totals.Packages} {
		for _, row := range rows {
			columns = max(columns, diagram.Text(medium.Shorten(row.Name, nameChars), diagram.Plain).Len())
		}
	}
	chart := newBarChart(scene, columns, barWidth+countWidth)
	section := func(heading string, rows []aot.TrainingTotal, unnamed string, key func(string) diagram.Key) {
		chart.caption(heading, "methods")
		for _, row := range rows {
			name, x := cmp.Or(row.Name, unnamed), chart.left
			chart.row(key(row.Name), name, name)
			for i, n := range []int{row.Optimized, row.Compiled - row.Optimized, row.Methods - row.Compiled} {
				if n > 0 {
					x = chart.bar(x, barWidth*float32(n)/float32(rows[0].Methods), trainingLegend[i].Style)
				}
			}
			chart.figure(x, diagram.Line{{Text: words.Number(row.Methods), Bold: true}})
		}
		chart.bottom += barRowHeight / 2
	}
	section("By jar", totals.Jars, UnknownJar, JarKey)
	section("By package", totals.Packages, aot.UnnamedPackage, PackageKey)
	return scene
}
