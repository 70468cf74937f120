package classes

import (
	"path"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/hooks"
	"github.com/hotlens/hotlens/analysis/internal/unpack"
)

func init() {
	hooks.IsClassOrSource, hooks.IsJar = isIndexed, isJar
	hooks.IndexMember, hooks.IndexJar, hooks.StoreChanged = (*Store).indexMember, (*Store).indexJar, (*Store).hasChanged
}

func isJar(name string) bool {
	return slices.Contains(archiveExtensions, strings.ToLower(path.Ext(name)))
}

// indexMember indexes a class file or a source file in an archive that the caller keeps open.
func (s *Store) indexMember(origin string, m unpack.Member) {
	s.index(path.Base(m.Name), &entry{origin: origin, path: m.Name, size: uint64(m.Size), open: m.Open})
}

// indexJar indexes a jar that the caller keeps open.
func (s *Store) indexJar(origin string, jar *unpack.Text) error {
	return s.indexArchive(origin, jar, jar.Size, true)
}

// hasChanged reports whether a jar was overwritten, or a loose file was found to be when it was wanted.
func (s *Store) hasChanged() bool {
	return s.looseChanged.Load() || slices.ContainsFunc(s.archives, (*unpack.Text).Changed)
}
