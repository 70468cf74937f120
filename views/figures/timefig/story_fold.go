package timefig

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

const (
	// maxUnfolded is the most versions in a story that folds none.
	maxUnfolded = 50
	// A longer story keeps storyEnds versions at each end, storyReach on each side of its focus, and the first
	// version of up to storyKinds kinds.
	storyEnds, storyReach, storyKinds = 3, 3, 12
	// minFold is the fewest versions that are worth a fold.
	minFold = 3
)

// Fold is a stretch of versions that a story sums up in one box.
type Fold []*jit.Version

// Key returns the key of the fold's box.
func (f Fold) Key() diagram.Key { return "fold " + VersionKey(f[0]) }

// Has reports whether a key is that of one of the fold's two boxes.
func (f Fold) Has(key diagram.Key) bool { return key == f.Key() || key == f.Key()+" end" }

// Folds returns the stretches that a long story folds, in order. It keeps the visited versions, and those
// around the last of them.
func Folds(life *jit.Life, visited ...*jit.Version) (folds []Fold) {
	all := life.Versions
	if len(all) <= maxUnfolded {
		return nil
	}
	at, seen, from := -1, map[versionKind]bool{}, 0
	if len(visited) > 0 {
		at = slices.Index(all, visited[len(visited)-1])
	}
	for i, v := range all {
		keep := i < storyEnds || i >= len(all)-storyEnds || at >= 0 && max(i-at, at-i) <= storyReach || slices.Contains(visited, v)
		if kind := kindOf(v); !seen[kind] && len(seen) < storyKinds {
			keep, seen[kind] = true, true
		}
		if keep {
			if i-from >= minFold {
				folds = append(folds, all[from:i])
			}
			from = i + 1
		}
	}
	return folds
}

// versionKind is what versions that repeat each other have in common.
type versionKind struct {
	compiler jit.Compiler
	osr      bool
	fate     string
}

func kindOf(v *jit.Version) versionKind { return versionKind{v.Compiler, v.OSR, fateOf(v)} }

// fateOf says in a few words what became of a version.
func fateOf(v *jit.Version) string {
	switch text := words.EndText(v); {
	case v.Ending != nil && v.Ending.Trap != nil:
		return text + ", " + v.Ending.Trap.Reason
	case text == "" && v.State == jit.Installed:
		return words.NoEnd(v)
	default:
		return cmp.Or(text, v.State.String())
	}
}

var foldStyle = diagram.Style{Tone: diagram.Routine, Shape: diagram.Square, Fill: diagram.Hollow, Stroke: diagram.Dashed}

// boxes returns the box that says which versions are folded, and the one that says what became of them.
func (f Fold) boxes(medium figures.Medium) (versions, fates diagram.Box) {
	first, last := f[0], f[len(f)-1]
	versions = diagram.Box{Key: f.Key(), Style: foldStyle, Lines: []diagram.Line{
		{{Text: words.Count(len(f), "version") + " folded", Bold: true}},
		diagram.Text(words.CompileID(first.Compilation)+" to "+words.CompileID(last.Compilation), diagram.Routine),
	}}
	if first.Started != jit.Unknown && last.Started != jit.Unknown {
		versions.Lines = append(versions.Lines, diagram.Text(words.Uptime(first.Started)+" to "+words.Uptime(last.Started), diagram.Routine))
	}
	var order []string
	counts, tones, traps := map[string]int{}, map[string]diagram.Tone{}, 0
	for _, v := range f {
		fate := fateOf(v)
		if counts[fate]++; counts[fate] == 1 {
			order, tones[fate] = append(order, fate), diagram.Routine
		}
		if traps += len(v.Traps); v.State == jit.Failed || v.Ending != nil && !v.Ending.Routine {
			tones[fate] = diagram.Trouble
		}
	}
	slices.SortStableFunc(order, func(a, b string) int { return counts[b] - counts[a] })
	const most = 4
	fates = diagram.Box{Key: f.Key() + " end", Style: foldStyle}
	rest := len(f)
	for _, fate := range order[:min(most, len(order))] {
		rest -= counts[fate]
		fates.Lines = append(fates.Lines, diagram.Text(fmt.Sprint(words.Number(counts[fate]), " × ", medium.Shorten(fate, storyChars+8)), tones[fate]))
	}
	if rest > 0 {
		fates.Lines = append(fates.Lines, diagram.Text("and "+words.Number(rest)+" that ended otherwise", diagram.Routine))
	}
	if traps > 0 {
		fates.Lines = append(fates.Lines, diagram.Text(words.Count(traps, "trap")+" logged", diagram.Plain))
	}
	return versions, fates
}
