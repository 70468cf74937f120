package cachefig

import (
	"fmt"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

const (
	maxMissRows    = 30
	missChartWidth = 640
)

var (
	hitStyle      = diagram.Style{Shape: diagram.Square, Tone: diagram.Good}
	otherHitStyle = diagram.Style{Shape: diagram.Square, Tone: diagram.Routine}
	missStyle     = diagram.Style{Shape: diagram.Square, Tone: diagram.Trouble, Fill: diagram.Solid}
	appMissStyle  = diagram.Style{Shape: diagram.Square, Tone: diagram.Accent, Fill: diagram.Solid}
	jdkMissStyle  = diagram.Style{Shape: diagram.Square, Tone: diagram.Routine, Fill: diagram.Solid}
)

// missRow is a group of misses, or all those that have no row of their own.
type missRow struct {
	key         diagram.Key
	name, cause string
	missed      int
	style       diagram.Style
}

// MissKey is the key of a group's row in a MissChart.
func MissKey(g aot.MissGroup) diagram.Key {
	return diagram.Key(fmt.Sprintf("%s: %s, %t", g.Origin, g.Label(), g.Own))
}

// MissChart draws a production run's hits, and its misses by origin and cause.
func MissChart(cache *aot.Cache) *diagram.Scene {
	groups := cache.MissGroups()
	return figures.Draw(func(medium figures.Medium) *diagram.Scene { return missChart(cache, groups, medium) })
}

func missChart(cache *aot.Cache, groups []aot.MissGroup, medium figures.Medium) *diagram.Scene {
	scene := &diagram.Scene{Title: "Classes that missed the cache"}
	if len(cache.Loads) == 0 {
		scene.Boxes = []diagram.Box{captionBox("No class loads.", "Run the program with -Xlog:class+load.", 0, missChartWidth)}
		return scene
	}
	scene.Subtitle = "A hit came from an archive; with AOT linking, that doesn't show that the program used it"
	if cache.Use() != aot.Used {
		scene.Subtitle = "The JDK's default archive gives hits too"
	}
	scene.Boxes = hitRateBar(cache)
	rows := missRows(groups)
	if len(rows) == 0 {
		return scene
	}
	const countWidth, leastBars = 280, 120
	most, columns := 0, 0
	for _, row := range rows {
		most, columns = max(most, row.missed), max(columns, min(diagram.Text(row.name, diagram.Plain).Len(), medium.Limit(figures.MaxName)))
	}
	chart := newBarChart(scene, columns, leastBars+countWidth)
	chart.width, chart.bottom = max(chart.width, missChartWidth), scene.Bounds().Bottom()+12
	chart.caption("Misses by origin and cause", "")
	for _, row := range rows {
		chart.row(row.key, row.name, row.name+"\n"+words.Count(row.missed, "class")+" "+row.cause)
		end := chart.bar(chart.left, max(1, (chart.width-chart.left-countWidth)*float32(row.missed)/float32(most)), row.style)
		chart.figure(end, diagram.Line{{Text: words.Number(row.missed), Bold: true}, {Text: " " + row.cause, Tone: diagram.Routine}})
	}
	scene.Legend = figures.LegendFor(scene.Boxes, []diagram.LegendEntry{
		{Label: "application", Style: appMissStyle}, {Label: "JDK", Style: jdkMissStyle}, {Label: "the rest together", Style: mergedCellStyle}, {Label: "all misses", Style: missStyle},
	})
	return scene
}

// HitRate sums up a production run's loads. It gives a rate only if the hits are evidently in the cache.
func HitRate(cache *aot.Cache) (heading, detail string) {
	misses, archive := cache.Misses(), "an archive"
	switch use := cache.Use(); {
	case use == aot.Used:
		heading = "Hit rate " + words.Percent(misses.Hits, misses.Loads)
	case use.IsNo() && misses.Hits > 0:
		heading, archive = "Cache not used", "another archive"
	case use.IsNo():
		heading = "Cache not used"
	default:
		heading = "No sign of a cache"
	}
	return heading, fmt.Sprintf("%s of %s came from %s, %s missed", words.Number(misses.Hits), words.Count(misses.Loads, "class"), archive, words.Number(misses.Loads-misses.Hits))
}

func hitRateBar(cache *aot.Cache) []diagram.Box {
	misses := cache.Misses()
	heading, detail := HitRate(cache)
	boxes := []diagram.Box{captionBox(heading, detail, 0, missChartWidth)}
	rect := diagram.Rect{X: diagram.PaddingX, Y: captionHeight, H: barRowHeight}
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
	if cache.Use() == aot.Used {
		part(misses.Hits, words.Count(misses.Hits, "hit"), hitStyle)
	} else {
		part(misses.Hits, words.Number(misses.Hits)+" of the JDK's", otherHitStyle)
	}
	part(misses.Loads-misses.Hits, words.Count(misses.Loads-misses.Hits, "miss"), missStyle)
	return boxes
}

func missRows(groups []aot.MissGroup) []missRow {
	var rows []missRow
	shown := min(len(groups), maxMissRows)
	for _, g := range groups[:shown] {
		row := missRow{MissKey(g), g.Origin, g.Label(), len(g.Loads), jdkMissStyle}
		if g.Own {
			row.style = appMissStyle
		}
		rows = append(rows, row)
	}
	if others := groups[shown:]; len(others) > 0 {
		rest := missRow{name: words.Count(len(others), "more group"), style: mergedCellStyle}
		for _, g := range others {
			rest.missed += len(g.Loads)
		}
		rows = append(rows, rest)
	}
	return rows
}
