package jittext

import (
	"bytes"
	"regexp"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
)

// deferredLine applies a line that has no bearing on inline trees to its run, given the index of its event.
type deferredLine func(rb *runBuilder, at int32)

func (r *Reader) emitDeferred(line *scan.Line, apply deferredLine) {
	r.emit(line, event{kind: otherLine, detail: int32(len(r.deferred))})
	r.deferred = append(r.deferred, apply)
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
	match := notCompilable.FindSubmatch(trimEnd(line.Text))
	if match == nil {
		return false
	}
	event := jit.NotCompilable{
		Time: line.Uptime, Method: r.method(match[3]), Tier: scan.Value(match[2]).Int(jit.Unknown), OSR: match[1] != nil,
		Reason: string(bytes.ToValidUTF8(match[4], []byte("\uFFFD"))), At: r.file.At(line.Offset),
	}
	if event.Method == nil {
		return false
	}
	r.emitDeferred(line, func(rb *runBuilder, _ int32) { rb.log.NotCompilable = append(rb.log.NotCompilable, event) })
	return scan.HasPrefix(scan.SkipSpaces(line.Text), "made not ") // otherwise it cut into another thread's line
}

// readFullCache looks for the warning that the code cache or one of its heaps is full. The line stays free for
// other readings, as the warning often lands within another thread's line.
func (r *Reader) readFullCache(line *scan.Line) {
	if !contains(line.Text, " is full. ", len(" is ")) {
		return
	}
	if match := fullCache.FindSubmatch(line.Text); match != nil {
		heap := string(match[1])
		sample := jit.CodeCacheSample{Time: line.Uptime, Free: jit.Unknown, Full: true, At: r.file.At(line.Offset)}
		r.emitDeferred(line, func(rb *runBuilder, _ int32) { rb.addFullHeap(heap, sample) })
	}
}

// addFullHeap counts a heap once: the JVM warns only the first time, but does so in its log and on the console.
func (rb *runBuilder) addFullHeap(heap string, sample jit.CodeCacheSample) {
	i, warned := rb.fullHeaps[heap]
	switch {
	case !warned:
		if rb.fullHeaps == nil {
			rb.fullHeaps = map[string]int{}
		}
		rb.fullHeaps[heap] = len(rb.log.CodeCache)
		rb.log.CodeCache = append(rb.log.CodeCache, sample)
	case rb.log.CodeCache[i].Time == jit.Unknown:
		rb.log.CodeCache[i].Time = sample.Time
	}
}
