package jittext

import (
	"fmt"

	"github.com/hotlens/hotlens/analysis/source"
)

// evidence counts lines and keeps the first of them.
type evidence struct {
	count int
	lines []source.Pos
}

func (e *evidence) add(at source.Pos) {
	if e.count++; len(e.lines) < source.MaxEvidence {
		e.lines = append(e.lines, at)
	}
}

// notice returns a warning that counts the lines, by one of two texts.
func (e *evidence) notice(one, many string) []source.Notice {
	switch e.count {
	case 0:
		return nil
	case 1:
		return []source.Notice{{Severity: source.Warning, Text: "1 " + one, Evidence: e.lines}}
	}
	return []source.Notice{{Severity: source.Warning, Text: fmt.Sprintf("%d %s", e.count, many), Evidence: e.lines}}
}

func (r *Reader) notices() []source.Notice {
	const advice = " Threads that print at once can garble lines; -XX:+LogCompilation and -Xlog keep them whole."
	notices := r.unread.notice(
		"line looks like a compiler's output but was not understood."+advice,
		"lines look like a compiler's output but were not understood."+advice)
	if r.cutLast.Valid() {
		notices = append(notices, source.Notice{
			Severity: source.Warning, Evidence: []source.Pos{r.cutLast},
			Text: "The log is cut off in the middle of its last line, which was left out. Everything before it was read.",
		})
	}
	return notices
}

func (n *run) tooDeepNotice() []source.Notice {
	var lines evidence
	for _, t := range n.tasks {
		for i := 0; t.tooDeep && i < len(t.lines); i++ {
			if e := &n.events[t.lines[i]]; t.depth(e) >= MaxDepth {
				lines.add(n.file.At(e.offset))
			}
		}
	}
	if lines.count == 0 {
		return nil
	}
	limit := fmt.Sprintf(" nested more than %d levels deep, which is the limit, and ", MaxDepth)
	return lines.notice("call is"+limit+"was left out.", "calls are"+limit+"were left out.")
}
