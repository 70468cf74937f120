package jittext

import (
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// Where a change of wording is known only to lie between two releases, these take the wider range.
const (
	lastLikeJDK8           = 10
	firstWithXlog          = 9
	lastWithZombies        = 20
	lastWithPaddedTime     = 20
	firstWithRefusalPrefix = 22
	lastWithBareRefusal    = 23
	// firstWithLateNotes also brought one line for each call site, and reasons for invalidations.
	firstWithLateNotes = 25
)

// versionHints is what the wording of a run tells of its JDK.
type versionHints struct {
	// byLines comes from the kinds of line and the headers, and byMessages from the inlining messages.
	byLines, byMessages jvm.Version
	// bareRefusal is set if a refusal lacks refusalPrefix. The other two say how C1 reports a success.
	bareRefusal, bareSuccess, wordedSuccess bool
}

func (rb *runBuilder) collectVersionHints() {
	h := &rb.hints
	rb.seenMessages.reset(len(rb.messages))
	for i := range rb.events {
		e := &rb.events[i]
		if e.fromXlog {
			h.byLines.Min = max(h.byLines.Min, firstWithXlog)
		}
		switch e.kind {
		case headerLine:
			h.byLines = h.byLines.Narrow(rb.headerVersion(&rb.headers[e.detail]))
		case moreProfile:
			h.byLines.Min = max(h.byLines.Min, firstWithLateNotes)
		case callLine, moreDecision:
			if !rb.seenMessages.get(e.detail) {
				rb.seenMessages.set(e.detail, true)
				h.addMessage(&rb.messages[e.detail])
			}
		default:
		}
	}
}

func (h *versionHints) addMessage(m *message) {
	if m.known {
		h.byMessages = h.byMessages.Narrow(m.Version)
		h.bareRefusal = h.bareRefusal || m.Verdict == jit.Refused && m.Sequel != jit.FallsBack && m.Version.Min < firstWithRefusalPrefix
		h.bareSuccess, h.wordedSuccess = h.bareSuccess || m.text == "", h.wordedSuccess || m.text == "inline"
	}
}

func (rb *runBuilder) headerVersion(h *header) jvm.Version {
	switch {
	case h.kind == headerNotEntrant && h.reason != noReason:
		return jvm.Version{Min: firstWithLateNotes}
	case h.osr && h.entryBCI == -2:
		return jvm.Version{Max: lastLikeJDK8}
	case h.kind == headerZombie:
		return jvm.Version{Max: lastWithZombies}
	case h.hasTimeColumn && rb.padded && h.kind == headerStart:
		return jvm.Version{Max: lastWithPaddedTime}
	case h.kind == headerNotEntrant:
		return jvm.Version{Max: firstWithLateNotes - 1}
	}
	return jvm.Version{}
}

// version infers the JDK from the hints.
func (rb *runBuilder) version() jvm.Version {
	v := rb.hints.byMessages
	switch {
	case rb.hints.wordedSuccess:
		v.Min = max(v.Min, firstWithXlog)
	case rb.hints.bareSuccess:
		v = v.Narrow(jvm.Version{Max: lastLikeJDK8})
	}
	if rb.hints.bareRefusal && !rb.streamed && v.Min < firstWithRefusalPrefix {
		v = v.Narrow(jvm.Version{Max: lastWithBareRefusal})
	}
	return rb.hints.byLines.Narrow(v)
}
