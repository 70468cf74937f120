package codereport

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// LoopsInferred says how far to trust a table of loops.
const LoopsInferred = "Columns with ~ are inferred from the code, and ? is unknown. No log says why a loop wasn't vectorized."

// LoopTable is a listing's loops, one a row.
func LoopTable(code *asm.Code, loops []asm.Loop) []report.Block {
	p := report.Page{report.Title(Title(code.Listing))}
	if code.Cut {
		p.Line(diagram.Caution, "This is only part of the code, so loops may be missing.")
	}
	var head report.Row
	for i, title := range []string{"head", "~line", "~role", "vector", "~unroll", "range checks", "calls", ""} {
		head = append(head, report.Cell{Text: title, Tone: diagram.Routine, Right: i > 3 && title != ""})
	}
	rows := lists.Map(loops, func(l asm.Loop) report.Row { return LoopRow(code, &l) })
	return append(p, report.Table(append([]report.Row{head}, rows...)...).Indented(1))
}

// LoopRow returns a loop's head, line, role, vectors, unrolling, range checks, calls and remarks. Only a main loop has colours.
func LoopRow(code *asm.Code, l *asm.Loop) report.Row {
	toneIf := func(applies bool, tone diagram.Tone) diagram.Tone {
		if applies {
			return tone
		}
		return diagram.Plain
	}
	row := report.Row{
		{Text: strings.Repeat("› ", l.Depth-1) + code.Blocks[l.Head].Name}, {Text: words.LoopSite(l)}, {Text: words.LoopRole(l)},
		{Text: words.LoopVector(l), Tone: toneIf(l.Vectorized(), diagram.Good)},
		{Text: words.LoopUnroll(l), Right: true},
		{Text: words.LoopRangeChecks(l), Right: true, Tone: toneIf(len(l.RangeChecks) > 0, diagram.Caution)},
		{Text: words.LoopCalls(l), Right: true, Tone: toneIf(len(l.Calls) > 0, diagram.Caution)},
		{Text: loopRemarks(code, l), Tone: diagram.Routine},
	}
	for i := range row {
		if l.Role != asm.MainLoop {
			row[i].Tone = diagram.Routine
		}
	}
	return row
}

// loopRemarks returns what a loop's figures leave out, in a few words.
func loopRemarks(code *asm.Code, l *asm.Loop) string {
	var remarks []string
	add := func(applies bool, text string) {
		if applies {
			remarks = append(remarks, text)
		}
	}
	if len(l.Scope) > 1 {
		remarks = append(remarks, "inlined at "+words.ScopeSite(l.Scope[len(l.Scope)-1]))
	}
	add(len(l.Calls) > 0, "calls "+strings.Join(Callees(code, l.Calls), ", "))
	add(l.Scalable, "SVE, width inferred")
	add(l.Versions > 1, fmt.Sprint("one of ", l.Versions, " versions"))
	add(l.StripMined, "strip-mined")
	add(l.LongNest, "long counter")
	add(l.Undecoded, "partly undecoded")
	return strings.Join(remarks, "; ")
}

// Callees names what some calls lead to, each once.
func Callees(code *asm.Code, calls []int) []string {
	names := []string{}
	for _, call := range calls {
		if name := callee(code, call); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func callee(code *asm.Code, call int) string {
	name, java := code.Callee(call)
	if java {
		return cmp.Or(name, "a Java method")
	}
	name, _, _ = strings.Cut(name, "(")
	return cmp.Or(strings.TrimSpace(name), "an unnamed routine")
}

var scopeBases = [...]string{
	asm.NoBasis:       "Nothing in the loop settles its line. Open the class files, or record with -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints.",
	asm.FromPredicate: "Inferred from the trap of a check before the loop, which resumes at the loop's head.",
	asm.FromBody:      "Inferred: it is the first line that the loop's instructions name. That can be a line of its body: open the class files for the head's.",
	asm.FromBackEdge:  "Inferred from the safepoint at the jump back. In a while or for-each loop, that is on the body's last line: open the class files for the head's.",
	asm.FromIntrinsic: "Inferred from the next scope in the listing.",
	asm.FromClassFile: "The head of the innermost loop in the class file that holds the bytecodes which this loop's instructions name.",
}

// Loop describes a loop, with the instructions behind each fact as links.
func Loop(code *asm.Code, l *asm.Loop, links []report.Link) []report.Block {
	title := "Loop at " + code.Blocks[l.Head].Name
	if l.Scope != nil {
		title += ", " + words.LoopSite(l)
	}
	p := report.Page{report.Title(title), report.Prose(words.Sentence(words.LoopVerdict(l)))}
	p.Add(report.GoTo(links...)...)
	const most = 6
	link := func(i int, text string) report.Block {
		return instructionLink(fmt.Sprintf("%04x %s", code.Instructions[i].Address-code.Instructions[0].Address, text), i)
	}
	listChecks := func(heading string, checks []asm.Check) {
		p.Add(report.Section(heading, report.List(checks, most, func(c asm.Check) report.Block { return link(c.Branch, checkText(code, c)) })...)...)
	}
	listCalls := func(heading string, calls []int) {
		p.Add(report.Section(heading, report.List(calls, most, func(i int) report.Block { return link(i, callee(code, i)) })...)...)
	}

	p.Add(report.Heading("Role: "+words.LoopRole(l)), report.Note(roleMeaning(l)))
	p.Add(report.Heading("Vectors: "+words.LoopVector(l)), report.Note(vectorMeaning(l)))
	p.Add(report.List(l.Vectors, most, func(i int) report.Block { return link(i, diagram.Shorten(code.Instructions[i].Text, 80)) })...)
	if !l.Intrinsic {
		p.Add(report.Heading("Unrolling: "+words.LoopUnroll(l)), report.Note(unrollMeaning(l)))
	}
	if l.Test != asm.Unknown && !l.Intrinsic {
		p.Add(link(l.Test, "the counter's test"))
	}
	listChecks("Range checks in each trip", l.RangeChecks)
	listChecks("Unsigned tests that may be range checks", l.Unexplained)
	listChecks("Other branches to traps", l.OtherChecks)
	listCalls("Calls", l.Calls)
	listCalls("Calls on slow paths", l.SlowCalls)
	p.Add(report.Heading("Source, innermost first"))
	for _, frame := range l.Scope {
		p.Add(instructionLink(words.ScopeText(frame), l.ScopeAt))
	}
	return append(p, report.Note(scopeBases[l.ScopeBasis]))
}

func checkText(code *asm.Code, check asm.Check) string {
	if check.Trap == nil {
		mnemonic, _, _ := strings.Cut(code.Instructions[check.Branch].Text, " ")
		return mnemonic
	}
	return trapSite(check.Trap)
}

func roleMeaning(l *asm.Loop) string {
	const fromCounter = " Inferred from how the counter passes from loop to loop."
	text := [...]string{
		asm.UnknownRole: "The code doesn't show whether this is a whole loop, or which part of one.",
		asm.PreLoop:     "It runs the first few iterations, until the main loop's vectors are aligned and its indexes in range." + fromCounter,
		asm.MainLoop:    "It runs most iterations of a long loop." + fromCounter,
		asm.PostLoop:    "It runs the iterations that are too few for a trip of the main loop." + fromCounter,
	}[l.Role]
	if l.Intrinsic {
		return "Inferred to be in one of the JVM's own sequences, such as String.equals or the clearing of an array: it has no safepoint, trap or scope."
	}
	if l.StripMined {
		text += " It is strip-mined: an outer loop, which isn't listed, polls for a safepoint."
	}
	if l.LongNest {
		text += " An outer loop, which isn't listed, turns the long counter into an int."
	}
	if l.Versions > 1 {
		text += fmt.Sprintf(" The listing has %d versions of this loop, as after unswitching, multiversioning or peeling an outer loop.", l.Versions)
	}
	return text
}

func vectorMeaning(l *asm.Loop) string {
	switch {
	case l.Scalable:
		return "SVE's instructions don't state a width. It is inferred from how far their addresses advance."
	case l.Vectorized():
		return "These instructions work on packed values:"
	case l.Undecoded:
		return "Some of its instructions are not decoded."
	case l.VectorBytes == asm.Unknown:
		return "It moves vectors, but that may be an intrinsic's doing."
	case !l.Innermost:
		return "This is about its own instructions, not those of the loops in it."
	}
	return "None of its own instructions works on packed values. No log says why: any checks and calls below are only what can be seen."
}

func unrollMeaning(l *asm.Loop) string {
	step := "Its counter advances by " + strconv.Itoa(l.Stride) + " a trip"
	switch {
	case l.Unroll > 1:
		return fmt.Sprintf("%s, and by %d in the pre- or post-loop. Vector lanes count as iterations.", step, l.Stride/l.Unroll)
	case l.Stride != 0 && l.Unroll == asm.Unknown:
		return step + ", but no pre- or post-loop shows the step of the source."
	case l.Stride != 0:
		return step + "."
	}
	return "No counter with a constant step was found, and only a loop that has one is unrolled."
}
