package cachefig

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/layout"
	"github.com/hotlens/hotlens/views/words"
)

const (
	// Cells below these areas are merged. The application's classes get the lower limit where they are the smaller part.
	leastCellArea, leastNestedArea, leastAppArea = 1000, 1200, 40
	// A cell shows its children from this size on.
	leastGroupWidth, leastGroupHeight, leastGroupArea = 90, 70, 12_000
	// cellMargin is what a cell keeps free of text, on both sides together.
	cellMargin = 4
	// An export is at least this big, however small the window is.
	leastExportWidth, leastExportHeight = 960, 600
)

var (
	appCellStyle     = diagram.Style{Shape: diagram.Square, Tone: diagram.Accent, Fill: diagram.Solid}
	mixedCellStyle   = diagram.Style{Shape: diagram.Square, Tone: diagram.Accent, Fill: diagram.Hollow, Stroke: diagram.Thick}
	jdkCellStyle     = diagram.Style{Shape: diagram.Square, Tone: diagram.Routine}
	unownedCellStyle = diagram.Style{Shape: diagram.Square, Tone: diagram.Special}
	mergedCellStyle  = diagram.Style{Shape: diagram.Square, Tone: diagram.Routine, Fill: diagram.Hollow, Stroke: diagram.Dotted}
)

// Treemap draws a map's regions, and below them two levels of what takes the space at a node of its Usage. A box's
// key is its node's Path. The cell of the items too small to draw has their parent's, or none at the top level.
func Treemap(m *aot.Map, at *aot.Usage, size diagram.Size) *diagram.Scene {
	return figures.Draw(func(medium figures.Medium) *diagram.Scene { return drawTreemap(m, at, size, medium) })
}

func drawTreemap(m *aot.Map, at *aot.Usage, size diagram.Size, medium figures.Medium) *diagram.Scene {
	root := at
	for root.Parent != nil {
		root = root.Parent
	}
	t := treemap{total: root.Bytes, appStyle: appCellStyle, medium: medium}
	if medium == figures.Export {
		size.W = max(size.W, leastExportWidth, diagram.Measure(diagram.Text(at.FullName, diagram.Plain)).W+1)
		size.H = max(size.H, leastExportHeight)
	}
	if at.AppBytes*4 > at.Bytes { // that much solid colour would glare
		t.appStyle.Fill = diagram.Tinted
	}
	var top float32
	t.boxes, top = regionBar(m.Regions, size.W)
	scene := &diagram.Scene{Title: "What takes the space in " + cmp.Or(m.Archive, "the "+m.Kind.String())}
	if at.Bytes == 0 {
		scene.Subtitle = "The map gives no sizes of assets"
		t.boxes = append(t.boxes, captionBox("No sizes of assets.", "-Xlog:aot+map=debug adds them (cds+map up to JDK 24).", top, size.W))
		scene.Boxes = t.boxes
		return scene
	}
	heading, amount := "Assets", words.Bytes(at.Bytes)+" in "+words.Count(at.Assets, "asset")
	scene.Subtitle = "Bytes by package and class"
	if at != root {
		heading, amount = at.FullName, amount+", "+t.share(at.Bytes)
		scene.Subtitle = "Inside " + at.FullName
	} else if at.AppBytes > 0 {
		amount += "; " + words.Bytes(at.AppBytes) + " in the application's classes"
	}
	if m.Production {
		scene.Subtitle += ". A production run's map lists only what the classes lead to"
	}
	t.boxes = append(t.boxes, captionBox(heading, amount, top, size.W))
	top += captionHeight
	if area := (diagram.Rect{Y: top, W: size.W, H: size.H - top}); area.W > 0 && area.H > 0 {
		t.fill(at, area, false)
	}
	scene.Boxes, scene.Legend = slices.Concat(t.boxes, t.footnoteBoxes(size)), t.legend()
	return scene
}

type treemap struct {
	total    int64
	appStyle diagram.Style
	boxes    []diagram.Box
	styles   []diagram.Style // of the cells
	medium   figures.Medium
	// footnotes name the cells of an export that have no room for their whole names.
	footnotes []diagram.Line
}

// fill divides an area among a node's children.
func (t *treemap) fill(parent *aot.Usage, area diagram.Rect, nested bool) {
	least := float32(leastCellArea)
	if nested {
		least = leastNestedArea
	}
	shown, merged := splitByArea(parent, area.W*area.H, least)
	weights := make([]int64, len(shown), len(shown)+1)
	rest := parent.Bytes
	for i, node := range shown {
		weights[i], rest = node.Bytes, rest-node.Bytes
	}
	if rest > 0 {
		weights = append(weights, rest)
	}
	rects := wideCells(weights, area)
	for i, node := range shown {
		t.node(node, rects[i], nested)
	}
	if rest > 0 {
		box := diagram.Box{Style: mergedCellStyle, Tip: t.mergedTip(parent, merged, rest)}
		if nested {
			box.Key = diagram.Key(parent.Path)
		}
		t.cell(box, rects[len(shown)], diagram.Span{Text: words.Number(len(merged)) + " more"}, "", rest)
	}
}

// wideCells lays cells out in a squeezed area and stretches them back, since names need width more than height.
func wideCells(weights []int64, area diagram.Rect) []diagram.Rect {
	const stretch = 2
	rects := layout.Treemap(weights, diagram.Rect{Y: area.Y, W: area.W / stretch, H: area.H})
	for i := range rects {
		rects[i].X, rects[i].W = area.X+rects[i].X*stretch, rects[i].W*stretch
	}
	return rects
}

// splitByArea returns the children that get a cell, and those that share one. A leaf stands for itself.
func splitByArea(parent *aot.Usage, area, least float32) (shown, merged []*aot.Usage) {
	if len(parent.Children) == 0 {
		return []*aot.Usage{parent}, nil
	}
	areaOf := func(bytes int64) float32 { return area * float32(bytes) / float32(parent.Bytes) }
	appIsRare := parent.AppBytes*10 < parent.Bytes
	for _, child := range parent.Children {
		if areaOf(child.Bytes) >= least || appIsRare && areaOf(child.AppBytes) >= leastAppArea {
			shown = append(shown, child)
		} else if child.Bytes > 0 {
			merged = append(merged, child)
		}
	}
	if len(merged) == 1 {
		return append(shown, merged[0]), nil
	}
	if len(shown) == 0 && least == leastCellArea { // thousands of like size: better small cells than none
		count := min(len(merged), int(area/least))
		return merged[:count], merged[count:]
	}
	return shown, merged
}

func (t *treemap) node(node *aot.Usage, rect diagram.Rect, nested bool) {
	box := diagram.Box{Key: diagram.Key(node.Path), Style: t.style(node), Tip: t.tip(node)}
	if nested || len(node.Children) == 0 || rect.W < leastGroupWidth || rect.H < leastGroupHeight || rect.W*rect.H < leastGroupArea {
		name := diagram.Span{Text: node.Name, Bold: node.Kind == aot.PackageUsage}
		if node.Kind == aot.PackageUsage && len(node.FullName) <= columnsIn(rect.W-2*cellMargin) {
			name.Text = node.FullName
		}
		t.cell(box, rect, name, node.FullName, node.Bytes)
		return
	}
	box.Rect, box.Backdrop, box.Fill, box.Stroke = withGutter(rect), true, diagram.Tinted, diagram.Thin
	box.Lines = captionBox(node.Name, words.Bytes(node.Bytes), 0, box.Rect.W).Lines
	if t.medium == figures.Export && box.Lines[0][0].Text != node.Name {
		box.Lines = t.footnote(node.FullName, node.Bytes, columnsIn(leastGroupWidth))
	}
	if box.Tone == diagram.Accent {
		box.Lines[0][0].Tone = diagram.Accent
	}
	t.boxes = append(t.boxes, box)
	const heading = captionHeight - diagram.PaddingY
	inner := box.Rect.Grow(-2)
	inner.Y, inner.H = inner.Y+heading, inner.H-heading
	t.fill(node, inner, true)
}

func (t *treemap) cell(box diagram.Box, rect diagram.Rect, name diagram.Span, fullName string, bytes int64) {
	box.Rect, box.Centered = withGutter(rect), true
	columns, rows := columnsIn(box.Rect.W-cellMargin), int(box.Rect.H/diagram.LineHeight)
	if t.medium == figures.Screen || wrapsWhole(name.Text, columns, rows) {
		box.Lines = cellLabel(name, words.Bytes(bytes), columns, rows)
	} else if fullName != "" && rows > 0 {
		box.Lines = t.footnote(fullName, bytes, columns)
	}
	t.boxes = append(t.boxes, box)
	if !slices.Contains(t.styles, box.Style) {
		t.styles = append(t.styles, box.Style)
	}
}

// footnote returns a number for a cell to show in place of its name, or nil if even that doesn't fit.
func (t *treemap) footnote(name string, bytes int64, columns int) []diagram.Line {
	number := fmt.Sprintf("[%d]", len(t.footnotes)+1)
	label := number
	if len(label) > columns {
		label = strings.Trim(number, "[]")
	}
	if len(label) > columns {
		return nil
	}
	t.footnotes = append(t.footnotes, diagram.Line{{Text: fmt.Sprintf("%5s %s", number, name)}, {Text: " " + words.Bytes(bytes), Tone: diagram.Routine}})
	return []diagram.Line{diagram.Text(label, diagram.Plain)}
}

// footnoteBoxes lists the footnotes in columns below a treemap of the size.
func (t *treemap) footnoteBoxes(size diagram.Size) (boxes []diagram.Box) {
	width := diagram.Measure(t.footnotes...).W
	columns := max(1, int(size.W/width))
	for lines := range slices.Chunk(t.footnotes, max(1, (len(t.footnotes)+columns-1)/columns)) {
		boxes = append(boxes, diagram.LabelAt(float32(len(boxes))*width, size.H+diagram.PaddingY, lines...))
	}
	return boxes
}

func withGutter(rect diagram.Rect) diagram.Rect { return rect.Grow(-min(1, rect.W/8, rect.H/8)) }

func (t *treemap) style(node *aot.Usage) diagram.Style {
	switch {
	case node.Kind == aot.UnownedUsage:
		return unownedCellStyle
	case node.AppBytes == node.Bytes:
		return t.appStyle
	case node.AppBytes > 0:
		return mixedCellStyle
	}
	return jdkCellStyle
}

func (t *treemap) legend() []diagram.LegendEntry {
	return slices.DeleteFunc([]diagram.LegendEntry{
		{Label: "application", Style: t.appStyle},
		{Label: "partly application", Style: mixedCellStyle},
		{Label: "JDK", Style: jdkCellStyle},
		{Label: "belongs to no class", Style: unownedCellStyle},
		{Label: "too small to draw", Style: mergedCellStyle},
	}, func(entry diagram.LegendEntry) bool { return !slices.Contains(t.styles, entry.Style) })
}

func (t *treemap) share(bytes int64) string {
	if percent := 100 * float64(bytes) / float64(t.total); percent >= 0.01 {
		return fmt.Sprintf("%.2f%% of all", percent)
	}
	return "<0.01% of all"
}

func (t *treemap) tip(node *aot.Usage) string {
	return fmt.Sprintf("%s\n%s in %s, %s", node.FullName, words.Bytes(node.Bytes), words.Count(node.Assets, "asset"), t.share(node.Bytes))
}

func (t *treemap) mergedTip(parent *aot.Usage, merged []*aot.Usage, bytes int64) string {
	const listed = 5
	lines := []string{fmt.Sprintf("%s more in %s\n%s, %s", words.Number(len(merged)), parent.FullName, words.Bytes(bytes), t.share(bytes))}
	for _, node := range merged[:min(listed, len(merged))] {
		lines = append(lines, "  "+node.Name+"  "+words.Bytes(node.Bytes))
	}
	if len(merged) > listed {
		lines = append(lines, "  …")
	}
	return strings.Join(lines, "\n")
}

// cellLabel fits a name, and if there is room a size, into a cell. It leaves out a name cut beyond recognition.
func cellLabel(name diagram.Span, size string, columns, rows int) []diagram.Line {
	const leastColumns = 6
	parts := wrapName(name.Text, columns)
	if rows < 1 || columns < leastColumns && !wrapsWhole(name.Text, columns, rows) {
		return nil
	}
	switch last := len(parts) - 1; {
	case last < rows:
	case rows == 1 && strings.LastIndexByte(name.Text, '$') > 0:
		parts = []string{"…" + name.Text[strings.LastIndexByte(name.Text, '$'):]}
	case rows == 1:
		parts = []string{name.Text}
	default: // the last word tells nested classes apart
		parts = append(parts[:rows-1], parts[last])
		parts[rows-2] += "…"
	}
	var lines []diagram.Line
	for _, part := range parts {
		lines = append(lines, diagram.Line{{Text: part, Bold: name.Bold}}.Clip(columns))
	}
	if len(lines) < rows && len(size) <= columns {
		lines = append(lines, diagram.Text(size, diagram.Routine))
	}
	return lines
}

func wrapsWhole(name string, columns, rows int) bool {
	parts := wrapName(name, columns)
	return len(parts) <= rows && !slices.ContainsFunc(parts, func(part string) bool { return utf8.RuneCountInString(part) > columns })
}

// wrapName breaks a name between its words, as in "Concurrent", "HashMap". A word that is too long gets its own line.
func wrapName(name string, columns int) []string {
	var parts []string
	letters := []rune(name)
	start, word := 0, 0
	for i := 1; i <= len(letters); i++ {
		if i < len(letters) && !startsWord(letters[i-1], letters[i]) {
			continue
		}
		if i-start > columns && word > start {
			parts, start = append(parts, strings.TrimSpace(string(letters[start:word]))), word
		}
		word = i
	}
	return append(parts, strings.TrimSpace(string(letters[start:])))
}

func startsWord(before, r rune) bool {
	return r == ' ' || before == '.' || before != '$' && r == '$' || unicode.IsLower(before) && unicode.IsUpper(r)
}
