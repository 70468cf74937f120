package igv

import (
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/source"
)

// faults gathers what is wrong with a document.
type faults struct {
	cut []source.Notice
	// openGroup is the group that the document ends in, between two graphs.
	openGroup source.Pos

	// dropped counts edges, and has the graphs that they are in.
	dropped, unreadable scan.Evidence
}

func (f *faults) cutGraph(name string, at source.Pos) {
	if len(f.cut) == source.MaxEvidence {
		return
	}
	graph := "A graph"
	if name != "" {
		graph = fmt.Sprintf("The graph %q", name)
	}
	f.cut = append(f.cut, scan.NewNotice(source.Warning, graph+" is cut short and was left out; the complete graphs were kept. "+
		"The JVM may have crashed, been killed or still be running.", at))
}

func (f *faults) notices() []source.Notice {
	notices := f.cut
	if f.openGroup.Valid() {
		notices = append(notices, scan.NewNotice(source.Warning, "The file is cut short inside a compilation, whose later graphs may be missing. "+
			"If the JVM exited while it was compiling, add -Xbatch.", f.openGroup))
	}
	return slices.Concat(notices,
		f.dropped.Warning("edge to or from a missing node was left out.", "edges to or from a missing node were left out."),
		f.unreadable.Warning("tag that could not be read was left out.", "tags that could not be read were left out."))
}
