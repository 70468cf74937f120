package timefig

import (
	"maps"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/words"
)

// The measures of a row in a lane, from its top.
const (
	codeTop, codeHeight = 4, 16
	leadMiddle          = 22
	trapSize            = 9
	noCodeSize          = 6
	endSize             = 12
)

// The looks of a lane.
var (
	lowerTierStyle     = diagram.Style{Shape: diagram.Square, Tone: diagram.Routine}
	topTierStyle       = diagram.Style{Shape: diagram.Square, Tone: diagram.Good, Stroke: diagram.Thick}
	osrStyle           = diagram.Style{Shape: diagram.Pill, Tone: diagram.Routine}
	trapStyle          = diagram.Style{Shape: diagram.Diamond, Tone: diagram.Caution, Fill: diagram.Solid}
	deoptStyle         = diagram.Style{Shape: diagram.Pill, Tone: diagram.Trouble, Fill: diagram.Solid}
	recorderStyle      = diagram.Style{Shape: diagram.Pill, Tone: diagram.Routine, Fill: diagram.Hollow}
	retiredStyle       = diagram.Style{Shape: diagram.Square, Tone: diagram.Routine, Fill: diagram.Solid}
	flushedStyle       = diagram.Style{Shape: diagram.Diamond, Tone: diagram.Late, Fill: diagram.Hollow, Stroke: diagram.Thick}
	failedStyle        = diagram.Style{Shape: diagram.Chamfered, Tone: diagram.Trouble, Fill: diagram.Hollow, Stroke: diagram.Thick}
	notCompilableStyle = diagram.Style{Shape: diagram.Square, Tone: diagram.Trouble, Fill: diagram.Solid}
	noCodeStyle        = diagram.Style{Shape: diagram.Diamond, Tone: diagram.Routine, Fill: diagram.Hollow}
	queuedStyle        = diagram.Style{Tone: diagram.Late, Stroke: diagram.Dotted}
	compilingStyle     = diagram.Style{Tone: diagram.Special, Stroke: diagram.Thick}
)

// Legend explains the looks that the log's timeline can have.
func (m *Model) Legend() []diagram.LegendEntry { return m.legend }

func (m *Model) newLegend() (legend []diagram.LegendEntry) {
	topTier, tracks := jit.C2.String(), slices.Collect(maps.Values(m.tracks))
	if slices.ContainsFunc(tracks, func(t *track) bool { return t.Compiler == jit.JVMCI }) {
		topTier = "tier 4"
	}
	entry := func(label string, style diagram.Style, edge bool, occurs func(*track) bool) {
		if slices.ContainsFunc(tracks, occurs) {
			legend = append(legend, diagram.LegendEntry{Label: label, Style: style, Edge: edge})
		}
	}
	entry("tiers 0–3", lowerTierStyle, false, func(t *track) bool { return t.hasCode() && !t.Optimized() })
	entry(topTier, topTierStyle, false, func(t *track) bool { return t.hasCode() && t.Optimized() })
	entry("OSR (%)", osrStyle, false, func(t *track) bool { return t.OSR })
	entry("queued", queuedStyle, true, func(t *track) bool { return t.queued != noTime })
	entry("compiling", compilingStyle, true, func(t *track) bool { return t.started != noTime && t.compiled > t.started })
	entry("trap", trapStyle, false, func(t *track) bool { return len(t.traps) > 0 })
	entry("deoptimized (×n times)", deoptStyle, false, (*track).troubled)
	entry("ended by the recorder's start", recorderStyle, false, func(t *track) bool { return t.deoptimized() && !t.troubled() })
	entry("routine end", retiredStyle, false, func(t *track) bool { return t.Ending != nil && t.Ending.Routine && !t.EndedByFlush() })
	entry("flushed", flushedStyle, false, func(t *track) bool { return t.EndedByFlush() })
	entry("failed", failedStyle, false, func(t *track) bool { return t.State == jit.Failed })
	entry("made no code", noCodeStyle, false, func(t *track) bool { return !t.hasCode() && t.State != jit.Failed })
	if slices.ContainsFunc(m.lives, func(life *jit.Life) bool { return len(life.NotCompilable) > 0 }) {
		legend = append(legend, diagram.LegendEntry{Label: "not compilable", Style: notCompilableStyle})
	}
	return legend
}

// laneDrawing draws one lane, and no more than one thing of a look on each pixel of a row.
type laneDrawing struct {
	*Frame
	lane  *timeLane
	top   float32
	taken map[laneCell]bool
}

type laneCell struct {
	row, left, right int
	style            diagram.Style
}

func (f *Frame) drawLane(lane *timeLane, top float32) {
	d := laneDrawing{f, lane, top, map[laneCell]bool{}}
	d.drawName()
	if !lane.placed {
		f.note(diagram.Rect{X: f.Plot.X, Y: top, W: f.Plot.W, H: laneRowHeight}, "the log gives no time for this method")
		return
	}
	// Later passes lie on top, so that no bar hides a mark.
	for _, pass := range [...]func(*track){d.drawLeads, d.drawCode, d.drawRoutineMarks, d.drawTroubleMarks, d.drawTraps} {
		for i := range lane.tracks {
			if t := &lane.tracks[i]; t.reach.To != noTime && f.Window.overlaps(t.reach.From, f.model.lastSeen(t)) {
				pass(t)
			}
		}
	}
	d.drawNotCompilable()
}

// drawNotCompilable marks where the JVM gave up on compiling the method.
func (d *laneDrawing) drawNotCompilable() {
	for i, at := range d.lane.notCompilableAt {
		if !d.Window.holds(at) {
			continue
		}
		tip := "Made not compilable at " + d.model.momentText(at)
		if reason := d.lane.life.NotCompilable[i].Reason; reason != "" {
			tip += ": " + reason
		}
		// The mark is offset, so that it doesn't hide the failed compilation at the same time.
		r := diagram.Rect{X: min(d.x(at)+endSize/2+2, d.Plot.Right()), Y: d.top + codeTop, W: codeHeight, H: codeHeight}
		d.Scene.Add(diagram.Box{Rect: r, Style: notCompilableStyle, Centered: true, Lines: []diagram.Line{{{Text: "−", Bold: true}}}, Tip: tip})
		d.targets = append(d.targets, timeTarget{r, d.lane.life, nil})
	}
}

// nameLanes names each lane by its method, with parameters only where they tell overloads apart.
func (m *Model) nameLanes() {
	namesakes := make(map[string]int, len(m.lanes))
	for life, lane := range m.lanes {
		lane.name = words.ShortName(life.Method)
		namesakes[lane.name]++
	}
	for life, lane := range m.lanes {
		if namesakes[lane.name] > 1 {
			lane.name = words.JavaName(life.Method)
		}
	}
}

// label returns the lane's name and the count of its deoptimizations, in at most so many columns.
func (l *timeLane) label(columns int) diagram.Line {
	deopts := diagram.Text("", diagram.Trouble)
	if l.life.Deopts > 0 {
		deopts[0].Text, deopts[0].Bold = " ×"+words.Number(l.life.Deopts), true
	}
	return append(diagram.Text(words.Fit(l.name, columns-deopts.Len()), diagram.Plain), deopts...)
}

func (d *laneDrawing) drawName() {
	r := diagram.Rect{X: 3, Y: d.top + 2, W: d.Plot.X - 3 - diagram.PaddingX, H: laneRowHeight - 4}
	columns := int((r.W - diagram.PaddingX) / diagram.CharWidth)
	tip := words.FullJavaName(d.lane.life.Method) + "\n" + words.Count(len(d.lane.tracks), "compilation")
	if d.lane.life.Deopts > 0 {
		tip += ", " + words.Count(d.lane.life.Deopts, "deoptimization")
	}
	d.Scene.Add(diagram.Box{Key: d.lane.key, Rect: r, Style: diagram.Style{Shape: diagram.Bare}, Tip: tip, Lines: []diagram.Line{d.lane.label(columns)}})
	if d.lane.osrRow < d.lane.rows {
		d.caption(d.top+float32(d.lane.osrRow)*laneRowHeight, laneRowHeight, diagram.Text("  └ OSR", diagram.Routine), "")
	}
	r.H = d.model.heightOf(d.lane.life) - 4
	d.targets = append(d.targets, timeTarget{r, d.lane.life, nil})
}

// claim reserves the pixels from left to right for a style. It reports false if that style is already drawn there.
func (d *laneDrawing) claim(t *track, left, right float32, style diagram.Style) bool {
	cell := laneCell{t.row, int(left), int(right), style}
	free := !d.taken[cell] || t.Version == d.picked
	d.taken[cell] = true
	return free
}

func (d *laneDrawing) rowTop(t *track) float32 { return d.top + float32(t.row)*laneRowHeight }

// put adds a box that picks the version.
func (d *laneDrawing) put(t *track, box diagram.Box) {
	d.Scene.Add(box)
	d.targets = append(d.targets, timeTarget{box.Rect, d.lane.life, t.Version})
}

func (d *laneDrawing) drawLeads(t *track) {
	y := d.rowTop(t) + leadMiddle
	lead := func(from, to float64, style diagram.Style) {
		left, right := d.x(from), d.x(to)
		if from != noTime && right-left >= 1 && d.claim(t, left, right, style) {
			d.Scene.AddLine(style.Tone, style.Stroke, diagram.Point{X: left, Y: y}, diagram.Point{X: right, Y: y})
			d.targets = append(d.targets, timeTarget{diagram.Rect{X: left, Y: y - 2, W: right - left, H: 4}, d.lane.life, t.Version})
		}
	}
	if t.started == noTime {
		lead(t.queued, t.compiled, queuedStyle)
		return
	}
	lead(t.queued, t.started, queuedStyle)
	lead(t.started, t.compiled, compilingStyle)
}

func (d *laneDrawing) drawCode(t *track) {
	from, to := t.compiled, d.model.lastSeen(t)
	style := lowerTierStyle
	if t.Optimized() {
		style = topTierStyle
	}
	if t.OSR {
		style.Shape = osrStyle.Shape
	}
	if from == noTime { // the log lacks the compilation, so the bar shows only when the code is known to have existed
		from, style.Stroke = t.reach.From, diagram.Dashed
	}
	left, right := d.x(from), d.x(to)
	if !t.hasCode() || !d.Window.overlaps(from, to) || !d.claim(t, left, right, style) {
		return
	}
	r := diagram.Rect{X: left, Y: d.rowTop(t) + codeTop, W: max(right-left, 2), H: codeHeight}
	d.put(t, diagram.Box{Key: t.key, Rect: r, Style: style, Lines: codeLabel(t, style.Tone, r.W), Tip: d.model.versionTip(t)})
}

// codeLabel returns the longest name of the version that fits in the width, clear of the marks at the bar's ends.
func codeLabel(t *track, tone diagram.Tone, width float32) []diagram.Line {
	kind := words.ShortKind(t.Compilation)
	_, tier, _ := strings.Cut(kind, " ")
	for _, text := range [...]string{strings.TrimSpace(kind + " " + words.CompileID(t.Compilation)), kind, tier} {
		if text != "" && float32(len(text))*diagram.CharWidth+endSize+2 <= width {
			return []diagram.Line{{{Text: text, Tone: tone, Bold: t.Optimized()}}}
		}
	}
	return nil
}

// mark draws a sign on the middle of the version's row. It has the version's key if it stands in for the bar.
func (d *laneDrawing) mark(t *track, at float64, size diagram.Size, style diagram.Style, sign string) {
	x := d.x(at)
	if !d.Window.holds(at) || !d.claim(t, x, x, style) {
		return
	}
	box := diagram.Box{
		Rect:  diagram.Rect{X: x - size.W/2, Y: d.rowTop(t) + codeTop + (codeHeight-size.H)/2, W: size.W, H: size.H},
		Style: style, Centered: true, Lines: []diagram.Line{{{Text: sign, Tone: style.Tone, Bold: true}}}, Tip: d.model.versionTip(t),
	}
	if !t.hasCode() {
		box.Key = t.key
	}
	if style == noCodeStyle { // at the end of its lead, clear of the label of the code that runs meanwhile
		box.Rect.Y = d.rowTop(t) + leadMiddle - size.H/2
	}
	d.put(t, box)
}

func (d *laneDrawing) drawRoutineMarks(t *track) {
	switch {
	case !t.hasCode() && t.State != jit.Failed:
		d.mark(t, t.compiled, diagram.Size{W: noCodeSize, H: noCodeSize}, noCodeStyle, "")
	case t.EndedByFlush():
		d.mark(t, t.ended, diagram.Size{W: endSize, H: endSize}, flushedStyle, "")
	case !t.deoptimized():
		d.mark(t, t.ended, diagram.Size{W: 2, H: codeHeight + 2}, retiredStyle, "")
	}
}

func (d *laneDrawing) drawTroubleMarks(t *track) {
	switch {
	case t.State == jit.Failed:
		d.mark(t, t.compiled, diagram.Size{W: codeHeight, H: codeHeight}, failedStyle, "!")
	case t.troubled():
		d.mark(t, t.ended, diagram.Size{W: endSize, H: endSize}, deoptStyle, "×")
	case t.deoptimized():
		d.mark(t, t.ended, diagram.Size{W: endSize, H: endSize}, recorderStyle, "×")
	}
}

// drawTraps draws one mark for all the traps that fired within half a mark's width. A burst gets a wider mark, with
// its count, so that a storm doesn't pass for one trap.
func (d *laneDrawing) drawTraps(t *track) {
	const burst, burstWidth = 10, 52
	for rest := trapsWithin(t.traps, d.Window); len(rest) > 0; {
		first := rest[0].at
		x, style := d.x(first), trapStyle
		run := trapsWithin(rest, Range{first, first + d.lengthOf(trapSize/2)})
		box := diagram.Box{Rect: diagram.Rect{X: x - trapSize/2.0, Y: d.rowTop(t) - 1, W: trapSize, H: trapSize}}
		if len(run) >= burst {
			run = trapsWithin(rest, Range{first, first + d.lengthOf(burstWidth)})
			count := diagram.Text(words.Number(len(run)), style.Tone)
			width := max(diagram.Measure(count).W, d.x(run[len(run)-1].at)-x)
			box.Rect = diagram.Rect{X: min(x, d.Plot.Right()-width), Y: d.rowTop(t) + codeTop, W: width, H: codeHeight}
			box.Lines, box.Centered, style.Shape = []diagram.Line{count}, true, diagram.Chamfered
		}
		if rest = rest[len(run):]; d.claim(t, x, x, style) {
			box.Style, box.Tip = style, d.model.trapTip(t, run, d.library)
			d.put(t, box)
		}
	}
}
