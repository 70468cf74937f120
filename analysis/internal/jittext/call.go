package jittext

import (
	"bytes"

	"github.com/hotlens/hotlens/analysis/jit"
)

// The column of "@" for a call in the compiled method itself.
const (
	tieredColumn   = 30
	untieredColumn = 28
)

// flagsColumn is where the callee's flags "s!m" stand.
const flagsColumn = 14

// indentation returns the length of the blanks and callee flags that text starts with.
func indentation(text []byte) int {
	n := blanks(text)
	for n < len(text) && (text[n] == 's' || text[n] == '!' || text[n] == 'm' || text[n] == '\t') {
		n++
		n += blanks(text[n:])
	}
	return n
}

// cutBCI reads "@ 12 ".
func cutBCI(text []byte) (bci int, rest []byte, ok bool) {
	if rest, ok = cutPrefix(text, "@ "); ok {
		bci, rest, ok = cutNumber(rest)
	}
	return bci, rest, ok && (len(rest) == 0 || rest[0] == ' ')
}

// startsCall reports whether text begins as an inlining line does.
func startsCall(text []byte) bool {
	_, _, ok := cutBCI(text[indentation(text):])
	return ok
}

// parseCall reads an inlining line into r.parsed. It is plain if all its messages are known, so that it can't
// hold a piece of another line.
func (r *Reader) parseCall(text []byte) (ok, plain bool) {
	column := indentation(text)
	bci, rest, ok := cutBCI(text[column:])
	if !ok {
		return false, false
	}
	first, rest, ok := r.cutCallee(skipBlanks(rest))
	if !ok {
		return false, false
	}
	r.parsed, plain = r.parsed[:0], true
	e := event{kind: callLine, column: int32(column), bci: int32(bci), callee: first}
	compiler := jit.NoCompiler
	for rest = skipBlanks(rest); len(rest) > 0 || len(r.parsed) == 0; rest = skipBlanks(rest) {
		if name, changed := cutPrefix(rest, "callee changed to "); changed {
			if e.callee, rest, ok = r.cutCallee(skipBlanks(name)); !ok {
				return false, false
			}
			continue
		}
		var part []byte
		part, rest = cutMessage(rest)
		if detail, ok := r.parseProfile(part); ok && len(r.parsed) > 0 {
			r.parsed, compiler = append(r.parsed, event{kind: moreProfile, detail: detail, callee: e.callee}), jit.C2
		} else {
			e.detail = r.message(part)
			m := &r.messages[e.detail]
			plain, compiler = plain && m.known, max(compiler, m.Compiler)
			r.parsed = append(r.parsed, e)
		}
		e.kind, e.callee = moreDecision, first
	}
	r.parsed[0].compiler = compiler
	return true, plain
}

// cutMessage cuts at three blanks, or at the semicolon of the draft format.
func cutMessage(text []byte) (message, rest []byte) {
	end := firstGap(text)
	for i := 0; ; i++ {
		next := bytes.IndexByte(text[i:end], ';')
		if next < 0 {
			break
		}
		if i += next; hasPrefix(text[i:], "; ") {
			return text[:i], text[i+1:]
		}
	}
	if end < len(text) {
		return text[:end], text[end+1:]
	}
	message, _ = cutSuffix(trimBlanks(text), ";")
	return message, nil
}

// firstGap returns where the first three blanks in a row start, or the length of text.
func firstGap(text []byte) int {
	// One of any three is at a place that this loop visits.
	for i := 2; i < len(text); i += 3 {
		if text[i] != ' ' {
			continue
		}
		if start := len(trimBlanks(text[:i])); hasPrefix(text[start:], "   ") {
			return start
		}
	}
	return len(text)
}

const profileArrow = `\-> TypeProfile (`

// parseProfile reads `\-> TypeProfile (2560/5120 counts) = a/B` and returns its index in r.receivers.
func (r *Reader) parseProfile(text []byte) (int32, bool) {
	rest, ok := cutPrefix(text, profileArrow)
	if !ok {
		return 0, false
	}
	count, rest, counted := cutNumber(rest)
	total, rest, totalled := numberAfter(rest, "/")
	class, named := cutPrefix(rest, " counts) = ")
	if class = trimBlanks(class); !counted || !totalled || !named || len(class) == 0 {
		return 0, false
	}
	r.receivers = append(r.receivers, receiver{r.class(class), count, total})
	return int32(len(r.receivers) - 1), true
}

// findCall returns where the last inlining line in text begins, if something else comes before it. That line is
// taken to be at the top level if it cuts into another, whose own blanks can't be told from its indentation.
func findCall(text []byte, cutsIn bool) (start int, ok bool) {
	at := bytes.LastIndex(text, []byte(" @ ")) + 1
	if _, _, ok := cutBCI(text[at:]); !ok || at <= indentation(text) {
		return 0, false
	}
	start = len(trimBlanks(text[:at]))
	flags := len(bytes.TrimRight(text[max(0, start-3):start], "s!m ")) + max(0, start-3)
	if margin := len(trimBlanks(text[:flags])); flags < start && flags-margin >= flagsColumn-2 {
		start = margin
	}
	if cutsIn {
		start = max(start, at-tieredColumn)
	}
	return start, at-start >= untieredColumn
}
