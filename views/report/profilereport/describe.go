package profilereport

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/profilefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/inlinereport"
	"github.com/hotlens/hotlens/views/words"
)

// Description is an answer and its details, between which go the links to other views.
type Description struct {
	Answer, Details report.Page
	// Spot is nil for what no other view knows. Links lead to other things than the Spot.
	Spot  *report.Spot
	Links []report.Link
	Lines []source.Pos
}

// ShareNote explains the shares of a Call.
const ShareNote = "Own is the call and the callee's own code, with what is inlined there. Total adds what that calls. " + costCaveat

const costCaveat = "Time in and below a callee is not the cost of calling it: inlining removes only the call, and may let the compiler do more."

const mostListed = 6

// Doubts returns the reasons not to trust the samples.
func (d *Describer) Doubts() []report.Block { return report.Cautions(d.Words.Doubts()) }

// Summary describes the whole selection, and leads to its hottest calls.
func (d *Describer) Summary() (about Description) {
	title := "CPU samples"
	if d.Words.Scope.Allocations {
		title = "Allocated bytes"
	}
	about.Answer.Add(report.Title(title), report.Note(d.Words.Extent()))
	about.Answer.Add(report.Section("What was running", d.mixBlocks(d.mix)...)...)
	if len(d.Calls) > 0 && d.Calls[0].Own > 0 {
		about.Answer.Add(report.Heading("Hottest calls not inlined"))
		for _, call := range d.Calls[:min(3, len(d.Calls))] {
			if call.Own == 0 {
				break
			}
			about.Answer.Add(report.Prose(d.Words.Percent(call.Own)+" "+methodNames(call.Callee)[1]).Linked(report.Here(call.Name())),
				report.Prose(call.Outcome.Title).Toned(call.Outcome.Tone), report.Note("in "+d.place(call.Outcome)))
		}
		about.Answer.Add(report.Gap(), report.Note(costCaveat))
	}
	return about
}

// Node describes a box of a flame graph.
func (d *Describer) Node(tree *profile.Tree, node int) (about Description) {
	if node == 0 {
		return d.Summary()
	}
	label, detail := tree.Labels[tree.Nodes[node].Label], tree.Detail(node)
	about.Lines = validLines(detail.At)
	if label.Method == nil {
		names := profilefig.Names(label)
		about.Answer.Add(report.Named(names[1], names[0])...)
		about.Answer.Add(report.Field("Total", d.Words.Weight(detail.Total)))
		switch label.Kind {
		case profile.TruncatedLabel:
			about.Answer.Add(report.Prose("These stacks were deeper than the profiler keeps, and have lost their outer frames."))
		case profile.NoStackLabel:
			about.Answer.Add(report.Prose("The profiler could not walk these stacks."))
		default:
			about.Answer.Add(report.Section("What was running", d.mixBlocks(detail.Mix)...)...)
		}
		if label.Kind == profile.ClassLabel {
			about.Spot = &report.Spot{ID: jit.Unknown, Class: label.Name}
		}
		return about
	}
	about.Answer.Add(methodTitle(label.Method)...)
	about.Answer.Add(report.Field("Total", d.Words.Weight(detail.Total)))
	about.Answer.FieldIf(!tree.Shape.BottomUp, "Self", d.Words.Weight(detail.Self))
	about.Spot = methodSpot(label.Method, detail)
	outwards := len(detail.Arcs) > 0 && tree.Shape.BottomUp && tree.Labels[tree.Nodes[tree.Nodes[node].Parent].Label].Method != nil
	if outwards {
		about.Answer.Add(report.Heading("Its call of " + methodNames(detail.Arcs[0].Callee.Method)[2]))
	}
	d.explain(&about, detail.Arcs)
	about.Answer.Add(report.Section("How it ran", d.mixBlocks(detail.Mix)...)...)
	if c := detail.Code; c != nil && c.Tree != nil && !outwards && !detail.Mix.Heaviest().Inlined() && label.Names(c.Method) && c.ID != about.Spot.ID {
		about.Links = append(about.Links, report.LinkTo("Show its own compilation "+words.CompileID(c), report.InliningView, report.Compilation{ID: c.ID}))
	}
	return about
}

// Method describes a method, wherever it was called from.
func (d *Describer) Method(m *Method) (about Description) {
	detail := d.Words.Detail(m.Method)
	about.Spot, about.Lines = methodSpot(m.Method, detail), validLines(detail.At)
	about.Answer.Add(methodTitle(m.Method)...)
	about.Answer.Add(report.Field("Self", d.Words.Weight(m.Self)), report.Field("Total", d.Words.Weight(m.Total)))
	const untold = "unknown: the files don't tell"
	switch m.Tier {
	case "":
	case "?":
		about.Answer.Add(report.Field("Last code", untold))
	case "none":
		about.Answer.Add(report.Field("Last code", "none of its own"))
	default:
		about.Answer.Add(report.Field("Last code", words.CompileID(m.last)+" "+words.Kind(m.last)))
	}
	about.Answer.FieldIf(m.Deopts != "", "Deopts", strings.Replace(m.Deopts, "?", untold, 1))
	if m.Life != nil && m.Life.Traps > 0 {
		about.Answer.Add(report.Field("Traps fired", words.Number(m.Life.Traps)))
	}
	about.Answer.Add(report.Section("How it ran", d.mixBlocks(detail.Mix)...)...)
	about.Answer.Add(report.Section("How it was called", d.outcomeList(d.Outcomes(detail.Arcs), detail.Total)...)...)
	return about
}

// Call describes a call, wherever its caller was called from.
func (d *Describer) Call(c *Call) (about Description) {
	caller := c.Outcome.Arc.Caller
	about.Spot = &report.Spot{ID: jit.Unknown, Method: caller.Method}
	if caller.BCI != jit.Unknown {
		about.Spot.Frames = []jit.Frame{{Method: caller.Method, BCI: int(caller.BCI)}}
	}
	about.Lines = validLines(c.At)
	about.Answer.Add(methodTitle(c.Callee)...)
	about.Answer.Add(report.Field("Own", d.Words.Weight(c.Own)), report.Field("Total", d.Words.Weight(c.Total)))
	d.explain(&about, c.Arcs)
	about.Details.Add(report.Heading("What the shares mean"),
		report.Note(ShareNote))
	return about
}

// explain gives the heaviest outcome of some calls in full, and lists the others.
func (d *Describer) explain(about *Description, arcs []profile.Arc) {
	outcomes := d.Outcomes(arcs)
	if len(outcomes) == 0 {
		return
	}
	o, total := outcomes[0], int64(0)
	for _, arc := range arcs {
		total += arc.Weight
	}
	verdict := []report.Block{report.Callout("", o.why, o.Tone)}
	if site := o.Site; site.Call != nil {
		details, lines := inlinereport.CallDetails(site, d.Library)
		verdict = slices.Concat(inlinereport.Verdict(site, d.Run.VM), inlinereport.Uncertainty(site.Compilation))
		about.Spot, about.Details, about.Lines = new(report.SiteSpot(site)), details, append(lines, about.Lines...)
	}
	verdict[0].Label = o.Title
	about.Answer.Add(report.Code("called by " + methodNames(o.Arc.Caller.Method)[1]))
	if line := d.Line(o); line != "" {
		about.Answer.Add(report.Code("at " + line))
	}
	about.Answer.Add(verdict...)
	if note := codeNote(o, total); note != "" {
		about.Answer.Add(report.Note(note))
	}
	about.Answer.Add(report.Section("In the other samples", d.outcomeList(outcomes[1:], total)...)...)
	if o.Arc.Real && o.Arc.From.Host() != profile.InC1 {
		about.Details = append(d.targets(o.Arc), about.Details...)
	}
}

// codeNote says how much of a call an outcome stands for, and what about it is inferred.
func codeNote(o *Outcome, total int64) string {
	var notes []string
	if o.Weight < total {
		notes = append(notes, "That is so in "+words.Percent(int(o.Weight), int(total))+" of these samples.")
	}
	if len(o.code) > 0 {
		note := "The caller is inferred to have run in " + words.CompileID(o.code[0])
		if len(o.code) > 1 {
			note += ", and less often, with the same outcome, in " + compileIDs(o.code[1:])
		}
		notes = append(notes, note+".")
	}
	if o.Arc.Caller.Ambiguous {
		notes = append(notes, "Other code of the same method fits as well.")
	}
	if o.Arc.Callee != nil && o.Arc.Callee.ModeInferred {
		notes = append(notes, "That the frame was inlined is inferred from that tree: these samples don't mark it.")
	}
	return strings.Join(notes, " ")
}

func compileIDs(code []*jit.Compilation) string {
	ids := lists.Map(code[:min(len(code), mostListed)], words.CompileID)
	if rest := len(code) - len(ids); rest > 0 {
		ids = append(ids, "and "+words.Number(rest)+" more")
	}
	return strings.Join(ids, ", ")
}

func (d *Describer) outcomeList(outcomes []*Outcome, total int64) (blocks report.Page) {
	for _, o := range outcomes[:min(len(outcomes), mostListed)] {
		title, where := report.Prose(words.Percent(int(o.Weight), int(total))+" "+o.Title).Toned(o.Tone), "in "+d.place(o)
		if call := d.callOf(o.Arc); call != nil {
			title = title.Linked(report.Here(call.Name()))
		}
		if len(o.code) > 0 {
			where += ", " + compileIDs(o.code)
		}
		blocks.Add(title, report.Note(where))
	}
	return append(blocks, report.AndMore(len(outcomes)-mostListed)...)
}

// callOf returns the Call that an arc is part of, or nil.
func (d *Describer) callOf(arc profile.Arc) *Call {
	i := slices.IndexFunc(d.Calls, func(c *Call) bool { return c.Has(arc.Caller, arc.Callee) })
	if i < 0 || !arc.Real || arc.From.Host() == profile.InC1 {
		return nil
	}
	return d.Calls[i]
}

// targets lists the methods that samples show at an arc's bytecode, if they are several.
func (d *Describer) targets(arc profile.Arc) report.Page {
	call := d.callOf(arc)
	if call == nil || len(call.Targets) < 2 {
		return nil
	}
	return report.Section("Samples show "+words.Count(len(call.Targets), "target")+" here", report.List(call.Targets, mostListed, func(t Target) report.Block {
		return report.Meter(methodNames(t.Method)[1], d.Words.Percent(t.Weight), float32(t.Weight)/float32(call.Total)).Toned(diagram.Routine)
	})...)
}

func (d *Describer) mixBlocks(mix profile.Mix) (blocks []report.Block) {
	total := mix.Total()
	for mix.Total() > 0 {
		way := mix.Heaviest()
		blocks = append(blocks, report.Meter(d.Words.Way(way), words.Percent(int(mix[way]), int(total)), float32(mix[way])/float32(total)).Toned(profilefig.Tone(way)))
		mix[way] = 0
	}
	return blocks
}

func methodTitle(m *jvm.Method) []report.Block {
	if m.Class == "" {
		return []report.Block{report.Title(m.Name)}
	}
	return report.MethodTitle(m)
}

// methodSpot returns the compilation that a method mostly ran in if that is its own, and otherwise just the method.
func methodSpot(m *jvm.Method, detail profile.Detail) *report.Spot {
	if c := detail.Code; c != nil && (profile.Label{Method: m}).Names(c.Method) {
		return new(report.CompilationSpot(c))
	}
	return &report.Spot{ID: jit.Unknown, Method: m}
}

func validLines(at source.Pos) []source.Pos {
	if !at.Valid() {
		return nil
	}
	return []source.Pos{at}
}
