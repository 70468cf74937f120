package wasmcache

import (
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// store is a folder of caches. A process that finds none compiles into a draft of its own, then seals it by renaming
// it to end in its checksum. So processes that start together never write to one file, and never see half a cache.
type store string

const (
	draftPrefix = "draft-"
	// abandonedAfter is the age at which a draft's process is taken to have been killed.
	abandonedAfter = 24 * time.Hour
	// room is well above the 6 MB that the compiled code takes.
	room = 16 << 20
)

// intact returns a sealed cache that still has its checksum, and removes the damaged and abandoned ones before it.
func (s store) intact() (dir string, ok bool) {
	entries, _ := os.ReadDir(string(s))
	for _, entry := range entries {
		dir := filepath.Join(string(s), entry.Name())
		if strings.HasPrefix(entry.Name(), draftPrefix) {
			if info, err := entry.Info(); err != nil || time.Since(info.ModTime()) < abandonedAfter {
				continue
			}
		} else if sum, err := checksum(dir); err == nil && strings.HasSuffix(dir, sum) {
			return dir, true
		}
		_ = os.RemoveAll(dir)
	}
	return "", false
}

// draft returns a new, empty folder with room for a cache.
func (s store) draft() (string, error) {
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(string(s), draftPrefix)
	if err != nil {
		return "", err
	}
	probe := filepath.Join(dir, "room")
	if err = os.WriteFile(probe, make([]byte, room), 0o600); err == nil {
		err = os.Remove(probe)
	}
	if err != nil {
		_ = os.RemoveAll(dir)
		return "", err
	}
	return dir, nil
}

// seal makes a draft the cache of later starts, unless another process got there first. If that fails, the next start
// tries again.
func (s store) seal(draft string) {
	defer func() { _ = os.RemoveAll(draft) }()
	if _, ok := s.intact(); ok {
		return
	}
	if sum, err := checksum(draft); err == nil {
		// A name is never used twice, so a slow process that is removing a damaged cache can't hit its replacement.
		unique := strings.TrimPrefix(filepath.Base(draft), draftPrefix)
		_ = os.Rename(draft, filepath.Join(string(s), unique+"-"+sum))
	}
}

// checksum covers the names and contents of everything under dir.
func checksum(dir string) (string, error) {
	sum, files := crc32.NewIEEE(), os.DirFS(dir)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		fmt.Fprintln(sum, name)
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		file, err := files.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(sum, file)
		return err
	})
	return fmt.Sprintf("%08x", sum.Sum32()), err
}
