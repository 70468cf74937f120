package join

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/source"
)

// sideFileName matches the file in which a compiler thread keeps its tasks until the JVM exits. Its groups are
// the name that the JVM gave it and the process id.
var sideFileName = regexp.MustCompile(`^(hs_c\d+_pid(\d+)\.log)(?:\.gz|\.zst)?$`)

// SideFiles lists the side files in folders, by name and by process id. It reads each folder once.
type SideFiles map[string]map[string][]string

// Beside returns the paths of the side files that lie next to an unfinished log. It goes by the process
// id too, since the log may stop before it announces a thread. The folder that the log names is never visited:
// a log must not choose what is read.
func (s SideFiles) Beside(f *File) []string {
	var paths []string
	for _, run := range f.Runs {
		if f.Key == "" || !run.Unfinished {
			continue
		}
		listed := s.in(filepath.Dir(f.Path))
		for _, name := range run.SideFiles {
			paths = append(paths, listed[name]...)
		}
		paths = append(paths, listed[strconv.Itoa(run.Records[0].VM.PID)]...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (s SideFiles) in(dir string) map[string][]string {
	if s[dir] == nil {
		s[dir] = map[string][]string{}
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			if match := sideFileName.FindStringSubmatch(file.Name()); match != nil {
				for _, key := range match[1:] {
					s[dir][key] = append(s[dir][key], filepath.Join(dir, file.Name()))
				}
			}
		}
	}
	return s[dir]
}

// unconfirmed counts the tasks that succeeded and whose code an unfinished log doesn't get to show.
func (g *group) unconfirmed() int {
	if !slices.ContainsFunc(g.members, func(m *member) bool { return m.Unfinished }) {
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
	if !m.Unfinished {
		return
	}
	var joined []string
	missing := slices.Clone(m.SideFiles)
	for _, other := range m.group.members {
		if !other.IsSideFile {
			if other.CopiesConsole && other.Records[0].Calls > 0 {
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
		if n := m.group.run.Unconfirmed; n > 0 {
			beyond = fmt.Sprintf(" The log stops before it shows the code of %d of them, which the count of installed code leaves out.", n)
		}
		m.file.notify(source.Info, "Joined with the tasks that its compiler threads left in %s.%s", contract.FirstFew(joined), beyond)
	}
	if len(missing) > 0 && len(joined) < len(m.SideFiles) {
		m.file.notify(source.Warning, "Inline trees are missing, because these files are not beside the log or hold no task: %s. "+
			"The JVM writes them to its temporary folder, usually /tmp. Copy them next to the log and open it again.", contract.FirstFew(missing))
	}
}
