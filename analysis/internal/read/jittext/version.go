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

// hints is what the wording of a run tells of its JDK.
type hints struct {
	// byLines comes from the kinds of line and the headers, and byMessages from the inlining messages.
	byLines, byMessages jvm.Version
	// bareRefusal is set if a refusal lacks refusalPrefix. The other two say how C1 reports a success.
	bareRefusal, bareSuccess, wordedSuccess bool
}

func (n *run) gatherHints() {
	h := &n.hints
	n.used.reset(len(n.messages))
	for i := range n.events {
		e := &n.events[i]
		if e.logged {
			h.byLines.Min = max(h.byLines.Min, firstWithXlog)
		}
		switch e.kind {
		case headerLine:
			h.byLines = h.byLines.Narrow(n.headerVersion(&n.headers[e.detail]))
		case moreProfile:
			h.byLines.Min = max(h.byLines.Min, firstWithLateNotes)
		case callLine, moreDecision:
			if !n.used.get(e.detail) {
				n.used.set(e.detail, true)
				h.addMessage(&n.messages[e.detail])
			}
		default:
		}
	}
}

func (h *hints) addMessage(m *message) {
	if m.known {
		h.byMessages = h.byMessages.Narrow(m.Version)
		h.bareRefusal = h.bareRefusal || m.Verdict == jit.Refused && m.Sequel != jit.FallsBack && m.Version.Min < firstWithRefusalPrefix
		h.bareSuccess, h.wordedSuccess = h.bareSuccess || m.text == "", h.wordedSuccess || m.text == "inline"
	}
}

func (n *run) headerVersion(h *header) jvm.Version {
	switch {
	case h.meaning == invalidated && h.reason != noReason:
		return jvm.Version{Min: firstWithLateNotes}
	case h.osr && h.entryBCI == -2:
		return jvm.Version{Max: lastLikeJDK8}
	case h.meaning == madeZombie:
		return jvm.Version{Max: lastWithZombies}
	case h.timed && n.padded && h.meaning == starts:
		return jvm.Version{Max: lastWithPaddedTime}
	case h.meaning == invalidated:
		return jvm.Version{Max: firstWithLateNotes - 1}
	}
	return jvm.Version{}
}

// version infers the JDK from the hints.
func (n *run) version() jvm.Version {
	v := n.hints.byMessages
	switch {
	case n.hints.wordedSuccess:
		v.Min = max(v.Min, firstWithXlog)
	case n.hints.bareSuccess:
		v = v.Narrow(jvm.Version{Max: lastLikeJDK8})
	}
	if n.hints.bareRefusal && !n.streamed && v.Min < firstWithRefusalPrefix {
		v = v.Narrow(jvm.Version{Max: lastWithBareRefusal})
	}
	return n.hints.byLines.Narrow(v)
}
