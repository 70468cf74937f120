package source

import (
	"cmp"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// hotRow is a method that has samples or, if line is above 0, one of its lines.
type hotRow struct {
	method *jvm.Method
	line   int
	profile.Weight
	// frame is the one with the most samples, and says in which code to show the row.
	frame  *profile.Frame
	weight profile.Weight
}

// fileLine is a line in a source file, which several classes can share.
type fileLine struct {
	file string
	line int
}

// hotPlaces is where the samples fall among the user's classes and sources.
type hotPlaces struct {
	// The rows have the most self time first.
	methods, lines []*hotRow
	inFiles        map[fileLine]*tally
}

// originOf returns the name under which a class's lines are counted: that of its source, if there is one.
func originOf(library *classes.Library, class string) string {
	if file, err := library.Source(class, ""); err == nil {
		return file.Origin
	}
	return class
}

// tally counts a stack once in its Total.
type tally struct {
	profile.Weight
	stack *profile.Stack
}

func (t *tally) add(stack *profile.Stack, weight int64, top bool) {
	if t.stack != stack {
		t.stack, t.Total = stack, t.Total+weight
	}
	if top {
		t.Self += weight
	}
}

func compareWeights(a, b profile.Weight) int {
	return cmp.Or(cmp.Compare(a.Self, b.Self), cmp.Compare(a.Total, b.Total))
}

func findHotPlaces(library *classes.Library, shares *profile.Shares) hotPlaces {
	if shares == nil || library.Empty() {
		return hotPlaces{}
	}
	hot, frames := hotPlaces{inFiles: map[fileLine]*tally{}}, shares.Profile.Frames
	ofFrame, ofLine := make([]tally, len(frames)), make([]*tally, len(frames))
	origins := map[string]string{}
	for stack, weight := range shares.Stacks() {
		for depth, i := range stack.Frames {
			if ofLine[i] == nil {
				class := frames[i].Method.Class
				if origins[class] == "" {
					origins[class] = originOf(library, class)
				}
				at := fileLine{origins[class], int(frames[i].Line)}
				if hot.inFiles[at] == nil {
					hot.inFiles[at] = new(tally)
				}
				ofLine[i] = hot.inFiles[at]
			}
			ofFrame[i].add(stack, weight, depth == 0)
			ofLine[i].add(stack, weight, depth == 0)
		}
	}
	type key struct {
		method *jvm.Method
		line   int
	}
	rows, known := map[key]*hotRow{}, map[string]bool{}
	offer := func(list *[]*hotRow, i, line int) {
		f := &frames[i]
		row := rows[key{f.Method, line}]
		if row == nil {
			row = &hotRow{method: f.Method, line: line, Weight: shares.Method(f.Method)}
			if line > 0 {
				row.Weight = shares.Line(f.Method, line)
			}
			rows[key{f.Method, line}], *list = row, append(*list, row)
		}
		if compareWeights(ofFrame[i].Weight, row.weight) > 0 {
			row.frame, row.weight = f, ofFrame[i].Weight
		}
	}
	for i := range frames {
		if ofFrame[i].Total == 0 {
			continue
		}
		class := frames[i].Method.Class
		if _, asked := known[class]; !asked {
			known[class] = library.Has(class)
		}
		if known[class] {
			offer(&hot.methods, i, 0)
			if frames[i].Line > 0 {
				offer(&hot.lines, i, int(frames[i].Line))
			}
		}
	}
	for _, list := range [][]*hotRow{hot.methods, hot.lines} {
		slices.SortStableFunc(list, func(a, b *hotRow) int { return compareWeights(b.Weight, a.Weight) })
	}
	return hot
}

// spot returns the row's hottest bytecode, in the code that ran it most.
func (r *hotRow) spot() report.Spot {
	spot := report.Spot{ID: jit.Unknown, Method: r.method, Frames: []jit.Frame{{Method: r.method, BCI: int(r.frame.BCI)}}}
	if c := r.frame.Code; c != nil && (r.frame.Located || r.frame.Mode != profile.Inlined) {
		spot.ID = c.ID
		if site, ok := c.Site(r.frame.Body); ok {
			spot.Frames = append(spot.Frames, site.Frames()...)
		}
	}
	return spot
}

func (p *Pane) newHotTable(noun string) *widgets.Table[*hotRow] {
	type row = *hotRow
	columns := []widgets.Column[row]{views.MethodColumn("method", func(r row) *jvm.Method { return r.method })}
	if noun == "line" {
		columns = append(columns, widgets.NumberColumn("line", 4, diagram.Routine, func(r row) int { return r.line }))
	}
	table := widgets.NewTable(append(columns,
		views.ShareColumn(views.SelfTitle, &p.shares, func(r row) int64 { return r.Self }),
		views.ShareColumn(views.TotalTitle, &p.shares, func(r row) int64 { return r.Total }).AsOptional())...)
	table.SortBy(views.SelfTitle, true)
	table.Remember(p.Arrangement(), "source.hot."+noun)
	table.OnSelect = p.openHot
	table.Menu = func(r row) []*fyne.MenuItem { return p.MenuItems(p.ShowIn(r.spot())...) }
	return table
}

// narrowHot fills one of the lists of hot places.
func (p *Pane) narrowHot(table *widgets.Table[*hotRow], all []*hotRow, noun string) {
	pattern := jvm.NewPattern(p.filter.Text)
	rows := slices.DeleteFunc(slices.Clone(all), func(r *hotRow) bool { return !pattern.Match(words.FullName(r.method)) })
	table.Empty = "No " + noun + " matches."
	if len(all) == 0 {
		table.Empty = "No sampled " + noun + " is among the classes and sources."
	}
	table.SetRows(rows)
	if table == p.hotList() {
		p.Count.Set(words.CountOf(len(rows), len(all), "sampled "+noun))
	}
}

// hotList returns the list on show, or nil if that is the compilations.
func (p *Pane) hotList() *widgets.Table[*hotRow] {
	return []*widgets.Table[*hotRow]{compilationsTab: nil, methodsTab: p.hotMethods, linesTab: p.hotLines}[p.listTabs.Selected()]
}

func (p *Pane) openHot(r *hotRow) {
	c, frames := p.catalog.find(r.spot())
	p.list.SelectRow(c)
	p.open(c, frames, func() {
		if r.line == 0 {
			p.pick(p.body.defaultSelection())
		} else if p.selected.line != r.line { // a method's entry has no bytecode
			p.pick(atLine(r.line))
		}
	})
}

// followInHotLists selects the rows of what is selected in the columns.
func (p *Pane) followInHotLists() {
	for _, table := range []*widgets.Table[*hotRow]{p.hotMethods, p.hotLines} {
		shown := func(r *hotRow) bool {
			return r.method.Same(*p.body.method) && (r.line == 0 || r.line == p.selected.line)
		}
		table.Select(shown)
	}
}

// lineWeight returns the weight of a line of the file on show, whichever method it is in.
func (p *Pane) lineWeight(line int) profile.Weight {
	if t := p.catalog.hot.inFiles[fileLine{p.body.origin, line}]; t != nil {
		return t.Weight
	}
	return profile.Weight{}
}

func (p *Pane) bytecodeWeight(row bytecodeRow) profile.Weight {
	if row.index == jit.Unknown {
		return profile.Weight{}
	}
	return p.shares.Bytecode(p.body.method, row.bci)
}

// marginColumns returns the shares of a column's rows. A bar is full at the method's own total, so that the hot lines
// of a method stand out however small its share is.
func marginColumns[T any](p *Pane, weigh func(T) profile.Weight) (self, total widgets.Column[T]) {
	column := func(title string, part func(profile.Weight) int64) widgets.Column[T] {
		column := views.ShareColumn(title, &p.shares, func(row T) int64 { return part(weigh(row)) }).Unsorted()
		plain := column.Cell
		column.Cell = func(row T) widgets.Cell {
			cell := plain(row)
			if cell.Share > 0 && p.body.weight.Total > 0 {
				cell.Share /= float32(p.shares.Share(p.body.weight.Total))
			}
			return cell
		}
		return column
	}
	return column(views.SelfTitle, func(w profile.Weight) int64 { return w.Self }), column(views.TotalTitle, func(w profile.Weight) int64 { return w.Total })
}

// sampleBlocks gives the shares of the selection and of its method.
func (p *Pane) sampleBlocks() []report.Block {
	if p.shares == nil {
		return nil
	}
	blocks, s := report.Page{report.SamplesHeading(p.shares)}, p.selected
	share := func(weight int64) string {
		if weight == 0 {
			return "none"
		}
		return words.SampleShare(weight, p.shares.Total) + " (" + words.Number(weight) + ")"
	}
	field := func(what string, w profile.Weight) {
		blocks.Add(report.Field(what, "self "+share(w.Self)+", total "+share(w.Total)))
	}
	if s.bci != jit.Unknown {
		field("Bci "+strconv.Itoa(s.bci), p.shares.Bytecode(p.body.method, s.bci))
	}
	if s.line > 0 {
		field("Line "+strconv.Itoa(s.line), p.lineWeight(s.line))
	}
	field("Method", p.body.weight)
	text := "These count all the code that the method ran in, and the interpreter. Total includes callees, inlined or not."
	if p.shares.Profile.DebugInfo == profile.AtSafepoints {
		text += " Without -XX:+DebugNonSafepoints, a sample in compiled code goes to a nearby safepoint's line."
	}
	return append(blocks, report.Prose(text).Toned(diagram.Routine))
}

// toOwnSamples points the link to the Profile view at the method, where most of the selection's samples are its own.
// The spot of a call would lead to the callee, which then has few of them.
func (p *Pane) toOwnSamples(links []report.Link) []report.Link {
	if p.shares == nil {
		return links
	}
	w := p.shares.Line(p.body.method, p.selected.line)
	if p.selected.bci != jit.Unknown {
		w = p.shares.Bytecode(p.body.method, p.selected.bci)
	}
	for i := range links {
		if to := &links[i].To; to.View == report.ProfileView && 2*w.Self > w.Total {
			to.Subject = report.Spot{ID: jit.Unknown, Method: p.body.method}
		}
	}
	return links
}
