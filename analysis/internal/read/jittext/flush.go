package jittext

import (
	"bytes"
	"regexp"
	"strconv"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
)

var flushedCode = regexp.MustCompile(`^(?:\*flushing (osr)? |Flushing )nmethod +(\d{1,9})/0x([0-9a-f]{1,16})[.,] ` +
	`(?:Live blobs:|level=(\d), osr=([01]), cold=([01]),)`)

// flushedBy gives the compiler by the last word of such a line.
var flushedBy = map[string]jit.Compiler{"(c1)": jit.C1, "(c2)": jit.C2}

// aging follows what each collection says about the age at which code counts as cold.
type aging struct {
	collections int
	// possible is set while that age, which is in collections, can have been reached.
	possible bool
}

// readCodeCache reads the lines of -Xlog:codecache=debug, which have these forms on JDK 21 and 25:
//
//	*flushing osr nmethod  28/0x00007fdaa02c9990. Live blobs:382/Free CodeCache:120024Kb
//	Flushing nmethod     41/0x00007f8610403f88, level=3, osr=0, cold=0, epoch=2, … method applyAsInt (c1)
func (r *Reader) readCodeCache(line *scan.Line) bool {
	text := line.Text
	switch {
	case scan.HasPrefix(text, "Flushing nmethod "), scan.HasPrefix(text, "*flushing "):
		return r.readFlush(line)
	case scan.HasPrefix(text, "Allocation rate: "):
		if age, _, ok := numberAfter(text, "cold gc count:"); ok {
			r.aging = aging{r.aging.collections + 1, age <= r.aging.collections+1}
		}
	case scan.HasPrefix(text, "Code cache critically low"):
		r.aging = aging{r.aging.collections + 1, true}
	case scan.HasPrefix(text, "No code cache pressure"), scan.HasPrefix(text, "Unknown code cache pressure"):
		r.aging = aging{r.aging.collections + 1, false}
	}
	return false
}

func (r *Reader) readFlush(line *scan.Line) bool {
	match := flushedCode.FindSubmatch(line.Text)
	if match == nil {
		if len(line.Tags) > 0 && !line.Last {
			r.unread.Add(r.file.At(line.Offset))
		}
		return false
	}
	id, _, _ := scan.CutNumber(match[2])
	address, _ := strconv.ParseUint(string(match[3]), 16, 64)
	tier, _, hasTier := scan.CutNumber(match[4])
	osr := match[1] != nil || string(match[5]) == "1"
	compiler := flushedBy[string(line.Text[bytes.LastIndexByte(line.Text, ' ')+1:])]
	flush := &jit.Flush{
		Time: line.Uptime, Cold: string(match[6]) == "1", ColdKnown: match[6] != nil, Aging: r.aging.possible, At: r.file.At(line.Offset),
	}
	r.emitDeferred(line, func(rb *runBuilder, at int32) {
		t := rb.task(int32(id), at)
		if t.Method == nil && t.Tier == jit.Unknown {
			if t.OSR, t.Compiler = osr, compiler; hasTier {
				t.Tier, t.Native = tier, tier == 0
			}
		}
		t.Flush, t.Address, t.State, t.StateInferred = flush, address, jit.Installed, false
	})
	return true
}
