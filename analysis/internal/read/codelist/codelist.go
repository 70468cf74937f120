// Package codelist reads the output of jcmd's Compiler.codelist, which has a line for each nmethod in the code cache:
//
//	13 4 0 a.B.c(I)I [0x00007f7160ec7f10, 0x00007f7160ec80a0 - 0x00007f7160ec8138]
//
// The numbers are the compile id, the tier and the state, and the addresses the nmethod's and the bounds of its code.
package codelist

import (
	"bytes"
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

var traits = contract.Traits{Rank: contract.RankSnapshot, Clock: new(contract.Clock)}

var (
	// JDK 9 has no state, and a JVMCI compiler can give its code a name.
	entry      = regexp.MustCompile(`^(\d{1,9}) ([0-4]) (?:(-?\d) )?(\S.*?)( jvmci_name=.*)? \[(0x[0-9a-f]+), (0x[0-9a-f]+) - (0x[0-9a-f]+)\]$`)
	entryStart = regexp.MustCompile(`^\d+ [0-4] -?\d [\pL_$]\S*\.`)
	pidLine    = regexp.MustCompile(`^(\d{1,9}):$`)
)

// list is the code of one JVM, by compile id.
type list struct {
	pid  int
	at   source.Pos
	code map[int]*jit.Compilation
}

type reader struct {
	file  *source.File
	lists []*list
	// pid is what jcmd printed above the current list, or 0.
	pid    int
	unread scan.Evidence
}

// NewLineReader returns a reader for a console.
func NewLineReader(text *scan.Text) contract.LineReader { return &reader{file: text.File} }

func (r *reader) Take(line *scan.Line) bool {
	if len(line.Text) == 0 || !scan.IsDigit(line.Text[0]) {
		return false
	}
	text, at := bytes.TrimSpace(line.Text), r.file.At(line.Offset)
	switch text[len(text)-1] {
	case ':':
		if match := pidLine.FindSubmatch(text); match != nil {
			r.pid = scan.Value(match[1]).Int(0)
			return false
		}
	case ']':
		if c := parseEntry(text, at); c != nil {
			r.add(c)
			return true
		}
	}
	if len(r.lists) == 0 || !entryStart.Match(text) {
		return false
	}
	r.unread.Add(at)
	return true
}

func parseEntry(text []byte, at source.Pos) *jit.Compilation {
	match := entry.FindSubmatch(text)
	if match == nil {
		return nil
	}
	c, size := jit.NewCompilation(scan.Value(match[1]).Int(0)), scan.Value(match[8]).Address()-scan.Value(match[7]).Address()
	if c.Method = jvm.ParseMethod(match[4]); c.Method == nil || size >= 1<<31 {
		return nil
	}
	c.Tier, c.State, c.Address, c.CodeSize, c.At = int(match[2][0]-'0'), jit.Installed, scan.Value(match[6]).Address(), int(size), at
	switch {
	case c.Tier == 0:
		c.Native = true
	case c.Tier < jit.TopTier:
		c.Compiler = jit.C1
	case match[5] != nil:
		c.Compiler = jit.JVMCI
	}
	// Code is being installed at -1 and in use at 0. The numbers above differ between JDKs, and none takes calls.
	if state := scan.Value(match[3]).Int(0); state > 0 {
		c.Invalidation = &jit.Invalidation{Time: jit.Unknown, StateOnly: true, At: at}
	}
	return c
}

// add puts code in its JVM's list. Of two listings of one JVM, the later has the say.
func (r *reader) add(c *jit.Compilation) {
	var last *list
	if len(r.lists) > 0 {
		last = r.lists[len(r.lists)-1]
	}
	if last == nil || last.pid != r.pid || last.code[c.ID] != nil && last.code[c.ID].Address != c.Address {
		last = &list{pid: r.pid, at: c.At, code: map[int]*jit.Compilation{}}
		r.lists = append(r.lists, last)
	}
	last.code[c.ID] = c
}

func (r *reader) Finish(c *contract.Console) []source.Notice {
	if len(r.lists) == 0 {
		return nil
	}
	for _, l := range r.lists {
		log := &jit.Log{
			Compilations: slices.SortedFunc(maps.Values(l.code), func(a, b *jit.Compilation) int { return cmp.Compare(a.ID, b.ID) }),
			Declared:     &jit.Coverage{From: jit.Unknown, To: jit.Unknown, MidRun: true, Snapshot: true, Compilations: jit.Partial, Descriptors: true},
		}
		c.AddSnapshot(l.at, contract.NewRecord(c.File, traits, jvm.VM{PID: l.pid}, log))
	}
	return append(r.unread.Warning("line of the code list is cut or damaged.", "lines of the code list are cut or damaged."),
		source.Notice{Severity: source.Info, Evidence: []source.Pos{r.lists[0].at}, Text: "A code list shows the code cache at one moment. " +
			"It lacks the code that was flushed before, and doesn't say which code is for OSR, or when and why code was invalidated."})
}
