// Package formats holds the table of the formats that Hotlens knows, and finds the reader for a file.
package formats

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/aotmap"
	"github.com/hotlens/hotlens/analysis/internal/read/bgv"
	"github.com/hotlens/hotlens/analysis/internal/read/codelist"
	"github.com/hotlens/hotlens/analysis/internal/read/collapsed"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/hserr"
	"github.com/hotlens/hotlens/analysis/internal/read/idealtext"
	"github.com/hotlens/hotlens/analysis/internal/read/igv"
	"github.com/hotlens/hotlens/analysis/internal/read/jfr"
	"github.com/hotlens/hotlens/analysis/internal/read/jittext"
	"github.com/hotlens/hotlens/analysis/internal/read/logcompilation"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/source"
)

// Format is a row of the Table.
type Format struct {
	// Name appears in JSON, and Title is for people.
	Name, Title string

	// A format that takes up a whole file has Read. It is known by its Magic bytes if it is binary, and by Recognize
	// if it is text. With an error, Read returns what it had read before.
	Magic     string
	Recognize func(context.Context, *scan.Text) bool
	Read      func(context.Context, *contract.File) (contract.Contents, error)
	// ReadTogether reads files again that share some Keys, and returns the contents of each. The first has all the runs.
	ReadTogether func(context.Context, []*contract.File) ([]contract.Contents, error)
	// Refused stands in for Read where people take a format for a log, and no reader understands it. It says what
	// the file is, and Instead what to do.
	Refused, Instead string
	// Signs match the lines of a refused format that is text.
	Signs []*regexp.Regexp

	// A format that shares a console has Lines.
	Lines func(*scan.Text) contract.LineReader
	// Printout is set if its lines don't tell JVMs apart, and go to the runs that the rows below it have found.
	Printout bool
	// Rotates is set if a file may be one piece of a log that -Xlog or logrotate cut up.
	Rotates bool
}

// The names that the loader gives a file by itself.
const (
	Unknown = "unknown"
	Folder  = "folder"
	Archive = "archive"
	Classes = "classes"
	Sources = "sources"
	JITText = "jit-text"
)

// Table lists the formats. The first to recognize a file reads it. A file that none does is a console, in which a
// line goes to the first that takes it.
var Table []Format

// The table can't be Table's initializer, since some of its readers look into it.
func init() {
	Table = []Format{
		{Name: "jfr", Title: "Flight Recorder recording", Magic: jfr.Magic, Read: jfr.Read, ReadTogether: jfr.ReadTogether},
		{Name: "bgv", Title: "Graal binary graphs", Magic: bgv.Magic, Read: bgv.Read},

		{Name: logCompilationName, Title: "LogCompilation XML", Recognize: logcompilation.Recognize, Read: asText(readLogCompilation)},
		{Name: "igv-xml", Title: "Ideal graph XML", Recognize: igv.Recognize, Read: asText(igv.ReadRuns)},
		{Name: "aot-map", Title: "AOT cache map", Recognize: aotmap.Recognize, Read: asText(readCacheMap)},
		{Name: "collapsed", Title: "Collapsed stacks", Recognize: collapsed.Recognize, Read: asText(collapsed.Read)},

		{Name: "hs-err", Title: "Crash report", Lines: hserr.NewLineReader, Printout: true},
		{Name: "codelist", Title: "Code list", Lines: codelist.NewLineReader, Printout: true},
		{Name: "ideal-text", Title: "Ideal graph text", Lines: func(text *scan.Text) contract.LineReader { return idealtext.NewReader(text) }, Printout: true},
		{Name: "listing", Title: "Compiled code", Lines: newListingReader, Printout: true},
		{Name: JITText, Title: "Compilation and inlining text", Lines: jittext.NewLineReader, Rotates: true},
		{Name: "aot-log", Title: "AOT and class loading log", Lines: newCacheLogReader, Rotates: true},

		// These are no logs, and the loader tells them by itself.
		{Name: Unknown, Title: "Unknown"},
		{Name: Folder, Title: "Folder"},
		{Name: Archive, Title: "Archive"},
		{Name: Classes, Title: "Class files"},
		{Name: Sources, Title: "Source files"},
	}
	Table = slices.Concat(Table, packings, otherCompilers)
}

// Named returns the row with a name, or the zero Format.
func Named(name string) Format { return first(func(f Format) bool { return f.Name == name }) }

// ByMagic returns the binary format that a file's first bytes announce, or the zero Format.
func ByMagic(head []byte) Format {
	return first(func(f Format) bool { return f.Magic != "" && bytes.HasPrefix(head, []byte(f.Magic)) })
}

func first(wanted func(Format) bool) Format {
	if i := slices.IndexFunc(Table, wanted); i >= 0 {
		return Table[i]
	}
	return Format{}
}

// HeadSize is enough of a file's first bytes to tell binary from text.
const HeadSize = 4 << 10

// Head returns a file's first HeadSize bytes.
func Head(file *source.File) []byte {
	head := make([]byte, HeadSize)
	n, _ := file.ReadAt(head, 0)
	return head[:n]
}

const wrappedWarning = "The lines look wrapped, as by a mailer or a terminal. Names can be cut, and calls, classes and traps missing, " +
	"so no verdict rests on this file. Get it as the JVM wrote it, such as in an attachment."

// Read reads a file with the reader that its content calls for. With an error it returns what it had read before.
func Read(ctx context.Context, file *contract.File) (found contract.Contents, err error) {
	format := ByMagic(Head(file.File))
	if format.Name == "" {
		text, err := file.Text()
		if err != nil {
			return contract.Contents{Format: Unknown}, err
		}
		if format = first(func(f Format) bool { return f.Recognize != nil && f.Recognize(ctx, text) }); format.Name == "" {
			format.Read = asText(readConsole)
		}
	}
	if format.Read != nil {
		found, err = format.Read(ctx, file)
	}
	if file.Wrapped {
		found.Notices = slices.Insert(found.Notices, 0, source.Notice{Severity: source.Warning, Text: wrappedWarning})
	}
	found.Format = cmp.Or(found.Format, format.Name)
	return found, err
}

// asText makes a row's Read of a function that reads text.
func asText(read func(context.Context, *scan.Text) (contract.Contents, error)) func(context.Context, *contract.File) (contract.Contents, error) {
	return func(ctx context.Context, file *contract.File) (contract.Contents, error) {
		text, err := file.Text()
		if err != nil {
			return contract.Contents{}, err
		}
		text.OnRead = file.OnRead
		defer func() { text.OnRead = nil }() // graphs are read from the text long after the load
		found, err := read(ctx, text)
		if !found.Empty() {
			found.Notices = append(text.Damage(), found.Notices...)
		}
		return found, err
	}
}
