package jittext

import (
	"bytes"
	"regexp"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
)

const noBCIs = "These lines have lost their bci and their indentation, so their callers and compilations are unknown. " +
	"Open the whole output of -XX:+PrintCompilation -XX:+PrintInlining." + howToBeSure

// beforeBareCall matches what grep or uniq -c puts before a match: a file's name, a line number, a count.
var beforeBareCall = regexp.MustCompile(`^(?:.*:)? *(?:\d+ +)?$`)

// bareCall is an inlining line without its "@ bci", as grep -o or sed leaves it.
type bareCall struct {
	*callText
	offset int64
}

// readBareCall keeps a line that is a callee and known messages.
func (r *Reader) readBareCall(line *scan.Line) bool {
	text := plainSpaces(line.Text)
	if startsCall(text) { // a whole line, but the only one with such spaces
		r.emitDamaged(line, line.Offset)
		return true
	}
	colons := bytes.Index(text, []byte("::"))
	start := bytes.LastIndexAny(text[:max(colons, 0)], ": \t") + 1
	if colons < 0 || !contains(text[colons:], ") ", 0) || !beforeBareCall.Match(bytes.TrimRight(text[:start], "\t")) {
		return false
	}
	call := r.internCallText(widenGap(text[start:]))
	if call == nil || r.lacksMessage(call) {
		return false
	}
	if !call.allKnown {
		r.unknownBare.Add(r.file.At(line.Offset))
		return false
	}
	r.bareCalls = append(r.bareCalls, bareCall{call, line.Offset})
	return true
}

// plainSpaces replaces the non-breaking spaces of a web page, which the scanner knows only in whole lines of the JVM.
func plainSpaces(text []byte) []byte {
	if !contains(text, "\u00a0", 1) {
		return text
	}
	return bytes.ReplaceAll(text, []byte("\u00a0"), []byte(" "))
}

// widenGap restores the three blanks before the message, which awk makes one.
func widenGap(text []byte) []byte {
	name, message, ok := bytes.Cut(text, []byte(" bytes) "))
	if !ok || scan.Spaces(message) > 0 {
		return text
	}
	return bytes.Join([][]byte{name, message}, []byte(" bytes)   "))
}

// addBareCalls adds the bare calls to the last run, as one flat tree for each compiler. Beside whole inlining lines or
// headers they are the remains of damaged lines, whose names may be cut.
func (r *Reader) addBareCalls(runs []Run) []Run {
	if len(r.bareCalls) == 0 {
		return runs
	}
	if len(runs) == 0 {
		runs = []Run{{JIT: &jit.Log{Declared: &jit.Coverage{From: jit.Unknown, To: jit.Unknown}}}}
	}
	log := runs[len(runs)-1].JIT
	if len(runs) > 1 || len(log.Compilations) > 0 {
		for _, bare := range r.bareCalls {
			r.unread.Add(r.file.At(bare.offset))
		}
		return runs
	}
	r.unread.AddAll(r.unknownBare)
	var trees [jit.C2 + 1]*jit.Tree
	for _, bare := range r.bareCalls {
		compiler := bare.compiler()
		if trees[compiler] == nil {
			c := jit.NewCompilation(jit.Unknown)
			c.Compiler, c.At, c.Tree = compiler, r.file.At(bare.offset), &jit.Tree{Uncertain: noBCIs}
			log.Compilations, trees[compiler] = append(log.Compilations, c), c.Tree
		}
		trees[compiler].Calls = append(trees[compiler].Calls, r.callOf(bare))
	}
	return runs
}

func (r *Reader) callOf(bare bareCall) jit.Call {
	call := newCall(jit.Unknown)
	for _, e := range bare.events {
		if e.kind == moreProfile {
			continue
		}
		m, c := &r.messages[e.detail], r.callees[e.callee]
		call.Decisions = append(call.Decisions, jit.Decision{Callee: c.method, Message: m.text, Verdict: m.Verdict, At: r.file.At(bare.offset)})
		if m.Verdict != jit.Note || call.Callee == nil {
			call.Callee, call.Size, call.Outcome = c.method, c.size, outcome(m.Verdict, m.Sequel, false)
		}
	}
	return call
}
