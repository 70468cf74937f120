package asm

import (
	"fmt"
	"slices"
	"strings"
)

// Verdict says whether two compilations are the same.
type Verdict uint8

// The verdicts, best first.
const (
	Same         Verdict = iota // the code matches, and nothing can hide a difference
	Inconclusive                // the listings don't settle it
	Different                   // the code differs, though it may still behave alike
)

func (v Verdict) String() string { return [...]string{"same", "inconclusive", "different"}[v] }

// Comparison is a verdict and its reasons.
type Comparison struct {
	Verdict Verdict
	// CodeMatches is set if both listings are whole and their normalised code is equal.
	CodeMatches bool
	// Why gives the first difference or, if inconclusive, what could hide one and what would settle it.
	Why string
	// Doubts holds what could hide a difference in code that matches. Their instructions are the first listing's, or
	// Unknown for a doubt that only the second has.
	Doubts []Doubt
}

// Compare says whether two compilations are the same. Nil stands for a method that is missing on that side.
func Compare(a, b *Normal) Comparison {
	if why := whyIncomparable(a, b); why != "" {
		return Comparison{Verdict: Inconclusive, Why: why}
	}
	if !slices.EqualFunc(a.Lines, b.Lines, func(x, y NormalLine) bool { return x.Text == y.Text }) {
		return Comparison{Verdict: Different, Why: firstDifference(a, b)}
	}
	doubts := slices.Clone(a.Doubts)
	kinds := map[string]bool{}
	for _, doubt := range doubts {
		kinds[doubt.Kind] = true
	}
	for _, doubt := range b.Doubts {
		if !kinds[doubt.Kind] {
			doubt.Instruction = Unknown
			doubts = append(doubts, doubt)
		}
	}
	return matching(doubts)
}

// matching returns the comparison of code that matches.
func matching(doubts []Doubt) Comparison {
	if len(doubts) == 0 {
		return Comparison{Verdict: Same, CodeMatches: true, Why: "The code matches, and nothing can hide a difference."}
	}
	const named = 3
	var kinds, texts, remedies []string
	for _, doubt := range doubts {
		if len(kinds) == named || slices.Contains(kinds, doubt.Kind) {
			continue
		}
		kinds, texts = append(kinds, doubt.Kind), append(texts, doubt.Text)
		if !slices.Contains(remedies, doubt.Remedy) {
			remedies = append(remedies, doubt.Remedy)
		}
	}
	why := "The code matches, but " + strings.Join(texts, "; ")
	if more := len(doubts) - len(texts); more > 0 {
		why += fmt.Sprintf(" (and %d more)", more)
	}
	why += ". To settle it: " + strings.Join(remedies, "; ") + "."
	return Comparison{Verdict: Inconclusive, CodeMatches: true, Why: why, Doubts: doubts}
}

// whyIncomparable says why two listings can't be compared, or returns "".
func whyIncomparable(a, b *Normal) string {
	switch {
	case a == nil && b == nil:
		return "The method has no listing on either side. " + compileInBothRuns
	case a.whyUnusable() != "":
		return fmt.Sprintf(a.whyUnusable(), "first")
	case b.whyUnusable() != "":
		return fmt.Sprintf(b.whyUnusable(), "second")
	case a.notation() != b.notation():
		return fmt.Sprintf("The first listing is %s and the second is %s. Print both in one form, on one kind of CPU.",
			a.notation(), b.notation())
	}
	return ""
}

const compileInBothRuns = "Have it called and compiled in both runs, as -Xcomp does at the first call."

// whyUnusable returns a format that says why a side can't be compared with any other, or "".
func (n *Normal) whyUnusable() string {
	switch {
	case n == nil:
		return "The method has no listing on the %s side. " + compileInBothRuns
	case n.Code.Listing != nil && n.Code.Listing.At.Wrapped():
		return "The lines of the %s listing look wrapped. Get the output as the JVM wrote it."
	case len(n.Lines) == 0 || n.Lines[0].Instruction == Unknown:
		return "The %s listing has no instructions. Use -XX:CompileCommand=print on JDK 17 or later, or a debug JVM."
	case n.Code.Listing != nil && n.Code.Listing.Region != nil:
		return "The %s listing is a hot region from perfasm, which is only part of a method. Print all of it with -XX:CompileCommand=print."
	case n.Code.Cut:
		return "The %s listing is cut short. Record it again, and let the JVM finish."
	case n.Code.Syntax == UnknownSyntax:
		return "The %s listing is for an unknown CPU. Hotlens compares x86-64 and AArch64 code."
	case n.Code.Syntax != AArch64 && slices.ContainsFunc(n.Code.Instructions, func(in Instruction) bool { return in.Undecoded }):
		// What follows such bytes is out of step, so its addresses can't be told from its constants.
		return "Part of the %s listing didn't decode. Print both listings with hsdis."
	}
	return ""
}

func (n *Normal) notation() string {
	syntax := [...]string{"unknown", "x86-64, Intel syntax", "x86-64, AT&T syntax", "AArch64", "C2's notation"}[n.Code.Syntax]
	if n.Code.Listing == nil {
		return syntax
	}
	return n.Code.Listing.Form.String() + " (" + syntax + ")"
}

// firstDifference describes the first line that differs in itself, or failing that in where it leads.
func firstDifference(a, b *Normal) string {
	at := mismatch(a, b, func(l NormalLine) string { return l.shape })
	if at == len(a.Lines) && at == len(b.Lines) {
		at = mismatch(a, b, func(l NormalLine) string { return l.Text })
	}
	return fmt.Sprintf("The code first differs at line %d: %s against %s.", at+1, a.quote(at), b.quote(at))
}

func mismatch(a, b *Normal, key func(NormalLine) string) int {
	at := 0
	for at < len(a.Lines) && at < len(b.Lines) && key(a.Lines[at]) == key(b.Lines[at]) {
		at++
	}
	return at
}

func (n *Normal) quote(line int) string {
	if line >= len(n.Lines) {
		return "the end"
	}
	return "`" + n.Lines[line].Text + "`"
}
