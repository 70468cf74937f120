package logcompilation

import (
	"bytes"
	"math"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
)

func (r *taskReader) readBytecode() bool {
	bci := r.tag.Attr("bci")
	r.tree.moveTo(int32(bci.Int(jit.Unknown)))
	return bci != nil
}

// callTag is the attributes of a <call>.
type callTag struct {
	method, count     int
	factor            scan.Value
	virtual, declared bool
	// hasReceivers is set where the current tag has a profile to read.
	hasReceivers bool
}

func (r *taskReader) readCall() bool {
	return r.addCall(&callTag{
		method: r.intAttr("method"), count: r.intAttr("count"), factor: r.tag.Attr("prof_factor"),
		virtual: r.attrIs("virtual", "1"), declared: r.tag.Attr("instr") != nil, hasReceivers: r.tag.Attr("receiver") != nil,
	})
}

func (r *taskReader) addCall(tag *callTag) bool {
	tag.count = min(tag.count, math.MaxInt32)
	call := candidate{
		callee: r.ids.get(tag.method).callee, count: int32(tag.count), weight: tag.weight(), virtual: tag.virtual, declared: tag.declared,
	}
	if call.method == nil {
		r.tree.clearSite()
		return false
	}
	understood := true
	if tag.hasReceivers {
		call.profile, understood = r.readProfile(call)
	}
	return r.tree.addCandidate(call) && understood
}

// weight returns the count scaled by the factor, or jit.Unknown.
func (t *callTag) weight() int32 {
	if t.count == jit.Unknown || string(t.factor) == "1.000000" {
		return int32(t.count)
	}
	factor := t.factor.Float(jit.Unknown)
	if factor == jit.Unknown {
		return jit.Unknown
	}
	return int32(min(math.Round(float64(t.count)*factor), math.MaxInt32))
}

func (r *taskReader) readProfile(call candidate) (profile *jit.Profile, ok bool) {
	receivers := make([]jit.Receiver, 0, 2)
	for _, attrs := range [...]struct{ class, count string }{
		{"receiver", "receiver_count"}, {"receiver2", "receiver2_count"},
	} {
		if r.tag.Attr(attrs.class) == nil {
			break
		}
		class := r.lookUp(attrs.class).typ
		if class == nil {
			return nil, false
		}
		receivers = append(receivers, jit.Receiver{Class: class.name, Count: r.intAttr(attrs.count)})
	}
	return &jit.Profile{Declared: call.method, Total: int(call.count), Receivers: slices.Clone(receivers)}, true
}

// mayBind reports whether a <dependency> could tell anything, which is rare for the commonest tag of all.
func (r *taskReader) mayBind() bool {
	s := r.tree.site()
	return s != nil && s.current.declared && !s.current.decided
}

// readDependency learns the target of a call that C1 binds by the class hierarchy. If the call is then refused, no
// other tag names it.
func (r *taskReader) readDependency() bool {
	if s := r.tree.site(); r.mayBind() && bytes.HasPrefix(r.tag.Attr("type"), []byte("unique_concrete_method")) {
		if bound := r.lookUp("x").callee; bound.method != nil && bound.method.Name == s.current.method.Name {
			s.current.callee = bound
		}
	}
	return true
}

func (r *taskReader) readSuccess() bool { return r.addVerdict(false, r.tag.Attr("reason")) }

func (r *taskReader) readRefusal() bool { return r.addVerdict(true, r.tag.Attr("reason")) }

func (r *taskReader) addVerdict(refused bool, reason scan.Value) bool {
	verdict := jit.Accepted
	if refused {
		verdict = jit.Refused
	} else if string(reason) == "intrinsic" { // C1's way to say so
		verdict = jit.Replaced
	}
	return reason != nil && r.tree.decide(r.decision(verdict, r.names.text(reason)))
}

func (r *taskReader) decision(verdict jit.Verdict, message string) jit.Decision {
	return jit.Decision{Message: message, At: r.pos(), Verdict: verdict}
}

// The tags below have no wording of their own, and get the one that PrintInlining has for the same event.

func (r *taskReader) readIntrinsic() bool {
	message := "(intrinsic)"
	if r.attrIs("virtual", "1") {
		message = "(intrinsic, virtual)"
	}
	if s := r.tree.site(); s != nil {
		s.addIntrinsic(r.decision(jit.Replaced, message))
	}
	return true
}

func (r *taskReader) readDirectCall() bool {
	if s := r.tree.site(); s != nil {
		s.addDirectCall(r.pos())
	}
	return true
}

func (r *taskReader) readVirtualCall() bool {
	if s := r.tree.site(); s != nil {
		s.addVirtualCall(r.decision(jit.Refused, "virtual call"))
	}
	return true
}

func (r *taskReader) readGuard() bool {
	class := r.lookUp("klass").typ
	if s := r.tree.site(); s != nil && class != nil && !r.attrIs("exact", "0") {
		s.addGuard(class.name)
	}
	return class != nil
}

func (r *taskReader) readLateInline() bool {
	method := r.lookUp("method").method
	r.tree.startLateInline(method, r.decision(jit.Note, "late inline"), r.tag.Attr("inline_id") == nil)
	return method != nil
}

func (r *taskReader) frame() jit.Frame {
	return jit.Frame{Method: r.lookUp("method").method, BCI: r.intAttr("bci")}
}

func (r *taskReader) readFrame() bool {
	frame := r.frame()
	if r.tree.inElimination {
		last := &r.tree.eliminated[len(r.tree.eliminated)-1]
		last.Frames = append(last.Frames, frame)
	} else {
		r.tree.addFrame(frame)
	}
	return frame.Method != nil
}

func (r *taskReader) readDiscount() bool {
	if s := r.tree.site(); s != nil && s.current.method == r.lookUp("callee").method {
		s.current.discounted = true
	}
	return true
}

// fillCodeSizes gives refused calls the size of their callee's code, which only its <nmethod> has.
func fillCodeSizes(log *jit.Log) {
	for _, c := range log.Compilations {
		if c.Compiler == jit.C1 {
			continue
		}
		for _, call := range c.Tree.All() {
			if call.CodeID == 0 {
				continue
			}
			if code := log.ByID(int(call.CodeID)); code != nil {
				call.CodeSize = int32(max(code.CodeSize, 0))
			}
		}
	}
}
