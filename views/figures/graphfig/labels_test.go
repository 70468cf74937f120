package graphfig

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
)

// dumped reads the lines of a text dump.
func dumped(t *testing.T, lines string) *ir.Graph {
	t.Helper()
	file := filepath.Join(t.TempDir(), "ideal.txt")
	if err := os.WriteFile(file, []byte("AFTER: print_ideal"+lines+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return loadPhase(t, phasesOf(t, file)[0])
}

// storeThenTest stores an address, and has a test whose P says that it always traps. Only the trap takes the memory.
const storeThenTest = `
   0  Root  === 0 22 30  [[ 0 3 ]]
   3  Start  === 3 0  [[ 3 5 7 10 ]]  #{0:control}
   5  Parm  === 3  [[ 17 ]] Control
   7  Parm  === 3  [[ 13 30 ]] Memory  Memory: @BotPTR *+bot, idx=Bot;
  10  Parm  === 3  [[ 12 15 ]] Parm0: A *
  11  ConL  === 0  [[ 12 ]]  #long:16
  12  AddP  === _ 10 10 11  [[ 13 ]]
  13  StoreP  === 5 7 12 12  [[ 20 ]]  @A+16 *, name=self, idx=4;
  14  ConP  === 0  [[ 15 ]]  #null
  15  CmpP  === _ 10 14  [[ 16 ]]
  16  Bool  === _ 15  [[ 17 ]] [eq]
  17  If  === 5 16  [[ 18 19 ]] P=0.000000, C=9.000000
  18  IfTrue  === 17  [[ 30 ]] #1
  19  IfFalse  === 17  [[ 20 ]] #0
  20  CallStaticJava  === 19 _ 13  [[ 21 ]] # Static uncommon_trap(reason='unstable_if' action='reinterpret')  void ( int )
  21  Proj  === 20  [[ 22 ]] #0
  22  Halt  === 21  [[ 0 ]]
  30  Return  === 18 _ 7  [[ 0 ]]`

func TestAStoreThatOnlyATrapSeesIsDrawn(t *testing.T) {
	wantTexts(t, drawWith(t, dumped(t, storeThenTest), nil).Scene, "StoreP .self [Parm0 + 16], Parm0 + 16", "F: unstable_if")
}

func TestTheLikelyPathDoesNotEndInATrap(t *testing.T) {
	scene := drawWith(t, dumped(t, storeThenTest), nil).Scene
	if !slices.ContainsFunc(scene.Edges, func(e diagram.Edge) bool {
		return e.Stroke == diagram.Heavy && &scene.Boxes[e.To] == boxWith(scene, "Return")
	}) {
		t.Error("no heavy edge reaches the return")
	}
}

func TestEveryTrapCanBeGoneTo(t *testing.T) {
	g := loadPhase(t, phasesOf(t, demo)[3])
	for _, trap := range g.Find(func(n *ir.Node) bool { return n.Part == ir.Trap }) {
		scene := drawWith(t, g, func(o *Options) { o.Subject = g.Around([]int32{trap}, 0, ir.Both) }).Scene
		if scene.Find(NodeKey(&g.Nodes[trap])) == diagram.NoBox {
			t.Errorf("%s is not drawn", g.Nodes[trap].Dump)
		}
	}
}

func TestADifferenceShowsWhatChanged(t *testing.T) {
	phases := phasesOf(t, fixture.Corpus(t, "graph/loops.xml.gz"))
	between := func(from, to int) *diagram.Scene {
		d := ir.Diff(loadPhase(t, phases[from]), loadPhase(t, phases[to]), true)
		return drawWith(t, d.Graph, func(o *Options) { o.Difference = d }).Scene
	}
	wantTexts(t, between(14, 17), "− 141 LoadI int[] [Parm0 + (n98 << 2) + 16]") // its shift lives on, with another input
	wantTexts(t, between(26, 27), "− 109 ConI")                                  // only unused constants went
}

func TestAListingByBlocksMarksWhatComesRound(t *testing.T) {
	g := loadPhase(t, phasesOf(t, fixture.Corpus(t, "graph/ideal-phases.txt.gz"))[2])
	wantTexts(t, drawWith(t, g, nil).Scene, "117 Phi n118, ↺n120", "118 Phi n289, ↺n120")
}

func TestAListNamesWhatThereIsRoomFor(t *testing.T) {
	names := []string{"a", "b", "a", "c"}
	for _, c := range []struct {
		most   int
		medium figures.Medium
		last   string
	}{{1, figures.Screen, "new a and 2 more"}, {2, figures.Screen, "    c"}, {1, figures.Export, "    c"}} {
		if lines := listText("new", names, c.most, c.medium); lines[len(lines)-1].String() != c.last {
			t.Errorf("%+v: %v", c, lines)
		}
	}
}

func TestTheRootComesLast(t *testing.T) {
	g := loadPhase(t, phasesOf(t, demo)[3])
	scene := drawWith(t, g, func(o *Options) { o.Subject = g.Around(g.Find(ir.ByName("Root")), 0, ir.Both) }).Scene
	y := func(text string) float32 { return boxWith(scene, text).Rect.Y }
	if y("Start") >= y("Return") || y("Return") >= y("Root") {
		t.Errorf("the start is at %g, the return at %g and the root at %g", y("Start"), y("Return"), y("Root"))
	}
}
