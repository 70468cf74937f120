package classes

import (
	"path/filepath"
	"slices"
	"strings"
)

// Jars returns the file names of the archives that hold a class's file, sorted. For a jar in a jar it is the inner one's.
func (l *Library) Jars(class string) []string {
	var jars []string
	for _, e := range l.classFiles(class) {
		if archive, ok := strings.CutSuffix(e.origin, "!/"+e.path); ok {
			jars = append(jars, filepath.Base(archive))
		}
	}
	slices.Sort(jars)
	return slices.Compact(jars)
}
