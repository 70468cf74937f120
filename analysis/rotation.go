package analysis

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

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

// namesakes returns the sets of files that are named like pieces of one log.
func namesakes(readings []*reading) [][]*reading {
	var sets [][]*reading
	places := map[string]int{}
	for _, r := range readings {
		if r.key == "" {
			continue
		}
		stem, _ := splitRotated(r.key)
		if _, ok := places[stem]; !ok {
			places[stem], sets = len(sets), append(sets, nil)
		}
		sets[places[stem]] = append(sets[places[stem]], r)
	}
	return slices.DeleteFunc(sets, func(set []*reading) bool { return len(set) < 2 })
}

// mayBePiece reports whether the file is line by line from one JVM. Maps are joined by their addresses.
func (r *reading) mayBePiece() bool {
	return (r.file.Format == FormatJITText || r.file.Format == FormatAOTLog) && r.source != nil && r.oneJVM()
}

func (f *findings) oneJVM() bool {
	printsMore := func(p *part) bool { return len(p.listings)+len(p.graphs) > 0 }
	return len(f.parts) <= 1 && len(f.logs) <= 1 && !slices.ContainsFunc(f.parts, printsMore)
}

// settleBlanks decides on the namesakes that hold nothing by themselves. Beside a piece of a log they are pieces too:
// rotation can fall anywhere, also in a stretch of lines that Hotlens has no use for.
func settleBlanks(set []*reading) {
	piece := slices.IndexFunc(set, (*reading).mayBePiece)
	for _, r := range set {
		switch {
		case !r.blank:
		case piece < 0:
			r.closeIfUnused()
		default:
			r.file.Format, r.passedOver = set[piece].file.Format, false
			r.file.Notices = slices.DeleteFunc(r.file.Notices, func(n source.Notice) bool { return len(n.Evidence) == 0 })
		}
	}
}

// rotation is a log that was read again from its pieces, since a tree or a constant pool can lie across two.
// Snapshots share it for as long as its pieces are the same.
type rotation struct {
	pieces []*reading
	whole  *source.File // nil if they turned out not to be one JVM's
	contents
}

// rejoin fills in w.logs. known is the rotations of the snapshot before.
func (w *Workspace) rejoin(ctx context.Context, known []*rotation) {
	w.logs = slices.Clone(w.readings)
	for _, set := range namesakes(w.readings) {
		for _, chain := range chainRotated(slices.DeleteFunc(set, func(r *reading) bool { return !r.mayBePiece() })) {
			rot := readRotation(ctx, chain, known)
			if w.rotations = append(w.rotations, rot); rot.whole != nil {
				rot.standIn(w.logs)
			}
		}
	}
}

func readRotation(ctx context.Context, pieces []*reading, known []*rotation) *rotation {
	if i := slices.IndexFunc(known, func(rot *rotation) bool { return slices.Equal(rot.pieces, pieces) }); i >= 0 {
		return known[i]
	}
	var files []*source.File
	for _, r := range pieces {
		files = append(files, r.source)
	}
	whole := source.Join(files...)
	found, err := readText(ctx, whole, nil)
	if err != nil || found.empty() || !found.oneJVM() {
		return &rotation{pieces: pieces}
	}
	return &rotation{pieces, whole, found}
}

// standIn replaces the pieces among some readings. The first of them gets all that the log holds.
func (rot *rotation) standIn(readings []*reading) {
	var home *reading
	for i, r := range readings {
		if !slices.Contains(rot.pieces, r) {
			continue
		}
		piece := &reading{file: r.file, pieceOf: home}
		piece.file.Notices = slices.Clone(r.source.Notices)
		for _, notice := range rot.notices {
			if len(notice.Evidence) == 0 && home == nil || len(notice.Evidence) > 0 && notice.Evidence[0].Unjoined().File == r.source {
				piece.file.Notices = append(piece.file.Notices, notice)
			}
		}
		if home == nil {
			home, piece.source, piece.findings = piece, rot.whole, rot.findings
			rot.describe(piece)
		}
		readings[i] = piece
	}
}

func (rot *rotation) describe(home *reading) {
	first, last := rot.pieces[0], rot.pieces[len(rot.pieces)-1]
	home.notify(source.Info, fmt.Sprintf("Read as one log that was rotated into %d pieces, from %s to %s.",
		len(rot.pieces), filepath.Base(first.file.Path), filepath.Base(last.file.Path)))
	if rot.lacksStart() {
		home.notify(source.Warning, "The start of the log is missing, and with it a part of what is counted here. "+
			"Unless told otherwise, the JVM keeps only the last five pieces. -Xlog's filesize=0 option turns rotation off.")
	}
}

// lacksStart reports whether the log begins in the middle of a tree or a pool, or after the first class was loaded.
// A -Xlog that starts with a piece other than 0 and comes round to that has overwritten some, too.
func (rot *rotation) lacksStart() bool {
	zero := slices.IndexFunc(rot.pieces, func(r *reading) bool {
		_, number := splitRotated(r.key)
		return number == 0
	})
	return zero > 0 || len(rot.logs) > 0 && rot.logs[0].Headless() || len(rot.parts) > 0 && rot.parts[0].accounts[0].headless()
}
