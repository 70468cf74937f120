package inputs

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/internal/formats"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/unpack"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/source"
)

// isZipOfAnything reports whether a file is a zip that, unlike a jar, may hold logs. It is read as a folder is.
func isZipOfAnything(path string) bool {
	if classes.IsJar(path) || classes.IsClassOrSource(path) || !isRegular(path) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, 4))
	return unpack.IsZip(head)
}

// readLibrary indexes a file that the user named, and reports whether it was meant as classes or sources.
func (f *File) readLibrary() bool {
	if isZipOfAnything(f.Path) {
		return false
	}
	err := f.store.AddChecked(f.Path)
	if errors.Is(err, classes.ErrUnrelated) {
		return false
	}
	if err != nil {
		f.Format = formats.Classes
		f.notify(source.Error, fmt.Sprintf("The file can't be read: %s. %s", cause(err), howToRepair))
	}
	f.describeLibrary()
	return true
}

const howToRepair = "Build or copy it again to see its source and bytecode; logs are read without it."

// gather indexes a file in the folder f, and reports whether it was meant as classes or sources.
func (f *File) gather(path string) bool {
	if isZipOfAnything(path) {
		return false
	}
	err := f.store.Add(path)
	if errors.Is(err, classes.ErrUnrelated) {
		return false
	}
	if err != nil {
		f.notify(source.Warning, fmt.Sprintf("%s can't be read: %s. %s", filepath.Clean(path), cause(err), howToRepair))
	}
	return true
}

// describeLibrary gives the file the format of what was indexed, if anything was.
func (f *File) describeLibrary() {
	if f.store.Empty() {
		return
	}
	f.Format, f.Size = formats.Classes, f.store.Size
	if f.store.Classes == 0 {
		f.Format = formats.Sources
	}
	if len(f.store.Skipped) > 0 {
		f.notify(source.Info, fmt.Sprintf("Jars that are compressed inside a jar, or damaged, are not read: %s. "+
			"Unpack the outer one to use them.", contract.FirstFew(f.store.Skipped)))
	}
	if len(f.store.Logs) > 0 {
		f.notify(source.Info, fmt.Sprintf("Only classes and sources are read from a jar, and these may be logs: %s. "+
			"Unpack the jar to read them.", contract.FirstFew(f.store.Logs)))
	}
}

// Library returns the classes and sources among the files, or nil if there are none.
func Library(files []*File) *classes.Library {
	return classes.NewLibrary(lists.Map(files, func(f *File) *classes.Store { return &f.store })...)
}
