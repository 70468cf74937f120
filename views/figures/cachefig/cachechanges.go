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
	y, axis := float32(0), float32(columns)*diagram.CharWidth+2*diagram.PaddingX+growthArm
	caption := func(heading, detail string) {
		scene.Boxes = append(scene.Boxes, captionBox(heading, detail, y, axis+growthArm))
		y += captionHeight
	}
	gainedAndLost := func(gained, lost compare.Kind) string {
		return words.Number(counts[gained]) + " gained, " + words.Number(counts[lost]) + " lost"
	}
	caption("Classes", gainedAndLost(compare.ClassGained, compare.ClassLost)+", "+words.Number(report.Classes)+" in both")
	if counts[compare.LinksGained]+counts[compare.LinksLost] > 0 {
		caption("Links", gainedAndLost(compare.LinksGained, compare.LinksLost))
	}
	if counts[compare.TrainingGained]+counts[compare.TrainingLost]+counts[compare.TrainingChanged] > 0 {
		caption("Trained methods", gainedAndLost(compare.TrainingGained, compare.TrainingLost)+", "+words.Number(counts[compare.TrainingChanged])+" changed")
	}
	if len(packages) == 0 {
		return scene
	}
	caption("Bytes", words.SignedBytes(counts[compare.PackageSizeChanged])+" over "+words.Count(len(packages), "package"))
	top := y
	for _, row := range rows {
		scene.Boxes = append(scene.Boxes, row.boxes(y, axis, columns, most)...)
		y += missRowHeight
	}
	scene.Edges = []diagram.Edge{{From: diagram.NoBox, To: diagram.NoBox, Tone: diagram.Routine, Points: []diagram.Point{{X: axis, Y: top}, {X: axis, Y: y}}}}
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

// boxes returns the row's name, which spans the chart so that all of the row can be picked, and its bars with their figures.
func (r growthRow) boxes(y, axis float32, columns int, most int64) []diagram.Box {
	bare := diagram.Style{Shape: diagram.Bare}
	boxes := []diagram.Box{{
		Key: r.key, Rect: diagram.Rect{Y: y, W: axis + growthArm, H: missRowHeight}, Style: bare, Tip: r.tip,
		Lines: []diagram.Line{diagram.Text(diagram.Shorten(r.name, columns), diagram.Plain)},
	}}
	for _, delta := range []int64{-r.lost, r.gained} {
		if delta == 0 {
			continue
		}
		figure := diagram.Text(words.SignedBytes(delta), diagram.Plain)
		length := max(1, (growthArm-growthLabel)*float32(magnitude(delta))/float32(most))
		bar := diagram.Box{Rect: diagram.Rect{X: axis, Y: y + 5, W: length, H: missRowHeight - 8}, Style: grownStyle}
		label := diagram.Rect{X: bar.Rect.Right(), Y: y, W: diagram.Measure(figure).W, H: missRowHeight}
		if delta < 0 {
			bar.Rect.X, bar.Style = axis-length, shrunkStyle
			label.X = bar.Rect.X - label.W
		}
		boxes = append(boxes, bar, diagram.Box{Rect: label, Style: bare, Lines: []diagram.Line{figure}})
	}
	return boxes
}
