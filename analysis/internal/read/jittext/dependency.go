package jittext

import (
	"bytes"
	"regexp"
	"time"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
)

var dumpedMethod = regexp.MustCompile(`'(.+)' '(\(.*)' in '(.+)'`)

// readDependency reads the lines of -Xlog:dependencies that matter:
//
//	Failed dependency of type unique_concrete_method_4
//	  context = a.Base
//	  method  = {method} {0x00007fad84405698} 'id' '()I' in 'a/Base'
//	  witness = a.Derived
//	Marked for deoptimization
//	Compiled method (c2) 426   29       4       a.B::c (12 bytes)
func (r *Reader) readDependency(line *scan.Line) bool {
	if kind, ok := scan.CutPrefix(line.Text, "Failed dependency of type "); ok {
		d := &jit.FailedDependency{Time: line.Uptime, Type: string(trimEnd(kind)), At: r.file.At(line.Offset)}
		r.failed, r.afterMarked = d, false
		r.emitDeferred(line, func(rb *runBuilder, _ int32) { rb.log.Dependencies = append(rb.log.Dependencies, d) })
		return true
	}
	switch {
	case scan.HasPrefix(line.Text, "Marked for deoptimization"):
		r.afterMarked = true
		return true
	case r.afterMarked && scan.HasPrefix(line.Text, "Compiled method "): // a listing starts with the same words
		r.readMarkedCode(line)
		r.failed, r.afterMarked = nil, false
		return true
	}
	return r.failed != nil && r.failed.Witness == "" && r.readArgument(r.failed, line.Text)
}

func (r *Reader) readArgument(d *jit.FailedDependency, text []byte) bool {
	label, value, _ := bytes.Cut(text, []byte(" = "))
	value = bytes.TrimPrefix(trimEnd(value), []byte("*")) // marks an abstract class or an interface
	switch string(bytes.TrimSpace(label)) {
	case "context":
		d.Context = r.class(value)
	case "witness":
		d.Witness = r.class(value)
	case "method":
		if match := dumpedMethod.FindSubmatch(value); match != nil && d.Method == nil {
			d.Method = r.intern(match[3], bytes.Join(match[1:3], nil))
		}
	default:
		return false
	}
	return true
}

// readMarkedCode reads the line that names the code which a failed dependency invalidates.
func (r *Reader) readMarkedCode(line *scan.Line) {
	h, before, after, ok := findHeader(line.Text)
	if !ok || !r.readMethod(&h, after) {
		r.unread.Add(r.file.At(line.Offset))
		return
	}
	if bytes.Contains(before, []byte("(JVMCI)")) || bytes.Contains(before, []byte("(jvmci)")) {
		h.compiler = jit.JVMCI
	}
	marked := jit.Invalidation{Time: line.Uptime, Dependency: r.failed, At: r.file.At(line.Offset)}
	if millis, _, ok := numberAfter(before, ")"); ok && marked.Time == jit.Unknown {
		marked.Time = time.Duration(millis) * time.Millisecond
	}
	r.emitDeferred(line, func(rb *runBuilder, at int32) {
		t := rb.task(h.id, at)
		t.describe(&h, rb.callees[h.callee])
		t.State, t.StateInferred = jit.Installed, false
		// The JVM also marks code that is invalid already.
		if t.Invalidation == nil {
			t.Invalidation, t.onlyMarked = &marked, true
		}
	})
}

// invalidate records a "made not entrant" line. If -Xlog:dependencies marked the code first, the line replaces that
// record, and keeps its dependency unless it gives another reason.
func (t *task) invalidate(v *jit.Invalidation) {
	if t.Invalidation != nil && !t.onlyMarked {
		return
	}
	if t.onlyMarked && (v.Reason == "" || v.Reason == jit.MarkedReason) {
		v.Dependency = t.Invalidation.Dependency
		if v.Time == jit.Unknown {
			v.Time = t.Invalidation.Time
		}
	}
	t.Invalidation, t.onlyMarked = v, false
}
