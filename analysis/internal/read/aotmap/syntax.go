package aotmap

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

const (
	wordDigits    = 16
	addressLength = len("0x") + wordDigits
	wordsPerLine  = 4
	bytesPerLine  = 8 * wordsPerLine

	assetMark   = " @@ "
	hexMark     = "   "
	segmentMark = " Heap roots segment"
	fillerMark  = assetMark + "Unused heap space" // JDK 21
)

var (
	titleLine  = regexp.MustCompile(`^(AOT cache|Static CDS archive|Dynamic CDS archive) map for (.*)$`)
	regionLine = regexp.MustCompile(`^\[([a-z][a-z ]*?) +0x([0-9a-f]{16}) - 0x[0-9a-f]{16} +(\d+) bytes\] *$`)
	endLine    = regexp.MustCompile(`^\[End of (?:AOT cache |CDS archive )?map\] *$`)
)

func isTitle(text []byte) bool {
	return (scan.HasPrefix(text, "AOT c") || scan.HasPrefix(text, "Static C") || scan.HasPrefix(text, "Dynamic C")) && titleLine.Match(text)
}

func isEnd(text []byte) bool { return scan.HasPrefix(text, "[End") && endLine.Match(text) }

func isAsset(text []byte) bool {
	_, rest, ok := cutAddressLabel(text)
	return ok && scan.HasPrefix(rest, assetMark)
}

func isHex(text []byte) bool {
	_, rest, ok := cutAddressLabel(text)
	return ok && scan.HasPrefix(rest, hexMark)
}

// isMapTags reports whether a line's tags are "aot,map", "cds,map,oops" or the like.
func isMapTags(tags []byte) bool {
	return scan.HasPrefix(tags, "aot,map") || scan.HasPrefix(tags, "cds,map")
}

// parseRegion reads a region's line. Only a map of an existing cache has a bare "rw" and "ro".
func parseRegion(text []byte) (region aot.Region, production, ok bool) {
	if !scan.HasPrefix(text, "[") || !bytes.Contains(text, []byte(" bytes]")) {
		return region, false, false
	}
	match := regionLine.FindSubmatch(text)
	if match == nil {
		return region, false, false
	}
	name := string(match[1])
	region.Name = strings.TrimSuffix(name, " region")
	region.Start, _ = parseWord(match[2])
	size, err := strconv.ParseUint(string(match[3]), 10, 63)
	region.Size = size
	return region, name == "rw" || name == "ro", err == nil
}

// parseWord reads the 16 hex digits that start text.
func parseWord(text []byte) (uint64, bool) {
	if len(text) < wordDigits {
		return 0, false
	}
	high, highOK := parseHalfWord(binary.BigEndian.Uint64(text))
	low, lowOK := parseHalfWord(binary.BigEndian.Uint64(text[wordDigits/2:]))
	return high<<32 | low, highOK && lowOK
}

// parseHalfWord reads eight hex digits at once, one from each byte. They are valid if spelling their values gives them
// back. Most of a trace map is hex, and with encoding/hex a load takes 12% more instructions.
func parseHalfWord(digits uint64) (value uint64, ok bool) {
	const each = 0x0101010101010101
	letters := digits >> 6 & each
	value = digits&(0x0f*each) + 9*letters
	overNine := (value + 6*each) >> 4 & each
	ok = value&(0xf0*each) == 0 && value+'0'*each+overNine*('a'-'9'-1) == digits|letters*('a'-'A')
	value = (value | value>>4) & 0x00ff00ff00ff00ff
	value = (value | value>>8) & 0x0000ffff0000ffff
	return (value | value>>16) & 0xffffffff, ok
}

// cutAddress reads the "0x" and 16 digits that start text.
func cutAddress(text []byte) (address uint64, rest []byte, ok bool) {
	if !scan.HasPrefix(text, "0x") {
		return 0, nil, false
	}
	if address, ok = parseWord(text[2:]); !ok {
		return 0, nil, false
	}
	return address, text[addressLength:], true
}

// cutAddressLabel reads the address and colon that start an asset's line or a hex line.
func cutAddressLabel(text []byte) (address uint64, rest []byte, ok bool) {
	if address, rest, ok = cutAddress(text); !ok || !scan.HasPrefix(rest, ":") {
		return 0, nil, false
	}
	return address, rest[1:], true
}

// cutNumber reads a padded number that is not negative.
func cutNumber(text []byte) (number int32, rest []byte, ok bool) {
	n, rest, ok := scan.CutNumber(scan.SkipSpaces(text))
	return int32(n), rest, ok && n >= 0
}

// appendWords appends a hex line's words as little-endian bytes. They are cut by position, because the ASCII column
// after them can look like hex.
func appendWords(dst, words []byte) ([]byte, bool) {
	start := len(dst)
	dst = slices.Grow(dst, bytesPerLine)
	for n := 0; n < wordsPerLine && len(words) > 0 && words[0] != ' '; n++ {
		word, ok := parseWord(words)
		if !ok || len(words) > wordDigits && words[wordDigits] != ' ' {
			return dst[:start], false
		}
		dst, words = binary.LittleEndian.AppendUint64(dst, word), words[min(len(words), wordDigits+1):]
	}
	return dst, true
}

// cutSizedAsset splits what follows the "@@" of a metadata asset.
func cutSizedAsset(text []byte) (kind []byte, size int32, name []byte, ok bool) {
	end := bytes.IndexByte(text, ' ')
	if scan.HasPrefix(text, string(aot.MiscData)) {
		end = len(aot.MiscData)
	}
	if end <= 0 {
		return nil, 0, nil, false
	}
	size, name, ok = cutNumber(text[end:])
	if !ok || len(name) > 0 && name[0] != ' ' {
		return nil, 0, nil, false
	}
	return text[:end], size, name[min(1, len(name)):], true
}
