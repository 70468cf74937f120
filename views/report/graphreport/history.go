package graphreport

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// Story tells of one node's life.
type Story struct {
	Compilation *ir.Compilation
	History     *ir.History
	Life        *ir.Life
}

var eventTones = [...]diagram.Tone{ir.NodeBorn: diagram.Good, ir.NodeChanged: diagram.Late, ir.NodeReplaced: diagram.Caution, ir.NodeRemoved: diagram.Trouble}

// EventTone returns the colour of a kind of event.
func EventTone(kind ir.EventKind) diagram.Tone { return eventTones[kind] }

// LifeName returns "96 AddI", as a phase calls the node.
func LifeName(life *ir.Life, phase int) string {
	name := life.NameIn(phase)
	return strconv.Itoa(name.Idx) + " " + name.Name
}

func (s Story) phaseName(phase int) string { return words.PhaseName(&s.Compilation.Phases[phase]) }

func (s Story) link(life *ir.Life, phase int) report.Place {
	return report.At(report.GraphsView, report.Node{Graph: s.Compilation.Phases[phase].Index, ID: life.NameIn(phase).ID})
}

func (s Story) between(phase int) string {
	if name, ok := strings.CutPrefix(s.phaseName(phase), "After phase "); ok && s.phaseName(phase-1) == "Before phase "+name {
		return "in " + name
	}
	return "between " + s.phaseName(phase-1) + " and " + s.phaseName(phase)
}

// Fate says how the node ends, and whether its work may go on in other nodes.
func (s Story) Fate() string {
	life, end := s.Life, s.Life.End()
	var sentences []string
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	switch {
	case life.Lost != "":
		return fmt.Sprintf("It can't be followed from %s into %s: %s.", s.phaseName(life.Last), s.phaseName(life.Last+1), life.Lost)
	case end == nil:
		return fmt.Sprintf("It is still in the last graph, %s, as %s.", s.phaseName(life.Last), LifeName(life, life.Last))
	case end.Kind == ir.NodeRemoved:
		say("Removed %s.", s.between(end.Phase))
	case end.Inferred != "":
		say("Probably replaced by %s %s.", namesOf(end.By, end.Phase), s.between(end.Phase))
	default:
		say("Replaced by %s %s.", namesOf(end.By, end.Phase), s.between(end.Phase))
	}
	if i := slices.IndexFunc(life.Events, func(e ir.Event) bool { return e.Decided }); i >= 0 {
		say("Its test had become a constant %s.", s.between(life.Events[i].Phase))
	}
	if end.Expanded {
		say("That still allocates: the allocation was expanded, not eliminated.")
	}
	if survivor := life.Survivor(); survivor != nil && survivor.Last > end.Phase {
		say("The last graph has that as %s.", LifeName(survivor, survivor.Last))
	}
	if len(end.SameBytecode) > 0 {
		say("Its work may go on in what is new from the same bytecode: %s.", namesOf(end.SameBytecode, end.Phase))
	}
	if end.Untraced {
		say("The dump has no source position for it, and so doesn't tell whether new nodes do its work.")
	}
	if left := slices.DeleteFunc(life.AllClones(), func(l *ir.Life) bool { return l.Survivor() == nil }); len(left) > 0 {
		say("The last graph still has %s of it.", words.Count(len(left), "clone"))
	}
	return strings.Join(sentences, " ")
}

// namesOf returns "96 AddI, 31 CallStaticJava _new_instance_Java and 2 more".
func namesOf(lives []*ir.Life, phase int) string {
	const most = 4
	var names []string
	for _, life := range lives[:min(len(lives), most)] {
		text := LifeName(life, phase)
		if name := life.NameIn(phase); name.Part == ir.Call || name.Part == ir.Trap {
			text += " " + name.Detail
		}
		names = append(names, text)
	}
	if rest := len(lives) - len(names); rest > 0 {
		return strings.Join(names, ", ") + " and " + words.Number(rest) + " more"
	}
	return strings.Join(names, ", ")
}

// Details returns the lines that say more of an event.
func (s Story) Details(e ir.Event) (lines []string) {
	switch {
	case e.Kind == ir.NodeBorn && e.Phase == 0:
		lines = append(lines, "in the first graph")
	case e.Kind == ir.NodeBorn && s.Life.Origin != nil:
		lines = append(lines, s.relationToOrigin()+" "+LifeName(s.Life.Origin, e.Phase))
	case e.Kind == ir.NodeReplaced:
		lines = append(lines, "by "+namesOf(e.By, e.Phase))
	}
	for _, change := range mainChanges(e.Changes) {
		before, after := differingParts(change.Before, change.After)
		lines = append(lines, change.Name+": "+before+" → "+after)
	}
	if e.Inferred != "" {
		lines = append(lines, "inferred: "+e.Inferred)
	}
	return lines
}

func (s Story) relationToOrigin() string {
	origin := s.Life.Origin
	switch end := origin.End(); {
	case end != nil && slices.Contains(end.By, s.Life):
		return "in place of"
	case slices.Contains(origin.Clones, s.Life):
		return "a clone of"
	}
	return "made from"
}

// mainChanges leaves out the many properties that change along with a node's name.
func mainChanges(changes []ir.PropertyChange) []ir.PropertyChange {
	if len(changes) > 0 && changes[0].Name == "name" {
		return changes[:1]
	}
	return changes
}

// differingParts cuts the long start that two values share, and shortens the rest.
func differingParts(before, after string) (string, string) {
	const longest = 70
	shared := 0
	for i := 0; i < min(len(before), len(after)) && before[i] == after[i]; i++ {
		if before[i] == ' ' && i > longest/2 {
			shared = i
		}
	}
	part := func(text string) string {
		if shared > 0 {
			text = "…" + text[shared:]
		}
		return cmp.Or(diagram.Shorten(text, longest), "(none)")
	}
	return part(before), part(after)
}

// Notes says where the node is missing or was renumbered, and how sure its identity is.
func (s Story) Notes() (notes []string) {
	life := s.Life
	if len(life.Absent) > 0 {
		names := lists.Map(life.Absent, s.phaseName)
		notes = append(notes, "The dump lacks it in "+diagram.Shorten(strings.Join(names, ", "), 200)+", and has it again later.")
	}
	for i, name := range life.Names[1:] {
		if name.Idx != life.Names[i].Idx {
			notes = append(notes, fmt.Sprintf("%s renumbers it from %d to %d.", s.phaseName(name.Phase), life.Names[i].Idx, name.Idx))
		}
	}
	last := life.Last
	if life.End() != nil {
		last++
	}
	for _, step := range s.History.Steps[max(1, life.Events[0].Phase) : last+1] {
		if step.Caveat != "" && !slices.Contains(notes, step.Caveat) {
			notes = append(notes, step.Caveat)
		}
	}
	return notes
}

// CloneFate returns "removed at After Iter GVN 6", or the like.
func (s Story) CloneFate(clone *ir.Life) string {
	switch end, survivor := clone.End(), clone.Survivor(); {
	case survivor != nil:
		return "in the last graph as " + LifeName(survivor, survivor.Last)
	case end != nil:
		return end.Kind.String() + " at " + s.phaseName(end.Phase)
	}
	return "last seen in " + s.phaseName(clone.Last)
}

// Blocks is the story for the inspector. Links to other nodes stay in the phase on show, where that has them.
func (s Story) Blocks(shown int) []report.Block {
	const mostLinks = 20
	life := s.Life
	relative := func(label string, other *ir.Life, phase int) report.Block {
		if other.In(shown) {
			phase = shown
		}
		phase = min(phase, other.Last)
		return report.Field(label, LifeName(other, phase)).Linked(s.link(other, phase))
	}
	blocks := report.Page{report.Heading("History"), report.Prose(s.Fate())}
	for _, e := range life.Events {
		blocks.Add(report.Field(e.Kind.String(), s.phaseName(e.Phase)).Linked(s.link(life, e.Phase)))
		if e.Kind == ir.NodeBorn && life.Origin != nil {
			blocks.Add(relative(s.relationToOrigin(), life.Origin, e.Phase))
		}
		for _, by := range e.By[:min(len(e.By), mostLinks)] {
			blocks.Add(relative("by", by, e.Phase))
		}
		for _, other := range e.SameBytecode[:min(len(e.SameBytecode), mostLinks)] {
			blocks.Add(relative("see also", other, e.Phase))
		}
		blocks.Add(report.AndMore(max(0, len(e.By)-mostLinks) + max(0, len(e.SameBytecode)-mostLinks))...)
		for _, line := range s.Details(ir.Event{Kind: ir.NodeChanged, Changes: e.Changes, Inferred: e.Inferred}) {
			blocks.Add(report.Code(line).Toned(diagram.Routine).Indented(1))
		}
	}
	for _, note := range s.Notes() {
		blocks.Add(report.Note(note))
	}
	clones := life.AllClones()
	if len(clones) > 0 {
		blocks.Add(report.Heading(fmt.Sprintf("Clones (%d)", len(clones))))
	}
	for _, clone := range clones[:min(len(clones), mostLinks)] {
		link := relative("", clone, clone.Events[0].Phase)
		link.Kind = report.CodeKind
		blocks.Add(link, report.Note(s.CloneFate(clone)).Indented(1))
	}
	return append(blocks, report.AndMore(len(clones)-mostLinks)...)
}

// StepText returns "+12 −3" for what a phase added and removed, "~5" if it only changed nodes, and "same" if not
// even that.
func StepText(step ir.Step) string {
	short := func(n int) string { // two of them share a narrow column
		if n < 1000 {
			return strconv.Itoa(n)
		}
		return strconv.Itoa((n+500)/1000) + "k"
	}
	var parts []string
	if step.Added > 0 {
		parts = append(parts, "+"+short(step.Added))
	}
	if step.Removed > 0 {
		parts = append(parts, "−"+short(step.Removed))
	}
	switch {
	case step.Empty():
		return "same"
	case step.Counted && len(parts) == 0:
		return "~" + strconv.Itoa(step.Changed)
	}
	return strings.Join(parts, " ")
}
