package hserr

import (
	"regexp"
	"slices"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/nmethod"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
)

// listings picks out the code that a report prints for the frames on top of the stack, from JDK 17. The report also
// has titles without code, and dumps of memory, which would pass for listings.
type listings struct {
	text               *scan.Text
	reader             *nmethod.Reader
	found              []*asm.Listing
	afterTitle, inCode bool
	// stubs holds the addresses of the listings that have no title, by their offsets in the file.
	stubs map[int64]*bounds
	stub  *bounds
}

func newListings(text *scan.Text) listings {
	return listings{text: text, reader: nmethod.NewReader(text), stubs: map[int64]*bounds{}}
}

type bounds struct{ from, to uint64 }

const (
	titleStart = "Compiled method ("
	// rowBytes is the most that a row of MachCode holds.
	rowBytes = 32
)

var (
	addressRange = regexp.MustCompile(`^[a-zA-Z ]+\[0x[0-9a-f]+,0x[0-9a-f]+\] = \d+$`)
	codeStart    = regexp.MustCompile(`^\[(?:MachCode\]|Disassembly\]|Constant Pool)`)
	codeRow      = regexp.MustCompile(`^(0x[0-9a-f]+):`)
)

// take reports whether a line belongs to a listing. text is the line without its margins.
func (l *listings) take(line *scan.Line, text []byte) bool {
	switch {
	case scan.HasPrefix(text, titleStart):
		l.afterTitle, l.inCode, l.stub = true, false, nil
	case l.inCode && !sectionStart.Match(text):
		l.inCode = string(text) != "[/MachCode]" && string(text) != "[/Disassembly]"
		if match := codeRow.FindSubmatch(text); match != nil && l.stub != nil {
			row := address(string(match[1]))
			*l.stub = bounds{min(l.stub.from, row), row + rowBytes}
		}
	case codeStart.Match(text):
		if l.stub = nil; !l.afterTitle {
			l.stub = &bounds{from: ^uint64(0)}
			l.stubs[line.Offset] = l.stub
			l.endListing() // or the code would go to an earlier title
		}
		l.afterTitle, l.inCode = false, true
	case l.afterTitle && (len(text) == 0 || addressRange.Match(text)):
	default:
		l.afterTitle, l.inCode = false, false
		return false
	}
	l.reader.Line(line)
	return true
}

func (l *listings) endListing() {
	found, _ := l.reader.Finish() // its notices are about titles without code
	l.found, l.reader = append(l.found, found...), nmethod.NewReader(l.text)
}

// finish returns the listings of methods, and that of a stub if the JVM died in it.
func (l *listings) finish(crash *jit.Crash) []*asm.Listing {
	l.endListing()
	return slices.DeleteFunc(l.found, func(listing *asm.Listing) bool {
		stub := l.stubs[listing.At.Offset]
		if stub != nil && crash != nil && stub.from <= crash.PC && crash.PC < stub.to {
			listing.CrashPC = crash.PC
		}
		return listing.Method == nil && listing.CrashPC == 0
	})
}
