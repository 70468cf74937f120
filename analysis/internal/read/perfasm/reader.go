// Package perfasm reads the hottest regions that JMH's perfasm, xperfasm and dtraceasm profilers print: stretches of
// an hsdis listing, with each instruction's share of the sampled events.
package perfasm

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

var (
	regionTitle = regexp.MustCompile(`^\.+\[Hottest Region (\d{1,6})\]`)
	eventColumn = regexp.MustCompile(`^Column (\d+): (.+) \(\d+ events\)`)
	vmVersion   = regexp.MustCompile(`^# VM version: JDK (?:1\.)?(\d{1,3})\b`)
)

// Fork is the regions of one JVM.
type Fork struct {
	VM       jvm.VM
	Listings []*asm.Listing
}

// Reader finds the regions in the lines of one file.
type Reader struct {
	text  *scan.Text
	forks []*Fork
	// vm and events are from the latest lines of JMH that give them.
	vm     jvm.VM
	events []string
	// number is that of the latest region in this profile, or 0.
	number int
	open   *region

	// withoutCode names the regions that gave no listing.
	withoutCode                            []string
	codeless, hex, counts, nothingHot, cut scan.Evidence
}

// NewReader returns a reader for the lines of a file.
func NewReader(text *scan.Text) *Reader { return &Reader{text: text.Quiet()} }

// Line reads a line and reports whether it was part of a region. Lines must come in order.
func (r *Reader) Line(line *scan.Line) bool {
	if len(line.Tags) > 0 || line.Escaped || r.open == nil && !mayMatter(line.Text) {
		return false
	}
	text := bytes.TrimSpace(line.Text)
	if scan.HasPrefix(text, "...") {
		if match := regionTitle.FindSubmatch(text); match != nil {
			r.start(scan.Value(match[1]).Int(0), line.Offset)
			return true
		}
		if bytes.Contains(text, []byte("[Hottest ")) {
			r.end()
		}
	}
	if r.readPreamble(text, line.Offset) || r.open == nil {
		return false
	}
	ours := r.open.add(line.Text, line.Offset)
	if !ours || r.open.totalled {
		r.end()
	}
	return ours
}

// mayMatter is a quick test of a line outside a region. JMH indents none of them by much.
func mayMatter(text []byte) bool {
	for _, c := range text[:min(len(text), 6)] {
		if c != ' ' {
			return c == '.' || c == '#' || c == 'C' || c == 'P' || c == 'W'
		}
	}
	return false
}

// readPreamble reads what JMH says before the regions, and reports whether the line was such.
func (r *Reader) readPreamble(text []byte, offset int64) bool {
	switch {
	case scan.HasPrefix(text, "# VM version: "):
		r.end()
		if match := vmVersion.FindSubmatch(text); match != nil {
			r.vm.Version = jvm.StatedVersion(scan.Value(match[1]).Int(0))
		}
	case scan.HasPrefix(text, "# Benchmark: "):
		r.end()
		r.vm.Command, r.number = string(text[len("# Benchmark: "):]), 0
	case scan.HasPrefix(text, "PrintAssembly processed: "):
		r.end()
		r.number, r.events = 0, nil
	case scan.HasPrefix(text, "WARNING: No hottest code region above"):
		r.nothingHot.Add(r.text.File.At(offset))
	case scan.HasPrefix(text, "Column "):
		if match := eventColumn.FindSubmatch(text); match != nil {
			if r.end(); string(match[1]) == "1" {
				r.events = nil
			}
			r.events = append(r.events, string(match[2]))
		}
	default:
		return false
	}
	return true
}

func (r *Reader) start(number int, offset int64) {
	r.end()
	if r.number == 0 || number <= r.number {
		r.forks = append(r.forks, &Fork{VM: r.vm})
	}
	r.number = number
	r.open = &region{listing: &asm.Listing{
		ID: asm.Unknown, Tier: asm.Unknown, Form: asm.Hsdis, Version: r.vm.Version, At: r.text.File.At(offset),
		Region: &asm.Region{Number: number, Events: slices.Clip(r.events)},
	}}
}

func (r *Reader) end() {
	d := r.open
	if d == nil {
		return
	}
	r.open = nil
	l := d.listing
	switch {
	case !d.hasCode:
		r.codeless.Add(l.At)
		r.withoutCode = append(r.withoutCode, d.label())
	case d.excerpt.Hex:
		r.hex.Add(l.At)
	default:
		if d.hasCounts {
			r.counts.Add(l.At)
		}
		if !d.totalled {
			r.cut.Add(l.At)
		}
		d.finish(r.text)
		fork := r.forks[len(r.forks)-1]
		fork.Listings = append(fork.Listings, l)
	}
}

// Finish returns the forks that have listings. Call it once, after the last line.
func (r *Reader) Finish() ([]*Fork, []source.Notice) {
	r.end()
	both := func(lines *scan.Evidence, one, many, rest string) []source.Notice {
		return lines.Warning(one+rest, many+rest)
	}
	return slices.DeleteFunc(r.forks, func(f *Fork) bool { return len(f.Listings) == 0 }), slices.Concat(
		both(&r.cut, "perfasm region stops", "perfasm regions stop",
			" before the line with the total, so instructions may be missing."),
		both(&r.counts, "perfasm region has", "perfasm regions have",
			" counts in place of percentages, which are left out. Run without the option showCounts."),
		both(&r.nothingHot, "perfasm profile has", "perfasm profiles have",
			" no region that is hot enough for JMH to print. Lower the threshold, as in -prof perfasm:hotThreshold=0.03."),
		both(&r.hex, "perfasm region is", "perfasm regions are",
			" in hex, and left out. Hotlens reads the regions of a HotSpot JVM that has an hsdis library in its lib folder."),
		both(&r.codeless, "perfasm region has", "perfasm regions have", fmt.Sprintf(
			" no code: %s. JMH prints none for native code, without hsdis, or for more lines than its option tooBigThreshold.",
			contract.FirstFew(r.withoutCode))),
	)
}

// label names a region in a notice.
func (d *region) label() string {
	name := d.listing.Region.Name
	if d.listing.Method != nil {
		name = d.listing.Method.String()
	} else if name == "" {
		name = "region " + strconv.Itoa(d.listing.Region.Number)
	}
	if len(d.total) > 0 {
		name += fmt.Sprintf(" (%.2f%%)", 100*d.total[0].share)
	}
	return strings.ToValidUTF8(name, "?")
}
