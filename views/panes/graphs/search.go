package graphs

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/graphfig"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// What a search looks at.
const byName, byDump, byIdx = 0, 1, 2

// search finds nodes as the user types: in the drawn graph at once, and in all phases in the background.
type search struct {
	pane      *Pane
	entry     *widgets.Search
	by        *widgets.Choice
	allPhases *widgets.Chip
	result    *widgets.Caption
	content   fyne.CanvasObject

	hits      []int32
	counts    map[*ir.Phase]int
	searching views.Task
}

func newSearch(p *Pane) *search {
	s := &search{pane: p, result: widgets.NewCaption("")}
	s.entry = widgets.NewSearch("", func(string) { s.run() })
	s.entry.OnStep = s.step
	s.by = widgets.NewChoice(s.run, "Name", "Dump", "Idx")
	s.allPhases = widgets.NewToggle("All phases", false, s.run)
	steps := container.NewHBox(
		widgets.Tool("", theme.MoveUpIcon(), func() { s.step(-1) }), widgets.Tool("", theme.MoveDownIcon(), func() { s.step(1) }),
		widgets.NewChip("Focus", s.focus))
	s.content = container.NewPadded(container.NewVBox(
		widgets.Border(nil, nil, s.by, s.allPhases, nil), s.entry, widgets.Border(nil, nil, nil, steps, s.result)))
	return s
}

func (s *search) reset() {
	s.entry.Preset("")
	s.run()
}

// query returns what is being looked for, or nil.
func (s *search) query() ir.Query {
	switch text := s.entry.Text; {
	case text == "":
		return nil
	case s.by.Selected() == byName:
		return ir.ByName(text)
	case s.by.Selected() == byDump:
		return ir.ByDump(text)
	}
	var numbers []int
	for _, field := range strings.Fields(strings.ReplaceAll(s.entry.Text, ",", " ")) {
		if idx, err := strconv.Atoi(field); err == nil {
			numbers = append(numbers, idx)
		}
	}
	return ir.ByIdx(numbers...)
}

func (s *search) run() {
	s.entry.SetPlaceHolder([...]string{byName: "Find nodes, such as Con*L", byDump: "Find nodes, such as Bool*[ne]", byIdx: "Find nodes, such as 25 96"}[s.by.Selected()])
	s.searching.Cancel()
	s.counts = map[*ir.Phase]int{}
	s.mark()
	if query := s.query(); query != nil && s.allPhases.On() && s.pane.current != nil {
		// The current compilation comes first, since its counts are the ones in view.
		rows := slices.DeleteFunc(slices.Clone(s.pane.outline.all), func(r *phaseRow) bool { return r.phase == nil })
		first := slices.IndexFunc(rows, func(r *phaseRow) bool { return r.compilation == s.pane.current.compilation })
		s.count(query, slices.Concat(rows[first:], rows[:first]))
	}
}

// count works through the phases a few at a time, so that their counts appear as they are known.
func (s *search) count(query ir.Query, rows []*phaseRow) {
	const nodesAtATime = 20_000
	if len(rows) == 0 {
		return
	}
	s.searching.Start(s.pane, "Searching "+words.Count(len(rows), "phase"), func(ctx context.Context) (func(), error) {
		var counts []int
		for nodes := 0; len(counts) < len(rows) && nodes < nodesAtATime; {
			g, err := rows[len(counts)].phase.Load(ctx)
			if err != nil {
				return nil, err
			}
			counts, nodes = append(counts, len(g.Find(query))), nodes+len(g.Nodes)
		}
		return func() {
			for i, count := range counts {
				s.counts[rows[i].phase] = count
			}
			s.pane.outline.table.Refresh()
			s.count(query, rows[len(counts):])
		}, nil
	})
}

func (s *search) countIn(phase *ir.Phase) int {
	if count, ok := s.counts[phase]; ok {
		return count
	}
	return ir.Unknown
}

// mark lights up the hits in the drawn graph.
func (s *search) mark() {
	d, query := s.pane.drawn, s.query()
	var keys []diagram.Key
	if s.hits = nil; query != nil && d.graph != nil {
		s.hits, s.counts[d.row.phase] = d.graph.Find(query), len(d.own.Find(query))
	}
	for _, hit := range s.hits {
		keys = append(keys, graphfig.NodeKey(&d.graph.Nodes[hit]))
	}
	s.pane.Canvas.Mark(keys)
	s.pane.outline.table.Refresh()
	s.report()
}

func (s *search) report() {
	switch at := slices.Index(s.hits, s.pane.node(s.pane.selected)); {
	case s.query() == nil:
		s.result.Set("")
	case at >= 0:
		s.result.Set("Hit " + words.Number(at+1) + " of " + words.Number(len(s.hits)))
	default:
		s.result.Set(words.Count(len(s.hits), "hit"))
	}
}

// step goes to the next or the previous hit, in the order of their idx.
func (s *search) step(by int) {
	if len(s.hits) == 0 {
		return
	}
	at := slices.Index(s.hits, s.pane.node(s.pane.selected))
	if at < 0 && by < 0 {
		at = 0
	}
	s.pane.goToNode(s.pane.drawn.graph.Nodes[s.hits[(at+by+len(s.hits))%len(s.hits)]].ID)
}

func (s *search) focus() {
	var ids []string
	for _, hit := range s.hits {
		ids = append(ids, s.pane.drawn.graph.Nodes[hit].ID)
	}
	if len(ids) == 0 {
		s.pane.Say("Find some nodes first, to focus on them.")
		return
	}
	s.pane.selected, s.pane.settings.depth = ids[0], min(1, s.pane.settings.depth)
	s.pane.focusOn(ids...)
}
