package words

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

// RunFile names a run by its first file.
func RunFile(run *analysis.Run, runs []*analysis.Run) string {
	return FileAmong(run.Files[0].Path, runs)
}

// FileAmong names a file, with its folder if one of the runs has another of that name, as recordings do.
func FileAmong(path string, runs []*analysis.Run) string {
	name := filepath.Base(path)
	isNamesake := func(f *analysis.File) bool { return f.Path != path && filepath.Base(f.Path) == name }
	if slices.ContainsFunc(runs, func(run *analysis.Run) bool { return slices.ContainsFunc(run.Files, isNamesake) }) {
		return filepath.Join(filepath.Base(filepath.Dir(path)), name)
	}
	return name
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
