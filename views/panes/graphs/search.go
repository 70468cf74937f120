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
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// What a search looks at.
const byName, byDump, byIdx = 0, 1, 2

// search finds nodes as the user types: in the drawn graph at once, and in all graphs in the background.
type search struct {
	pane      *Pane
	entry     *widgets.Search
	by        *widgets.Choice
	allGraphs *widgets.Chip
	result    *widgets.Caption
	list      *widgets.Table[hit]
	// actions holds steps or cancel, and below the outline with or without the list.
	actions, below widgets.Deck
	steps, cancel  fyne.CanvasObject
	content        fyne.CanvasObject

	// hits holds those in the drawn graph.
	hits      []int32
	counts    map[*ir.Phase]int
	all       progress
	searching views.Task
}

// progress is how far a search of all graphs has come. Its rows are nil if there is none.
type progress struct {
	rows       []*phaseRow
	done, hits int
	running    bool
}

func newSearch(p *Pane, outline fyne.CanvasObject) *search {
	s := &search{pane: p, result: widgets.NewCaption(), below: widgets.NewDeck(outline)}
	s.entry = widgets.NewSearch("", s.run)
	s.entry.OnStep = s.step
	s.by = widgets.NewChoice(s.run, "Name", "Dump", "Idx")
	s.allGraphs = widgets.NewToggle("All graphs", false, s.run)
	s.list = newHitTable(s.allGraphs.On)
	s.list.Remember(p.Arrangement(), "graphs.hits")
	s.list.OnSelect = s.show
	s.steps = container.NewHBox(
		widgets.Tool("", theme.MoveUpIcon(), func() { s.step(-1) }), widgets.Tool("", theme.MoveDownIcon(), func() { s.step(1) }),
		widgets.NewChip("Focus", s.focus))
	s.cancel, s.actions = widgets.NewChip("Cancel", s.stop), widgets.NewDeck(s.steps)
	controls := container.NewPadded(container.NewVBox(
		widgets.Border(nil, nil, s.by, s.allGraphs, nil), s.entry, widgets.Border(nil, nil, nil, s.actions.Container, s.result)))
	s.content = widgets.Border(controls, nil, nil, nil, s.below.Container)
	return s
}

func (s *search) reset() {
	s.entry.Clear()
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
	s.counts, s.all = map[*ir.Phase]int{}, progress{}
	query := s.query()
	if query != nil && s.allGraphs.On() && s.pane.current != nil {
		// The current compilation comes first, since its counts are the ones in view.
		rows := lists.Filter(s.pane.outline.all, func(r *phaseRow) bool { return r.phase != nil })
		first := slices.IndexFunc(rows, func(r *phaseRow) bool { return r.compilation == s.pane.current.compilation })
		s.all = progress{rows: slices.Concat(rows[first:], rows[:first]), running: true}
		s.list.SetRows(nil)
	}
	s.showList(query != nil)
	s.mark()
	if s.all.running {
		s.searchOn(query)
	}
}

// showList puts the hits below the outline, or takes them away.
func (s *search) showList(shown bool) {
	switch outline := s.pane.outline.table; {
	case shown == (s.below.Objects[0] != outline):
	case shown:
		s.below.Turn(s.pane.Arrangement().Above("graphs.hits", 0.55, outline, s.list))
	default:
		s.below.Turn(outline)
	}
}

// searchOn works through the graphs a few at a time, so that their hits appear as they are known.
func (s *search) searchOn(query ir.Query) {
	const nodesAtATime = 5000
	rows := s.all.rows[s.all.done:]
	// The task has no label: each part is too short for the status bar, so the progress and Cancel are beside the entry.
	s.searching.Start(s.pane, "", func(ctx context.Context) (func(), error) {
		var counts []int
		var hits []hit
		var err error
		for nodes := 0; len(counts) < len(rows) && nodes < nodesAtATime; {
			var g *ir.Graph
			if g, err = rows[len(counts)].phase.Load(ctx); err != nil {
				break
			}
			found := g.Find(query)
			hits = append(hits, hitsIn(rows[len(counts)], g, found)...)
			counts, nodes = append(counts, len(found)), nodes+len(g.Nodes)
		}
		return func() {
			s.add(counts, hits)
			if s.all.running = err == nil && len(counts) < len(rows); s.all.running {
				s.searchOn(query)
			} else if err != nil {
				s.pane.Say("The search stopped at " + rows[len(counts)].title() + ": " + err.Error())
			}
			s.report()
		}, nil
	})
}

// add takes in the counts and the hits of the next graphs.
func (s *search) add(counts []int, hits []hit) {
	for _, count := range counts {
		s.counts[s.all.rows[s.all.done].phase] = count
		s.all.done, s.all.hits = s.all.done+1, s.all.hits+count
	}
	if listed := s.list.Rows(); len(hits) > 0 && len(listed) < mostHits {
		defer s.list.Keep()()
		s.list.SetRows(slices.SortedFunc(slices.Values(slices.Concat(listed, hits[:min(len(hits), mostHits-len(listed))])), compareHits))
	}
	s.pane.outline.table.Refresh()
}

func (s *search) stop() {
	s.searching.Cancel()
	s.all.running = false
	s.report()
}

func (s *search) countIn(phase *ir.Phase) int {
	if count, ok := s.counts[phase]; ok {
		return count
	}
	return ir.Unknown
}

// countAt returns the hits in a row's phase or, for a heading, in all of its compilation once that has been searched.
func (s *search) countAt(row *phaseRow) (count int) {
	if row.phase != nil {
		return s.countIn(row.phase)
	}
	for i := range row.compilation.Phases {
		inPhase := s.countIn(&row.compilation.Phases[i])
		if inPhase == ir.Unknown {
			return ir.Unknown
		}
		count += inPhase
	}
	return count
}

// mark lights up the hits in the drawn graph.
func (s *search) mark() {
	d, query := s.pane.drawn, s.query()
	if s.hits = nil; query != nil && d.graph != nil {
		s.hits, s.counts[d.row.phase] = d.graph.Find(query), len(d.own.Find(query))
	}
	if s.all.rows == nil {
		s.list.SetRows(hitsIn(d.row, d.graph, s.hits))
	}
	s.pane.Canvas.Mark(lists.Map(s.hits, d.holderKey))
	s.pane.outline.table.Refresh()
	s.report()
}

func (s *search) isSelected(h hit) bool { return h.row == s.pane.current && h.id == s.pane.selected }

// report says how far the search is, and makes the list follow the selection.
func (s *search) report() {
	s.list.Select(s.isSelected)
	total, listed := len(s.hits), len(s.list.Rows())
	if s.all.rows != nil {
		total = s.all.hits
	}
	text := words.Count(total, "hit")
	switch at := slices.IndexFunc(s.list.Rows(), s.isSelected); {
	case s.query() == nil:
		text = ""
	case s.all.done < len(s.all.rows):
		text += " in " + words.CountOf(s.all.done, len(s.all.rows), "graph")
	case listed < total:
		text += ", " + words.Number(listed) + " listed"
	case at >= 0:
		text = "Hit " + words.Number(at+1) + " of " + words.Number(total)
	}
	s.result.Set(text)
	if s.list.Empty = "No node matches."; s.all.done < len(s.all.rows) {
		s.list.Empty = "No hit so far."
	}
	if s.all.running {
		s.actions.Turn(s.cancel)
	} else {
		s.actions.Turn(s.steps)
	}
}

// step goes to the next or the previous hit of the list. With none selected, it starts in the graph on show.
func (s *search) step(by int) {
	hits := s.list.Rows()
	if len(hits) == 0 {
		return
	}
	at := slices.IndexFunc(hits, s.isSelected)
	if at < 0 {
		at = max(0, slices.IndexFunc(hits, func(h hit) bool { return h.row == s.pane.current })) - max(by, 0)
	}
	s.show(hits[(at+by+len(hits))%len(hits)])
}

func (s *search) show(h hit) { s.pane.revealNode(report.Node{Graph: h.row.phase.Index, ID: h.id}) }

func (s *search) focus() {
	ids := lists.Map(s.hits, func(hit int32) string { return s.pane.drawn.graph.Nodes[hit].ID })
	if len(ids) == 0 {
		s.pane.Say("Find some nodes first, to focus on them.")
		return
	}
	s.pane.selected, s.pane.settings.depth = ids[0], min(1, s.pane.settings.depth)
	s.pane.focusOn(ids...)
}
