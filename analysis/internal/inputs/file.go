package inputs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/internal/formats"
	"github.com/hotlens/hotlens/analysis/internal/join"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/unpack"
	"github.com/hotlens/hotlens/analysis/source"
)

const howToLog = "To write a usable log, run java with -XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation, " +
	"or with -XX:+UnlockDiagnosticVMOptions -XX:+PrintCompilation -XX:+PrintInlining and save its output. " +
	"For compiled code, add -XX:CompileCommand=print,CLASS::METHOD. " +
	"For an AOT cache, assemble it with -Xlog:aot+map=trace:file=aot.map:none:filesize=0. " +
	"For graphs, run a debug JVM with -XX:PrintIdealGraphLevel=2 -XX:PrintIdealGraphFile=graphs.xml, " +
	"or GraalVM with -Djdk.graal.Dump=:1 -Djdk.graal.PrintGraph=File (-Dgraal. up to JDK 21)."

// File is one input and what was read from it. Once read it doesn't change, and snapshots share it.
type File struct {
	join.File
	origin origin
	stream io.Reader
	within place // for a member, the outermost archive
	weight int64 // its share of the load's progress

	hotMethodsOnly bool

	Size        int64
	store       classes.Store
	texts       []*unpack.Text // what Source and store read from
	archive     *archive       // what came out of it, until the plan takes that over
	Unrelated   []string       // for a folder, the files in it that are no logs
	passedOver  bool           // there is nothing to show or say
	classesOnly bool           // for a folder, that its logs are not wanted
	unsearched  bool           // it was passed over for its start alone
	// inRotationSet is set if it is named like a piece of a log. It then stays open even if it is blank.
	inRotationSet bool
	users         atomic.Int32
}

// place is a file's path and key.
type place struct{ path, key string }

func newFile(path string, from origin) *File {
	f := &File{origin: from, weight: 1}
	f.Path, f.Format = path, formats.Unknown
	f.Retain()
	return f
}

// Retain adds a user of the file.
func (f *File) Retain() { f.users.Add(1) }

// Release takes a user away, and closes the file after the last.
func (f *File) Release() error {
	if f.users.Add(-1) > 0 {
		return nil
	}
	for _, text := range f.texts {
		_ = text.Close()
	}
	return f.store.Close()
}

// Archive returns, for a member, the path of the outermost archive.
func (f *File) Archive() string { return f.within.path }

// IsOnDisk reports whether the file can be read again, as a stream can't.
func (f *File) IsOnDisk() bool {
	if f.within.path != "" {
		return f.within.key != ""
	}
	return f.Key != ""
}

// Changed reports whether the file was overwritten after it was read.
func (f *File) Changed() bool {
	return slices.ContainsFunc(f.texts, (*unpack.Text).Changed) || f.store.Changed()
}

func (f *File) notify(severity source.Severity, text string) {
	f.Notices = append(f.Notices, source.Notice{Severity: severity, Text: text})
}

// read fills in the contents. Whatever goes wrong becomes a notice.
func (f *File) read(ctx context.Context, meter *meter) {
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
	if err := f.open(ctx, meter); err != nil {
		advice := " " + howToLog
		if _, refused := errors.AsType[unpack.Refusal](err); refused || errors.Is(err, syscall.EMFILE) {
			advice = ""
		}
		f.notify(source.Error, fmt.Sprintf("The file can't be read: %s.%s", cause(err), advice))
	} else if f.Source != nil {
		f.parse(ctx, advance)
	}
}

// open gives the file a Source, unless it is an archive or can be passed over at once.
func (f *File) open(ctx context.Context, meter *meter) (err error) {
	var in *unpack.Stream
	switch {
	case f.Source != nil: // a member, which came out with its archive
		return nil
	case f.stream != nil:
		in, err = unpack.Pipe(ctx, f.stream)
		f.stream = nil
	default:
		in, err = unpack.Open(ctx, f.Path)
	}
	if err != nil {
		return err
	}
	defer in.Close()
	switch {
	case in.IsArchive() && (f.origin == named || !classes.IsJar(f.Path)):
		return f.readArchive(ctx, in, meter)
	case f.origin == inFolder && f.passOverByStart(ctx, in, in.Compressed()):
		return nil
	}
	text, err := in.Keep(ctx)
	if err == nil {
		f.setText(text)
	}
	return err
}

func (f *File) setText(text *unpack.Text) {
	f.Source, f.Size, f.texts = source.NewFile(f.Path, text), text.Size, append(f.texts, text)
	f.Notices = append(f.Notices, f.Source.Notices...)
}

func (f *File) parse(ctx context.Context, advance func(share float64)) {
	head := formats.Head(f.Source)
	if f.refuse(formats.ByMagic(head)) {
		return
	}
	if len(head) == 0 {
		f.Blank = true
		f.reject("The file is empty.")
		return
	}
	if isReport(head) {
		f.reject("This is a report that Hotlens wrote, not a log.")
		return
	}
	file := contract.NewFile(f.Source)
	file.OnRead, file.HotMethodsOnly = func(n int) { advance(float64(n) / float64(f.Size)) }, f.hotMethodsOnly
	found, err := formats.Read(ctx, file)
	found.Notices = slices.Concat(f.Notices, found.Notices)
	f.Contents = found
	switch {
	case !f.Empty() && err != nil:
		f.notify(source.Warning, fmt.Sprintf("Reading stopped early: %s. What came before is shown.", cause(err)))
	case !f.Empty():
	case f.origin == named && isCache(head):
		f.notify(source.Error, "This is an AOT cache or CDS archive itself, and Hotlens reads what the JVM logs about one. "+
			"hotlens record --for aot --verify writes all those logs.")
	case isUnknownBinary(head):
		f.reject("This is a binary file, not a HotSpot log. Of archives, Hotlens reads zip and tar.")
	case err != nil:
		f.reject(fmt.Sprintf("The file can't be read: %s.", cause(err)))
	case f.refuse(formats.OtherCompiler(f.Source)):
	case found.Explained:
		f.Notices[len(f.Notices)-1].Severity = source.Error
	case found.NothingFlushed:
		f.Blank, f.Format = true, formats.JITText
		if f.origin == named {
			f.notify(source.Info, "This code cache log shows no flushed code. It has such lines from JDK 21, with -Xlog:codecache=debug.")
		}
	case f.Source.Wrapped && f.origin == named:
		f.notify(source.Error, "None of the wrapped lines could be read.")
	default:
		f.Blank = f.Format == formats.Unknown
		f.reject("Nothing in this file is HotSpot output that Hotlens reads.")
	}
}

// isCache reports whether a file starts as a static archive, a dynamic one or a training run's configuration does.
func isCache(head []byte) bool {
	return len(head) >= 4 && slices.Contains([]string{"\xa2\xab\x0b\xf0", "\xa8\xab\x0b\xf0", "\x7c\xa0\xfe\xca"}, string(head[:4]))
}

// refuse gives up on a file in a format that is known and not read, and reports whether it is in one.
func (f *File) refuse(format formats.Format) bool {
	if format.Refused == "" {
		return false
	}
	f.Format, f.Notices = format.Name, nil // the notices would be about HotSpot's formats
	f.notify(source.Error, fmt.Sprintf("This is %s, which Hotlens doesn't read. %s", format.Refused, format.Instead))
	return true
}

// reject gives up on a file that holds no log. That is worth a word only if the user asked for the file, or if it
// began like one.
func (f *File) reject(why string) {
	if f.origin == named || f.Format != formats.Unknown {
		f.notify(source.Error, why+" "+howToLog)
	} else {
		f.passedOver = true
	}
}

// finish closes a file that gave nothing, and keeps one that nobody asked for from failing the load.
func (f *File) finish() {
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
func resolveBlanks(set []*File) {
	piece := slices.IndexFunc(set, (*File).MayBePiece)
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

func (f *File) closeIfUnused() {
	hasEvidence := slices.ContainsFunc(f.Notices, func(n source.Notice) bool { return len(n.Evidence) > 0 })
	if f.Source != nil && (f.passedOver || f.Empty() && !hasEvidence) {
		_ = f.Source.Close()
		f.Source = nil
	}
}

// cause words an error for a notice, without the path that a system error has.
func cause(err error) string {
	if errors.Is(err, syscall.EMFILE) {
		return "too many files are open, since each log of over 512 kB stays open; open fewer at once, or raise the limit with ulimit -n"
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return strings.TrimSuffix(err.Error(), ".")
}
