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

// version infers the JDK from the wording of a run.
func (n *run) version() jvm.Version {
	var v jvm.Version
	used := map[int32]bool{}
	seen := make([]bool, min(len(n.messages), 256)) // spares most lines the map
	for i := range n.events {
		e := &n.events[i]
		if e.logged {
			v.Min = max(v.Min, firstWithXlog)
		}
		switch e.kind {
		case headerLine:
			v = v.Narrow(n.headerVersion(&n.headers[e.detail]))
		case moreProfile:
			v.Min = max(v.Min, firstWithLateNotes)
		case callLine, moreDecision:
			if int(e.detail) < len(seen) {
				if seen[e.detail] {
					continue
				}
				seen[e.detail] = true
			}
			used[e.detail] = true
		default:
		}
	}
	return v.Narrow(n.messageVersion(used))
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

func (n *run) messageVersion(used map[int32]bool) jvm.Version {
	var v jvm.Version
	var bareRefusal, bareSuccess, wordedSuccess bool
	for id := range used {
		if m := &n.messages[id]; m.known {
			v = v.Narrow(m.Version)
			bareRefusal = bareRefusal || m.Verdict == jit.Refused && m.Sequel != jit.FallsBack && m.Version.Min < firstWithRefusalPrefix
			bareSuccess, wordedSuccess = bareSuccess || m.text == "", wordedSuccess || m.text == "inline"
		}
	}
	switch {
	case wordedSuccess:
		v.Min = max(v.Min, firstWithXlog)
	case bareSuccess:
		v = v.Narrow(jvm.Version{Max: lastLikeJDK8})
	}
	if bareRefusal && !n.streamed && v.Min < firstWithRefusalPrefix {
		v = v.Narrow(jvm.Version{Max: lastWithBareRefusal})
	}
	return v
}
