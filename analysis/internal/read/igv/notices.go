package igv

import (
	"fmt"

	"github.com/hotlens/hotlens/analysis/source"
)

// faults gathers what is wrong with a document.
type faults struct {
	cut []source.Notice
	// openGroup is the group that the document ends in, between two graphs.
	openGroup source.Pos

	dropped    int
	droppedIn  []source.Pos
	unreadable []source.Pos
}

func (f *faults) cutGraph(name string, at source.Pos) {
	if len(f.cut) == source.MaxEvidence {
		return
	}
	graph := "A graph"
	if name != "" {
		graph = fmt.Sprintf("The graph %q", name)
	}
	f.cut = append(f.cut, warning(graph+" is cut short and was left out; the complete graphs were kept. "+
		"The JVM may have crashed, been killed or still be running.", at))
}

// note records the faults of a complete graph.
func (f *faults) note(dropped int, unreadable []source.Pos, graph source.Pos) {
	if dropped > 0 {
		f.dropped, f.droppedIn = f.dropped+dropped, append(f.droppedIn, graph)
	}
	f.unreadable = append(f.unreadable, unreadable...)
}

func (f *faults) notices() []source.Notice {
	notices := f.cut
	if f.openGroup.Valid() {
		notices = append(notices, warning("The file is cut short inside a compilation, whose later graphs may be missing. "+
			"If the JVM exited while it was compiling, add -Xbatch.", f.openGroup))
	}
	if f.dropped > 0 {
		notices = append(notices, warning(leftOut(f.dropped, "edge", "to or from a missing node"), f.droppedIn...))
	}
	if n := len(f.unreadable); n > 0 {
		notices = append(notices, warning(leftOut(n, "tag", "that could not be read"), f.unreadable...))
	}
	return notices
}

func leftOut(n int, noun, which string) string {
	if n == 1 {
		return fmt.Sprintf("1 %s %s was left out.", noun, which)
	}
	return fmt.Sprintf("%d %ss %s were left out.", n, noun, which)
}

func warning(text string, evidence ...source.Pos) source.Notice {
	return source.Notice{Severity: source.Warning, Text: text, Evidence: evidence[:min(len(evidence), source.MaxEvidence)]}
}
