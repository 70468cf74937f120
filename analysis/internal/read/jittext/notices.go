package jittext

import (
	"fmt"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/source"
)

func (r *Reader) notices() []source.Notice {
	const advice = " Threads that print at once can garble lines; -XX:+LogCompilation and -Xlog keep them whole."
	notices := r.unread.Warning(
		"line looks like a compiler's output but was not understood."+advice,
		"lines look like a compiler's output but were not understood."+advice)
	if r.truncatedAt.Valid() {
		notices = append(notices, scan.NewNotice(source.Warning,
			"The log is cut off in the middle of its last line, which was left out. Everything before it was read.", r.truncatedAt))
	}
	if heading := r.topTier.applied; heading.Valid() {
		notices = append(notices, scan.NewNotice(source.Info, "This line names GraalVM or JVMCI, so tier 4 is taken to be a JVMCI compiler's, "+
			"and not C2's. -XX:+CIPrintCompilerName removes the doubt.", heading))
	}
	return notices
}

func (rb *runBuilder) tooDeepNotice() []source.Notice {
	var lines scan.Evidence
	for _, t := range rb.tasks {
		for i := 0; t.tooDeep && i < len(t.lines); i++ {
			if e := &rb.events[t.lines[i]]; t.depth(e) >= MaxDepth {
				lines.Add(rb.file.At(e.offset))
			}
		}
	}
	limit := fmt.Sprintf(" nested more than %d levels deep, which is the limit, and ", MaxDepth)
	return lines.Warning("call is"+limit+"was left out.", "calls are"+limit+"were left out.")
}
