package analysis

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// SilentFiles returns, sorted, the paths that gave no run although a log was expected of them, as of a mutant that
// printed nothing. They are those among named, and those with the extension of one of logs. Folders and archives are
// looked into.
func (w *Workspace) SilentFiles(logs, named []string) []string {
	extensions, inRun := map[string]bool{}, map[*File]bool{}
	for _, path := range logs {
		extensions[extensionOf(path)] = true
	}
	for _, run := range w.Runs {
		for _, file := range run.Files {
			inRun[file] = true
		}
	}
	var paths []string
	for _, file := range w.Files {
		switch {
		case slices.Contains([]Format{FormatFolder, FormatArchive, FormatClasses, FormatSources}, file.Format):
			paths = append(paths, file.PassedOver...)
		case !inRun[file]:
			paths = append(paths, file.Path)
		}
	}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		return !slices.Contains(named, path) &&
			(!extensions[extensionOf(path)] || strings.HasPrefix(filepath.Base(path), ".") || isFromPIT(path))
	})
	slices.Sort(paths)
	return slices.Compact(paths)
}

// extensionOf looks through compression, and takes all numbers for one extension.
func extensionOf(path string) string {
	return strings.TrimRight(filepath.Ext(strings.TrimSuffix(strings.TrimSuffix(path, ".gz"), ".zst")), "0123456789")
}

// isFromPIT reports whether a file is one of the texts that PIT exports with a mutant: its details or its bytecode.
func isFromPIT(path string) bool {
	if filepath.Ext(path) != ".txt" {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, 32))
	return strings.HasPrefix(string(head), "MutationDetails") || strings.HasPrefix(string(head), "// class version ")
}
