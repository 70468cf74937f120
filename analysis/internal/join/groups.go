package join

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/source"
)

// member is what one file holds about one run, while files are joined.
type member struct {
	*contract.Run
	file  *entry
	index int
	group *group
	// own is the run's copy of Dump.Own.
	own *ir.Compilation

	// opening and addresses are read from the listings' headers when they are first needed.
	opening   *string
	addresses map[string]bool
}

// group is the members that have been found to be one run.
type group struct {
	members []*member
	// dumps is apart from the members, except that a run of nothing but dumps has its first in both.
	dumps  []*member
	doubts []link // the weak ones among the links that joined them
	run    *Run
}

// joinJVMs makes the runs of JVMs. Each model is merged here, by one function.
func (j *joiner) joinJVMs(ctx context.Context) {
	var members, dumps, others []*member
	for _, file := range j.files {
		for _, run := range file.Runs {
			m := &member{Run: run, file: file, index: len(members)}
			m.group = &group{members: []*member{m}}
			if members = append(members, m); run.Dump != nil {
				dumps = append(dumps, m)
			} else {
				others = append(others, m)
			}
		}
	}
	joinGroups(ctx, others)
	joinUntimedProfile(others)
	joinDumps(ctx, dumps, others)
	var groups []*group
	for _, m := range members {
		if ctx.Err() != nil {
			return
		}
		g := m.group
		if g.run == nil {
			g.run = new(Run)
			j.Runs, groups = append(j.Runs, g.run), append(groups, g)
			g.mergeRecords(ctx)
			g.run.JIT = withJVMCI(g.run.JIT, g.compiledByJVMCI())
			g.mergeListings()
			g.mergeCrash()
			g.mergeProfiles(ctx)
			g.noteDoubts()
			g.noteCutTrees()
		}
		g.run.addFile(m.file)
		m.noteSideFiles()
	}
	mergeGraphs(inCompileOrder(members))
	for _, g := range groups {
		g.locateTraps(ctx)
	}
}

// link is evidence that two members are of one run.
type link struct {
	earlier, later *member
	evidence       runEvidence
}

// joinGroups follows the strongest evidence first, so that the order of the files doesn't decide, and never puts
// two members that contradict each other in one group.
func joinGroups(ctx context.Context, members []*member) {
	distinct, duplicates := splitDuplicates(ctx, members)
	for _, l := range findLinks(ctx, distinct) {
		into, from := l.earlier.group, l.later.group
		if into == from || ctx.Err() != nil || into.contradicts(ctx, from) {
			continue
		}
		for _, m := range from.members {
			m.group = into
		}
		into.members = append(into.members, from.members...)
		into.doubts = append(into.doubts, from.doubts...)
		if l.evidence < byListings {
			into.doubts = append(into.doubts, l)
		}
	}
	for _, l := range duplicates {
		l.later.group = l.earlier.group
		l.later.group.members = append(l.later.group.members, l.later)
	}
}

// findLinks returns the links among the members, the strongest first and otherwise in the order of the files.
func findLinks(ctx context.Context, members []*member) (links []link) {
	for earlier, later := range candidatePairs(ctx, members) {
		if earlier.index > later.index {
			earlier, later = later, earlier
		}
		if k := earlier.evidenceWith(ctx, later); k > unrelated {
			links = append(links, link{earlier, later, k})
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	slices.SortFunc(links, func(a, b link) int {
		return cmp.Or(cmp.Compare(b.evidence, a.evidence), a.later.index-b.later.index, a.earlier.index-b.earlier.index)
	})
	return links
}

func (m *member) evidenceWith(ctx context.Context, other *member) runEvidence {
	if m.file == other.file {
		return contradicted
	}
	byCode := relateListings(ctx, m, other)
	if byCode == contradicted {
		return contradicted
	}
	if k := relateRuns(m.Run, other.Run); k == contradicted || k > byCode {
		return k
	}
	return byCode
}

func (g *group) contradicts(ctx context.Context, other *group) bool {
	for _, m := range g.members {
		for _, n := range other.members {
			if ctx.Err() != nil || m.evidenceWith(ctx, n) == contradicted {
				return true
			}
		}
	}
	return false
}

// noteDoubts tells the user, once for the run, of the links that could be chance.
func (g *group) noteDoubts() {
	if len(g.doubts) == 0 {
		return
	}
	first := g.doubts[0]
	doubted := map[*member]bool{}
	for _, l := range g.doubts {
		doubted[l.earlier], doubted[l.later] = true, true
	}
	var others []string
	for _, m := range g.members {
		if m != first.later && doubted[m] {
			others = append(others, filepath.Base(m.file.Path))
		}
	}
	slices.Sort(others)
	why, remedy := "the compile ids agree, although too few times can be compared", " -Xlog's pid and uptime decorators remove the doubt."
	switch a, b := first.earlier.Records[0], first.later.Records[0]; {
	case first.evidence == byWarning:
		why, remedy = "both report that the code cache filled up", ""
	case a.Clock == nil && b.Clock == nil, first.evidence == byOptions:
		why, remedy = "the process id and the JVM's options agree", ""
	case a.Clock == nil || b.Clock == nil:
		why, remedy = "the graphs fit the compilations", ""
	case rotatedWith(a, b):
		why = "they are named like pieces of one rotated log and nothing in them disagrees"
	}
	first.later.file.notify(source.Info, "Taken to be from the same JVM run as %s, because %s. If it is not, open them separately.%s",
		contract.FirstFew(others), why, remedy)
}

// noteCutTrees warns, once for the run, of a tree that lost its header, since two pieces of a log could not be joined.
func (g *group) noteCutTrees() {
	for _, m := range g.members {
		piece := m.Records[0]
		follows := func(other *member) bool {
			earlier := other.Records[0]
			return rotatedWith(earlier, piece) && precedes(earlier, piece)
		}
		if startsInTree(piece) && slices.ContainsFunc(g.members, follows) {
			m.file.notify(source.Warning, "A piece of the rotated log seems to be missing. The tree before the gap may lack its "+
				"last calls, and those after it are listed with no compile id. -Xlog's filesize=0 option turns rotation off.")
			return
		}
	}
}
