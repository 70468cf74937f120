package join

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/source"
)

// A JVM writes a dump for each compilation, so dumps are not weighed in pairs as other files are. Each looks for its
// run among those that the other files have made.

// origin is what the dumps of one JVM have in common. Those of two JVMs can have it too.
type origin struct {
	pid int
	// folder counts only where the process id says little.
	folder, options string
}

func originOf(m *member) origin {
	vm := m.Records[0].VM
	if vm.PID > maxContainerPID {
		return origin{pid: vm.PID}
	}
	return origin{vm.PID, filepath.Dir(m.file.Path), strings.Join(vm.Args, " ")}
}

// joinDumps puts each dump in the one group that it fits best, or else with the dumps of its origin.
func joinDumps(ctx context.Context, dumps, others []*member) {
	var logs []*group
	for _, m := range others {
		if m.group.members[0] == m {
			logs = append(logs, m.group)
		}
	}
	taken := map[*group]map[int]bool{}
	for _, alike := range lists.GroupBy(dumps, originOf) {
		j := dumpJoiner{taken: taken, refuted: map[*group]bool{}}
		j.join(ctx, alike, logs)
	}
}

// dumpJoiner places the dumps of one origin.
type dumpJoiner struct {
	// taken holds the compile ids for which each group has a dump.
	taken map[*group]map[int]bool
	// homes holds the groups that have one of these dumps, and refuted those that one contradicts.
	homes   []*group
	refuted map[*group]bool
}

func (j *dumpJoiner) join(ctx context.Context, dumps []*member, logs []*group) {
	pid := dumps[0].Records[0].VM.PID
	logs = slices.DeleteFunc(slices.Clone(logs), func(g *group) bool {
		return pid != 0 && slices.ContainsFunc(g.members, func(m *member) bool { return m.Records[0].VM.PID != 0 && m.Records[0].VM.PID != pid })
	})
	for _, g := range logs {
		j.refuted[g] = ctx.Err() != nil || slices.ContainsFunc(dumps, func(m *member) bool { return relateDump(m, g) == contradicted })
	}
	var rest []*member
	var doubted *member
	for _, m := range dumps {
		if ctx.Err() != nil {
			return
		}
		g, evidence := j.best(m, logs)
		if g == nil {
			rest = append(rest, m)
			continue
		}
		if j.put(m, g); evidence == byGraphs && doubted == nil {
			doubted = m
			m.file.notify(source.Info, "It and the dumps like it are taken to be from the same JVM run as %s, because the compile ids "+
				"and methods agree. If they are not, open them separately.", filepath.Base(g.members[0].file.Path))
		}
	}
	// What no log knows can still be of its run: a syntax tree, or a compilation after the log's end.
	for _, m := range rest {
		i := slices.IndexFunc(j.homes, func(g *group) bool {
			return j.hasRoom(m, g) && (g.members[0].Dump != nil || !j.refuted[g] || m.Dump.Own == nil && relateDump(m, g) != contradicted)
		})
		if i >= 0 {
			j.put(m, j.homes[i])
		} else {
			j.put(m, m.group)
		}
	}
}

// best returns the group with the strongest evidence for a dump, or nil if there is none or more than one.
func (j *dumpJoiner) best(m *member, logs []*group) (best *group, strongest runEvidence) {
	strongest = unrelated
	for _, g := range logs {
		switch evidence := relateDump(m, g); {
		case !j.hasRoom(m, g), evidence == byGraphs && j.refuted[g]:
		case evidence > strongest:
			best, strongest = g, evidence
		case evidence == strongest:
			best = nil
		}
	}
	return best, strongest
}

func (j *dumpJoiner) hasRoom(m *member, g *group) bool {
	return m.Dump.Own == nil || !j.taken[g][m.Dump.Own.ID]
}

func (j *dumpJoiner) put(m *member, g *group) {
	if g != m.group {
		m.group, g.dumps = g, append(g.dumps, m)
	} else {
		g.dumps = []*member{m}
	}
	if j.taken[g] == nil {
		j.taken[g] = map[int]bool{}
	}
	if own := m.Dump.Own; own != nil {
		j.taken[g][own.ID] = true
	}
	if !slices.Contains(j.homes, g) {
		j.homes = append(j.homes, g)
	}
}

// relateDump returns the best evidence that a dump is of a group's run, unless one of its records contradicts that.
func relateDump(m *member, g *group) runEvidence {
	best := unrelated
	for _, other := range g.members {
		for _, r := range other.Records {
			evidence := relateDumpTo(m.Dump, m.Records[0].VM.PID, r)
			if evidence == contradicted {
				return contradicted
			}
			best = max(best, evidence)
		}
	}
	return best
}

func relateDumpTo(dump *contract.Dump, pid int, r *contract.Record) runEvidence {
	evidence := unrelated
	if pid > maxContainerPID && pid == r.VM.PID {
		evidence = byProcess
	}
	dated := !dump.Date.IsZero() && !r.VM.Start.IsZero()
	if dated && dump.Zoned && dump.Date.Before(r.VM.Start.Add(-startDrift)) {
		return contradicted
	}
	if dump.Own == nil {
		return evidence
	}
	c := r.JIT.ByID(dump.Own.ID)
	switch {
	case c == nil || c.Method == nil || dump.Own.Method == nil:
		return evidence
	case dump.Truffle && evidence == byProcess:
		return evidence // its code is installed under whichever method the runtime calls it through
	case !couldPrint(c, dump.Own), c.Compiler == jit.C2 && r.Rank != contract.RankText: // text takes tier 4 for C2
		return contradicted
	case evidence == byProcess:
		return evidence // the system's clock can be set while a JVM runs
	case !dated || c.Started == jit.Unknown || c.Finished == jit.Unknown:
		return byGraphs
	case !during(dump, r.VM.Start.Add(c.Started), r.VM.Start.Add(c.Finished)):
		return contradicted
	}
	return byTimes
}

// during reports whether a dump's date, which is cut to the second, can lie between two moments. Zones are whole
// quarters of an hour from UTC.
func during(dump *contract.Dump, from, to time.Time) bool {
	const zoneStep, slack = 15 * time.Minute, 250 * time.Millisecond
	from = from.Add(-slack).Truncate(time.Second)
	after := dump.Date.Sub(from)
	if !dump.Zoned && after.Abs() < 15*time.Hour {
		after = (after%zoneStep + zoneStep) % zoneStep
	}
	return after >= 0 && after <= to.Add(slack).Sub(from)
}

// inCompileOrder returns the members with each run's dumps sorted by compile id, which their names are not. Dumps
// without an id keep their places.
func inCompileOrder(members []*member) []*member {
	places := map[*group][]int{}
	for i, m := range members {
		if m.Dump != nil && m.Dump.Own != nil {
			places[m.group] = append(places[m.group], i)
		}
	}
	sorted := slices.Clone(members)
	for _, slots := range places {
		byID := slices.SortedFunc(slices.Values(slots), func(i, j int) int { return members[i].Dump.Own.ID - members[j].Dump.Own.ID })
		for k, i := range byID {
			sorted[slots[k]] = members[i]
		}
	}
	return sorted
}

// compiledByJVMCI reports whether the dumps show that the top tier is a JVMCI compiler.
func (g *group) compiledByJVMCI() bool {
	return slices.ContainsFunc(g.dumps, func(m *member) bool { return m.Dump.Own != nil && !m.Dump.Truffle })
}

// locateTraps gives the traps that fired in dumped code their guards. It comes after the graphs are numbered, and
// after withJVMCI has made those traps the run's own.
func (g *group) locateTraps(ctx context.Context) {
	for _, m := range g.dumps {
		if m.own == nil {
			continue
		}
		c := g.run.JIT.ByID(m.own.ID)
		if c == nil || c.Compiler != jit.JVMCI {
			continue
		}
		guards := map[*jit.Guard]*jit.Guard{} // the run's copy of each
		for i := range c.Traps {
			trap := &c.Traps[i]
			if trap.DebugID <= 0 {
				continue
			}
			found := m.Dump.FindGuard(ctx, trap.DebugID, trap.Reason)
			if found == nil {
				continue
			}
			if guards[found] == nil {
				own := *found
				own.Graph, own.ResumedAt = m.own.Phases[found.Graph].Index, trap.Frames
				guards[found], c.Guards = &own, append(c.Guards, &own)
			}
			if trap.Guard = guards[found]; len(found.Frames) > 0 {
				trap.Frames, trap.Resumed = found.Frames, false
			}
		}
	}
}
