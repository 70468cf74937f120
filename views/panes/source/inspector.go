package source

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// inspect describes the selection, and shows the log's lines behind it.
func (p *Pane) inspect() {
	const mostNotes = 12
	b, s := p.body, p.selected
	var whole string
	if b.method.IsClojure() {
		whole = b.method.String()
	}
	blocks := slices.Concat(report.Named(b.title(s), whole), b.warnings(), b.quote(s))
	var evidence []source.Pos
	if s.instruction != jit.Unknown {
		evidence = append(evidence, b.code.Instructions[s.instruction].At)
	}
	notes := b.notesAt(s)
	for _, n := range notes[:min(mostNotes, len(notes))] {
		blocks = append(blocks, report.Code(n.String()).Toned(n.tone).Linked(report.Evidence(n.at...)))
		evidence = append(evidence, n.at...)
	}
	blocks = append(blocks, report.AndMore(len(notes)-mostNotes)...)
	if slices.ContainsFunc(notes, func(n note) bool { return n.weight == removedTrap }) {
		blocks = append(blocks, report.Prose(goneMeaning).Toned(diagram.Routine))
	}
	if slices.ContainsFunc(notes, func(n note) bool { return n.loop != nil }) {
		blocks = append(blocks, report.Prose(loopsMeaning).Toned(diagram.Routine))
	}
	if in := b.embeddedAt(s.bci); in != nil {
		blocks, evidence = append(blocks, profileBlocks(in)...), append(evidence, in.At)
	}
	if len(evidence) == 0 {
		evidence = append(evidence, b.At)
	}
	p.Inspect(slices.Concat(blocks, report.GoTo(p.links()...), p.sampleBlocks()), evidence...)
}

func (b *body) title(s selection) string {
	title := words.ShortName(b.method)
	if s.bci != jit.Unknown {
		title = words.FrameText(jit.Frame{Method: b.method, BCI: s.bci})
	}
	switch {
	case s.line > 0 && b.holds(s.line):
		return fmt.Sprintf("%s, line %d", title, s.line)
	case s.line > 0:
		return fmt.Sprintf("Line %d, outside %s", s.line, title)
	}
	return title
}

// quote returns the selected rows whole, since the columns may cut them short.
func (b *body) quote(s selection) []report.Block {
	const longest = 400
	var blocks []report.Block
	add := func(text string) {
		if text = strings.TrimSpace(text); text != "" {
			blocks = append(blocks, report.Code(diagram.Shorten(text, longest)))
		}
	}
	if s.line > 0 && s.line <= len(b.lines) {
		add(plainText(b.lines[s.line-1]))
	}
	if i := slices.IndexFunc(b.bytecodes, func(in classes.Instruction) bool { return in.BCI == s.bci }); i >= 0 {
		add(b.bytecodes[i].Mnemonic + " " + b.bytecodes[i].Operands)
		if from := b.bytecodes[i].InlinedFrom; from != "" {
			blocks = append(blocks, report.Prose("Kotlin copied this code from "+from+".").Toned(diagram.Routine))
		}
	}
	if s.instruction == jit.Unknown {
		return blocks
	}
	in := &b.code.Instructions[s.instruction]
	add(in.Text)
	if len(in.Scope) == 0 {
		return append(blocks, report.Note("The listing doesn't say which bytecode this instruction comes from."))
	}
	return append(blocks, report.Field("From", words.ScopeText(in.Scope[0])))
}

// classTrouble says why no class file is used. The label is empty if one is.
func (b *body) classTrouble() (label, text string, tone diagram.Tone) {
	var mismatch *classes.Mismatch
	switch drop := "Drop the jar or class folder with " + b.method.Class; {
	case b.classErr == nil:
		return "", "", diagram.Plain
	case errors.As(b.classErr, &mismatch):
		return "The class doesn't match the log", b.classErr.Error() + ". It is not used, and the source may differ too.", diagram.Trouble
	case !errors.Is(b.classErr, classes.ErrNotFound):
		return "The class can't be used", b.classErr.Error(), diagram.Trouble
	case strings.Contains(b.sourceName, ".clj"):
		text = "Clojure writes none for code that it loads from source. For the bytecode and all its line numbers, " +
			"compile the namespace ahead, run those classes, and drop their jar or folder."
	case b.embedded != nil:
		text = drop + " for its line numbers."
	case b.root != nil:
		text = "The graph file lacks this method: it has only those that were inlined while parsing, and none once IGV has saved it. " + drop + "."
	default:
		text = drop + " for its bytecode and all its line numbers."
	}
	return "No class file", text, diagram.Routine
}

func (b *body) warnings() []report.Block {
	var blocks []report.Block
	// With embedded bytecodes and no source, a class file would add nothing.
	if label, text, tone := b.classTrouble(); label != "" && (b.embedded == nil || b.lines != nil || !errors.Is(b.classErr, classes.ErrNotFound)) {
		blocks = append(blocks, report.Callout(label, text, tone))
	}
	if b.ID == jit.Unknown && b.Tree == nil && b.listing == nil && b.graphs == nil {
		blocks = append(blocks, report.Note("These files hold no compilation of this method."))
	}
	if b.differsFromProfile() {
		text := "Its line numbers are not those in the samples, so the shares may stand at the wrong lines and bytecodes."
		blocks = append(blocks, report.Callout("The class is of another version", text, diagram.Trouble))
	}
	if b.last > len(b.lines) && b.lines != nil {
		text := fmt.Sprintf("The method reaches line %d, and %s has %s.", b.last, b.sourceName, words.Count(len(b.lines), "line"))
		if b.classErr != nil && strings.HasSuffix(b.sourceName, ".kt") {
			text += " Kotlin numbers the code of inline functions past a file's end, and only the class file says where it belongs."
			blocks = append(blocks, report.Callout("Some lines can't be placed", text, diagram.Caution))
		} else {
			blocks = append(blocks, report.Callout("The source is of another version", text, diagram.Trouble))
		}
	}
	if b.Tree != nil && b.Tree.Uncertain != "" {
		blocks = append(blocks, report.Callout("The verdicts are uncertain", b.Tree.Uncertain, diagram.Caution))
	}
	if b.logErr != nil {
		blocks = append(blocks, report.Callout("Part of the log can't be read", b.logErr.Error(), diagram.Trouble))
	}
	return blocks
}

// links returns where to go from the selection: into its inlined calls, and to the other views.
func (p *Pane) links() []report.Link {
	b, s := p.body, p.selected
	var links []report.Link
	spot := b.spot(b.anchor(s))
	if len(spot.Frames) > 1 && spot.Frames[0].BCI == jit.Unknown {
		spot.Frames = b.callers
	}
	for _, n := range b.notesAt(s) {
		if n.inlined() {
			links = append(links, report.Link{Label: "Step into " + words.ShortName(n.call.Callee), To: report.Here(report.InlinedCall{Callee: n.call.Callee, BCI: n.bci})})
		}
		if n.loop != nil {
			loop := report.Instruction{Listing: slices.Index(p.catalog.printed, b.listing), Index: n.loop.Entry, Loop: true}
			links = append(links, report.LinkTo("Show the loop at "+b.code.Blocks[n.loop.Head].Name+" in Code", report.CodeView, loop))
		}
		if n.call != nil && spot.Method == b.method && n.bci == spot.Frames[0].BCI {
			spot.Method = n.call.Callee
		}
	}
	if s.instruction != jit.Unknown && len(b.scopes[s.instruction]) > len(b.callers)+1 {
		spot = report.CompilationSpot(b.Compilation, b.scopes[s.instruction]...)
	}
	return append(links, p.toOwnSamples(p.ShowIn(spot))...)
}
