package jittext

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
)

// vectorReason matches what -XX:+PrintIntrinsics says of an operation of the Vector API. The JVM writes it in one piece.
var vectorReason = regexp.MustCompile(`(?:^|  )(\*\* (?:(?:operation )?not supported: |missing (?:constant|entry point)|unbox failed|` +
	`not a (?:primitive|svml)|(?:mask[ _])?klass argument|Rejected (?:vector|op|mask)|vlen |vector (?:size|stubs)|svml call|` +
	`null mask|non-primitive|no vector calling|offset or limit|index wrapping).*)`)

// reasonLine is such a reason, and the index of its event.
type reasonLine struct {
	jit.Decision
	at int32
}

func (r *Reader) readVectorReason(line *scan.Line) bool {
	if !contains(line.Text, "** ", 0) {
		return false
	}
	match := vectorReason.FindSubmatchIndex(line.Text)
	if match == nil {
		return false
	}
	if line.Last {
		r.truncatedAt = r.file.At(line.Offset)
		return true
	}
	r.savePartial(line, line.Text[:match[0]])
	reason := jit.Decision{Message: string(bytes.ToValidUTF8(trimEnd(line.Text[match[2]:]), []byte("\uFFFD"))), At: r.file.At(line.Offset)}
	r.emitDeferred(line, func(rb *runBuilder, at int32) { rb.vectorReasons = append(rb.vectorReasons, reasonLine{reason, at}) })
	return true
}

// placeVectorReasons gives each reason to its compilation, or to the log where the text doesn't show which that is.
// C2 prints a reason as it works, and so after the compilation's header and before its tree.
func (rb *runBuilder) placeVectorReasons() {
	if len(rb.vectorReasons) == 0 {
		return
	}
	// Those with a failed attempt wait, in the order of their trees.
	waiting := lists.Filter(rb.tasks, func(t *task) bool { return slices.ContainsFunc(t.lines, rb.isFailedVectorAttempt) })
	lastLine := func(t *task) int32 { return t.lines[len(t.lines)-1] }
	slices.SortStableFunc(waiting, func(a, b *task) int { return int(lastLine(a) - lastLine(b)) })
	owners, seen := []*task(nil), map[ownedReason]bool{}
	for _, reason := range rb.vectorReasons {
		for len(waiting) > 0 && lastLine(waiting[0]) < reason.at {
			waiting = waiting[1:]
		}
		t := rb.ownerOfReason(reason.at, waiting)
		key := ownedReason{t, reason.Message}
		switch {
		case seen[key]:
		case t == nil:
			rb.log.VectorReasons = append(rb.log.VectorReasons, reason.Decision)
		default:
			if len(t.VectorReasons) == 0 {
				owners = append(owners, t)
			}
			t.VectorReasons = append(t.VectorReasons, reason.Decision)
		}
		seen[key] = true
	}
	for _, t := range owners {
		t.Tree = t.Tree.WithVectorReasons(t.VectorReasons)
	}
}

type ownedReason struct {
	owner   *task
	message string
}

// ownerOfReason returns the only one of the waiting tasks that can have printed an event, or nil.
func (rb *runBuilder) ownerOfReason(at int32, waiting []*task) (owner *task) {
	for _, t := range waiting[:min(len(waiting), maxOpen)] {
		switch {
		case rb.hasThreadIDs && rb.events[t.lines[0]].thread != rb.events[at].thread:
		case t.ID == jit.Unknown:
			if owner == nil && t.uncertain == "" {
				return t
			}
			return nil
		case t.startedAt > at:
		case owner != nil:
			return nil
		default:
			owner = t
		}
	}
	return owner
}

func (rb *runBuilder) isFailedVectorAttempt(at int32) bool {
	return rb.isVectorCall(&rb.events[at]) &&
		slices.ContainsFunc(rb.lineAt(int(at)), func(e event) bool { return e.kind != moreProfile && rb.messages[e.detail].Sequel == jit.FallsBack })
}

func (rb *runBuilder) isVectorCall(e *event) bool {
	return e.kind == callLine && strings.HasSuffix(rb.callees[e.callee].method.Class, ".vector.VectorSupport")
}

// hasOnlyIntrinsics reports whether the calls are PrintIntrinsics' alone. Up to JDK 24 it prints them at their true
// depth, and without their parents.
func (rb *runBuilder) hasOnlyIntrinsics() bool {
	for i := range rb.events {
		if e := &rb.events[i]; e.kind == callLine {
			if m := &rb.messages[e.detail]; m.Compiler != jit.C2 || m.Verdict != jit.Replaced && m.Sequel != jit.FallsBack {
				return false
			}
		}
	}
	return true
}
