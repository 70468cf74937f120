package jfr

import (
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
)

// The events whose settings decide what a recording covers.
const (
	compilationEvent  = "jdk.Compilation"
	failureEvent      = "jdk.CompilationFailure"
	inliningEventName = "jdk.CompilerInlining"
	trapEvent         = "jdk.Deoptimization"
	shutdownEvent     = "jdk.Shutdown"
)

// settings is what jdk.ActiveSetting said of the JIT's events. Another recording in the same JVM can change them.
type settings struct {
	byEvent map[string]*setting
	// since is the time of the first, which is when the recording had started.
	since time.Duration
	// gaps is set where chunks or events are missing.
	gaps bool
}

type setting struct{ on, off, threshold bool }

func (r *reader) readJITSetting(e event) {
	k := r.chunk.classes[e.integer("id")]
	if k == nil || r.chunk.async {
		return
	}
	all := &r.jit.settings
	if all.byEvent == nil {
		all.byEvent, all.since = map[string]*setting{}, max(r.timeOf(e), 0)
	}
	if all.byEvent[k.name] == nil {
		all.byEvent[k.name] = new(setting)
	}
	switch s, text := all.byEvent[k.name], e.text("value"); e.text("name") {
	case "enabled":
		s.on, s.off = s.on || text == "true", s.off || text != "true"
	case "threshold":
		s.threshold = s.threshold || strings.ContainsAny(text, "123456789") || text == "infinity"
	}
}

// extent says how many events of a type the recording has, given whether it has any.
func (all settings) extent(event string, seen bool) jit.Extent {
	switch s := all.byEvent[event]; {
	case s != nil && s.on && !s.off && !s.threshold && !all.gaps:
		return jit.Complete
	case seen || s != nil && s.on:
		return jit.Partial
	}
	return jit.Unreported
}

// jitCoverage is always MidRun: even a recording that starts with the JVM misses its first compilations.
func (r *reader) jitCoverage() *jit.Coverage {
	j := &r.jit
	covered := &jit.Coverage{MidRun: true, Recording: true, Descriptors: true, End: j.end}
	var compiled, trapped bool
	for _, t := range j.tasks {
		compiled, trapped = compiled || t.reported, trapped || len(t.Traps) > 0
	}
	covered.Compilations, covered.Traps = j.settings.extent(compilationEvent, compiled), j.settings.extent(trapEvent, trapped)
	covered.From, covered.To = j.log.Span()
	if j.settings.byEvent != nil && (covered.From == jit.Unknown || j.settings.since < covered.From) {
		covered.From = j.settings.since
	}
	if covered.From != jit.Unknown {
		covered.To = max(covered.To, covered.From, r.chunk.since(r.origin, r.chunk.StartTicks)+time.Duration(r.chunk.Duration))
	}
	if j.end == jit.EndUnknown && (r.chunk.State != 0 || j.settings.extent(shutdownEvent, false) == jit.Complete) {
		covered.End = jit.Cut
	}
	return covered
}
