package record

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/recording"
)

// WithCode adds the class path of each recording and experiment among some inputs. It leaves out what is gone or has been
// built again since, whose lines would be those of other code.
func WithCode(ctx context.Context, inputs []analysis.Input) []analysis.Input {
	all := slices.Clone(inputs)
	for _, input := range inputs {
		if input.Reader != nil || input.ClassesOnly {
			continue
		}
		entries, noted := recording.ReadClassPath(recording.FirstRun(input.Path))
		for _, entry := range entries {
			if recording.IsLocal(entry) && unchangedSince(ctx, entry, noted) {
				all = append(all, classesIn(entry))
			}
		}
	}
	return all
}

// unchangedSince reports whether an entry of a class path is a jar, or a folder of classes, that is no newer than a time.
func unchangedSince(ctx context.Context, entry string, noted time.Time) bool {
	info, err := os.Stat(entry)
	if err != nil || !info.IsDir() {
		return err == nil && info.Mode().IsRegular() && classes.IsJar(entry) && !info.ModTime().After(noted)
	}
	rebuilt := false
	err = fs.WalkDir(os.DirFS(entry), ".", func(name string, file fs.DirEntry, _ error) error {
		if path.Ext(name) == ".class" {
			if info, err := file.Info(); err == nil && info.ModTime().After(noted) {
				rebuilt = true
				return fs.SkipAll
			}
		}
		return ctx.Err()
	})
	return err == nil && !rebuilt
}
