package classes

import (
	"path"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/unpack"
)

// IsJar reports whether a file is named like a jar, or like another archive that holds classes.
func IsJar(name string) bool {
	return slices.Contains(archiveExtensions, strings.ToLower(path.Ext(name)))
}

// AddMember indexes a class file or a source file in an archive that the caller keeps open.
func (s *Store) AddMember(origin string, m unpack.Member) {
	s.index(path.Base(m.Name), &entry{origin: origin, path: m.Name, size: uint64(m.Size), open: m.Open})
}

// AddJar indexes a jar that the caller keeps open.
func (s *Store) AddJar(origin string, jar *unpack.Text) error {
	return s.indexArchive(origin, jar, jar.Size, true)
}

// Changed reports whether a jar was overwritten, or a loose file was found to be when it was wanted.
func (s *Store) Changed() bool {
	return s.looseChanged.Load() || slices.ContainsFunc(s.archives, (*unpack.Text).Changed)
}
