package words

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
)

// Benchmark returns "Maps.get (size = 10)".
func Benchmark(b analysis.Benchmark) string {
	name := b.Name
	if method := strings.LastIndexByte(name, '.'); method > 0 {
		name = name[strings.LastIndexByte(name[:method], '.')+1:]
	}
	if b.Params != "" {
		name += " (" + b.Params + ")"
	}
	return name
}

// forkName returns "B.mega, fork 1", or "B.mega, avgt, fork 1".
func forkName(fork *analysis.Fork, withMode bool) string {
	name := Benchmark(fork.Benchmark)
	if withMode {
		name += ", " + fork.Mode
	}
	switch {
	case fork.Number == 0:
		return name + ", not forked"
	case fork.Warmup:
		return fmt.Sprintf("%s, warm-up fork %d", name, fork.Number)
	}
	return fmt.Sprintf("%s, fork %d", name, fork.Number)
}

// program names what a run ran, or returns "".
func program(run *analysis.Run, withMode bool) string {
	switch {
	case run.Fork != nil:
		return forkName(run.Fork, withMode)
	case run.IsFork():
		return "JMH fork"
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(run.VM.Command, "clojure.main -m "), " ")
	return name
}

// RunName returns "JitDemo on JDK 26" or "B.mega, fork 1 on JDK 26", or names the run's first file where the log doesn't name the program.
func RunName(run *analysis.Run) string {
	name := program(run, false)
	if run.AOT != nil && run.AOT.Map != nil && run.AOT.Map.Archive != "" {
		name = run.AOT.Map.Archive
	}
	if name == "" && len(run.Files) > 0 {
		name = run.Files[0].Path
	}
	if name != "" && run.Fork == nil {
		name = filepath.Base(name)
	}
	if run.VM.Version.Stated {
		name += " on " + run.VM.Version.String()
	}
	return name
}

// FileNames names some runs and their files. It holds the paths of the files by their last parts, and the folders and
// modes of forks by their benchmarks.
type FileNames map[string][]string

// NamesAmong returns the names for the files of some runs.
func NamesAmong(runs []*analysis.Run) FileNames {
	names := FileNames{}
	for _, run := range runs {
		for _, f := range run.Files {
			names.add(filepath.Base(f.Path), f.Path)
		}
		if run.Fork != nil {
			names.add("/folders/"+Benchmark(run.Fork.Benchmark), filepath.Dir(run.Files[0].Path))
			names.add("/modes/"+run.Fork.Name, run.Fork.Mode)
		}
	}
	return names
}

func (n FileNames) add(key, value string) {
	if len(n[key]) < 2 && !slices.Contains(n[key], value) {
		n[key] = append(n[key], value) // two are enough to show a namesake
	}
}

// Run names a run by its first file, or a fork by its benchmark, with its mode and folder where those tell it apart.
func (n FileNames) Run(run *analysis.Run) string {
	if run.Fork == nil {
		// Graal's dumps are named for one compilation each.
		return n.File(run.Files[max(0, slices.IndexFunc(run.Files, func(f *analysis.File) bool { return f.Format != analysis.FormatBGV }))].Path)
	}
	name := forkName(run.Fork, len(n["/modes/"+run.Fork.Name]) > 1)
	if len(n["/folders/"+Benchmark(run.Fork.Benchmark)]) > 1 {
		return filepath.Base(filepath.Dir(run.Files[0].Path)) + ": " + name
	}
	return name
}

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
		if run.Fork != nil {
			rest = ""
		} else if !namesFile {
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
	if name := program(run, true); name != "" {
		facts = append(facts, name)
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
