// Package hserr reads the report that a JVM writes as it dies: the hs_err file, and the banner on standard output,
// which repeats the file's header. jcmd's VM.info has the same sections, without a crash.
package hserr

import (
	"bytes"
	"regexp"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/source"
)

var traits = contract.Traits{Rank: contract.RankSnapshot, Clock: new(contract.Clock)}

type reader struct {
	text    *scan.Text
	reports []*report
	// open is the report that may have more lines, or nil.
	open *report
	// inBody is set among the report's sections, whose lines look like those of many other formats. Until then the
	// lines are on a console, among others.
	inBody bool
}

// NewLineReader returns a reader for a console. It must be offered each line before the readers of listings and of
// compilations are.
func NewLineReader(text *scan.Text) contract.LineReader { return &reader{text: text} }

var (
	sectionStart = regexp.MustCompile(
		`^(?:-{15} +(?:S U M M A R Y|T H R E A D|P R O C E S S|S Y S T E M) +-|(?:Compilation|Deoptimization) events \(\d+ events\):|Current CompileTask:|Current thread \(0x)`)
	printCompilation = regexp.MustCompile(`^\d+ +\d+ [%s!bn ]+[0-4]? +\S+::`)
)

func (r *reader) Take(line *scan.Line) bool {
	text := line.Text
	if r.open == nil && (len(text) == 0 || text[0] != '#' && text[0] != '-' && text[0] != 'C' && text[0] != 'D') || line.Decorated {
		return false
	}
	text = bytes.TrimSpace(text)
	at := r.text.File.At(line.Offset)
	if header, ok := bytes.CutPrefix(text, []byte("#")); ok && r.takeHeader(string(bytes.TrimSpace(header)), at) {
		return true
	}
	switch {
	case sectionStart.Match(text):
		if r.inBody = true; r.open == nil {
			r.start(at)
		}
	case r.open == nil:
		return false
	case !r.inBody:
		// JDK 8 and 11 describe the code that the registers point into on the console.
		return scan.HasPrefix(text, titleStart) || addressRange.Match(text)
	case printCompilation.Match(text):
		r.inBody = false // the report was an excerpt, or a compiler's thread is still printing
		return false
	case string(text) == "END.":
		r.open.ended, r.open, r.inBody = true, nil, false
		return true
	}
	if !line.Last { // which may be cut within a number
		r.open.readBody(line, text, at)
	}
	return true
}

func (r *reader) start(at source.Pos) {
	r.open = newReport(r.text, at)
	r.reports = append(r.reports, r.open)
}

// takeHeader reads what follows the "#" of a line.
func (r *reader) takeHeader(text string, at source.Pos) bool {
	switch {
	case isBanner(text), r.open == nil && startsHeader(text):
		r.start(at)
		r.inBody = false
	case r.open == nil || r.inBody:
		return false
	}
	r.open.readHeader(text, at)
	return true
}

func (r *reader) Finish(c *contract.Console) (notices []source.Notice) {
	for _, p := range withoutRepeats(r.reports) {
		crash, log := p.finishCrash(), p.finishLog()
		if crash == nil && len(log.Compilations)+len(log.CodeCache) == 0 {
			continue
		}
		run := c.AddSnapshot(p.at, contract.NewRecord(c.File, traits, p.vm, log))
		run.Crash, run.CrashListings = crash, p.code.finish(crash)
		notices = append(notices, p.notices()...)
	}
	return notices
}

// withoutRepeats leaves out a banner that its own crash file follows, as in a bug report.
func withoutRepeats(reports []*report) []*report {
	var kept []*report
	for i, p := range reports {
		if i+1 == len(reports) || p.hasBody || p.vm.PID == 0 || p.errorLine != reports[i+1].errorLine {
			kept = append(kept, p)
		}
	}
	return kept
}

// number reads digits that a pattern has bounded. It returns 0 for none.
func number(digits string) int { return scan.Value(digits).Int(0) }

// address reads "0x7f…". It returns 0 for other text.
func address(hex string) uint64 { return scan.Value(hex).Address() }
