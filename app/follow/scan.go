package follow

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hotlens/hotlens/analysis"
)

// version is a file at one moment.
type version struct {
	info fs.FileInfo
	size int64
	// tail is the end of the text. Finding it at the same offset tells growth from rewriting, and finds a rotated
	// piece even if it is a copy.
	tail string
}

const tailSize = 1024

func (v version) same(other version) bool {
	return v.info != nil && v.size == other.size && v.info.ModTime().Equal(other.info.ModTime()) && os.SameFile(v.info, other.info)
}

// continuesIn reports whether the file at path starts with this version's text.
func (v version) continuesIn(path string) bool {
	tail, err := readTail(path, v.size)
	return err == nil && tail == v.tail
}

// findPiece returns the rotated piece of path that holds this version's text, or "".
func (v version) findPiece(path string, now map[string]version) string {
	for piece := range now {
		if piece != path && stem(piece) == stem(path) && v.continuesIn(piece) {
			return piece
		}
	}
	return ""
}

func readTail(path string, size int64) (string, error) {
	in, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer in.Close()
	tail := make([]byte, min(size, tailSize))
	_, err = in.ReadAt(tail, size-int64(len(tail)))
	return string(tail), err
}

var pieceNumber = regexp.MustCompile(`\.\d+$`)

// stem returns j.log for j.log and its rotated pieces, such as j.log.0.
func stem(path string) string {
	return strings.TrimSuffix(path, pieceNumber.FindString(filepath.Ext(path)))
}

// scan returns the present version of every file that the targets stand for, and of their rotated pieces.
func (w *Watcher) scan(ctx context.Context, targets Targets) map[string]version {
	s := scanner{known: w.files, now: map[string]version{}}
	for _, path := range targets.Paths {
		s.walk(ctx, absolute(path))
	}
	for name, size := range targets.Open {
		path := absolute(name)
		w.names[path] = name
		if s.look(path) && w.files[path] == nil {
			w.files[path] = &file{seen: s.now[path], isLog: true, stale: s.now[path].size != size}
		}
	}
	folders := map[string]bool{}
	for path := range w.files {
		s.look(path)
		folders[filepath.Dir(path)] = true
	}
	for folder := range folders {
		s.lookForPieces(folder)
	}
	for path := range s.now {
		w.file(path).listed = true
	}
	return s.now
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

// scanner gathers versions, and opens only the files that have changed.
type scanner struct {
	known map[string]*file
	now   map[string]version
}

// look reports whether path is a regular file.
func (s scanner) look(path string) bool {
	if _, done := s.now[path]; done {
		return true
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	v := version{info: info, size: info.Size()}
	if f := s.known[path]; f != nil && f.seen.same(v) {
		v = f.seen
	} else {
		v.tail, _ = readTail(path, v.size) // a file that can't be read continues nothing
	}
	s.now[path] = v
	return true
}

// walk looks at a file, or at those below a folder. Like a load, it stays out of hidden folders.
func (s scanner) walk(ctx context.Context, root string) {
	if s.look(root) {
		return
	}
	top := root + string(filepath.Separator) // follows a root that is itself a link
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != top && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		s.look(path)
		return ctx.Err()
	})
}

// lookForPieces looks at the rotated pieces of the known files. Those that were there before following began
// count as seen, since they were not asked for and may be another run's.
func (s scanner) lookForPieces(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		log := s.known[stem(path)]
		if _, done := s.now[path]; !done && log != nil && s.look(path) && !log.listed {
			s.known[path] = &file{seen: s.now[path]}
		}
	}
}

// isLog reports whether Hotlens can read something from a file yet.
func isLog(ctx context.Context, path string) bool {
	ws, err := analysis.Load(ctx, analysis.Paths(path), analysis.Options{})
	if err != nil {
		return false
	}
	defer ws.Close()
	return len(ws.Runs) > 0
}
