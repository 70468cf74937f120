package join

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/analysis/source"
)

// mergeProfiles gives the run its samples, located in its compiled code. Two profilers tell of the same time, so only
// the one with the most samples counts.
func (g *group) mergeProfiles(ctx context.Context) {
	var best *member
	for _, m := range g.members {
		if m.Profile != nil && (best == nil || m.Profile.CPU.Total() > best.Profile.CPU.Total()) {
			best = m
		}
	}
	if best == nil {
		return
	}
	log := g.run.JIT
	if best.HotMethodsOnly {
		log = new(jit.Log) // which still brings the samples onto the run's clock
	}
	g.run.Profile = best.Profile.Locate(ctx, log, g.run.VM.Start)
	for _, m := range g.members {
		if m.Profile != nil && m != best {
			m.file.notify(source.Info, "Its samples are left out, as %s has more of the same JVM. Open it alone to see them.", filepath.Base(best.file.Path))
		}
	}
}

// relateProfiles links a recording to a log of the same JVM where the recording has no exact start and no events of
// the JIT, and the process id is one that every container hands out. The caller has ruled out other starts.
func relateProfiles(p, q *contract.Run) runEvidence {
	a, b := p.Records[0], q.Records[0]
	if p.Profile == nil {
		a, b = b, a
	}
	inexact := a.Clock == nil || a.Clock.StartError > 10*timeSlack
	if (p.Profile != nil) != (q.Profile != nil) && inexact && a.VM.PID != 0 && a.VM.PID == b.VM.PID &&
		!a.VM.Start.IsZero() && !b.VM.Start.IsZero() && a.VM.Command == b.VM.Command && slices.Equal(a.VM.Args, b.VM.Args) {
		return byOptions
	}
	return unrelated
}

// joinUntimedProfile puts stacks that name no process with a log, if there is just one of each and they fit.
func joinUntimedProfile(members []*member) {
	var stacks []*member
	logs := map[*group]*member{}
	for _, m := range members {
		if m.Profile != nil && !m.Profile.Timed() {
			stacks = append(stacks, m)
		} else if slices.ContainsFunc(m.Records, func(r *contract.Record) bool { return len(r.JIT.Compilations) > 0 }) {
			logs[m.group] = m
		}
	}
	if len(stacks) != 1 || len(logs) != 1 {
		return
	}
	m := stacks[0]
	for g, log := range logs {
		if slices.ContainsFunc(g.members, func(m *member) bool { return m.Profile != nil }) || !g.compiledMostOf(m.Profile) {
			return
		}
		m.group, g.members = g, append(g.members, m)
		m.file.notify(source.Info, "Taken to be from the same JVM run as %s, because that compiled the methods in these stacks, "+
			"which name no process. If it is not, open them separately.", filepath.Base(log.file.Path))
	}
}

// compiledMostOf reports whether most of the samples in the program's own code have a method of it that the group's
// logs compiled. Any two programs share much of the JDK.
func (g *group) compiledMostOf(p *profile.Profile) bool {
	compiled := map[jvm.Method]bool{}
	for _, m := range g.members {
		for _, r := range m.Records {
			for _, c := range r.JIT.Compilations {
				if c.Method != nil {
					compiled[c.Method.WithoutDescriptor()] = true
				}
			}
		}
	}
	isOwn, isCompiled := make([]bool, len(p.Frames)), make([]bool, len(p.Frames))
	for i, f := range p.Frames {
		isOwn[i] = f.Method.Class != "" && !jvm.InJDK(f.Method.Class)
		isCompiled[i] = isOwn[i] && compiled[f.Method.WithoutDescriptor()]
	}
	var own, found int64
	for stack, weight := range p.Select(profile.Scope{}).Stacks() {
		if slices.ContainsFunc(stack.Frames, func(i int32) bool { return isOwn[i] }) {
			own += weight
		}
		if slices.ContainsFunc(stack.Frames, func(i int32) bool { return isCompiled[i] }) {
			found += weight
		}
	}
	return 2*found > own
}
