package figures

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis"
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

// RunFile names a run by its first file, with the folder if another run has a file of that name, as recordings do.
func RunFile(run *analysis.Run, runs []*analysis.Run) string {
	path := run.Files[0].Path
	file := filepath.Base(path)
	if slices.ContainsFunc(runs, func(other *analysis.Run) bool {
		return other.Files[0].Path != path && filepath.Base(other.Files[0].Path) == file
	}) {
		return filepath.Join(filepath.Base(filepath.Dir(path)), file)
	}
	return file
}

// RunLabels names runs by their files first, since the program and the JDK are often the same.
func RunLabels(runs []*analysis.Run) (labels []string) {
	for _, run := range runs {
		rest, namesFile := strings.CutPrefix(RunName(run), filepath.Base(run.Files[0].Path))
		if !namesFile {
			rest = " · " + rest
		}
		labels = append(labels, fmt.Sprintf("Run %d: %s%s", run.Index, RunFile(run, runs), rest))
	}
	return labels
}
