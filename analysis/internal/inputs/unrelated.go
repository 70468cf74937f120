package inputs

import (
	"bytes"
	"context"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/formats"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/unpack"
	"github.com/hotlens/hotlens/analysis/source"
)

// isSkippedFolder reports whether a folder is hidden, or holds what macOS adds to a zip.
func isSkippedFolder(name string) bool { return strings.HasPrefix(name, ".") || name == "__MACOSX" }

// isAppleDouble reports whether a file holds the attributes that macOS keeps about its namesake.
func isAppleDouble(name string) bool { return strings.HasPrefix(name, "._") }

func isUnknownBinary(head []byte) bool {
	return bytes.IndexByte(head, 0) >= 0 && formats.ByMagic(head).Name == ""
}

// isReport reports whether a file is a page that "hotlens report" wrote, whose quoted lines would pass for a log.
func isReport(head []byte) bool {
	return bytes.HasPrefix(head, []byte("<!DOCTYPE html>")) && bytes.Contains(head, []byte(`<meta name="generator" content="Hotlens">`))
}

const (
	// searchSize is how much of a compressed text that nobody named is searched for a log.
	searchSize = 16 << 20
	// Most logs show within glanceSize. Below smallSize, a look costs more than it can save.
	glanceSize, smallSize = 256 << 10, 2 << 20
)

// passOverByStart judges a file that nobody named by its start, so that it isn't unpacked only to be passed over.
// Text is judged only if it is costly.
func (f *File) passOverByStart(ctx context.Context, in *unpack.Stream, costly bool) bool {
	reaches := func(size int) bool { return len(in.Head(size+1)) > size }
	if isUnknownBinary(in.Head(formats.HeadSize)) {
		f.passedOver = true
	} else if costly && reaches(smallSize) && !holdsLog(ctx, in.Head(glanceSize)) && reaches(searchSize) && !holdsLog(ctx, in.Head(searchSize)) {
		f.passedOver, f.unsearched = true, true
	}
	return f.passedOver
}

// holdsLog reports whether there would be anything to show or say about a text.
func holdsLog(ctx context.Context, text []byte) bool {
	if len(text) == 0 {
		return false
	}
	file := source.NewFile("", unpack.InMemory(text))
	found, err := formats.Read(ctx, contract.NewFile(file))
	return !found.Empty() || found.Format != formats.Unknown || found.Explained || err == nil && formats.OtherCompiler(file).Name != ""
}
