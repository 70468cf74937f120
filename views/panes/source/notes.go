package source

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// weight orders notes by how much they have to say, most first.
type weight uint8

const (
	firedTrap weight = iota
	verdict
	loopFate
	elimination
	plantedTrap
	removedTrap
)

// note is something that the compiler did at a bytecode, or that happened there.
type note struct {
	bci        int
	weight     weight
	sign, text string
	tone       diagram.Tone
	// call is set for a verdict.
	call *jit.Call
	// loop is set for what became of a loop.
	loop *asm.Loop
	// at holds a position for each time that the log says so.
	at []source.Pos
}

func (n note) String() string {
	if n.weight > verdict && len(n.at) > 1 {
		if n.loop != nil { // × would read as unrolling
			return n.sign + " " + n.text + " (" + words.Number(len(n.at)) + " copies)"
		}
		return n.sign + " " + n.text + " ×" + words.Number(len(n.at))
	}
	return n.sign + " " + n.text
}

func (n note) inlined() bool {
	return n.call != nil && n.call.Outcome == jit.Inlined && n.call.Callee != nil
}

func (b *body) takeNotes(calls []jit.Call) {
	for i := range calls {
		call := &calls[i]
		look := words.LookOf(call, b.Compiler, b.vm)
		n := note{bci: int(call.BCI), weight: verdict, sign: look.Sign, tone: look.Tone, call: call}
		n.text = words.Verdict(call, look)[len(look.Sign+" "):]
		if call.Late == jit.Late {
			n.text, n.tone = n.text+" (late)", diagram.Late
		}
		n.text += ": " + words.ShortName(call.Callee)
		for _, decision := range slices.Backward(call.Decisions) {
			n.at = append(n.at, decision.At)
		}
		b.notes = append(b.notes, n)
	}
	for _, site := range b.TrapSites() {
		text := "trap " + site.Reason + " fired ×" + words.Number(site.Count)
		if site.Resumed {
			text += " further on, and resumed here"
		}
		b.note(site.Frames, site.At, note{weight: firedTrap, sign: "!", tone: diagram.Trouble, text: text})
	}
	b.noteLoops()
	for _, a := range b.annotations {
		switch a.Kind {
		case jit.PlantedTrap:
			b.notePlanted(a)
		case jit.EliminatedAllocation:
			b.note(a.Frames, a.At, note{weight: elimination, sign: "ø", tone: diagram.Good, text: "allocation eliminated: " + words.ShortClass(a.Class)})
		case jit.EliminatedLock:
			b.note(a.Frames, a.At, note{weight: elimination, sign: "ø", tone: diagram.Good, text: "lock eliminated"})
		case jit.Branch:
		}
	}
	slices.SortStableFunc(b.notes, func(a, b note) int { return cmp.Or(a.bci-b.bci, cmp.Compare(a.weight, b.weight)) })
}

// notePlanted notes a trap of the method itself. Those of inlined callees are everywhere.
func (b *body) notePlanted(a jit.Annotation) {
	if len(a.Frames) > len(b.callers)+1 {
		return
	}
	n := note{weight: plantedTrap, sign: "·", tone: diagram.Routine, text: "trap " + a.Reason + " planted while parsing"}
	switch b.fateOf(a) {
	case trapLeft:
		n.sign, n.text = "•", n.text+", and left in"
	case trapGone:
		n.weight, n.text = removedTrap, n.text+", then removed"
	case fateUnknown:
	}
	b.note(a.Frames, a.At, n)
}

// note adds a note if its chain passes through the method. One from an inlined callee goes to the call.
func (b *body) note(chain []jit.Frame, at source.Pos, n note) {
	chain = report.CompilationSpot(b.Compilation, chain...).Frames
	depth, within := b.depthIn(chain)
	if !within {
		return
	}
	// A synchronized method's lock, and a trap on entry, come before the first bytecode.
	n.bci, n.at = max(0, chain[depth].BCI), []source.Pos{at}
	if depth > 0 {
		n.text += " in " + words.ShortName(chain[0].Method)
	}
	same := slices.IndexFunc(b.notes, func(other note) bool { return other.bci == n.bci && other.text == n.text })
	if same >= 0 && n.weight != firedTrap {
		b.notes[same].at = append(b.notes[same].at, at)
		return
	}
	b.notes = append(b.notes, n)
}

// notesAt returns the notes on a selection, the weightiest first.
func (b *body) notesAt(s selection) []note {
	notes := lists.Filter(b.notes, func(n note) bool { return s.covers(n.bci, b.lineOf(n.bci)) })
	slices.SortStableFunc(notes, func(a, b note) int { return cmp.Compare(a.weight, b.weight) })
	return notes
}

// marginWidth is how many signs a margin holds.
const marginWidth = 3

// margin returns each sign of some notes once.
func margin(notes []note) diagram.Line {
	var signs diagram.Line
	for _, n := range notes {
		if sign := (diagram.Span{Text: n.sign, Tone: n.tone, Bold: true}); len(signs) < marginWidth && !slices.Contains(signs, sign) {
			signs = append(signs, sign)
		}
	}
	return signs
}
