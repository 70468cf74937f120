package profile

import (
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/figures/profilefig"
	"github.com/hotlens/hotlens/views/viewtest"
)

func open(t *testing.T, files ...string) (*Pane, *viewtest.Host) {
	t.Helper()
	for i := range files {
		files[i] = "../../../testdata/jfr/" + files[i]
	}
	return viewtest.Open(t, New, files...)
}

// pick clicks the widest box of a method.
func pick(t *testing.T, p *Pane, name string) {
	t.Helper()
	nodes := p.shown.Highlight(func(_ profile.Label, full string) bool { return strings.HasPrefix(full, name+"(") }).Nodes
	if len(nodes) == 0 {
		t.Fatalf("no box is of %s", name)
	}
	p.pickBox(profilefig.Key(nodes[0]))
}

func TestTheHottestCallIsOneClickAway(t *testing.T) {
	for _, jdk := range []string{"jdk8", "jdk25"} {
		t.Run(jdk, func(t *testing.T) {
			p, host := open(t, jdk+"/profile.jfr.gz", jdk+"/jit.log.gz")
			p.listTabs.Press(callsTab)
			viewtest.Says(t, p.Inspector.Text(), "apply", "Not inlined by C2", "at line 46", "6 TARGETS")
			spot := host.Offered

			pick(t, p, "ProfileDemo::scramble")
			viewtest.Says(t, p.Inspector.Text(), "Not inlined by C2: hot method too big", "at line 73", "FreqInlineSize")
			viewtest.Says(t, p.Excerpt.CurrentLine(), "hot method too big")

			pick(t, p, "ProfileDemo::fold")
			if inferred := strings.Contains(p.Inspector.Text(), "inlined in C2 (inferred)"); inferred != (jdk == "jdk8") {
				t.Errorf("inlining is said to be inferred: %v\n%s", inferred, p.Inspector.Text())
			}

			if !p.Knows(nil, p.run, spot) {
				t.Fatal("the view doesn't know its own spot")
			}
			p.Reveal(spot)
			viewtest.Says(t, p.Inspector.Text(), "::apply", "at line 46")

			pick(t, p, "ProfileDemo::run")
			viewtest.Says(t, p.Inspector.Text(), map[string]string{"jdk8": "Called from the interpreter", "jdk25": "Not inlined by C1"}[jdk])
		})
	}
}

func TestWhatTheFilesCannotTellIsUnknown(t *testing.T) {
	p, _ := open(t, "jdk25/default.jfr.gz")
	p.listTabs.Press(callsTab)
	viewtest.Says(t, p.Inspector.Text(), "reason unknown", "Which compiler left this call is unknown", "LogCompilation")
	viewtest.Says(t, p.stage.notes.Text(), "DebugNonSafepoints")
	if m := p.shown.about.Methods[0]; m.Tier != "?" || m.Deopts != "?" {
		t.Errorf("%v has tier %q and %q deopts", m.Method, m.Tier, m.Deopts)
	}
}

func TestSamplesShowTheTargetsOfACallThatNoEventHas(t *testing.T) {
	p, _ := open(t, "jdk25/profile.jfr.gz")
	p.listTabs.Press(callsTab)
	viewtest.Says(t, p.Inspector.Text(), "reason unknown", "at line 46", "6 TARGETS")
}

func TestEveryShapeAgreesWithTheMethods(t *testing.T) {
	p, _ := open(t, "jdk25/profile.jfr.gz", "jdk25/jit.log.gz")
	for _, p.byThread = range []bool{true, false} {
		for _, direction := range []int{topDown, bottomUp} {
			p.direction.Select(direction)
			p.rebuild()
			for _, m := range p.shown.about.Methods {
				if p.selectMethod(m); p.highlight.Weight != m.Total {
					t.Errorf("%+v: %v matches %d of its %d samples", p.shown.Shape, m.Method, p.highlight.Weight, m.Total)
				}
			}
			for node := range p.shown.Nodes {
				if about := p.shown.about.Node(p.shown.Tree, node); len(about.Answer) == 0 {
					t.Errorf("nothing is said of node %d", node)
				}
			}
			for _, call := range p.shown.about.Calls {
				p.selectCall(call)
			}
		}
	}
	if first, hottest := p.shown.Nodes[1], p.shown.about.Methods[0]; p.shown.label(1).Method != hottest.Method || first.Total != hottest.Self {
		t.Errorf("bottom-up starts with %v, and the hottest method is %v", p.shown.label(1).Method, hottest.Method)
	}
	p.series.Press(allocationTab)
	if name := p.shown.Names(1)[1]; name != "new ProfileDemo$Box" {
		t.Errorf("most bytes went to %q", name)
	}
}

func TestDraggingPicksTheSharedRange(t *testing.T) {
	p, host := open(t, "jdk25/profile.jfr.gz", "jdk25/jit.log.gz")
	pick(t, p, "ProfileDemo::scramble")
	all, box, strip := p.shown.Total, p.Subject().(boxPath), p.stage.strip
	width := strip.Size().Width
	strip.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(width*3/4, 5)}, Dragged: fyne.NewDelta(width/4, 0)})
	strip.DragEnd()
	r, within := *host.TimeRange(), int64(0)
	for _, sample := range p.run.Profile.CPU.Samples {
		if sample.Time >= r.From && sample.Time <= r.To {
			within++
		}
	}
	if typed, _ := p.stage.fields.Range(); within == 0 || within > all/2 || p.shown.Total != within || typed != r {
		t.Errorf("%v, shown as %v, has %d of %d samples, and the picture %d", r, typed, within, all, p.shown.Total)
	}
	if !slices.Equal(p.Subject().(boxPath), box) {
		t.Error("the selection was lost")
	}
	*host.TimeRange() = views.TimeRange{From: time.Hour}
	if p.FollowRange(); p.shown.Total != 0 {
		t.Errorf("%d samples come after an hour", p.shown.Total)
	}
	if p.stage.fields.Clear.Tapped(nil); p.shown.Total != all || *host.TimeRange() != (views.TimeRange{}) {
		t.Errorf("the whole run has %d of %d samples", p.shown.Total, all)
	}
}
