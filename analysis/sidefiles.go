package analysis

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/source"
)

// sideFileName matches the file in which a compiler thread keeps its tasks until the JVM exits. Its groups are
// the name that the JVM gave it and the process id.
var sideFileName = regexp.MustCompile(`^(hs_c\d+_pid(\d+)\.log)(?:\.gz|\.zst)?$`)

// sideFilesBeside returns the paths of the side files that lie next to an unfinished log. It goes by the process
// id too, since the log may stop before it announces a thread. The folder that the log names is never visited:
// a log must not choose what is read.
func (r *reading) sideFilesBeside() []string {
	if r.key == "" || !slices.ContainsFunc(r.parts, func(p *part) bool { return p.unfinished }) {
		return nil
	}
	dir := filepath.Dir(r.file.Path)
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		match := sideFileName.FindStringSubmatch(entry.Name())
		belongs := func(p *part) bool {
			return p.unfinished && (slices.Contains(p.sideFiles, match[1]) || match[2] == strconv.Itoa(p.accounts[0].vm.PID))
		}
		if path := filepath.Join(dir, entry.Name()); match != nil && slices.ContainsFunc(r.parts, belongs) && isRegular(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// unconfirmed counts the tasks that succeeded and whose code an unfinished log doesn't get to show.
func (g *group) unconfirmed() int {
	if !slices.ContainsFunc(g.members, func(m *member) bool { return m.unfinished }) {
		return 0
	}
	n := 0
	for _, c := range g.run.JIT.Compilations {
		if c.State == jit.Installed && c.StateInferred && c.Finished != jit.Unknown && c.Invalidation == nil && len(c.Traps) == 0 {
			n++
		}
	}
	return n
}

// noteSideFiles says which side files an unfinished log was joined with, and which it lacks.
func (m *member) noteSideFiles() {
	if !m.unfinished {
		return
	}
	var joined []string
	missing := slices.Clone(m.sideFiles)
	for _, other := range m.group.members {
		if !other.tasksOnly {
			if other.accounts[0].clock == stamped && other.accounts[0].calls > 0 {
				missing = nil // the JVM got as far as copying the tasks into its log
			}
			continue
		}
		name := filepath.Base(other.file.Path)
		joined = append(joined, name)
		if match := sideFileName.FindStringSubmatch(name); match != nil {
			missing = slices.DeleteFunc(missing, func(announced string) bool { return announced == match[1] })
		}
	}
	if len(joined) > 0 {
		beyond := ""
		if n := m.group.run.unconfirmed; n > 0 {
			beyond = fmt.Sprintf(" The log stops before it shows the code of %d of them, which the count of installed code leaves out.", n)
		}
		m.file.notify(source.Info, "Joined with the tasks that its compiler threads left in %s.%s", firstFew(joined), beyond)
	}
	if len(missing) > 0 && len(joined) < len(m.sideFiles) {
		m.file.notify(source.Warning, "Inline trees are missing, because these files are not beside the log or hold no task: %s. "+
			"The JVM writes them to its temporary folder, usually /tmp. Copy them next to the log and open it again.", firstFew(missing))
	}
}
