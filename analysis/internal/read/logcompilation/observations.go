package logcompilation

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// observations is what C2 said of its trap history, ahead of the traps that it bears on.
type observations struct {
	// earlier holds the counts that C2 lists as it starts on a method.
	earlier map[methodReason]int
	// cutoff is the one that C2 last found reached. It also asks where it then makes no bet, so this marks no trap.
	cutoff jit.KeepCause
	// kept is why the next trap has the action none.
	kept   jit.KeepCause
	keptAt source.Pos
}

type methodReason struct {
	method *jvm.Method
	reason string
}

func (r *detailReader) readObservation() {
	o, trap := &r.observed, r.textAttr("trap")
	switch {
	case r.attrIs("that", "trap_action_change") && r.attrIs("to", "none"):
		o.kept, o.keptAt = o.cutoff, r.pos()
	case r.tag.Attr("mdecompiles") != nil:
		o.cutoff = jit.MethodCutoff
	case r.tag.Attr("recompiles2") != nil:
		o.cutoff = jit.BytecodeCutoff
	case r.tag.Attr("total") != nil && len(r.parsing) > 0:
		if o.earlier == nil {
			o.earlier = map[methodReason]int{}
		}
		reason, _, _ := strings.Cut(trap, "_or_")
		o.earlier[methodReason{r.parsing[len(r.parsing)-1].Method, reason}] = max(0, r.intAttr("count"))
	}
}

func (r *detailReader) readHotThrow() {
	if r.attrIs("preallocated", "0") {
		r.observed.kept, r.observed.keptAt = jit.HotThrow, r.pos()
	}
}

// explain gives the trap that was just planted what was said before it.
func (o *observations) explain(trap *jit.Annotation) {
	if trap.Action == "none" && o.kept != jit.KeepUnexplained {
		trap.Kept, trap.KeptAt = o.kept, o.keptAt
	}
	if len(trap.Frames) > 0 {
		trap.Earlier = o.earlier[methodReason{trap.Frames[0].Method, trap.Reason}]
	}
	o.kept, o.cutoff = jit.KeepUnexplained, jit.KeepUnexplained
}
