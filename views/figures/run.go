package figures

import (
	"path/filepath"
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
