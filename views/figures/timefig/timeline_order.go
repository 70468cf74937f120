package timefig

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/words"
)

// laneRank sorts lanes by how likely they are to be what the user came for.
type laneRank int

const (
	troubled laneRank = iota
	mildlyTroubledInJDK
	optimizedInProgram
	calmInProgram
	calmInJDK
)

// seriousTrouble is five deoptimizations. Most runs give some of the JDK's methods one or two.
const seriousTrouble = 50

// An export has every troubled lane up to mostExportLanes, and is filled up to fewExportLanes with the program's others.
const fewExportLanes, mostExportLanes = 30, 60

func rankOf(life *jit.Life, trouble int) laneRank {
	// A tool of the JDK, such as javac, is the program whenever it runs.
	inJDK := life.Method == nil || jvm.InJDK(life.Method.Class) && !strings.HasPrefix(life.Method.Class, "com.sun.tools.")
	switch {
	case trouble >= seriousTrouble, trouble > 0 && !inJDK:
		return troubled
	case trouble > 0:
		return mildlyTroubledInJDK
	case inJDK:
		return calmInJDK
	case slices.ContainsFunc(life.Versions, func(v *jit.Version) bool { return v.Optimized() && v.State == jit.Installed }):
		return optimizedInProgram
	}
	return calmInProgram
}

func (m *Model) compareLanes(a, b *jit.Life) int {
	x, y := m.lanes[a], m.lanes[b]
	return cmp.Or(cmp.Compare(x.rank, y.rank), cmp.Compare(y.trouble, x.trouble))
}

// exportedLanes returns the first lanes, and that of the picked version. It takes the JDK's calm methods only from a
// short list, or from one that has nothing else.
func (m *Model) exportedLanes(lanes []*jit.Life, picked *jit.Version) (shown []*jit.Life) {
	if len(lanes) <= fewExportLanes {
		return lanes
	}
	onlyJDK := m.lanes[lanes[0]].rank == calmInJDK
	for _, life := range lanes {
		lane := m.lanes[life]
		if lane.trouble > 0 && len(shown) < mostExportLanes || (onlyJDK || lane.rank != calmInJDK) && len(shown) < fewExportLanes ||
			slices.Contains(life.Versions, picked) {
			shown = append(shown, life)
		}
	}
	return shown
}

// omissionText says what an export leaves out, as a sentence after a space.
func (m *Model) omissionText(shown, all []*jit.Life) string {
	countTroubled := func(lives []*jit.Life) (n int) {
		for _, life := range lives {
			n += min(m.lanes[life].trouble, 1)
		}
		return n
	}
	const trouble = " a logged trap, deoptimization or failed compilation."
	left, leftTroubled := len(all)-len(shown), countTroubled(all)-countTroubled(shown)
	switch {
	case left == 0:
		return ""
	case leftTroubled == 0:
		return " None of those left out has" + trouble
	}
	return " Left out: " + words.Count(leftTroubled, "more method") + " with" + trouble
}
