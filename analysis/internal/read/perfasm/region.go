package perfasm

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/nmethod"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
)

const totalMark = "<total for region"

// maxWithoutCode is more lines than the comments of an instruction, or the tables between two methods, have.
const maxWithoutCode = 1000

var (
	// The groups are the compiler, the tier, the class, the method, and the compile id in two places: JMH called it
	// the version for as long as it gave the size.
	javaHeading = regexp.MustCompile(
		`^(?i:(c1|c2|jvmci|unknown|))(?:, level (\d|null))?, (\S+?)::(\S+?)(?:, version (?:\d+, compile id (\d+)|(\d+) \(\d+ bytes\)|\w+).*)?$`)
	// Up to JMH 1.12 there is only a range and a name, which has "::" in C++ too.
	oldHeading = regexp.MustCompile(`^\[0x[0-9a-f]+:0x[0-9a-f]+\] in (.+)`)
	oldMethod  = regexp.MustCompile(`^(\S+\.\S+)::([^\s:(]+)$`)
	sizeSuffix = regexp.MustCompile(` \(\d+ bytes\)$`)
)

// region is one whose lines are still coming. It keeps their text: JMH prints at most nine, of 1,000 lines, by default.
type region struct {
	listing *asm.Listing
	excerpt nmethod.Excerpt
	// cells holds the percentages of each line that has some, by its offset, and total those of the whole.
	cells map[int64][]cell
	total []cell
	// fullest is the first line with the most percentages, which shows where the columns are.
	fullest []cell

	// sinceCode counts the lines after the latest instruction.
	sinceCode int

	pastHeading, hasCode, hasCounts, totalled bool
}

// add takes a line, or reports that it is other output, which follows a region that was pasted without its end.
func (d *region) add(line []byte, offset int64) bool {
	cells, counts, rest := cutMargin(line)
	if len(cells) > len(d.fullest) {
		d.fullest = cells
	}
	if bytes.Contains(line, []byte(totalMark)) {
		d.total, d.totalled = cells, true
		return true
	}
	// JMH indents all of the JVM's lines.
	if d.hasCode && len(rest) == len(line) && (scan.HasPrefix(rest, "Compiled method") || scan.HasPrefix(rest, "Decoding ")) {
		return false
	}
	isCode := d.excerpt.Add(scan.AppendUnescaped(nil, rest), offset, len(cells) > 0)
	if d.sinceCode++; isCode {
		d.sinceCode = 0
	} else if counts && bytes.Contains(rest, []byte("::")) || d.sinceCode > maxWithoutCode {
		return false
	}
	if isCode && len(cells) > 0 {
		if d.cells == nil {
			d.cells = map[int64][]cell{}
		}
		d.cells[offset] = cells
	}
	if text := bytes.TrimSpace(line); !d.pastHeading && len(text) > 0 {
		if d.pastHeading = true; !isCode && !scan.HasPrefix(rest, ";") {
			d.readHeading(string(scan.AppendUnescaped(nil, text)))
		}
	}
	d.hasCode, d.hasCounts = d.hasCode || isCode, d.hasCounts || isCode && counts
	return true
}

func (d *region) readHeading(text string) {
	l := d.listing
	if match := javaHeading.FindStringSubmatch(text); match != nil && (match[1] != "" || strings.Contains(text, ", version ")) {
		l.Compiler = contract.CompilerNamed(match[1])
		l.Tier, l.ID, l.Method = scan.Value(match[2]).Int(asm.Unknown), scan.Value(match[5]+match[6]).Int(asm.Unknown), methodOf(match[3], match[4])
		return
	}
	if match := oldHeading.FindStringSubmatch(text); match != nil {
		text = match[1]
	}
	l.Region.Name = sizeSuffix.ReplaceAllString(strings.TrimLeft(text, ", "), "")
}

// hiddenSuffix is where JMH has put a dot for the slash in a hidden class's name.
var hiddenSuffix = regexp.MustCompile(`\.(0x[0-9a-f]+|\d+)$`)

func methodOf(class, name string) *jvm.Method {
	return &jvm.Method{Class: jvm.ClassName([]byte(hiddenSuffix.ReplaceAllString(class, "/$1"))), Name: jvm.DecodeName([]byte(name))}
}

// finish completes the listing of a region that has code.
func (d *region) finish(text *scan.Text) {
	l := d.listing
	if match := oldMethod.FindStringSubmatch(l.Region.Name); match != nil {
		l.Method, l.Region.Name = methodOf(match[1], match[2]), ""
	}
	d.excerpt.Describe(l)
	for len(l.Region.Events) < len(d.fullest) {
		l.Region.Events = append(l.Region.Events, "")
	}
	if d.total != nil {
		l.Region.Shares = d.shares(d.total)
	}
	l.Read = func(ctx context.Context) (*asm.Code, error) {
		code := d.excerpt.Code(l, text)
		for i := range code.Instructions {
			if in := &code.Instructions[i]; !d.hasCounts {
				in.Shares = d.shares(d.cells[in.At.Offset])
			}
		}
		return code, ctx.Err()
	}
}

// shares puts a line's percentages in their columns. JMH leaves a column blank where there was no event.
func (d *region) shares(cells []cell) []float64 {
	shares := make([]float64, len(d.listing.Region.Events))
	for column, c := range cells {
		if len(cells) < len(d.fullest) {
			distance := func(other cell) int { return max(other.end-c.end, c.end-other.end) }
			column = slices.Index(d.fullest, slices.MinFunc(d.fullest, func(a, b cell) int { return distance(a) - distance(b) }))
		}
		shares[column] = c.share
	}
	return shares
}
