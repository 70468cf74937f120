package idealtext

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

// nodeKey is a node's idx, doubled, plus 1 for a node of the graph before matching, which has its own numbers.
type nodeKey uint32

func (k nodeKey) idx() int { return int(k >> 1) }

func (k nodeKey) String() string {
	if k&1 == 1 {
		return "o" + strconv.Itoa(k.idx())
	}
	return strconv.Itoa(k.idx())
}

// maxDigits keeps a nodeKey from overflowing.
const maxDigits = 9

// parseKey reads "12" or "o12".
func parseKey(word []byte) (key nodeKey, ok bool) {
	digits, old := bytes.CutPrefix(word, []byte("o"))
	for _, c := range digits {
		if !scan.IsDigit(c) {
			return 0, false
		}
		key = key*10 + nodeKey(c-'0')
	}
	if key <<= 1; old {
		key++
	}
	return key, len(digits) > 0 && len(digits) <= maxDigits
}

type input struct {
	key        nodeKey
	slot       int32
	precedence bool
}

// nodeLine is the parts of "12  AddI  === _ 10 11  [[ 13 ]] details". They point into the line.
type nodeLine struct {
	key nodeKey
	// columns is what stands before the idx, and dump is the rest.
	columns, dump        []byte
	name, users, details []byte
	inputs               []input
}

// lineMatch is how well a line fits the layout of a node's.
type lineMatch uint8

const (
	foreign lineMatch = iota
	damaged           // it starts as a node's line does
	whole
)

const nodeSign = "==="

func (n *nodeLine) parse(text []byte) lineMatch {
	for from := 0; ; {
		at := bytes.IndexByte(text[from:], nodeSign[0]) // on short lines, much faster than a search for all of it
		if at < 0 {
			return foreign
		}
		if at += from; !bytes.HasPrefix(text[at:], []byte(nodeSign)) {
			from = at + 1
			continue
		}
		// A program's own rule of equals signs can be glued to the front.
		if from = at + len(nodeSign); !n.parseHead(text, at) {
			continue
		}
		inputs, rest, _ := bytes.Cut(text[from:], []byte("[["))
		var closed bool
		if n.users, n.details, closed = bytes.Cut(rest, []byte("]]")); !closed || !n.parseInputs(inputs) {
			return damaged
		}
		return whole
	}
}

// parseHead reads backwards from the sign, since the columns before the idx vary.
func (n *nodeLine) parseHead(text []byte, sign int) bool {
	nameEnd := backOver(text, sign, scan.IsBlank)
	nameStart := backOver(text, nameEnd, isNameChar)
	if nameEnd == sign || nameStart == nameEnd || scan.IsDigit(text[nameStart]) {
		return false
	}
	idxEnd := backOver(text, nameStart, func(c byte) bool { return scan.IsBlank(c) || c == '>' })
	idxStart := backOver(text, idxEnd, scan.IsDigit)
	if idxStart > 0 && text[idxStart-1] == 'o' && (idxStart == 1 || scan.IsBlank(text[idxStart-2])) {
		idxStart--
	}
	var ok bool
	n.key, ok = parseKey(text[idxStart:idxEnd])
	n.columns, n.dump, n.name = text[:idxStart], text[idxStart:], text[nameStart:nameEnd]
	return ok
}

func (n *nodeLine) parseInputs(text []byte) bool {
	n.inputs = n.inputs[:0]
	var next input
	for i := 0; i < len(text); i++ {
		start := i
		for i < len(text) && isNameChar(text[i]) {
			i++
		}
		switch word := text[start:i]; string(word) {
		case "", "returns", "exception":
		case "_", "NotANode":
			next.slot++
		default:
			var ok bool
			if next.key, ok = parseKey(word); !ok {
				return false
			}
			n.inputs = append(n.inputs, next)
			next.slot++
		}
		if i < len(text) && !scan.IsBlank(text[i]) && text[i] != '(' && text[i] != ')' {
			if text[i] != '|' {
				return false
			}
			next.precedence = true
		}
	}
	return true
}

const (
	origMark = "!orig="
	jvmsMark = "!jvms:"
)

// splitDetails cuts up what follows a node's users.
func splitDetails(details string) (spec, orig, jvms string) {
	spec, jvms = cutLast(details, jvmsMark)
	spec, orig = cutLast(spec, origMark)
	return strings.TrimSpace(spec), strings.TrimSpace(orig), strings.TrimSpace(jvms)
}

func cutLast(text, mark string) (before, after string) {
	if at := strings.LastIndex(text, mark); at >= 0 {
		return text[:at], text[at+len(mark):]
	}
	return text, ""
}

// parsePhaseHeading reads "AFTER: ITER_GVN1", which other output may be glued to the front of.
func parsePhaseHeading(text []byte) (phase []byte, ok bool) {
	start := backOver(text, len(text), isNameChar)
	return text[start:], start < len(text) && hasSuffix(text[:start], "AFTER: ")
}

// parseBlockHeading reads "BB#007:".
func parseBlockHeading(text []byte) (number int, ok bool) {
	if !hasSuffix(text, ":") {
		return 0, false
	}
	text = text[:len(text)-1]
	start := backOver(text, len(text), scan.IsDigit)
	key, ok := parseKey(text[start:])
	return key.idx(), ok && hasSuffix(text[:start], "BB#")
}

// parseColumnHeading reads dump_bfs's "dist [block  head  idom depth]   old dump", less the last word.
func parseColumnHeading(text []byte) (names []string, ok bool) {
	const last = " dump"
	if !hasSuffix(text, last) {
		return nil, false
	}
	names = splitColumns(text[:len(text)-len(last)])
	return names, len(names) > 0 && names[0] == "dist"
}

func splitColumns(text []byte) []string {
	return strings.FieldsFunc(string(text), func(r rune) bool { return r <= ' ' || r == '[' || r == ']' })
}

// backOver returns where the run of bytes that pass a test and end at end starts.
func backOver(text []byte, end int, passes func(byte) bool) int {
	for end > 0 && passes(text[end-1]) {
		end--
	}
	return end
}

// hasSuffix is inlined for a constant suffix. With bytes.HasSuffix, BenchmarkForeignLine takes half as long again.
func hasSuffix(text []byte, suffix string) bool {
	return len(text) >= len(suffix) && string(text[len(text)-len(suffix):]) == suffix
}

func trimEnd(text []byte) []byte { return text[:backOver(text, len(text), scan.IsBlank)] }

// isNameChar allows the hyphens of "Unvalidated-Entry-Point".
func isNameChar(c byte) bool {
	return scan.IsDigit(c) || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || c == '-'
}
