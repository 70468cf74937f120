// Package views holds everything that a person sees. This package is the contract between the window and its
// panes, one of which stands in each view's folder. It is part of the Hotlens program, not of its public interface.
package views

import (
	"context"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
)

// Arrival says how a snapshot relates to the one before it.
type Arrival uint8

// The kinds of arrival.
const (
	Fresh Arrival = iota // other files or another run: start over
	Grown                // the same run with more in it: keep the filters, the selection and the viewport
)

// Pane is one view in the window. Except where it says so, its methods run on the UI goroutine.
type Pane interface {
	Content() fyne.CanvasObject
	// Prepare does the slow part of showing a run, off the UI goroutine and without touching the pane. The window
	// then calls the function that it returns. The run is empty if no file could be read.
	Prepare(ws *analysis.Workspace, run *analysis.Run) (show func(Arrival))
	// HasData reports whether a run holds anything for this view. It may be called on any goroutine.
	HasData(*analysis.Workspace, *analysis.Run) bool
	// Knows reports whether the view has something on a spot of a run, which need not be the one on show.
	Knows(*analysis.Workspace, *analysis.Run, report.Spot) bool
	// Subject returns what is selected, and Reveal goes back to it, or to a Spot. Reveal passes over what the run lacks.
	Subject() any
	Reveal(subject any)
	// Scene returns the picture to export, or nil.
	Scene() *diagram.Scene
	// Find gives the keyboard to the pane's filter or, from there, to its next search.
	Find()
}

// Framed is what a pane gains by embedding a Frame.
type Framed interface {
	// Toggle folds a part away, or unfolds it.
	Toggle(Part)
	// TogglePictureOnly hides all but the picture, or brings back what that hid.
	TogglePictureOnly()
	// PictureRegion returns where the keyboard goes when the user comes for the picture.
	PictureRegion() widgets.Region
	// SpotFor returns the selection as a spot, if another view knows it in a run.
	SpotFor(view report.View, run int) (report.Spot, bool)
	ShowsData() bool
}

// Follower is a pane that takes a selection which the user brought along otherwise than one that they asked to see.
type Follower interface{ FollowSelection(report.Spot) }

// Host is the window, as a pane sees it.
type Host interface {
	// Go shows a place, and lets Back return from it.
	Go(report.Place)
	// ShowIn returns a link to each other view that knows a spot.
	ShowIn(report.Spot) []report.Link
	// ShowInRun is ShowIn for one run, which need not be the one on show.
	ShowInRun(*analysis.Run, report.Spot) []report.Link
	// Background runs work off the UI goroutine, with a label and Cancel in the status bar. Unless it was
	// cancelled, the function that work returns then runs on the UI goroutine.
	Background(label string, work func(ctx context.Context) (finish func(), err error)) context.CancelFunc
	// Say puts a message in the status bar.
	Say(message string)
	// Arrangement remembers splits, folds and the columns of tables.
	Arrangement() *widgets.Arrangement
	// TimeRange returns the range that the panes share. It is lifted when a run arrives Fresh.
	TimeRange() *TimeRange
}

// LogCompilationFlags make any JDK write the fullest log of its JIT.
const LogCompilationFlags = "-XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation -XX:LogFile=jit.log"

// NoData returns what a view shows when a run holds nothing for it: why, and how to get the logs that it needs.
func NoData(headline string, advice ...report.Block) []report.Block {
	blocks := append([]report.Block{report.Headline(headline)}, advice...)
	return append(blocks, report.Prose(" "), report.Prose("Open the sample to see this view at work").Linked(report.Here(report.Sample{})))
}
