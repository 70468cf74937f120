package analysis

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/source"
)

// readLibrary indexes a file that the user named, and reports whether it was meant as classes or sources.
func (r *reading) readLibrary() bool {
	err := r.store.AddChecked(r.file.Path)
	if errors.Is(err, classes.ErrUnrelated) {
		return false
	}
	if err != nil {
		r.file.Format = FormatClasses
		r.notify(source.Error, fmt.Sprintf("The file can't be read: %s. %s", cause(err), howToRepair))
	}
	r.describeLibrary()
	return true
}

const howToRepair = "Build or copy it again to see its source and bytecode; logs are read without it."

// gather indexes a file in the folder r, and reports whether it was meant as classes or sources.
func (r *reading) gather(path string) bool {
	err := r.store.Add(path)
	if errors.Is(err, classes.ErrUnrelated) {
		return false
	}
	if err != nil {
		r.notify(source.Warning, fmt.Sprintf("%s can't be read: %s. %s", filepath.Clean(path), cause(err), howToRepair))
	}
	return true
}

// describeLibrary gives the file the format of what was indexed, if anything was.
func (r *reading) describeLibrary() {
	if r.store.Empty() {
		return
	}
	r.file.Format, r.file.Size = FormatClasses, r.store.Size
	if r.store.Classes == 0 {
		r.file.Format = FormatSources
	}
	if len(r.store.Skipped) > 0 {
		r.notify(source.Info, fmt.Sprintf("Jars that are compressed inside an archive, or damaged, are not read: %s. "+
			"Unpack the archive to use them.", firstFew(r.store.Skipped)))
	}
	if len(r.store.Logs) > 0 {
		r.notify(source.Info, fmt.Sprintf("Only classes and sources are read from an archive, and these may be logs: %s. "+
			"Unpack the archive to read them.", firstFew(r.store.Logs)))
	}
}

func libraryOf(readings []*reading) *classes.Library {
	stores := make([]*classes.Store, len(readings))
	for i, r := range readings {
		stores[i] = &r.store
	}
	return classes.NewLibrary(stores...)
}
