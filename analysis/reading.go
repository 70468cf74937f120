package analysis

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/source"
)

const howToLog = "To write a usable log, run java with -XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation, " +
	"or with -XX:+UnlockDiagnosticVMOptions -XX:+PrintCompilation -XX:+PrintInlining and save its output. " +
	"For compiled code, add -XX:CompileCommand=print,CLASS::METHOD. " +
	"For an AOT cache, assemble it with -Xlog:aot+map=trace:file=aot.map:none:filesize=0. " +
	"For ideal graphs, run a debug JVM with -XX:PrintIdealGraphLevel=2 -XX:PrintIdealGraphFile=graphs.xml."

const bugReport = "Hotlens failed on this file (%v). This is a bug: please report it, with the file."

// reading is one input and what was read from it. Once read it doesn't change, and snapshots share it.
type reading struct {
	key    string // the canonical path, or empty for a stream
	origin origin
	stream io.Reader
	weight int64 // its share of the load's progress

	file   File
	source *source.File // nil if nothing points into it
	store  classes.Store
	findings
	passedOver bool // there is nothing to show or say
	users      atomic.Int32

	// A blank file is text with nothing to show. It stays open if it has a namesake, as it may be a piece of that log.
	blank, hasNamesake bool
	// pieceOf is set in Workspace.logs, to the reading that holds this one's findings.
	pieceOf *reading
}

func newReading(path string, from origin) *reading {
	r := &reading{origin: from, weight: 1, file: File{Path: path, Format: FormatUnknown}}
	r.retain()
	return r
}

func (r *reading) retain() { r.users.Add(1) }

func (r *reading) release() error {
	if r.users.Add(-1) > 0 {
		return nil
	}
	if r.source == nil {
		return r.store.Close()
	}
	return r.source.Close()
}

func (r *reading) notify(severity source.Severity, text string) {
	r.file.Notices = append(r.file.Notices, source.Notice{Severity: severity, Text: text})
}

// read fills in the reading. Whatever goes wrong becomes a notice.
func (r *reading) read(ctx context.Context, meter *meter) {
	advance := meter.track(r.file.Path, r.weight)
	defer func() {
		if crash := recover(); crash != nil {
			r.findings = findings{}
			r.notify(source.Error, fmt.Sprintf(bugReport, crash))
		}
		r.settle()
		advance(1)
	}()
	if r.origin == named && r.stream == nil && r.readLibrary() {
		return
	}
	if r.origin == inFolder && r.weight > sampleSize && sampleIsBinary(ctx, r.file.Path) {
		r.passedOver = true
	} else if err := r.open(ctx); err != nil {
		r.notify(source.Error, fmt.Sprintf("The file can't be read: %s. %s", cause(err), howToLog))
	} else {
		r.parse(ctx, advance)
	}
}

func (r *reading) open(ctx context.Context) error {
	var file *source.File
	var err error
	if r.stream != nil {
		file, err = source.Spool(ctx, r.file.Path, r.stream)
		r.stream = nil
	} else {
		file, err = source.Open(ctx, r.file.Path)
	}
	if err != nil {
		return err
	}
	r.source, r.file.Size = file, file.Size()
	r.file.Notices = append(r.file.Notices, file.Notices...)
	return nil
}

func (r *reading) parse(ctx context.Context, advance func(share float64)) {
	head := headOf(r.source)
	if foreign := recognizeForeign(head); foreign != nil {
		r.file.Format = foreign.format
		r.notify(source.Error, fmt.Sprintf("This is %s, a format that Hotlens doesn't read yet. %s", foreign.name, howToLog))
		return
	}
	switch {
	case len(head) == 0:
		r.blank = true
		r.reject("The file is empty.")
		return
	case r.origin == inFolder && isBinary(head):
		r.passedOver = true
		return
	}
	found, err := readText(ctx, r.source, func(n int) { advance(float64(n) / float64(r.file.Size)) })
	r.file.Format, r.findings = found.format, found.findings
	r.file.Notices = append(r.file.Notices, found.notices...)
	switch {
	case !r.empty() && err != nil:
		r.notify(source.Warning, fmt.Sprintf("Reading stopped early: %s. What came before is shown.", cause(err)))
	case !r.empty():
	case isBinary(head):
		r.reject("This is a binary file, not a HotSpot log. If it is an archive of logs, unpack it first.")
	case err != nil:
		r.reject(fmt.Sprintf("The file can't be read: %s.", cause(err)))
	case len(found.printNotices) > 0:
		// The last of them says why there is no graph or listing, which is all that the file was for.
		r.file.Notices[len(r.file.Notices)-1].Severity = source.Error
	default:
		r.blank = r.file.Format == FormatUnknown
		r.reject("Nothing in this file is HotSpot output that Hotlens reads.")
	}
}

// reject gives up on a file that holds no log. That is worth a word only if the user asked for the file, or if it
// began like one.
func (r *reading) reject(why string) {
	if r.origin == named || r.file.Format != FormatUnknown {
		r.notify(source.Error, why+" "+howToLog)
	} else {
		r.passedOver = true
	}
}

// settle closes a file that gave nothing, and keeps one that nobody asked for from failing the load.
func (r *reading) settle() {
	for i := range r.file.Notices {
		if notice := &r.file.Notices[i]; r.origin != named {
			notice.Severity = min(notice.Severity, source.Warning)
		}
	}
	if !r.blank || !r.hasNamesake {
		r.closeIfUnused()
	}
}

func (r *reading) closeIfUnused() {
	hasEvidence := slices.ContainsFunc(r.file.Notices, func(n source.Notice) bool { return len(n.Evidence) > 0 })
	if r.source != nil && (r.passedOver || r.empty() && !hasEvidence) {
		_ = r.source.Close()
		r.source = nil
	}
}

// readText reads a file with the reader that its content calls for.
func readText(ctx context.Context, file *source.File, onRead func(n int)) (contents, error) {
	text, err := scan.NewText(file)
	if err != nil {
		return contents{format: FormatUnknown}, err
	}
	read := readLines
	for _, document := range documentFormats {
		if document.recognize(ctx, text) {
			read = document.read
			break
		}
	}
	text.OnRead = onRead
	defer func() { text.OnRead = nil }() // graphs are read from the text long after the load
	return read(ctx, text)
}

// guarded returns a lazy loader that reports a panic as an error, since callers run it on goroutines of their own.
func guarded[T any](load func(context.Context) (T, error)) func(context.Context) (T, error) {
	return func(ctx context.Context) (loaded T, err error) {
		defer fault.Catch(&err)
		return load(ctx)
	}
}

// cause words an error for a notice, without the path that a system error has.
func cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return strings.TrimSuffix(err.Error(), ".")
}

func headOf(file *source.File) []byte {
	head := make([]byte, 4<<10)
	n, _ := file.ReadAt(head, 0)
	return head[:n]
}

func isBinary(head []byte) bool { return bytes.IndexByte(head, 0) >= 0 }

// sampleSize is enough of a compressed file to decode its first block.
const sampleSize = 256 << 10

// sampleIsBinary judges a large file by its start, so that an archive isn't unpacked only to be passed over.
func sampleIsBinary(ctx context.Context, path string) bool {
	in, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = in.Close() }()
	sample, err := source.Spool(ctx, path, io.LimitReader(in, sampleSize))
	if err != nil {
		return false
	}
	defer func() { _ = sample.Close() }()
	head := headOf(sample)
	return isBinary(head) && recognizeForeign(head) == nil
}
