package logcompilation

import (
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
)

// elimination returns what an <eliminate_…> removed, without the frames that follow it. An unlock doesn't count,
// since its lock has a tag too.
func (r *taskReader) elimination() (jit.Annotation, bool) {
	a := jit.Annotation{TargetBCI: jit.Unknown, Taken: jit.Unknown, NotTaken: jit.Unknown, At: r.pos()}
	if string(r.tag.Name()) != "eliminate_lock" {
		a.Kind, a.Class = jit.EliminatedAllocation, r.definedClass("type")
		return a, true
	}
	a.Kind, a.Reason = jit.EliminatedLock, r.textAttr("kind")
	return a, r.attrIs("class", "lock") || r.attrIs("class_id", "lock")
}

func (r *taskReader) readElimination() bool {
	a, ok := r.elimination()
	if ok {
		r.tree.eliminated = append(r.tree.eliminated, a)
	}
	r.tree.inElimination = ok && r.tag.Kind() == scan.StartTag
	return true
}

func (r *taskReader) readEscapeBailout() bool {
	r.tree.escapeBailout = r.textAttr("reason")
	return r.tree.escapeBailout != ""
}
