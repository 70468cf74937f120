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
	"github.com/hotlens/hotlens/analysis/internal/formats"
	"github.com/hotlens/hotlens/analysis/internal/hooks"
	"github.com/hotlens/hotlens/analysis/internal/join"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/source"
)

const howToLog = "To write a usable log, run java with -XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation, " +
	"or with -XX:+UnlockDiagnosticVMOptions -XX:+PrintCompilation -XX:+PrintInlining and save its output. " +
	"For compiled code, add -XX:CompileCommand=print,CLASS::METHOD. " +
	"For an AOT cache, assemble it with -Xlog:aot+map=trace:file=aot.map:none:filesize=0. " +
	"For ideal graphs, run a debug JVM with -XX:PrintIdealGraphLevel=2 -XX:PrintIdealGraphFile=graphs.xml."

var spool = hooks.Spool.(func(context.Context, string, io.Reader) (*source.File, error))

// loadedFile is one input and what was read from it. Once read it doesn't change, and snapshots share it.
type loadedFile struct {
	join.File
	origin origin
	stream io.Reader
	weight int64 // its share of the load's progress

	size       int64
	store      classes.Store
	unrelated  []string // for a folder, the files in it that are no logs
	passedOver bool     // there is nothing to show or say
	// inRotationSet is set if it is named like a piece of a log. It then stays open even if it is blank.
	inRotationSet bool
	users         atomic.Int32
}

func newLoadedFile(path string, from origin) *loadedFile {
	f := &loadedFile{origin: from, weight: 1}
	f.Path, f.Format = path, formats.Unknown
	f.retain()
	return f
}

func (f *loadedFile) retain() { f.users.Add(1) }

func (f *loadedFile) release() error {
	if f.users.Add(-1) > 0 {
		return nil
	}
	if f.Source == nil {
		return f.store.Close()
	}
	return f.Source.Close()
}

func (f *loadedFile) notify(severity source.Severity, text string) {
	f.Notices = append(f.Notices, source.Notice{Severity: severity, Text: text})
}

// read fills in the contents. Whatever goes wrong becomes a notice.
func (f *loadedFile) read(ctx context.Context, meter *meter) {
	advance := meter.track(f.Path, f.weight)
	defer func() {
		if crash := recover(); crash != nil {
			f.Contents = contract.Contents{Format: f.Format, Notices: f.Notices}
			f.notify(source.Error, fault.Report(crash))
		}
		f.finish()
		advance(1)
	}()
	if f.origin == named && f.stream == nil && f.readLibrary() {
		return
	}
	if f.origin == inFolder && f.weight > sampleSize && startsAsUnknownBinary(ctx, f.Path) {
		f.passedOver = true
	} else if err := f.open(ctx); err != nil {
		f.notify(source.Error, fmt.Sprintf("The file can't be read: %s. %s", cause(err), howToLog))
	} else {
		f.parse(ctx, advance)
	}
}

func (f *loadedFile) open(ctx context.Context) error {
	var file *source.File
	var err error
	if f.stream != nil {
		file, err = spool(ctx, f.Path, f.stream)
		f.stream = nil
	} else {
		file, err = source.Open(ctx, f.Path)
	}
	if err != nil {
		return err
	}
	f.Source, f.size = file, file.Size()
	f.Notices = append(f.Notices, file.Notices...)
	return nil
}

func (f *loadedFile) parse(ctx context.Context, advance func(share float64)) {
	head := formats.Head(f.Source)
	if format := formats.ByMagic(head); format.Refused != "" {
		f.Format = format.Name
		f.notify(source.Error, fmt.Sprintf("This is %s, a format that Hotlens doesn't read yet. %s", format.Refused, howToLog))
		return
	}
	switch {
	case len(head) == 0:
		f.Blank = true
		f.reject("The file is empty.")
		return
	case f.origin == inFolder && isUnknownBinary(head):
		f.passedOver = true
		return
	}
	found, err := formats.Read(ctx, f.Source, func(n int) { advance(float64(n) / float64(f.size)) })
	found.Notices = slices.Concat(f.Notices, found.Notices)
	f.Contents = found
	switch {
	case !f.Empty() && err != nil:
		f.notify(source.Warning, fmt.Sprintf("Reading stopped early: %s. What came before is shown.", cause(err)))
	case !f.Empty():
	case isUnknownBinary(head):
		f.reject("This is a binary file, not a HotSpot log. If it is an archive of logs, unpack it first.")
	case err != nil:
		f.reject(fmt.Sprintf("The file can't be read: %s.", cause(err)))
	case found.Explained:
		f.Notices[len(f.Notices)-1].Severity = source.Error
	case found.NothingFlushed:
		f.Blank, f.Format = true, string(FormatJITText)
		if f.origin == named {
			f.notify(source.Info, "This code cache log shows no flushed code. It has such lines from JDK 21, with -Xlog:codecache=debug.")
		}
	default:
		f.Blank = f.Format == formats.Unknown
		f.reject("Nothing in this file is HotSpot output that Hotlens reads.")
	}
}

// reject gives up on a file that holds no log. That is worth a word only if the user asked for the file, or if it
// began like one.
func (f *loadedFile) reject(why string) {
	if f.origin == named || f.Format != formats.Unknown {
		f.notify(source.Error, why+" "+howToLog)
	} else {
		f.passedOver = true
	}
}

// finish closes a file that gave nothing, and keeps one that nobody asked for from failing the load.
func (f *loadedFile) finish() {
	for i := range f.Notices {
		if notice := &f.Notices[i]; f.origin != named {
			notice.Severity = min(notice.Severity, source.Warning)
		}
	}
	if !f.Blank || !f.inRotationSet {
		f.closeIfUnused()
	}
}

// resolveBlanks decides on the blank files in a rotation set. Beside a piece of a log they are pieces too: rotation
// can fall anywhere, also in a stretch of lines that Hotlens has no use for.
func resolveBlanks(set []*loadedFile) {
	piece := slices.IndexFunc(set, (*loadedFile).MayBePiece)
	for _, f := range set {
		switch {
		case !f.Blank:
		case piece < 0:
			f.closeIfUnused()
		default:
			f.Format, f.passedOver = set[piece].Format, false
			f.Notices = slices.DeleteFunc(f.Notices, func(n source.Notice) bool { return len(n.Evidence) == 0 })
		}
	}
}

func (f *loadedFile) closeIfUnused() {
	hasEvidence := slices.ContainsFunc(f.Notices, func(n source.Notice) bool { return len(n.Evidence) > 0 })
	if f.Source != nil && (f.passedOver || f.Empty() && !hasEvidence) {
		_ = f.Source.Close()
		f.Source = nil
	}
}

// cause words an error for a notice, without the path that a system error has.
func cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return strings.TrimSuffix(err.Error(), ".")
}

func isUnknownBinary(head []byte) bool {
	return bytes.IndexByte(head, 0) >= 0 && formats.ByMagic(head).Name == ""
}

// sampleSize is enough of a compressed file to decode its first block.
const sampleSize = 256 << 10

// startsAsUnknownBinary judges a large file by its start, so that an archive isn't unpacked only to be passed over.
func startsAsUnknownBinary(ctx context.Context, path string) bool {
	in, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = in.Close() }()
	sample, err := spool(ctx, path, io.LimitReader(in, sampleSize))
	if err != nil {
		return false
	}
	defer func() { _ = sample.Close() }()
	return isUnknownBinary(formats.Head(sample))
}
