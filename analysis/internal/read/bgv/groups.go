package bgv

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

var (
	// compilationID matches "HotSpotOSRCompilation-82[GraalDemo.spin(int)@4]".
	compilationID = regexp.MustCompile(`^(Truffle)?HotSpot(OSR)?Compilation-(\d{1,9})\[(.*)\]$`)
	// groupName matches "82%:GraalDemo.spin(int)", and a callee's "GraalDemo$Point.<init>(int, int)".
	groupName = regexp.MustCompile(`^(?:\d+%?:)?([^\s(:]+)\.([^.(]+)\(`)
)

// grouper sorts a file's graphs into lists that share their node ids. A compilation's own graphs are one list, and each
// callee that was parsed to be inlined is another.
type grouper struct {
	pid  int
	open []*group // outermost first
	tops []*top
}

type group struct {
	record
	top *top
}

// top is an outermost group, of which a file mostly has one.
type top struct {
	vm      jvm.VM
	dump    contract.Dump
	at      source.Pos
	lists   []*ir.Compilation
	byGraph map[string]*ir.Compilation
	// own is the list of the compilation itself, or nil, and extents is where its phases lie.
	own     *ir.Compilation
	extents []extent
}

func (s *grouper) describeVM(document properties) {
	if pid, err := strconv.Atoi(document.text("vm.uuid")); err == nil && pid > 0 {
		s.pid = pid
	}
}

func (s *grouper) openGroup(r record, at source.Pos) {
	g := &group{record: r}
	if len(s.open) > 0 {
		g.top = s.open[0].top
	} else {
		g.top = &top{at: at, byGraph: map[string]*ir.Compilation{}}
		g.top.vm = jvm.VM{PID: s.pid, Args: jvm.SplitOptions(r.properties.text("jvmArguments")), Command: r.properties.text("sun.java.command")}
		g.top.dump.Date, g.top.dump.Zoned = parseDate(r.properties.text("date"))
		s.tops = append(s.tops, g.top)
	}
	s.open = append(s.open, g)
}

// parseDate reads "Mon Dec 28 23:42:38 UTC 2026". Any other abbreviation doesn't tell the zone.
func parseDate(text string) (date time.Time, zoned bool) {
	words := strings.Fields(text)
	if len(words) != 6 {
		return time.Time{}, false
	}
	zone := words[4]
	date, _ = time.Parse(time.ANSIC, strings.Join(slices.Delete(words, 4, 5), " "))
	return date, zone == "UTC" || zone == "GMT"
}

func (s *grouper) addPhase(r record, e extent, phase ir.Phase) {
	if len(s.open) == 0 {
		if len(s.tops) == 0 {
			s.openGroup(record{}, phase.At)
		} else {
			s.open = append(s.open, &group{top: s.tops[len(s.tops)-1]})
		}
		defer func() { s.open = nil }()
	}
	g := s.open[len(s.open)-1]
	t, key := g.top, cmp.Or(r.properties.text("graph"), g.name)
	list := t.byGraph[key]
	if list == nil {
		list = s.newList(g, r, phase.At)
		t.byGraph[key], t.lists = list, append(t.lists, list)
	}
	if len(list.Phases) > 0 && list.Phases[list.Start].Nodes <= 1 && phase.Nodes > 1 { // level 3 starts ahead of the parser
		list.Start = len(list.Phases)
	}
	list.Phases = append(list.Phases, phase)
	if list == t.own {
		t.extents = append(t.extents, e)
	}
}

// newList describes the list that starts with a graph.
func (s *grouper) newList(g *group, graph record, at source.Pos) *ir.Compilation {
	c := &ir.Compilation{ID: ir.Unknown, At: at}
	for _, p := range g.properties {
		if !strings.HasPrefix(p.name, "version.") || p.name == "version.compiler" { // one for each of GraalVM's parts
			c.Properties = append(c.Properties, ir.Property{Name: p.name, Value: valueText(p.value)})
		}
	}
	if match := groupName.FindStringSubmatch(g.name); match != nil {
		c.Method = &jvm.Method{Class: jvm.ClassName([]byte(match[1])), Name: match[2]}
	} else if outermost := s.open[0]; g != outermost {
		c.Label = g.name + " of " + outermost.name
	} else {
		c.Label = g.name
	}
	// A callee's group and graphs have an invalid id.
	t, id := g.top, g.properties.text("compilationId")
	if match := compilationID.FindStringSubmatch(id); match != nil && t.own == nil && cmp.Or(graph.properties.text("compilationIdentifier"), id) == id {
		c.ID, _ = strconv.Atoi(match[3])
		c.OSR, c.At, t.own = match[2] != "", t.at, c
		if t.dump.Truffle = match[1] != ""; t.dump.Truffle {
			c.Label = match[4]
		}
	} else if t.own != nil && c.Method != nil {
		c.Label = "for #" + strconv.Itoa(t.own.ID)
	}
	return c
}

// runs returns a run for each outermost group that has graphs.
func (s *grouper) runs(file *source.File) (runs []*contract.Run) {
	for _, t := range s.tops {
		if len(t.lists) == 0 {
			continue
		}
		run := contract.NewUntimedRun(file, t.vm)
		dump := t.dump
		dump.Own, dump.FindGuard = t.own, (&guardFinder{phases: t.extents}).find
		run.Graphs, run.Dump, runs = t.lists, &dump, append(runs, run)
	}
	return runs
}
