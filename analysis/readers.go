package analysis

import (
	"bytes"
	"context"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/aotlog"
	"github.com/hotlens/hotlens/analysis/internal/read/aotmap"
	"github.com/hotlens/hotlens/analysis/internal/read/igv"
	"github.com/hotlens/hotlens/analysis/internal/read/jittext"
	"github.com/hotlens/hotlens/analysis/internal/read/logcompilation"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/source"
)

// documentFormats holds the formats that take up a whole file. The first to recognize a file reads it, and a file
// that none does is console text.
var documentFormats = []struct {
	recognize func(context.Context, *scan.Text) bool
	read      func(context.Context, *scan.Text) (contents, error)
}{
	{logcompilation.Recognize, readLogCompilation},
	{igv.Recognize, readGraphXML},
	{aotmap.Recognize, readCacheMap},
}

// lineFormats holds the formats that share a console, be it a text file or the <tty> of a LogCompilation file.
// A line goes to the first that wants it.
var lineFormats = []func(*scan.Text) lineReader{
	newGraphTextReader,
	newListingReader,
	newJITTextReader,
	newCacheLogReader,
}

// foreignFormats holds the formats that people take for logs, and that no reader understands.
var foreignFormats = []foreignFormat{
	{FormatJFR, "FLR\x00", "a Flight Recorder (JFR) recording"},
	{FormatBGV, "BIGV", "a Graal graph dump (.bgv)"},
}

type foreignFormat struct {
	format      Format
	magic, name string
}

func recognizeForeign(head []byte) *foreignFormat {
	for i := range foreignFormats {
		if bytes.HasPrefix(head, []byte(foreignFormats[i].magic)) {
			return &foreignFormats[i]
		}
	}
	return nil
}

// contents is what readers found in a file.
type contents struct {
	format  Format
	notices []source.Notice
	// graphs and listings are those of a console, until they are placed in parts. printNotices is about them.
	graphs       []*ir.Compilation
	listings     []*asm.Listing
	printNotices []source.Notice
	findings
}

// findings is what a file holds about runs.
type findings struct {
	parts  []*part
	pieces []*aotmap.Piece
	logs   []*aotlog.Log
}

func (f *findings) empty() bool { return len(f.parts)+len(f.pieces)+len(f.logs) == 0 }

// lineReader picks one format's lines out of console text.
type lineReader interface {
	// take reports whether the line was of this format.
	take(*scan.Line) bool
	// finish returns what the lines held.
	finish() contents
}

// console offers lines to a reader of each line format.
type console []lineReader

func newConsole(text *scan.Text) console {
	readers := make(console, len(lineFormats))
	for i, newReader := range lineFormats {
		readers[i] = newReader(text)
	}
	return readers
}

func (c console) take(line *scan.Line) {
	for _, reader := range c {
		if reader.take(line) {
			return
		}
	}
}

// takeAll shares the work among goroutines: one scans and has the first reader, and each other reader has its own.
func (c console) takeAll(lines *scan.Scanner) {
	var takers []func(*scan.Line) bool
	for _, reader := range c[1:] {
		takers = append(takers, reader.take)
	}
	rest := startRelay(takers...)
	defer rest.stop()
	for lines.Scan() {
		if line := lines.Line(); !c[0].take(line) {
			rest.pass(line)
		}
	}
}

// finish puts the readers' runs together by their order. The first reader that found any names the format.
func (c console) finish() contents {
	all := contents{format: FormatUnknown}
	for _, reader := range c {
		found := reader.finish()
		if all.empty() && !found.empty() {
			all.format = found.format
		}
		all.notices = append(all.notices, found.notices...)
		all.logs = append(all.logs, found.logs...)
		all.graphs, all.listings = append(all.graphs, found.graphs...), append(all.listings, found.listings...)
		all.printNotices = append(all.printNotices, found.printNotices...)
		for i, p := range found.parts {
			if i == len(all.parts) {
				all.parts = append(all.parts, new(part))
			}
			all.parts[i].accounts = append(all.parts[i].accounts, p.accounts...)
		}
	}
	return all
}

func readLines(ctx context.Context, text *scan.Text) (contents, error) {
	console := newConsole(text)
	lines := text.Lines(ctx, 0, text.File.Size())
	console.takeAll(lines)
	found := console.finish()
	found.notices = append(found.notices, found.printNotices...)
	found.placeListings(text.File)
	found.placeGraphs(text.File)
	return found, lines.Err()
}

func readLogCompilation(ctx context.Context, text *scan.Text) (contents, error) {
	var consoles []console
	runs, err := logcompilation.Read(ctx, text, func() func(*scan.Line) {
		consoles = append(consoles, newConsole(text))
		return consoles[len(consoles)-1].take
	})
	all := contents{format: FormatLogCompilation}
	for i, run := range runs {
		xml := newAccount(text.File, stamped, run.VM, run.JIT)
		p := &part{accounts: []*account{xml}, tasksOnly: run.TasksOnly}
		if !run.Complete && !run.TasksOnly {
			p.unfinished, p.sideFiles = true, run.SideFiles
		}
		all.notices = append(all.notices, run.Notices...)
		if i < len(consoles) {
			printed := consoles[i].finish()
			all.logs = append(all.logs, printed.logs...)
			p.graphs, p.printedGraphs = printed.graphs, len(printed.graphs) > 0
			p.listings = printed.listings
			all.notices = append(all.notices, printed.printNotices...)
			for _, other := range printed.parts {
				p.accounts = append(p.accounts, other.accounts...)
			}
			// Doubts about the text don't matter where the XML has the trees.
			if xml.calls == 0 {
				all.notices = append(all.notices, printed.notices...)
			}
		}
		all.parts = append(all.parts, p)
	}
	return all, err
}

type jitTextReader struct {
	file   *source.File
	reader *jittext.Reader
	clock  clock
}

func newJITTextReader(text *scan.Text) lineReader {
	return &jitTextReader{file: text.File, reader: jittext.NewReader(text.File), clock: printed}
}

func (r *jitTextReader) take(line *scan.Line) bool {
	taken := r.reader.Line(line)
	if taken && line.Decorated {
		r.clock = decorated
	}
	return taken
}

func (r *jitTextReader) finish() contents {
	found := contents{format: FormatJITText}
	for _, run := range r.reader.Runs() {
		found.notices = append(found.notices, run.Notices...)
		if log := run.JIT; len(log.Compilations)+len(log.Dependencies)+len(log.NotCompilable)+len(log.CodeCache) > 0 {
			found.parts = append(found.parts, &part{accounts: []*account{newAccount(r.file, r.clock, run.VM, run.JIT)}})
		}
	}
	return found
}
