// Package follow notices when logs grow, and receives graphs from a running JVM. It is part of the Hotlens program,
// not of its public interface.
package follow

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Targets is what to follow.
type Targets struct {
	// Paths names files and folders, which need not exist yet.
	Paths []string
	// Open gives the size that was read of each file that is open already.
	Open map[string]int64
}

// Changes is the result of a poll.
type Changes struct {
	// Stale lists the logs that hold something new, and that can be read again without losing anything.
	Stale []string
	// Messages tells, once, of each log that was rotated or can't be followed any further.
	Messages []string
	// Following counts the logs that are followed, and Lost those that no longer are.
	Following, Lost int
}

// Watcher compares files with what they were at the last poll. The zero Watcher is ready, for one goroutine at a time.
type Watcher struct {
	files map[string]*file
	// names gives the spelling under which an absolute path is open.
	names map[string]string
}

// file is what a Watcher knows about one path.
type file struct {
	seen version
	// isLog is set once Hotlens can read the file, and stale while it holds more than was read.
	isLog, stale bool
	// listed is set once its folder has been searched for rotated pieces.
	listed bool
	// lost is set when reading the file again would drop what was read before.
	lost bool
	// movedTo is the piece that took over the text in a rotation, until the new file can be read.
	movedTo string
}

// Poll looks at the targets. A log stays stale until MarkRead is called.
func (w *Watcher) Poll(ctx context.Context, targets Targets) Changes {
	if w.files == nil {
		w.files, w.names = map[string]*file{}, map[string]string{}
	}
	now := w.scan(ctx, targets)
	var changes Changes
	changes.Messages = w.checkLogs(now)
	for path, v := range now {
		f := w.file(path)
		if f.lost || f.seen.same(v) {
			continue
		}
		if f.isLog = f.isLog || isLog(ctx, path); f.isLog {
			f.stale, f.movedTo = f.stale || v.size != f.seen.size || v.tail != f.seen.tail, ""
		}
		f.seen = v
	}
	for _, path := range w.stale() {
		changes.Stale = append(changes.Stale, cmp.Or(w.names[path], path))
	}
	for _, f := range w.files {
		if f.isLog && f.lost {
			changes.Lost++
		} else if f.isLog {
			changes.Following++
		}
	}
	return changes
}

// MarkRead records that the stale logs of the last poll are being read.
func (w *Watcher) MarkRead() {
	for _, path := range w.stale() {
		w.files[path].stale = false
	}
}

func (w *Watcher) file(path string) *file {
	if w.files[path] == nil {
		w.files[path] = &file{}
	}
	return w.files[path]
}

// stale holds a rotated piece back until the new file can be read, or its text would be open under both names.
func (w *Watcher) stale() []string {
	var paths, held []string
	for path, f := range w.files {
		if f.stale && !f.lost {
			paths = append(paths, path)
		}
		if f.movedTo != "" {
			held = append(held, f.movedTo)
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(held, path) })
}

// checkLogs deals with the logs whose text is no longer where it was read, and returns what to tell the user.
func (w *Watcher) checkLogs(now map[string]version) (messages []string) {
	moves := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(w.files)) {
		f := w.files[path]
		v, exists := now[path]
		if !f.isLog || f.lost || exists && (f.seen.same(v) || f.seen.continuesIn(path)) {
			continue
		}
		switch piece := f.seen.findPiece(path, now); {
		case piece != "":
			moves[path] = piece
		case !exists && isSideFile(path):
			delete(w.files, path) // the JVM has copied its tasks into the log
		case !exists:
			f.lost = true
			messages = append(messages, lossMessage(path, "was deleted or moved"))
		case stem(path) != path:
			messages = append(messages, w.loseAll(path, "was overwritten by rotation"))
		case v.size < f.seen.size:
			messages = append(messages, w.loseAll(path, "was truncated"))
		default:
			messages = append(messages, w.loseAll(path, "was overwritten"))
		}
	}
	for _, path := range slices.Sorted(maps.Keys(moves)) {
		if !w.files[path].lost && w.file(moves[path]).lost {
			messages = append(messages, w.loseAll(moves[path], "was overwritten by rotation"))
		}
	}
	return append(messages, w.rotate(moves)...)
}

// rotate makes the paths whose text has moved to another piece start afresh.
func (w *Watcher) rotate(moves map[string]string) (messages []string) {
	for path, piece := range moves {
		if w.files[path].lost {
			continue
		}
		w.files[path] = &file{listed: true, movedTo: piece}
		if stem(path) == path {
			messages = append(messages, fmt.Sprintf("%s was rotated to %s. Both are followed.", filepath.Base(path), filepath.Base(piece)))
		}
	}
	return messages
}

// loseAll gives up on a log and all its rotated pieces.
func (w *Watcher) loseAll(path, what string) (message string) {
	for other, f := range w.files {
		f.lost = f.lost || stem(other) == stem(path)
	}
	return lossMessage(path, what)
}

func lossMessage(path, what string) string {
	return fmt.Sprintf("%s %s, so following it has stopped. What was loaded stays.", filepath.Base(path), what)
}

// isSideFile reports whether a path names the file in which a compiler thread keeps its tasks until the JVM exits.
func isSideFile(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, "hs_c") && strings.Contains(name, "_pid")
}
