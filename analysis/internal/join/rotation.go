package join

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/hotlens/hotlens/analysis/internal/formats"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/source"
)

var rotationSuffix = regexp.MustCompile(`(?:\.(\d+))?(?:\.gz|\.zst)?$`)

// current is the number of the piece that has none, which the JVM wrote last.
const current = -1

// splitRotated takes j.log.3 apart.
func splitRotated(path string) (stem string, number int) {
	match := rotationSuffix.FindStringSubmatch(path)
	number, err := strconv.Atoi(match[1])
	if err != nil {
		number = current
	}
	return path[:len(path)-len(match[0])], number
}

func stemOf(path string) string {
	stem, _ := splitRotated(path)
	return stem
}

// RotationSets returns the sets of files that are named like pieces of one log. F is or embeds a File.
func RotationSets[F interface{ key() string }](files []F) [][]F {
	onDisk := lists.Filter(files, func(file F) bool { return file.key() != "" })
	return slices.DeleteFunc(lists.GroupBy(onDisk, func(file F) string { return stemOf(file.key()) }), func(set []F) bool { return len(set) < 2 })
}

func (f *File) key() string { return f.Key }

// MayBePiece reports whether the file may be a piece of a rotated log. Maps are not: their addresses join them.
func (f *File) MayBePiece() bool {
	return formats.Named(f.Format).Rotates && f.Source != nil && logsOneJVM(&f.Contents)
}

// logsOneJVM reports whether a file is from one JVM, and has no graphs or listings.
func logsOneJVM(c *contract.Contents) bool {
	printsMore := func(r *contract.Run) bool { return len(r.Listings)+len(r.Graphs) > 0 }
	return len(c.Runs) <= 1 && len(c.CacheLogs) <= 1 && !slices.ContainsFunc(c.Runs, printsMore)
}

// rotation is a log that was read again from its pieces, since a tree or a constant pool can lie across two.
type rotation struct {
	pieces []*File
	whole  *source.File // nil if they turned out not to be one JVM's
	contract.Contents
}

// joinRotated puts each rotated log in the place of its pieces.
func (j *joiner) joinRotated(ctx context.Context) {
	for _, set := range RotationSets(j.files) {
		pieces := lists.Filter(lists.Map(set, (*entry).asRead), (*File).MayBePiece)
		for _, chain := range chainRotated(pieces) {
			if ctx.Err() != nil {
				return
			}
			if rot := j.Cache.rotations.get(j.known.rotations, chain, func() *rotation { return readRotation(ctx, chain) }); rot.whole != nil {
				rot.replacePieces(set)
			}
		}
	}
}

func readRotation(ctx context.Context, pieces []*File) *rotation {
	files := lists.Map(pieces, func(piece *File) *source.File { return piece.Source })
	whole := source.Join(files...) //nolint:staticcheck // deprecated only for callers outside the loader
	found, err := formats.Read(ctx, contract.NewFile(whole))
	if err != nil || found.Empty() || !logsOneJVM(&found) {
		return &rotation{pieces: pieces}
	}
	rot := &rotation{pieces, whole, found}
	if rot.lacksStart() && len(found.Runs) > 0 {
		found.Runs[0].Records[0].JIT.Declared.MidRun = true
	}
	return rot
}

// replacePieces gives all that the log holds to the first of its pieces among some files, and each notice to the
// piece that it is about.
func (rot *rotation) replacePieces(files []*entry) {
	var home *entry
	for _, e := range files {
		if !slices.Contains(rot.pieces, e.read) {
			continue
		}
		notices := slices.Clone(e.Source.Notices)
		for _, notice := range rot.Notices {
			if len(notice.Evidence) == 0 && home == nil || len(notice.Evidence) > 0 && notice.Evidence[0].Unjoined().File == e.Source {
				notices = append(notices, notice)
			}
		}
		if home == nil {
			home, e.Source, e.Contents = e, rot.whole, rot.Contents
		} else {
			home.absorb(e)
		}
		e.Notices = notices
	}
	first, last := rot.pieces[0], rot.pieces[len(rot.pieces)-1]
	home.notify(source.Info, "Read as one log that was rotated into %d pieces, from %s to %s.",
		len(rot.pieces), filepath.Base(first.Path), filepath.Base(last.Path))
	if rot.lacksStart() {
		home.notify(source.Warning, "The start of the log is missing, and with it a part of what is counted here. "+
			"Unless told otherwise, the JVM keeps only the last five pieces. -Xlog's filesize=0 option turns rotation off.")
	}
}

// lacksStart reports whether the log begins in the middle of a tree or a pool, or after the first class was loaded.
// It also does if piece 0 is not the oldest, since -Xlog has then come round and overwritten some.
func (rot *rotation) lacksStart() bool {
	zero := slices.IndexFunc(rot.pieces, func(piece *File) bool {
		_, number := splitRotated(piece.Key)
		return number == 0
	})
	return zero > 0 || len(rot.CacheLogs) > 0 && rot.CacheLogs[0].Headless() || len(rot.Runs) > 0 && startsInTree(rot.Runs[0].Records[0])
}
