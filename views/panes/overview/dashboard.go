package overview

import (
	"cmp"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/timefig"
	"github.com/hotlens/hotlens/views/report/runreport"
	"github.com/hotlens/hotlens/views/widgets"
)

// dashboard is the verdict and what it may miss, above the chart, above the findings or what stands in for them.
type dashboard struct {
	verdict *widgets.Banner
	// tryCache shows only for a cache that Hotlens recorded.
	tryCache *widgets.Button
	gaps     *widgets.Caveats
	chart    *chart
	below    widgets.Deck
	content  *fyne.Container
}

func newDashboard(below fyne.CanvasObject, tryCache func()) *dashboard {
	d := &dashboard{verdict: widgets.NewBanner(), chart: newChart(), below: widgets.NewDeck(below)}
	d.gaps = widgets.NewCaveats(func() { d.content.Refresh() })
	d.tryCache = widgets.NewButton("Try it: measure start-up without and with the cache…", theme.MediaPlayIcon(), tryCache)
	d.tryCache.Hide()
	d.content = container.New(d, d.verdict, d.tryCache, d.gaps.Container, d.chart, d.below.Container)
	return d
}

// Layout implements fyne.Layout. In a low window the chart gives way to the findings.
func (d *dashboard) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	const leastBelow = 130
	top := min(d.verdict.HeightAt(size.Width), size.Height)
	widgets.Put(d.verdict, 0, 0, size.Width, top)
	if d.tryCache.Visible() {
		const margin = 12
		button := d.tryCache.MinSize()
		widgets.Put(d.tryCache, margin, top, min(button.Width, size.Width-margin), button.Height)
		top = min(top+button.Height+margin/2, size.Height)
	}
	height := min(d.gaps.HeightAt(size.Width), size.Height-top)
	widgets.Put(d.gaps.Container, 0, top, size.Width, height)
	top, height = top+height, 0
	if d.chart.Visible() && size.Height-top-timefig.RunChartHeight >= leastBelow {
		height = timefig.RunChartHeight
	}
	widgets.Put(d.chart, 0, top, size.Width, height)
	widgets.Put(d.below.Container, 0, top+height, size.Width, size.Height-top-height)
}

// MinSize implements fyne.Layout.
func (*dashboard) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(320, 160) }

// row is a finding, with its place in the order of cost.
type row struct {
	rank int
	findings.Finding
}

func (r *row) compilations() (all []*jit.Compilation) {
	for _, e := range r.Evidence {
		if e.Compilation != nil {
			all = append(all, e.Compilation)
		}
	}
	return all
}

// share sorts a finding that has none below those with no samples.
func (r *row) share() float64 {
	if r.Share == nil {
		return -1
	}
	return r.Share.Fraction()
}

func newTable(hasShares func() bool) *widgets.Table[*row] {
	return widgets.NewTable(
		widgets.Column[*row]{
			Title: "#", Chars: 3, Numeric: true, Compare: func(a, b *row) int { return cmp.Compare(a.rank, b.rank) },
			Cell: func(r *row) widgets.Cell { return widgets.Cell{Text: strconv.Itoa(r.rank), Tone: diagram.Routine} },
		},
		widgets.Column[*row]{
			Title: "severity", Chars: 8, Compare: func(a, b *row) int { return cmp.Compare(b.Severity, a.Severity) },
			Cell: func(r *row) widgets.Cell {
				return widgets.Cell{Text: r.Severity.String(), Tone: runreport.SeverityTone(r.Severity), Bold: r.Severity == findings.Serious}
			},
		},
		widgets.Column[*row]{
			Title: views.CPUTitle, Chars: 6, Numeric: true, When: hasShares, Compare: func(a, b *row) int { return cmp.Compare(a.share(), b.share()) },
			Cell: func(r *row) widgets.Cell {
				return widgets.Cell{Text: runreport.Share(r.Finding), Share: float32(r.share())}
			},
		},
		widgets.TextColumn("where", 30, 1, func(r *row) widgets.Cell { return widgets.Cell{Text: runreport.Where(r.Finding)} }),
		widgets.TextColumn("what", 44, 6, func(r *row) widgets.Cell { return widgets.Cell{Text: r.Summary, Full: r.Title} }),
		widgets.TextColumn("kind", 20, 0, func(r *row) widgets.Cell { return widgets.Cell{Text: string(r.Kind), Tone: diagram.Routine} }).AsHidden(), // "what" says as much
	)
}
