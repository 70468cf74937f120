package report

import "github.com/hotlens/hotlens/analysis/source"

// View names a pane.
type View string

// The views.
const (
	OverviewView  View = "Overview"
	ProfileView   View = "Profile"
	InliningView  View = "Inlining"
	LifecycleView View = "Lifecycle"
	AOTCacheView  View = "AOT cache"
	GraphsView    View = "Graphs"
	CodeView      View = "Code"
	SourceView    View = "Source"
	CompareView   View = "Compare"
)

// Place is where a link leads. It is a value, so it carries over to a new snapshot, and the history is a list of them.
type Place struct {
	// View is empty for a step within the view on show, which leaves no entry in the history.
	View View
	// Subject is a Spot, Lines, one of the types in subjects.go, or nil for "wherever that view is now".
	Subject any
	// Run is the index of a run, or nil for the one on show.
	Run *int
}

// At returns the place of a subject in a view.
func At(view View, subject any) Place { return Place{View: view, Subject: subject} }

// Here returns the place of a subject in the view on show.
func Here(subject any) Place { return Place{Subject: subject} }

// Lines is lines of a log.
type Lines []source.Pos

// Evidence returns the place that shows lines of a log.
func Evidence(lines ...source.Pos) Place { return Here(Lines(lines)) }

// Link leads elsewhere, from an inspector and from a context menu alike.
type Link struct {
	Label string
	To    Place
}

// LinkTo returns a link to a subject in a view.
func LinkTo(label string, view View, subject any) Link { return Link{label, At(view, subject)} }

// Block returns the link as a paragraph.
func (l Link) Block() Block { return Prose(l.Label).Linked(l.To) }
