package formats

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/source"
)

// addTextAround reads the JVM's output in a part of a file that lies outside its LogCompilation XML, as in a CI job's
// log. It returns the runs that the XML has no copy of, and adds the rest to xml.
func addTextAround(ctx context.Context, text *scan.Text, from, to int64, xml *contract.Contents) ([]*contract.Run, error) {
	if from >= to {
		return nil, nil
	}
	c, lines := newConsole(text), text.Quiet().Lines(ctx, from, to)
	for lines.Scan() {
		c.take(lines.Line())
	}
	found := c.contents(text.File)
	runs := slices.DeleteFunc(slices.Clone(found.Runs), func(run *contract.Run) bool {
		return slices.ContainsFunc(xml.Runs, func(logged *contract.Run) bool { return hasCopy(logged, run) })
	})
	if len(runs)+len(found.CacheLogs) > 0 {
		xml.CacheLogs, xml.Notices = append(xml.CacheLogs, found.CacheLogs...), append(xml.Notices, found.Notices...)
	}
	if len(runs) > 0 {
		xml.Notices = append(xml.Notices, source.Notice{
			Severity: source.Info, Evidence: []source.Pos{text.File.At(from)},
			Text: "A JVM's output outside the LogCompilation XML is shown as a run of its own. If it is from the same JVM, " +
				"put the two in separate files, and they are joined.",
		})
	}
	return runs, lines.Err()
}

// hasCopy reports whether the <tty> of a log holds what a console printed.
func hasCopy(logged, printed *contract.Run) bool {
	if len(logged.Listings) < len(printed.Listings) || len(logged.Graphs) < len(printed.Graphs) {
		return false
	}
	compilations := printed.Records[0].JIT.Compilations
	if len(compilations) == 0 {
		return len(printed.Listings)+len(printed.Graphs) > 0
	}
	return slices.ContainsFunc(logged.Records[1:], func(tty *contract.Record) bool {
		same := 0
		for _, c := range compilations {
			twin := tty.JIT.ByID(c.ID)
			if twin != nil && twin.Started == c.Started || c.ID == jit.Unknown {
				same++
			}
		}
		return 10*same >= 9*len(compilations) // threads can garble the console's lines
	})
}
