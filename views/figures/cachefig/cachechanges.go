package cachefig

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

const (
	maxGrowthRows   = 20
	growthNameChars = 30
	// growthArm is the room on each side of the axis, of which growthLabel is kept for a bar's figure.
	growthArm, growthLabel = 180, 84
)

var (
	grownStyle  = diagram.Style{Shape: diagram.Square, Tone: diagram.Special, Fill: diagram.Solid}
	shrunkStyle = diagram.Style{Shape: diagram.Square, Tone: diagram.Caution, Fill: diagram.Solid}
)

// growthRow is a package, or all those that have no row of their own.
type growthRow struct {
	key          diagram.Key
	name, tip    string
	gained, lost int64
}

// PackageKey returns the key of a package's row in Changes.
func PackageKey(name string) diagram.Key {
	return diagram.Key("package " + cmp.Or(name, aot.UnnamedPackage))
}

// Changes draws the bytes that each package gained or lost between two AOT caches.
func Changes(report compare.Report) *diagram.Scene {
	return figures.Draw(func(medium figures.Medium) *diagram.Scene { return changes(report, medium) })
}

func changes(report compare.Report, medium figures.Medium) *diagram.Scene {
	var packages []compare.Change
	counts := map[compare.Kind]int64{}
	for _, change := range report.Changes {
		switch change.Kind {
		case compare.PackageSizeChanged:
			packages = append(packages, change)
			counts[change.Kind] += change.Delta
		case compare.LinksGained, compare.LinksLost:
			counts[change.Kind] += magnitude(change.Delta)
		default:
			counts[change.Kind]++
		}
	}
	scene := &diagram.Scene{Title: "Changes in the AOT cache", Subtitle: words.Count(report.Classes, "class") + " in both caches"}
	rows, most, columns := growthRows(packages), int64(1), growthNameChars
	for _, row := range rows {
		most = max(most, row.gained, row.lost)
		columns = max(columns, utf8.RuneCountInString(medium.Shorten(row.name, growthNameChars)))
	}
	chart := newBarChart(scene, columns, 2*growthArm)
	gainedAndLost := func(gained, lost compare.Kind) string {
		return words.Number(counts[gained]) + " gained, " + words.Number(counts[lost]) + " lost"
	}
	chart.caption("Classes", gainedAndLost(compare.ClassGained, compare.ClassLost)+", "+words.Number(report.Classes)+" in both")
	if counts[compare.LinksGained]+counts[compare.LinksLost] > 0 {
		chart.caption("Links", gainedAndLost(compare.LinksGained, compare.LinksLost))
	}
	if counts[compare.TrainingGained]+counts[compare.TrainingLost]+counts[compare.TrainingChanged] > 0 {
		chart.caption("Trained methods", gainedAndLost(compare.TrainingGained, compare.TrainingLost)+", "+words.Number(counts[compare.TrainingChanged])+" changed")
	}
	if len(packages) == 0 {
		return scene
	}
	chart.caption("Bytes", words.SignedBytes(counts[compare.PackageSizeChanged])+" over "+words.Count(len(packages), "package"))
	axis, top := chart.left+growthArm, chart.bottom
	length := func(bytes int64) float32 { return max(1, (growthArm-growthLabel)*float32(bytes)/float32(most)) }
	for _, row := range rows {
		chart.row(row.key, row.name, row.tip)
		if row.lost > 0 {
			x, figure := axis-length(row.lost), diagram.Text(words.SignedBytes(-row.lost), diagram.Plain)
			chart.bar(x, length(row.lost), shrunkStyle)
			chart.figure(x-diagram.Measure(figure).W, figure)
		}
		if row.gained > 0 {
			chart.figure(chart.bar(axis, length(row.gained), grownStyle), diagram.Text(words.SignedBytes(row.gained), diagram.Plain))
		}
	}
	scene.AddLine(diagram.Routine, diagram.Thin, diagram.Point{X: axis, Y: top}, diagram.Point{X: axis, Y: chart.bottom})
	scene.Legend = []diagram.LegendEntry{{Label: "− bytes lost", Style: shrunkStyle}, {Label: "+ bytes gained", Style: grownStyle}}
	return scene
}

func magnitude(delta int64) int64 { return max(delta, -delta) }

func growthRows(packages []compare.Change) []growthRow {
	slices.SortStableFunc(packages, func(a, b compare.Change) int { return cmp.Compare(magnitude(b.Delta), magnitude(a.Delta)) })
	var rows []growthRow
	shown := min(len(packages), maxGrowthRows)
	for _, p := range packages[:shown] {
		name := cmp.Or(p.Name, aot.UnnamedPackage)
		rows = append(rows, growthRow{PackageKey(name), name, name + "\n" + p.Before + " → " + p.After, max(p.Delta, 0), max(-p.Delta, 0)})
	}
	if others := packages[shown:]; len(others) > 0 {
		rest := growthRow{name: words.Count(len(others), "more package")}
		for _, p := range others {
			rest.gained, rest.lost = rest.gained+max(p.Delta, 0), rest.lost+max(-p.Delta, 0)
		}
		rows = append(rows, rest)
	}
	return rows
}
