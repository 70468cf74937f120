package timefig

import (
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/words"
)

func (m *Model) trapTip(t *track, run []trapMoment, library *classes.Library) string {
	first, last := run[0], run[len(run)-1]
	tip := fmt.Sprintf("Trap in %s at %s: ", words.CompileID(t.Compilation), m.momentText(first.at))
	if len(run) > 1 {
		tip = fmt.Sprintf("%s in %s, %s\nThe first: ", words.Count(len(run), "trap"), words.CompileID(t.Compilation), m.RangeText(Range{first.at, last.at}))
	}
	tip += first.Reason
	if first.Action != "" {
		tip += ", action " + first.Action
	}
	if len(first.Frames) > 0 {
		tip += "\n"
		if first.Resumed {
			tip += "resumed "
		}
		tip += "in " + words.FrameSite(library, t.Compilation, first.Frames)
	}
	return tip
}

// versionTip tells a version's events, one a line.
func (m *Model) versionTip(t *track) string {
	lines := []string{words.CompileID(t.Compilation) + " " + words.Kind(t.Compilation)}
	event := func(what string, at float64, detail string) {
		if at != noTime {
			what += " at " + m.momentText(at)
		}
		if detail != "" {
			what += ": " + detail
		}
		lines = append(lines, what)
	}
	if t.queued != noTime {
		event("queued", t.queued, "")
	}
	if t.started != noTime {
		event("started", t.started, "")
	}
	switch {
	case t.StateInferred:
		event(t.State.String()+" (inferred)", noTime, t.Failure)
	case t.State != jit.StateUnknown:
		event(t.State.String(), secondsOf(t.Finished), t.Failure)
	}
	if len(t.Traps) > 0 {
		event(words.Count(len(t.Traps), "trap")+" fired", noTime, "")
	}
	switch end := t.Ending; {
	case t.EndedByFlush():
		event(words.EndText(t.Version), t.ended, "")
	case t.FateUnknown:
		event(words.NoEnd(t.Version), noTime, "")
	case end == nil:
	case end.ByFlightRecorder():
		event("invalidated", t.ended, words.FlightRecorderStart)
	case end.Reason == "" && t.Invalidation.Implied:
		event("gone by the next compilation", t.ended, "reason unknown")
	case end.Reason == "":
		event("invalidated", t.ended, "reason unknown")
	case end.Inferred:
		event("invalidated", t.ended, end.Reason+" (inferred)")
	default:
		event("invalidated", t.ended, end.Reason)
	}
	return strings.Join(lines, "\n")
}
