package cachefig

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

const (
	maxMissRows    = 30
	missChartWidth = 600
	missRowHeight  = 22
)

var (
	hitStyle     = diagram.Style{Shape: diagram.Square, Tone: diagram.Good}
	missStyle    = diagram.Style{Shape: diagram.Square, Tone: diagram.Trouble, Fill: diagram.Solid}
	appMissStyle = diagram.Style{Shape: diagram.Square, Tone: diagram.Accent, Fill: diagram.Solid}
	jdkMissStyle = diagram.Style{Shape: diagram.Square, Tone: diagram.Routine, Fill: diagram.Solid}
)

// missRow is a package, or all those that have no row of their own.
type missRow struct {
	key          diagram.Key
	name         string
	missed, hits int
	style        diagram.Style
}

// MissChart draws a production run's hit rate, and its misses by package. A row's key is "package " and its name.
func MissChart(misses aot.Misses) *diagram.Scene {
	return figures.Draw(func(medium figures.Medium) *diagram.Scene { return missChart(misses, medium) })
}

func missChart(misses aot.Misses, medium figures.Medium) *diagram.Scene {
	scene := &diagram.Scene{Title: "Classes that missed the cache"}
	if misses.Loads == 0 {
		scene.Boxes = []diagram.Box{captionBox("No class loads.", "Run the program with -Xlog:class+load.", 0, missChartWidth)}
		return scene
	}
	scene.Subtitle = "A hit came from an archive; with AOT linking, that doesn't show that the program used it"
	scene.Boxes = hitRateBar(misses)
	rows := missRows(misses.Packages)
	if len(rows) == 0 {
		return scene
	}
	top := scene.Bounds().Bottom() + 12
	scene.Boxes = append(scene.Boxes, captionBox("Misses by package", "missed, of those loaded", top, missChartWidth))
	most, columns := 0, 0
	for _, row := range rows {
		most, columns = max(most, row.missed), max(columns, min(diagram.Text(row.name, diagram.Plain).Len(), medium.Limit(figures.MaxName+10)))
	}
	for i, row := range rows {
		scene.Boxes = append(scene.Boxes, row.boxes(top+captionHeight+float32(i)*missRowHeight, columns, most)...)
	}
	scene.Legend = slices.DeleteFunc([]diagram.LegendEntry{{Label: "application", Style: appMissStyle}, {Label: "JDK", Style: jdkMissStyle}, {Label: "other packages together", Style: mergedCellStyle}},
		func(entry diagram.LegendEntry) bool {
			return !slices.ContainsFunc(rows, func(row missRow) bool { return row.style == entry.Style })
		})
	scene.Legend = append(scene.Legend, diagram.LegendEntry{Label: "all misses", Style: missStyle})
	return scene
}

func hitRateBar(misses aot.Misses) []diagram.Box {
	missed := misses.Loads - misses.Hits
	detail := fmt.Sprintf("%s of %s came from an archive, %s missed", words.Number(misses.Hits), words.Count(misses.Loads, "class"), words.Number(missed))
	boxes := []diagram.Box{captionBox("Hit rate "+words.Percent(misses.Hits, misses.Loads), detail, 0, missChartWidth)}
	rect := diagram.Rect{X: diagram.PaddingX, Y: captionHeight, H: missRowHeight}
	part := func(count int, label string, style diagram.Style) {
		if count == 0 {
			return
		}
		rect.X, rect.W = rect.Right(), max(1, (missChartWidth-2*diagram.PaddingX)*float32(count)/float32(misses.Loads))
		box := diagram.Box{Rect: rect, Style: style, Centered: true, Tip: label}
		if len(label) <= columnsIn(rect.W-cellMargin) {
			box.Lines = []diagram.Line{diagram.Text(label, diagram.Plain)}
		}
		boxes = append(boxes, box)
	}
	part(misses.Hits, words.Count(misses.Hits, "hit"), hitStyle)
	part(missed, words.Count(missed, "miss"), missStyle)
	return boxes
}

func missRows(packages []aot.PackageMisses) []missRow {
	var rows []missRow
	shown := min(len(packages), maxMissRows)
	for _, p := range packages[:shown] {
		row := missRow{diagram.Key("package " + p.Name), cmp.Or(p.Name, aot.UnnamedPackage), len(p.Missed), p.Hits, appMissStyle}
		if jvm.InJDK(p.Name + ".") {
			row.style = jdkMissStyle
		}
		rows = append(rows, row)
	}
	if others := packages[shown:]; len(others) > 0 {
		rest := missRow{name: words.Count(len(others), "more package"), style: mergedCellStyle}
		for _, p := range others {
			rest.missed, rest.hits = rest.missed+len(p.Missed), rest.hits+p.Hits
		}
		rows = append(rows, rest)
	}
	return rows
}

// boxes returns the row's name, which spans the chart so that all of the row can be picked, its bar and its count.
func (r missRow) boxes(y float32, columns, most int) []diagram.Box {
	const countWidth, barInset, leastBars = 140, 4, 200
	left := float32(columns)*diagram.CharWidth + 2*diagram.PaddingX
	bar := diagram.Rect{X: left, Y: y + barInset + 1, H: missRowHeight - 2*barInset}
	width := max(missChartWidth, left+leastBars+countWidth)
	bar.W = max(1, (width-left-countWidth)*float32(r.missed)/float32(most))
	loaded, bare := r.missed+r.hits, diagram.Style{Shape: diagram.Bare}
	return []diagram.Box{
		{
			Key: r.key, Rect: diagram.Rect{Y: y, W: width, H: missRowHeight}, Style: bare,
			Lines: []diagram.Line{diagram.Text(diagram.Shorten(r.name, columns), diagram.Plain)},
			Tip:   fmt.Sprintf("%s\n%s of %s missed", r.name, words.Number(r.missed), words.Count(loaded, "class")),
		},
		{Rect: bar, Style: r.style},
		{
			Rect: diagram.Rect{X: bar.Right(), Y: y, W: countWidth, H: missRowHeight}, Style: bare,
			Lines: []diagram.Line{{{Text: words.Number(r.missed), Bold: true}, {Text: " of " + words.Number(loaded), Tone: diagram.Routine}}},
		},
	}
}
