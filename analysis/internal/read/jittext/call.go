package jittext

import (
	"bytes"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
)

// The column of "@" for a call in the compiled method itself.
const (
	tieredColumn   = scan.TieredCallColumn
	untieredColumn = scan.UntieredCallColumn
)

// flagsColumn is where the callee's flags "s!m" stand.
const flagsColumn = 14

// indentation returns the length of the blanks and callee flags that text starts with.
func indentation(text []byte) int {
	n := scan.Spaces(text)
	for n < len(text) && (text[n] == 's' || text[n] == '!' || text[n] == 'm' || text[n] == '\t') {
		n++
		n += scan.Spaces(text[n:])
	}
	return n
}

// cutBCI reads "@ 12 ".
func cutBCI(text []byte) (bci int, rest []byte, ok bool) {
	if rest, ok = scan.CutPrefix(text, "@ "); ok {
		bci, rest, ok = scan.CutNumber(rest)
	}
	return bci, rest, ok && (len(rest) == 0 || rest[0] == ' ')
}

// lastBCI returns where the last "@ " that a number follows is, or -1. The JVM writes the two in one piece, so any
// other "@" is part of a name, as in Kotlin's "sends mail @ home".
func lastBCI(text []byte) int {
	for end := len(text); ; {
		at := bytes.LastIndex(text[:end], []byte("@ "))
		if at < 0 {
			return -1
		}
		if digits, _ := scan.CutPrefix(text[at+len("@ "):], "-"); len(digits) > 0 && scan.IsDigit(digits[0]) {
			return at
		}
		end = at
	}
}

// startsCall reports whether text begins as an inlining line does.
func startsCall(text []byte) bool {
	_, _, ok := cutBCI(text[indentation(text):])
	return ok
}

// parsedCall is a parsed inlining line.
type parsedCall struct {
	column, bci int32
	*callText
}

// callText is the parsed text of an inlining line after its bci.
type callText struct {
	// events lack the line's place, column and bci. The first is the callLine.
	events []event
	// allKnown is set if all the messages are known, so that the line can't hold a piece of another.
	allKnown bool
}

func (s *callText) compiler() jit.Compiler { return s.events[0].compiler }

// parseCall reads an inlining line.
func (r *Reader) parseCall(text []byte) (parsedCall, bool) {
	column := indentation(text)
	bci, rest, ok := cutBCI(text[column:])
	if !ok {
		return parsedCall{}, false
	}
	s := r.internCallText(scan.SkipSpaces(rest))
	return parsedCall{int32(column), int32(bci), s}, s != nil
}

// internCallText parses the text after a bci, or returns nil if it is no call. Results are cached, as nine lines in
// ten repeat one.
func (r *Reader) internCallText(text []byte) *callText {
	s := r.callTexts[string(text)]
	if s == nil {
		if s = r.parseCallText(text); s != nil && s.allKnown {
			r.callTexts[string(text)] = s
		}
	}
	return s
}

func (r *Reader) parseCallText(text []byte) *callText {
	first, rest, ok := r.cutCallee(text)
	if !ok {
		return nil
	}
	s := &callText{allKnown: true}
	e := event{kind: callLine, callee: first}
	compiler := jit.NoCompiler
	// early holds the profiles that open the line, as they do before an intrinsic. It then starts with the caller.
	var early []event
	for rest = scan.SkipSpaces(rest); len(rest) > 0 || len(s.events)+len(early) == 0; rest = scan.SkipSpaces(rest) {
		if name, changed := scan.CutPrefix(rest, "callee changed to "); changed {
			if e.callee, rest, ok = r.cutCallee(scan.SkipSpaces(name)); !ok {
				return nil
			}
			continue
		}
		var part []byte
		part, rest = cutMessage(rest)
		detail, isProfile := r.parseProfile(part)
		switch profile := (event{kind: moreProfile, detail: detail, callee: e.callee}); {
		case isProfile && len(s.events) == 0:
			early, compiler = append(early, profile), jit.C2
		case isProfile:
			s.events, compiler = append(s.events, profile), jit.C2
		default:
			e.detail = r.message(part)
			m := &r.messages[e.detail]
			s.allKnown, compiler = s.allKnown && m.known, max(compiler, m.Compiler)
			s.events, e.kind = append(s.events, e), moreDecision
		}
		e.callee = first
	}
	if len(s.events) == 0 {
		return nil
	}
	s.events = append(s.events, early...)
	s.events[0].compiler = compiler
	return s
}

// lacksMessage reports whether a call has no message, as JDK 8's C1 prints a success.
func (r *Reader) lacksMessage(s *callText) bool { return r.messages[s.events[0].detail].text == "" }

// cutMessage cuts at three blanks, or at the semicolon that a draft of JDK 25's format put between messages.
func cutMessage(text []byte) (message, rest []byte) {
	for i := 0; i+1 < len(text); i++ {
		if text[i+1] == ' ' && (text[i] == ' ' && i+2 < len(text) && text[i+2] == ' ' || text[i] == ';') {
			return text[:i], text[i+1:]
		}
	}
	return bytes.TrimSuffix(trimEnd(text), []byte(";")), nil
}

const profileArrow = `\-> TypeProfile (`

// parseProfile reads `\-> TypeProfile (2560/5120 counts) = a/B` and returns its index in r.receivers.
func (r *Reader) parseProfile(text []byte) (int32, bool) {
	rest, ok := scan.CutPrefix(text, profileArrow)
	if !ok {
		return 0, false
	}
	count, rest, counted := scan.CutNumber(rest)
	total, rest, totalled := numberAfter(rest, "/")
	class, named := scan.CutPrefix(rest, " counts) = ")
	if class = trimEnd(class); !counted || !totalled || !named || len(class) == 0 {
		return 0, false
	}
	r.receivers = append(r.receivers, receiver{r.class(class), count, total})
	return int32(len(r.receivers) - 1), true
}

// findCall returns where the last inlining line in text begins, if other text comes before it. With cutsIn, that
// text is another thread's unfinished line, whose blanks can't be told from indentation, so the call is taken to be
// at the top level.
func findCall(text []byte, cutsIn bool) (start int, ok bool) {
	at := lastBCI(text)
	if at <= indentation(text) || text[at-1] != ' ' || !startsCall(text[at:]) {
		return 0, false
	}
	start = len(trimEnd(text[:at]))
	flags := len(bytes.TrimRight(text[max(0, start-3):start], "s!m ")) + max(0, start-3)
	if margin := len(trimEnd(text[:flags])); flags < start && flags-margin >= flagsColumn-2 {
		start = margin
	}
	if cutsIn {
		start = max(start, at-tieredColumn)
	}
	return start, at-start >= untieredColumn
}
