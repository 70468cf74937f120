package jfr

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
)

// finish puts the events in order, and works out what only several of them together tell.
func (j *jitEvents) finish(ctx context.Context) {
	j.log.Sort()
	firstOfThread := map[string]*task{}
	for _, c := range j.log.Compilations {
		t := j.tasks[c.ID]
		slices.SortStableFunc(t.calls, func(a, b inliningEvent) int { return cmp.Compare(a.time, b.time) })
		slices.SortStableFunc(t.failures, func(a, b failure) int { return cmp.Compare(a.time, b.time) })
		slices.SortStableFunc(t.Traps, func(a, b jit.FiredTrap) int { return cmp.Compare(a.Time, b.Time) })
		if first := firstOfThread[t.Thread]; len(t.calls) > 0 && (first == nil || t.calls[0].time < first.calls[0].time) {
			firstOfThread[t.Thread] = t
		}
	}
	// Events are turned on one by one, and the settings are written once all are.
	inliningOn := j.settings.since
	for _, first := range firstOfThread {
		inliningOn = min(inliningOn, first.calls[0].time)
	}
	builder := treeBuilder{names: &j.inlining}
	everyCall := j.settings.extent(inliningEventName, false) == jit.Complete
	for _, c := range j.log.Compilations {
		if ctx.Err() != nil {
			return
		}
		t := j.tasks[c.ID]
		// An event that was off when the task began takes no time, or is missing.
		underWay := t.reported && t.Finished == t.Started || !t.reported && firstOfThread[t.Thread] == t
		if underWay {
			t.Started = jit.Unknown
		}
		if underWay = underWay || t.reported && t.Started < inliningOn; underWay {
			t.calls = nil
		}
		j.settle(t)
		// Graal reports each of its phases' verdicts on a call, also in callees that it then discards, which gives no tree.
		byJVMCI := t.Compiler == jit.JVMCI || strings.HasPrefix(t.Thread, "JVMCI")
		if !byJVMCI && (len(t.calls) > 0 || everyCall && t.reported && !underWay && t.State == jit.Installed) {
			t.Tree = builder.build(t)
		}
		t.calls = nil
	}
	j.addFreeSpace()
}

// settle gives a task its state, and leaves it the calls of its last attempt.
func (j *jitEvents) settle(t *task) {
	failed := t.State == jit.Failed
	for _, f := range t.failures {
		// C2 starts again without an optimization that it could not get through.
		retried := strings.HasPrefix(f.message, "retry ") || len(t.calls) > 0 && t.calls[len(t.calls)-1].time > f.time && !failed
		if retried {
			for len(t.calls) > 0 && t.calls[0].time <= f.time {
				t.calls = t.calls[1:]
			}
		} else if t.State != jit.Installed {
			failed, t.Failure = true, cmp.Or(t.Failure, f.message)
			if !t.reported {
				t.State, t.Finished = jit.Failed, f.time
			}
		}
	}
	if t.reported {
		return
	}
	if len(t.calls) > 0 {
		first := t.calls[0]
		t.Method, t.Started = j.inlining.methods[first.caller].Method, first.time
		for _, call := range t.calls {
			t.Compiler = cmp.Or(t.Compiler, j.inlining.messages[call.message].compiler)
		}
		if t.Optimized() {
			t.Tier = jit.TopTier
		}
	}
	switch {
	case len(t.Traps) > 0:
		t.State, t.StateInferred = jit.Installed, true
	case failed || len(t.calls) == 0:
	case j.settings.extent(compilationEvent, false) == jit.Complete:
		t.State = jit.Unfinished
	case j.settings.extent(failureEvent, false) == jit.Complete:
		t.State, t.StateInferred = jit.Installed, true
	}
}

// addFreeSpace adds up the parts of the code cache, which are sampled together.
func (j *jitEvents) addFreeSpace() {
	var sums []jit.CodeCacheSample
	for i, heap := range slices.Sorted(maps.Keys(j.heaps)) {
		samples := j.heaps[heap]
		slices.SortStableFunc(samples, func(a, b jit.CodeCacheSample) int { return cmp.Compare(a.Time, b.Time) })
		if i == 0 {
			sums = samples
			continue
		}
		sums = sums[:min(len(sums), len(samples))]
		for k := range sums {
			sums[k].Free += samples[k].Free
		}
	}
	j.log.CodeCache = append(j.log.CodeCache, sums...)
	slices.SortStableFunc(j.log.CodeCache, func(a, b jit.CodeCacheSample) int { return cmp.Compare(a.Time, b.Time) })
}
