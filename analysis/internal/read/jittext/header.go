package jittext

import (
	"bytes"
	"time"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
)

// timeWidth is the width of the time column in the JDKs that pad it.
const timeWidth = 7

// flagsWidth is the width of the columns "%s!bn".
const flagsWidth = 5

// findHeader looks for a compile id followed by the columns of flags and tier, anywhere in a line. It returns the
// text on both sides of them.
func findHeader(text []byte) (h header, before, after []byte, ok bool) {
	for end := 1; end+flagsWidth+3 < len(text); end++ {
		if !scan.IsDigit(text[end-1]) || text[end] != ' ' || !areFlags(text[end+1:]) {
			continue
		}
		set, rest := text[end+1:], text[end+flagsWidth+2:]
		h = header{tier: jit.Unknown, entryBCI: jit.Unknown, codeSize: jit.Unknown, time: jit.Unknown, spentTime: jit.Unknown}
		switch {
		case rest[0] == '-':
			rest = rest[1:]
		case rest[0] >= '0' && rest[0] <= '4':
			h.tier, rest = int8(rest[0]-'0'), rest[1:]
		case scan.Spaces(rest) > 6:
			continue
		default:
			h.compiler = jit.C2 // without tiered compilation there is no other
		}
		start := lastDigits(text[:end])
		id, _, numbered := scan.CutNumber(text[start:end])
		if !numbered || scan.Spaces(rest) < 5 {
			continue
		}
		h.id = int32(id)
		h.osr, h.handlers, h.blocking, h.native = set[0] != ' ', set[2] != ' ', set[3] != ' ', set[4] != ' '
		return h, text[:start], scan.SkipSpaces(rest), true
	}
	return header{}, nil, nil, false
}

// areFlags reports whether text starts with the flags, each set or blank, and a blank.
func areFlags(text []byte) bool {
	is := func(i int, flag byte) bool { return text[i] == ' ' || text[i] == flag }
	return text[flagsWidth] == ' ' && is(4, 'n') && is(3, 'b') && is(2, '!') && is(1, 's') && is(0, '%')
}

// readMethod reads what follows the columns: the method, its size and a message.
func (r *Reader) readMethod(h *header, text []byte) bool {
	rest, ok := scan.CutPrefix(text, "(method)")
	if !ok {
		if h.osr {
			text = r.cutEntry(h, text)
		}
		if h.callee, rest, ok = r.cutCallee(text); !ok {
			return false
		}
	}
	switch {
	case h.native:
		h.compiler, h.tier = jit.NoCompiler, 0
	case h.tier == 4:
		h.compiler = jit.C2
	case h.tier > 0:
		h.compiler = jit.C1
	}
	r.readMessage(h, rest)
	return true
}

// cutEntry takes the "@ 4" out of the name of an OSR compilation.
func (r *Reader) cutEntry(h *header, text []byte) []byte {
	// The entry stands before the size, and a message after it can hold anything.
	end := bytes.Index(text, []byte(" bytes)"))
	at := lastBCI(text[:max(end, 0)])
	if at <= 0 || text[at-1] != ' ' {
		return text
	}
	bci, rest, ok := cutBCI(text[at:])
	if !ok {
		return text
	}
	name := text[:at-1]
	h.entryBCI = int32(bci)
	r.scratch = append(append(r.scratch[:0], name...), rest...)
	return r.scratch
}

func (r *Reader) readMessage(h *header, text []byte) {
	message := trimEnd(scan.SkipSpaces(text))
	reason, notEntrant := scan.CutPrefix(message, "made not entrant")
	why, failed := scan.CutPrefix(message, "COMPILE SKIPPED:")
	switch {
	case notEntrant:
		h.kind = headerNotEntrant
		if reason, ok := scan.CutPrefix(reason, ": "); ok {
			h.reason = r.reason(reason)
		}
	case failed:
		h.kind, h.reason = headerSkipped, r.reason(scan.SkipSpaces(why))
	case scan.HasPrefix(message, "(inlined "), scan.HasPrefix(message, "(size "):
		h.kind = headerFinish
		if _, rest, ok := numberAfter(message, "(size "); ok {
			size, _, _ := numberAfter(rest, "/")
			h.codeSize = int32(size)
		}
	case string(message) == "blocked":
		h.kind = headerBlocked
	case string(message) == "made zombie":
		h.kind = headerZombie
	case len(message) > 0 && !h.native && scan.Spaces(text) == 3, scan.HasPrefix(message, "made "):
		h.kind = headerOther
	}
}

// readTime reads what comes before the compile id, and returns whatever is left ahead of the line's own columns.
func (r *Reader) readTime(h *header, before []byte) (ahead []byte, ok bool) {
	// A listing, a dump of dependencies and a crash report all describe compilations in the same words.
	if len(before) > 2*timeWidth && (bytes.Contains(before, []byte("Compiled method")) || bytes.Contains(before, []byte("Thread 0x"))) {
		return nil, false
	}
	before = trimEnd(h.cutCompilerName(trimEnd(before)))
	if h.kind == headerFinish {
		before = h.cutDurations(before)
	}
	start := lastDigits(before)
	if start == len(before) {
		return nil, len(before) == 0 || before[len(before)-1] == ']' && bytes.Contains(before, []byte("jit,compilation"))
	}
	if start > 0 && (before[start-1] != ' ' || !r.padded) && scan.Spaces(before) < start || len(before)-start > maxDigits {
		start = r.splitDigits(before, start)
	}
	millis, _, _ := scan.CutNumber(before[start:])
	h.time, h.hasTimeColumn = time.Duration(millis)*time.Millisecond, true
	if r.lastMillis == jit.Unknown && scan.Spaces(before) == start {
		r.padded = start > 0 && len(before) == timeWidth
		if !r.padded {
			r.margin = start
		}
	}
	r.lastMillis = millis
	if r.padded {
		start = max(len(trimEnd(before[:start])), min(start, len(before)-timeWidth))
	}
	return before[min(start, r.margin):start], true
}

// splitDigits finds where the time begins when it is stuck to other digits: it is the reading nearest the last time.
func (r *Reader) splitDigits(text []byte, start int) int {
	start = max(start, len(text)-maxDigits)
	if r.lastMillis == jit.Unknown {
		return start
	}
	best, least := start, -1
	for i := start; i < len(text); i++ {
		n, _, _ := scan.CutNumber(text[i:])
		gap := max(n-r.lastMillis, 100*(r.lastMillis-n)) // time hardly runs backwards
		if text[i] != '0' && (least < 0 || gap < least) {
			best, least = i, gap
		}
	}
	return best
}

// cutCompilerName takes off the column that -XX:+CIPrintCompilerName adds.
func (h *header) cutCompilerName(text []byte) []byte {
	name, ok := bytes.CutSuffix(text, []byte(":"))
	if !ok {
		return text
	}
	for _, known := range [...]string{"C1", "C2", "JVMCI", "no compiler"} {
		if rest, ok := bytes.CutSuffix(name, []byte(known)); ok {
			if h.namesCompiler = true; known == "JVMCI" {
				h.compiler = jit.JVMCI
			}
			return rest
		}
	}
	return name
}

// cutDurations takes off the columns W, Q and C of JDK 27's PrintCompilation2.
func (h *header) cutDurations(text []byte) []byte {
	if i := bytes.LastIndexByte(text, 'C'); i >= 0 {
		if millis := scan.Value(text[i+1:]).Float(jit.Unknown); millis >= 0 && millis < 1e9 {
			h.spentTime = time.Duration(millis * float64(time.Millisecond)).Round(10 * time.Microsecond)
		}
	}
	if i := bytes.IndexAny(text, "WQC"); i >= 0 {
		return trimEnd(text[:i])
	}
	return text
}

// parseFinish reads PrintCompilation2's line up to JDK 26: "165   30   size: 1160(664) time: 17 inlined: 671 bytes".
func parseFinish(text []byte) (header, bool) {
	if len(text) == 0 || text[len(text)-1] != 's' || !bytes.Contains(text, []byte(" inlined: ")) {
		return header{}, false
	}
	millis, rest, timed := scan.CutNumber(scan.SkipSpaces(text))
	id, rest, numbered := scan.CutNumber(scan.SkipSpaces(rest))
	spent, _, measured := numberAfter(rest, "time:")
	h := header{
		id: int32(id), kind: headerFinish, hasTimeColumn: true, tier: jit.Unknown, entryBCI: jit.Unknown,
		time: time.Duration(millis) * time.Millisecond, spentTime: time.Duration(spent) * time.Millisecond,
	}
	if _, rest, ok := numberAfter(rest, "size:"); ok {
		size, _, _ := numberAfter(rest, "(")
		h.codeSize = int32(size)
	}
	return h, timed && numbered && measured && id >= 0 && millis >= 0
}
