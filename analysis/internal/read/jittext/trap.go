package jittext

import (
	"bytes"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
)

// readTrap reads a line of -Xlog:deoptimization:
//
//	cid=  54 osr level=4 a.B.loop()I trap_bci=7 osr_bci=4 unstable_if reinterpret pc=0x…
func (r *Reader) readTrap(line *scan.Line) bool {
	head, tail, found := bytes.Cut(line.Text, []byte(" trap_bci="))
	id, _, numbered := numberAfter(head, "cid=")
	if !found || !numbered || id < 0 {
		return false
	}
	tier, name, tiered := numberAfter(head, "level=")
	bci, tail, placed := scan.CutNumber(tail)
	t := trap{id: id, tier: tier, entryBCI: jit.Unknown}
	if entry, rest, ok := numberAfter(tail, "osr_bci="); ok {
		t.entryBCI, tail = entry, rest
	}
	tail, _, _ = bytes.Cut(tail, []byte(" pc="))
	words := bytes.Fields(tail)
	name = scan.SkipSpaces(name)
	dot := bytes.LastIndexByte(name, '.')
	if !tiered || tier < 0 || tier > 4 || !placed || len(words) < 2 || dot <= 0 {
		r.unread.Add(r.file.At(line.Offset))
		return true
	}
	reason, _, _ := strings.Cut(string(words[0]), "_or_")
	t.fired = jit.FiredTrap{
		Time: line.Uptime, Reason: reason, Action: string(words[1]), At: r.file.At(line.Offset),
		Frames: []jit.Frame{{Method: r.intern(name[:dot], name[dot+1:]), BCI: bci}},
	}
	if len(words) > 2 && reason == "unloaded" {
		t.fired.Class = r.class(words[2])
	}
	r.emit(line, event{kind: trapLine, detail: int32(len(r.traps))})
	r.traps = append(r.traps, t)
	return true
}
