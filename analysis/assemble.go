package analysis

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hotlens/hotlens/analysis/source"
)

// member is a part in one snapshot.
type member struct {
	*part
	file  *File
	group *group

	// opening and addresses are read from the listings' headers when they are first needed.
	opening   *string
	addresses map[string]bool
}

// group is the members that have been found to be one run.
type group struct {
	members []*member
	doubts  []link // the weak ones among the links that joined them
	run     *Run
}

// assemble makes the snapshot's Files and its JIT runs from its readings.
func (w *Workspace) assemble(ctx context.Context) {
	members := w.listFiles()
	joinGroups(ctx, members)
	for _, m := range members {
		g := m.group
		if g.run == nil {
			g.run = newRun(g.accounts())
			g.run.unconfirmed = g.unconfirmed()
			w.Runs = append(w.Runs, g.run)
			g.assembleListings()
			g.noteDoubts()
			g.noteCutTrees()
		}
		w.addFile(g.run, m.file)
		m.noteSideFiles()
	}
	assembleGraphs(members)
}

// accounts returns the members' accounts with the side files last, as a log knows more about the code than a task.
func (g *group) accounts() []*account {
	var logs, sideFiles []*account
	for _, m := range g.members {
		if m.tasksOnly {
			sideFiles = append(sideFiles, m.accounts...)
		} else {
			logs = append(logs, m.accounts...)
		}
	}
	return append(logs, sideFiles...)
}

// listFiles fills in w.Files and returns the parts, leaving out those of a file that repeats an earlier one.
func (w *Workspace) listFiles() []*member {
	var members []*member
	w.originals = map[*File]*File{}
	bySize := map[int64][]int{}
	for i, r := range w.logs {
		file := r.file
		file.Notices = slices.Clone(file.Notices)
		w.Files = append(w.Files, &file)
		if r.pieceOf != nil {
			home := w.Files[slices.Index(w.logs, r.pieceOf)]
			w.originals[&file] = cmp.Or(w.originals[home], home)
		}
		if r.empty() {
			continue
		}
		alike := bySize[r.source.Size()]
		if j := slices.IndexFunc(alike, func(earlier int) bool { return r.repeats(w.logs[earlier]) }); j >= 0 {
			original := w.Files[alike[j]]
			file.Notices = nil
			file.notify(source.Info, "It has the same text as %s, and is counted once.", original.Path)
			w.originals[&file] = original
			continue
		}
		if !r.mayBeMutant() {
			bySize[r.source.Size()] = append(alike, i)
		}
		for _, p := range r.parts {
			m := &member{part: p, file: &file}
			m.group = &group{members: []*member{m}}
			members = append(members, m)
		}
	}
	return members
}

// notify adds a notice, once.
func (f *File) notify(severity source.Severity, format string, args ...any) {
	f.add(source.Notice{Severity: severity, Text: fmt.Sprintf(format, args...)})
}

func (f *File) add(notice source.Notice) {
	if !slices.ContainsFunc(f.Notices, func(n source.Notice) bool { return n.Text == notice.Text }) {
		f.Notices = append(f.Notices, notice)
	}
}

// mayBeMutant reports whether the file is a console with listings. Two equivalent mutants can print the very same
// text, and each needs a verdict.
func (r *reading) mayBeMutant() bool {
	return slices.ContainsFunc(r.parts, func(p *part) bool { return len(p.listings) > 0 && !p.isLog() })
}

// repeats reports whether r has the text of another file of its size.
func (r *reading) repeats(other *reading) bool {
	const chunk = 16 << 10
	ours, theirs := make([]byte, chunk), make([]byte, chunk)
	for at := int64(0); at < r.source.Size(); at += chunk {
		n, _ := r.source.ReadAt(ours, at)
		m, _ := other.source.ReadAt(theirs, at)
		if n == 0 || !bytes.Equal(ours[:n], theirs[:m]) {
			return false
		}
	}
	return true
}

// link is evidence that two members are of one run.
type link struct {
	earlier, later *member
	kinship        kinship
}

// joinGroups follows the strongest evidence first, so that the order of the files doesn't decide, and never puts
// two members that contradict each other in one group.
func joinGroups(ctx context.Context, members []*member) {
	var links []link
	var ofEarlierFiles []*member // the parts of one file are never one run, and there can be thousands
	for i, later := range members {
		if ctx.Err() != nil {
			return
		}
		if i > 0 && later.file != members[i-1].file {
			ofEarlierFiles = members[:i]
		}
		for _, earlier := range ofEarlierFiles {
			if k := earlier.kinshipWith(ctx, later); k > unrelated {
				links = append(links, link{earlier, later, k})
			}
		}
	}
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(b.kinship, a.kinship) })
	for _, l := range links {
		into, from := l.earlier.group, l.later.group
		if into == from || ctx.Err() != nil || into.contradicts(ctx, from) {
			continue
		}
		for _, m := range from.members {
			m.group = into
		}
		into.members = append(into.members, from.members...)
		into.doubts = append(into.doubts, from.doubts...)
		if l.kinship < byListings {
			into.doubts = append(into.doubts, l)
		}
	}
}

func (m *member) kinshipWith(ctx context.Context, other *member) kinship {
	if m.file == other.file {
		return contradicted
	}
	byCode := relateListings(ctx, m, other)
	if byCode == contradicted {
		return contradicted
	}
	if k := relateParts(m.part, other.part); k == contradicted || k > byCode {
		return k
	}
	return byCode
}

func (g *group) contradicts(ctx context.Context, other *group) bool {
	for _, m := range g.members {
		for _, n := range other.members {
			if m.kinshipWith(ctx, n) == contradicted {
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
	var others []string
	for _, m := range g.members {
		if m != first.later && slices.ContainsFunc(g.doubts, func(l link) bool { return l.earlier == m || l.later == m }) {
			others = append(others, filepath.Base(m.file.Path))
		}
	}
	slices.Sort(others)
	why, remedy := "the compile ids agree, although too few times can be compared", " -Xlog's pid and uptime decorators remove the doubt."
	switch a, b := first.earlier.accounts[0], first.later.accounts[0]; {
	case a.clock == untimed && b.clock == untimed:
		why, remedy = "the process id and the JVM's options agree", ""
	case a.clock == untimed || b.clock == untimed:
		why, remedy = "the graphs fit the compilations", ""
	case a.rotatedWith(b):
		why = "they are named like pieces of one rotated log and nothing in them disagrees"
	}
	first.later.file.notify(source.Info, "Taken to be from the same JVM run as %s, because %s. If it is not, open them separately.%s",
		firstFew(others), why, remedy)
}

// noteCutTrees warns, once for the run, of a tree that is parted from its header by pieces that could not be joined.
func (g *group) noteCutTrees() {
	for _, m := range g.members {
		piece := m.accounts[0]
		follows := func(other *member) bool {
			earlier := other.accounts[0]
			return earlier.rotatedWith(piece) && earlier.precedes(piece)
		}
		if piece.headless() && slices.ContainsFunc(g.members, follows) {
			m.file.notify(source.Warning, "A piece of the rotated log seems to be missing. The tree before the gap may lack its "+
				"last calls, and those after it are listed with no compile id. -Xlog's filesize=0 option turns rotation off.")
			return
		}
	}
}
