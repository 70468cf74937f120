package formats

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/logcompilation"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/source"
)

// console has a reader for each line format. It reads a text file, or the JVM's output within another format.
type console []lineFormat

type lineFormat struct {
	*Format
	contract.LineReader
}

func newConsole(text *scan.Text) (c console) {
	for i := range Table {
		if format := &Table[i]; format.Lines != nil {
			c = append(c, lineFormat{format, format.Lines(text)})
		}
	}
	return c
}

func readConsole(ctx context.Context, text *scan.Text) (contract.Contents, error) {
	c, lines := newConsole(text), text.Lines(ctx, 0, text.File.Size())
	if metXML := c.takeAll(lines); metXML {
		found, err := readLogCompilation(ctx, text)
		found.Format = logCompilationName
		return found, err
	}
	return c.contents(text.File), lines.Err()
}

func (c console) take(line *scan.Line) {
	printed := line.Within == nil || line.Within.Name != scan.InstalledByJVMCI
	for _, reader := range c {
		if (printed || reader.Name == JITText) && reader.Take(line) {
			return
		}
	}
}

// takeAll shares the work among goroutines: one scans and has the first reader, and each other reader has its own.
// It stops at the start of a LogCompilation log.
func (c console) takeAll(lines *scan.Scanner) (metXML bool) {
	var takers []func(*scan.Line) bool
	for _, reader := range c[1:] {
		takers = append(takers, reader.Take)
	}
	rest := startRelay(takers...)
	defer rest.stop()
	for lines.Scan() {
		line := lines.Line()
		if logcompilation.IsRoot(line.Text) {
			return true
		}
		if !c[0].Take(line) {
			rest.pass(line)
		}
	}
	return false
}

// contents returns all that the lines held.
func (c console) contents(file *source.File) contract.Contents {
	found := contract.Console{File: file, Contents: contract.Contents{Format: Unknown}}
	aboutLogs, aboutPrintouts := c.finish(&found)
	found.Notices, found.Explained = slices.Concat(aboutLogs, aboutPrintouts), len(aboutPrintouts) > 0
	return found.Contents
}

// finish has each reader add what it found: first those that tell JVMs apart, and then the printouts from the last
// row up. The first to find anything names the format. The notices are in the order of the table.
func (c console) finish(into *contract.Console) (aboutLogs, aboutPrintouts []source.Notice) {
	finish := func(reader lineFormat) []source.Notice {
		wasEmpty := into.Empty()
		notices := reader.Finish(into)
		if wasEmpty && !into.Empty() {
			into.Format = reader.Name
		}
		return notices
	}
	for _, reader := range c {
		if !reader.Printout {
			aboutLogs = append(aboutLogs, finish(reader)...)
		}
	}
	for _, reader := range slices.Backward(c) {
		if reader.Printout {
			aboutPrintouts = slices.Concat(finish(reader), aboutPrintouts)
		}
	}
	return aboutLogs, aboutPrintouts
}
