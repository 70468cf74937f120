package timefig

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

// VersionKey returns the key of a version in its method's story.
func VersionKey(v *jit.Version) diagram.Key { return diagram.Key(fmt.Sprintf("v%d", v.ID)) }

// EndingKey returns the key of the box that tells what became of a version.
func EndingKey(v *jit.Version) diagram.Key { return VersionKey(v) + " end" }

// IDOf returns the compile id in a VersionKey or an EndingKey.
func IDOf(key diagram.Key) (id int, ok bool) {
	_, err := fmt.Sscanf(string(key), "v%d", &id)
	return id, err == nil
}

var (
	optimizedStyle = diagram.Style{Tone: diagram.Accent}
	routineEnd     = diagram.Style{Tone: diagram.Routine, Shape: diagram.Square, Fill: diagram.Hollow, Stroke: diagram.Dotted}
	troubledEnd    = diagram.Style{Tone: diagram.Trouble, Shape: diagram.Square, Stroke: diagram.Thick}
	noEnd          = diagram.Style{Tone: diagram.Good, Shape: diagram.Chamfered}
	trappingEnd    = diagram.Style{Tone: diagram.Caution, Shape: diagram.Chamfered, Stroke: diagram.Thick}
)

// storyChars is the most characters in a line of a story on the screen.
const storyChars = 52

// Story draws a method's versions from the first down, each with what it inlined differently and what ended it.
// The library, which may be nil, gives the source lines of traps and calls.
func Story(life *jit.Life, library *classes.Library) *diagram.Scene {
	return FoldedStory(life, Folds(life), library)
}

// FoldedStory is a Story with some Folds.
func FoldedStory(life *jit.Life, folds []Fold, library *classes.Library) *diagram.Scene {
	return figures.Draw(func(medium figures.Medium) *diagram.Scene { return story(life, folds, library, medium) })
}

func story(life *jit.Life, folds []Fold, library *classes.Library, medium figures.Medium) *diagram.Scene {
	scene := &diagram.Scene{
		Title:    "The life of " + words.FullName(life.Method),
		Subtitle: words.Count(len(life.Versions), "compilation") + ", " + words.Count(life.Deopts, "deoptimization") + ", " + words.Count(life.Traps, "trap") + " logged",
	}
	if slices.ContainsFunc(life.Versions, func(v *jit.Version) bool { return v.Recorded }) {
		scene.Subtitle = words.Count(len(life.Versions), "compilation") + " recorded; invalidations are inferred, and some go unseen"
	}
	var legend figures.Legend
	width, folded := float32(0), 0
	for i := 0; i < len(life.Versions); {
		var version, end diagram.Box
		if v := life.Versions[i]; len(folds) > 0 && folds[0][0] == v {
			version, end = folds[0].boxes(medium)
			legend.Use("folded versions", foldStyle, false)
			i, folded, folds = i+len(folds[0]), folded+len(folds[0]), folds[1:]
		} else {
			version, end = versionBox(v, life.Versions[:i], library, medium), endingBox(v, library, &legend, medium)
			if version.Style == optimizedStyle {
				legend.Use("optimizing compiler", optimizedStyle, false)
			}
			i++
		}
		width = max(width, diagram.Measure(version.Lines...).W)
		scene.Add(version, end)
	}
	if folded > 0 {
		scene.Subtitle += "; " + words.Count(folded, "version") + " folded"
	}
	y := float32(0)
	for i := 0; i < len(scene.Boxes); i += 2 {
		version, end := &scene.Boxes[i], &scene.Boxes[i+1]
		size := diagram.Measure(end.Lines...)
		version.Rect = diagram.Rect{Y: y, W: width, H: diagram.Measure(version.Lines...).H}
		end.Rect = diagram.Rect{X: width + 28, Y: y, W: size.W + 4, H: size.H}
		level := y + diagram.PaddingY + diagram.LineHeight/2
		scene.Edges = append(scene.Edges, diagram.Edge{From: i, To: i + 1, Tone: end.Tone, Arrow: true, Points: []diagram.Point{{X: width, Y: level}, {X: end.Rect.X, Y: level}}})
		if i > 0 {
			above := scene.Boxes[i-2].Rect
			scene.Edges = append(scene.Edges, diagram.Edge{From: i - 2, To: i, Tone: diagram.Routine, Arrow: true, Points: []diagram.Point{{X: 24, Y: above.Bottom()}, {X: 24, Y: y}}})
		}
		y = max(version.Rect.Bottom(), end.Rect.Bottom()) + 16
	}
	scene.Legend = legend
	return scene
}

func versionBox(v *jit.Version, earlier []*jit.Version, library *classes.Library, medium figures.Medium) diagram.Box {
	box := diagram.Box{Key: VersionKey(v), Style: figures.ContextStyle, Lines: []diagram.Line{{{Text: words.CompileID(v.Compilation) + " " + words.Kind(v.Compilation), Bold: true}}}}
	if v.Compiler > jit.C1 {
		box.Style = optimizedStyle
	}
	if v.Started != jit.Unknown {
		box.Lines[0] = append(box.Lines[0], diagram.Span{Text: " at " + words.Uptime(v.Started), Tone: diagram.Routine})
	}
	other, changes := InlinedDifferently(v, earlier, library)
	switch {
	case other != nil && len(changes) > 0:
		box.Lines = append(box.Lines, diagram.Text("against "+words.CompileID(other.Compilation)+":", diagram.Routine))
	case other != nil && v.Tree.Tally().Total() > 0:
		box.Lines = append(box.Lines, diagram.Text("inlines as "+words.CompileID(other.Compilation)+" did", diagram.Routine))
	case v.Tree != nil && v.Tree.Tally().Total() > 0:
		box.Lines = append(box.Lines, diagram.Text(words.TreeTally(v.Tree), diagram.Routine))
	}
	const most = 4
	for _, change := range changes[:min(most, len(changes))] {
		box.Lines = append(box.Lines, diagram.Text(medium.Fit(change.Text, storyChars+4), change.Tone))
	}
	if len(changes) > most {
		box.Lines = append(box.Lines, diagram.Text("and "+words.Count(len(changes)-most, "more change"), diagram.Routine))
	}
	return box
}

// InlinedDifferently compares a version's tree with that of the latest earlier version that was installed, has a
// certain tree and is OSR if this one is, from the same compiler if possible. Other is nil if there is nothing to compare.
func InlinedDifferently(v *jit.Version, earlier []*jit.Version, library *classes.Library) (other *jit.Version, changes []diagram.Span) {
	sure := func(v *jit.Version) bool { return v.Tree != nil && v.Tree.Uncertain == "" && v.State == jit.Installed }
	for _, candidate := range slices.Backward(earlier) {
		if !sure(v) || other != nil && other.Compiler == v.Compiler {
			break
		}
		if sure(candidate) && candidate.OSR == v.OSR && (other == nil || candidate.Compiler == v.Compiler) {
			other = candidate
		}
	}
	if other == nil {
		return nil, nil
	}
	var visit func(pairs []jit.CallPair, before, after jit.Path)
	visit = func(pairs []jit.CallPair, before, after jit.Path) {
		for _, pair := range pairs {
			before, after := append(slices.Clip(before), pair.BeforeIndex), append(slices.Clip(after), pair.AfterIndex)
			c, path := v, after
			if pair.After == nil {
				c, path = other, before
			}
			site, _ := c.Site(path)
			name := site.Call.Callee.Short() + " " + words.CallSite(library, nil, site)
			was, is := pair.Before != nil && !pair.Before.Remains(), pair.After != nil && !pair.After.Remains()
			switch {
			case was && is:
				visit(pair.Calls, before, after)
			case is:
				changes = append(changes, diagram.Span{Text: "+ inlines " + name, Tone: diagram.Good})
			case was && pair.After != nil:
				changes = append(changes, diagram.Span{Text: "− now calls " + name, Tone: diagram.Trouble})
			case was:
				changes = append(changes, diagram.Span{Text: "− leaves out " + name, Tone: diagram.Routine})
			case pair.Before == nil:
				changes = append(changes, diagram.Span{Text: "+ calls " + name, Tone: diagram.Caution})
			}
		}
	}
	visit(jit.PairCalls(other.Tree.Calls, v.Tree.Calls), nil, nil)
	return other, changes
}

func endingBox(v *jit.Version, library *classes.Library, legend *figures.Legend, medium figures.Medium) diagram.Box {
	box := diagram.Box{Key: EndingKey(v)}
	say := func(text string, tone diagram.Tone) {
		box.Lines = append(box.Lines, diagram.Line{{Text: medium.Fit(text, storyChars), Tone: tone, Bold: len(box.Lines) == 0}})
	}
	look := func(label string, style diagram.Style) {
		box.Style = style
		legend.Use(label, style, false)
	}
	ending := v.Ending
	switch {
	case v.State == jit.Failed:
		look("trouble", troubledEnd)
		say("✗ failed", diagram.Trouble)
		say(v.Failure, diagram.Plain)
	case ending == nil && v.State != jit.Installed && len(v.Traps) == 0:
		look("routine", routineEnd)
		say(v.State.String(), diagram.Routine)
	case ending == nil && v.Flush != nil:
		look("routine", routineEnd)
		say(words.FlushReason(v.Flush), diagram.Routine)
		if v.Flush.Time != jit.Unknown {
			say("at "+words.Uptime(v.Flush.Time), diagram.Routine)
		}
	case ending == nil && len(v.Traps) > 0:
		look(words.NoEnd(v)+", and trapping", trappingEnd)
		say("! "+words.NoEnd(v), diagram.Caution)
	case v.FateUnknown:
		look(words.NoEnd(v), foldStyle)
		say("? "+words.NoEnd(v), diagram.Routine)
	case ending == nil:
		look(words.NotInvalidated, noEnd)
		say("✓ "+words.NotInvalidated, diagram.Good)
	case words.EndingTone(ending) == diagram.Routine:
		look("routine", routineEnd)
		say(words.EndingText(ending), diagram.Routine)
		if ending.Successor != nil {
			say("replaced by "+words.CompileID(ending.Successor.Compilation), diagram.Routine)
		}
	default:
		look("trouble", troubledEnd)
		say("✗ "+words.EndingText(ending), diagram.Trouble)
	}
	if ending != nil && ending.Dependency != nil {
		say(strings.TrimSpace(ending.Dependency.Type+" broken by"), diagram.Plain)
		say(words.Breaker(ending, words.ShortClass), diagram.Plain)
	}
	if ending != nil && ending.ByFlightRecorder() {
		say(words.FlightRecorderStart, diagram.Plain)
	}
	const mostSites = 3
	sites := v.TrapSites()
	for _, site := range sites[:min(mostSites, len(sites))] {
		say(fmt.Sprintf("%s / %s ×%d", site.Reason, site.Action, site.Count), diagram.Plain)
		if len(site.Frames) == 0 {
			continue
		}
		in := "  in "
		if site.Resumed {
			in = "  resumed in "
		}
		if line := library.FrameLine(v.Compilation, site.Frames); line != "" {
			say(in+words.ShortName(site.Frames[0].Method), diagram.Routine)
			say("  at "+line, diagram.Routine)
		} else {
			say(in+words.FrameText(site.Frames[0]), diagram.Routine)
		}
	}
	return box
}
