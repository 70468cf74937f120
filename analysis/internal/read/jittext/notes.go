package jittext

import (
	"bytes"
	"regexp"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
)

// note is a line that has no bearing on inline trees. It is applied to its run, given the index of its event.
type note func(n *run, at int32)

func (r *Reader) emitNote(line *scan.Line, apply note) {
	r.emit(line, event{kind: noteLine, detail: int32(len(r.notes))})
	r.notes = append(r.notes, apply)
}

var (
	// JDK 8 lists the levels up to the one that is meant.
	notCompilable = regexp.MustCompile(
		`made not (OSR )?compilable on (?:all levels|levels? (?:\d )*(\d)) +(.+?::.+?)(?: \(\d+ bytes\))?(?:   (.*))?$`)
	fullCache = regexp.MustCompile(`(CodeCache|CodeHeap '[^']*') is full\. Compiler has been disabled`)
)

// readNotCompilable reads "made not compilable on level 3  a.B::c (60 bytes)   excluded by CompileCommand".
func (r *Reader) readNotCompilable(line *scan.Line) bool {
	if !contains(line.Text, "compilable on ", len("com")) {
		return false
	}
	match := notCompilable.FindSubmatch(trimBlanks(line.Text))
	if match == nil {
		return false
	}
	event := jit.NotCompilable{
		Time: line.Uptime, Method: r.method(match[3]), Tier: jit.Unknown, OSR: match[1] != nil,
		Reason: string(bytes.ToValidUTF8(match[4], []byte("\uFFFD"))), At: r.file.At(line.Offset),
	}
	if event.Method == nil {
		return false
	}
	if tier, _, ok := cutNumber(match[2]); ok {
		event.Tier = tier
	}
	r.emitNote(line, func(n *run, _ int32) { n.log.NotCompilable = append(n.log.NotCompilable, event) })
	return scan.HasPrefix(skipBlanks(line.Text), "made not ") // otherwise it cut into another thread's line
}

// noticeFullCache looks for the warning that the code cache or one of its heaps is full. The line stays free for
// other readings, as the warning often lands within another thread's line.
func (r *Reader) noticeFullCache(line *scan.Line) {
	if !contains(line.Text, " is full. ", len(" is ")) {
		return
	}
	if match := fullCache.FindSubmatch(line.Text); match != nil {
		heap := string(match[1])
		sample := jit.CodeCacheSample{Time: line.Uptime, Free: jit.Unknown, Full: true, At: r.file.At(line.Offset)}
		r.emitNote(line, func(n *run, _ int32) { n.addFullHeap(heap, sample) })
	}
}

// addFullHeap counts a heap once: the JVM warns only the first time, but does so in its log and on the console.
func (n *run) addFullHeap(heap string, sample jit.CodeCacheSample) {
	i, warned := n.fullHeaps[heap]
	switch {
	case !warned:
		if n.fullHeaps == nil {
			n.fullHeaps = map[string]int{}
		}
		n.fullHeaps[heap] = len(n.log.CodeCache)
		n.log.CodeCache = append(n.log.CodeCache, sample)
	case n.log.CodeCache[i].Time == jit.Unknown:
		n.log.CodeCache[i].Time = sample.Time
	}
}
