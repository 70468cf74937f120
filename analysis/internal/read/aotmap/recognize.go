package aotmap

import (
	"context"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

const (
	// sampleSize is how much of each end of a file is searched.
	sampleSize = 256 << 10
	// Other files have hex lines too, as a crash log does, but they don't start with this many.
	leastBodyLines = 8
)

// Recognize reports whether a file holds a map, or a rotated piece of one. Where other output shares the file, the
// map must reach into its first or last 256 KB.
func Recognize(ctx context.Context, text *scan.Text) bool {
	body, others := 0, 0
	for lines := text.Quiet().Lines(ctx, 0, sampleSize); lines.Scan(); {
		switch line := lines.Line(); {
		case isMapTags(line.Tags) || isOnlyInMaps(line.Text):
			return true
		case isHex(line.Text) || parseMember(line.Text).kind != notMember:
			if body++; body >= leastBodyLines && others <= 1 { // the first line may be the rest of a string
				return true
			}
		default:
			others++
		}
	}
	size := text.File.Size()
	if size <= sampleSize {
		return false
	}
	// Split searches the second half of its range, wherever the lines in it start.
	bounds, err := text.Quiet().Split(max(0, size-2*sampleSize), size, 2, isOnlyInMaps)
	return err == nil && len(bounds) > 2
}

func isOnlyInMaps(text []byte) bool {
	_, _, isRegion := parseRegion(text)
	return isRegion || isAsset(text) || isTitle(text) || isEnd(text)
}
