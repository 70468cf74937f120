package words

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
)

// RunName returns "JitDemo on JDK 26", or names the run's first file where the log doesn't name the program.
func RunName(run *analysis.Run) string {
	name, _, _ := strings.Cut(run.VM.Command, " ")
	if run.AOT != nil && run.AOT.Map != nil && run.AOT.Map.Archive != "" {
		name = run.AOT.Map.Archive
	}
	if name == "" && len(run.Files) > 0 {
		name = run.Files[0].Path
	}
	if name != "" {
		name = filepath.Base(name)
	}
	if run.VM.Version.Stated {
		name += " on " + run.VM.Version.String()
	}
	return name
}

// FileNames names the files of some runs. It holds the paths of those files by their last parts.
type FileNames map[string][]string

// NamesAmong returns the names for the files of some runs.
func NamesAmong(runs []*analysis.Run) FileNames {
	names := FileNames{}
	for _, run := range runs {
		for _, f := range run.Files {
			if name := filepath.Base(f.Path); len(names[name]) < 2 && !slices.Contains(names[name], f.Path) {
				names[name] = append(names[name], f.Path) // two are enough to show a namesake
			}
		}
	}
	return names
}

// Run names a run by its first file.
func (n FileNames) Run(run *analysis.Run) string { return n.File(run.Files[0].Path) }

// File names a file, with its folder if one of the runs has another of that name, as recordings do.
func (n FileNames) File(path string) string {
	name := filepath.Base(path)
	if slices.ContainsFunc(n[name], func(other string) bool { return other != path }) {
		return filepath.Join(filepath.Base(filepath.Dir(path)), name)
	}
	return name
}

// RunLabels names runs by their files first, since the program and the JDK are often the same.
func RunLabels(runs []*analysis.Run) (labels []string) {
	names := NamesAmong(runs)
	for _, run := range runs {
		rest, namesFile := strings.CutPrefix(RunName(run), filepath.Base(run.Files[0].Path))
		if !namesFile {
			rest = " · " + rest
		}
		labels = append(labels, fmt.Sprintf("Run %d: %s%s", run.Index, names.Run(run), rest))
	}
	return labels
}

// RunTitle returns "Run 0: JDK 25.0.3+9-LTS, pid 6274, JitDemo", as far as that is known.
func RunTitle(run *analysis.Run) string {
	facts := []string{run.VM.Version.String()}
	if run.VM.Release != "" {
		facts[0] = "JDK " + run.VM.Release
	}
	if run.VM.PID != 0 {
		facts = append(facts, fmt.Sprintf("pid %d", run.VM.PID))
	}
	if program, _, _ := strings.Cut(run.VM.Command, " "); program != "" {
		facts = append(facts, program)
	}
	return fmt.Sprintf("Run %d: %s", run.Index, strings.Join(facts, ", "))
}

// CacheTitle returns "cache app.aot".
func CacheTitle(cache *aot.Cache) string {
	switch {
	case cache.Map == nil:
		return "logs without a map"
	case cache.Map.Archive == "":
		return cache.Map.Kind.String()
	}
	return cache.Map.Kind.String() + " " + cache.Map.Archive
}

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Path returns a file's path, or "standard input".
func Path(path string) string {
	if path == Stdin || strings.HasPrefix(path, Stdin+"!/") { // a member of a piped archive
		return "standard input" + path[len(Stdin):]
	}
	return path
}
