package join

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// relateGraphs returns what the graphs of two files say about their being one run.
func relateGraphs(p, q *contract.Run) runEvidence {
	pFit, pMisfit := fitGraphs(p, q)
	qFit, qMisfit := fitGraphs(q, p)
	switch {
	case pMisfit+qMisfit > pFit+qFit:
		return contradicted
	case p.PrintedGraphs && q.PrintedGraphs && p.CopiesConsole != q.CopiesConsole &&
		samePrint(p.Graphs[0], q.Graphs[0]):
		return byIDs // a log and its console
	case isGraphXML(p) && isGraphXML(q):
		// Each compiler thread has a file, and a compilation stays in one.
		if a, b := p.Records[0].VM, q.Records[0].VM; a.PID != 0 && a.PID == b.PID && slices.Equal(a.Args, b.Args) &&
			!contract.ShareCompileID(p.Graphs, q.Graphs) {
			return byGraphs
		}
	case pFit+qFit > 0 && (isGraphXML(p) || isGraphXML(q)):
		return byGraphs
	}
	return unrelated
}

func isGraphXML(p *contract.Run) bool { return len(p.Graphs) > 0 && !p.PrintedGraphs }

// fitGraphs counts the graphs whose compile id stands for the same compilation in another file, and for another.
func fitGraphs(p, other *contract.Run) (fit, misfit int) {
	for _, graph := range p.Graphs {
		for _, a := range other.Records {
			switch c := a.JIT.ByID(graph.ID); {
			case c == nil || c.Method == nil || graph.Method == nil:
			case couldPrint(c, graph) && beganWith(c, graph):
				fit++
			default:
				misfit++
			}
		}
	}
	return fit, misfit
}

var elapsedTime = regexp.MustCompile(`elapsed time: (\S+) seconds`)

// beganWith reports whether the time in a group's header, if any, is that of a compilation's start. Two -Xbatch runs
// have the same compile ids, and differ only in this.
func beganWith(c *jit.Compilation, graph *ir.Compilation) bool {
	for _, property := range graph.Properties {
		if match := elapsedTime.FindStringSubmatch(property.Value); match != nil && c.Started != jit.Unknown {
			delay := scan.Value(match[1]).Seconds(c.Started) - c.Started
			return delay >= -timeSlack && delay <= startDrift
		}
	}
	return true
}

// couldPrint reports whether graphs can be of a compilation. Both have a method.
func couldPrint(c *jit.Compilation, graph *ir.Compilation) bool {
	if c.Method.Name != graph.Method.Name || c.OSR != graph.OSR || c.Native || settledTier(c) && !c.Optimized() {
		return false
	}
	if strings.Contains(graph.Method.Class, ".") {
		return c.Method.SameAcrossLogs(*graph.Method)
	}
	return jvm.CouldBe(c.Method, graph.Method)
}

// samePrint reports whether two texts can be one compilation's, of which either may be cut short.
func samePrint(a, b *ir.Compilation) bool {
	if a.ID != ir.Unknown && b.ID != ir.Unknown && a.ID != b.ID || !jvm.CouldBe(a.Method, b.Method) {
		return false
	}
	n := min(len(a.Phases), len(b.Phases))
	return slices.EqualFunc(a.Phases[:n], b.Phases[:n], func(p, q ir.Phase) bool { return p.Nodes == q.Nodes && p.Edges == q.Edges })
}

// mergeGraphs gives the members' runs their own copies of the graphs, numbered through all the files.
func mergeGraphs(members []*member) {
	next := 0
	extend := func(c *ir.Compilation, phases []ir.Phase) {
		for _, phase := range phases {
			phase.Index, phase.Load = next, guarded(phase.Load)
			c.Phases = append(c.Phases, phase)
			next++
		}
	}
	printed := map[*Run][]*ir.Compilation{}
	for _, m := range members {
		run, repeats := m.group.run, 0
		unmatched := slices.Clone(printed[run])
		namer, first := newGraphNamer(m), len(run.Graphs)
		for _, read := range m.Graphs {
			c := new(*read)
			namer.name(c)
			if i := slices.IndexFunc(unmatched, func(e *ir.Compilation) bool { return m.PrintedGraphs && samePrint(e, c) }); i >= 0 {
				earlier := unmatched[i]
				if earlier.ID == ir.Unknown && c.ID != ir.Unknown {
					earlier.ID, earlier.Method = c.ID, cmp.Or(c.Method, earlier.Method)
				}
				shared := min(len(earlier.Phases), len(c.Phases))
				extend(earlier, c.Phases[shared:])
				unmatched, repeats = slices.Delete(unmatched, i, i+1), repeats+shared
				continue
			}
			c.Phases = nil
			extend(c, read.Phases)
			run.Graphs = append(run.Graphs, c)
			if m.PrintedGraphs {
				printed[run] = append(printed[run], c)
			}
			if m.Dump != nil && read == m.Dump.Own {
				m.own = c
			}
		}
		if m.Dump != nil {
			numberAsWritten(run.Graphs[first:])
		}
		if repeats > 0 {
			m.file.notify(source.Info, "An earlier file of the same run also holds %d of its graphs, which are counted once.", repeats)
		}
	}
}

// numberAsWritten deals out the indexes of one file's graphs again, since a callee's lie among its caller's.
func numberAsWritten(compilations []*ir.Compilation) {
	var phases []*ir.Phase
	for _, c := range compilations {
		for i := range c.Phases {
			phases = append(phases, &c.Phases[i])
		}
	}
	first := phases[0].Index
	slices.SortFunc(phases, func(a, b *ir.Phase) int { return cmp.Compare(a.At.Offset, b.At.Offset) })
	for i, phase := range phases {
		phase.Index = first + i
	}
}

// graphNamer fills in what a member's graphs lack from the JIT log of their run.
type graphNamer struct {
	member  *member
	byName  map[string][]*jit.Compilation
	claimed map[int]bool
}

func newGraphNamer(m *member) *graphNamer {
	n := &graphNamer{m, map[string][]*jit.Compilation{}, map[int]bool{}}
	if len(m.Graphs) == 0 || m.Dump != nil { // a dump has its compile id, and its callees have none
		return n
	}
	for _, c := range m.group.run.JIT.Compilations {
		if c.ID != jit.Unknown && c.Method != nil {
			n.byName[c.Method.Name] = append(n.byName[c.Method.Name], c)
		}
	}
	return n
}

// name sets the id where only one compilation can have printed the graphs, and the package where all that can agree.
func (n *graphNamer) name(graph *ir.Compilation) {
	if graph.ID != ir.Unknown {
		c := n.member.group.run.JIT.ByID(graph.ID)
		if c != nil && c.Method != nil && jvm.CouldBe(c.Method, graph.Method) {
			graph.Method, graph.OSR = c.Method, c.OSR
		}
		return
	}
	if graph.Method == nil {
		return
	}
	candidates := slices.DeleteFunc(slices.Clone(n.byName[graph.Method.Name]), func(c *jit.Compilation) bool {
		return !couldPrint(c, graph) || n.claimed[c.ID] || n.startsLater(c.ID, graph)
	})
	switch {
	case len(candidates) == 1:
		graph.ID, graph.Method, n.claimed[candidates[0].ID] = candidates[0].ID, candidates[0].Method, true
	case len(candidates) > 1 && !slices.ContainsFunc(candidates, func(c *jit.Compilation) bool { return c.Method.Class != candidates[0].Method.Class }):
		graph.Method = &jvm.Method{Class: candidates[0].Method.Class, Name: graph.Method.Name}
	}
}

// startsLater reports whether the console that holds the graphs announces a compilation only after them.
func (n *graphNamer) startsLater(id int, graph *ir.Compilation) bool {
	return slices.ContainsFunc(n.member.Records, func(a *contract.Record) bool {
		c := a.JIT.ByID(id)
		return a.Sequential && c != nil && c.Started != jit.Unknown && c.At.Offset > graph.At.Offset
	})
}
