package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/profile"
)

// A backlog is a time of at least longWait in which longQueue tasks or more were always waiting, and in which that
// many had a long wait.
const (
	longQueue = 10
	longWait  = 2 * time.Second
)

// span is a stretch of a run's time.
type span struct{ from, to time.Duration }

func (s span) length() time.Duration { return s.to - s.from }

func (s span) holds(t time.Duration) bool { return s.from <= t && t <= s.to }

func (s span) overlap(other span) time.Duration {
	return max(0, min(s.to, other.to)-max(s.from, other.from))
}

// taskSpan is a task's time in the queue, or in the compiler.
type taskSpan struct {
	span
	*jit.Compilation
}

// backlogs finds the times at which C2 was far behind.
func backlogs(s *scope) []candidate {
	if blocksOnCompiler(s.VM) {
		return nil
	}
	waits, work := c2Tasks(s.JIT)
	recorderStarted := s.recorderStarted()
	isRecorders := func(t taskSpan) bool { return t.Queued < recorderStarted }
	var cases []candidate
	for _, b := range longQueues(waits, longQueue) {
		if b.length() < longWait || !s.overlaps(b.from, b.to) {
			continue
		}
		late := slices.DeleteFunc(during(waits, b.span), func(t taskSpan) bool { return t.length() < longWait || isRecorders(t) })
		if len(late) < longQueue {
			continue
		}
		c := backlog(b, late, during(work, b.span), s.VM)
		if slices.ContainsFunc(during(work, b.span), isRecorders) {
			c.Advice = sentences(c.Advice, "Some of that work was left from the start of Flight Recorder, so check this in a run without a profile.")
		}
		cases = append(cases, s.weighBacklog(c, b.span, during(waits, b.span)))
	}
	return cases
}

// weighBacklog weighs a backlog by the samples of that time in which a method ran unoptimized while its task waited,
// or was held at tier 2. One that the samples mostly miss keeps its estimate.
func (s *scope) weighBacklog(c candidate, b span, waits []taskSpan) candidate {
	m := s.samples
	if b.from = max(b.from, s.From); s.To > 0 {
		b.to = min(b.to, s.To)
	}
	if m == nil || !s.Profile.Timed() || 2*b.overlap(span{m.first, m.last}) < b.length() {
		return c
	}
	byName := map[jvm.Method][]taskSpan{}
	for _, t := range waits {
		if t.Method != nil {
			byName[nameKey(t.Method)] = append(byName[nameKey(t.Method)], t)
		}
	}
	var n int64
	roots := m.roots()
	for i, sample := range s.Profile.CPU.Samples {
		root := roots[sample.Stack]
		if root != nil && b.holds(sample.Time) && isUnoptimized(root) && (isAtTier2(root) || slices.ContainsFunc(byName[nameKey(root.Method)], func(t taskSpan) bool {
			return t.holds(sample.Time) && isSampledAs(t.Method, root.Method)
		})) {
			n += s.Profile.CPU.Weight(i)
		}
	}
	return m.weigh(c, n, "of that time in which a method was running in the interpreter or in C1's code while it waited for C2, "+
		"or in the tier 2 code that a method gets while C2 has a queue", 0)
}

func isAtTier2(f *profile.Frame) bool { return f.Code != nil && f.Code.Tier == 2 }

// tier3DelayOff returns how many tasks may be waiting, for each of C2's threads, when a method leaves tier 2.
func tier3DelayOff(vm jvm.VM) int {
	value, _ := vm.Flag("Tier3DelayOff")
	if n, err := strconv.Atoi(value); err == nil {
		return n
	}
	return 2
}

// blocksOnCompiler reports whether the user has asked that threads wait for their code.
func blocksOnCompiler(vm jvm.VM) bool {
	return hasFlag(vm, "BackgroundCompilation", "false") || slices.Contains(vm.Args, "-Xbatch") || slices.Contains(vm.Args, "-Xcomp")
}

// c2Tasks returns when each of C2's tasks waited, and when it was compiled.
func c2Tasks(log *jit.Log) (waits, work []taskSpan) {
	var waiting []*jit.Compilation
	var busyUntil time.Duration
	end := log.Coverage().To
	tasksLost := slices.ContainsFunc(log.Compilations, func(c *jit.Compilation) bool {
		return c.Compiler == jit.C2 && c.State == jit.Installed && c.Started == jit.Unknown
	})
	for _, c := range log.Compilations {
		switch {
		case !c.Optimized() || c.Compiler == jit.JVMCI || c.Queued == jit.Unknown:
		case c.State == jit.Waiting:
			waiting = append(waiting, c)
		case c.State == jit.Dropped:
			waits = append(waits, taskSpan{span{c.Queued, max(c.Queued, c.Started, c.Finished)}, c})
		case c.Started != jit.Unknown:
			done := max(c.Started, c.Finished)
			if c.TaskOpen && !tasksLost {
				done = max(done, end)
			}
			waits, work = append(waits, taskSpan{span{c.Queued, c.Started}, c}), append(work, taskSpan{span{c.Started, done}, c})
			busyUntil = max(busyUntil, done)
		}
	}
	// A task that never starts is known to wait only while C2 is seen to be at work: a killed JVM loses C2's part of the log.
	for _, c := range waiting {
		waits = append(waits, taskSpan{span{c.Queued, busyUntil}, c})
	}
	return slices.DeleteFunc(waits, func(t taskSpan) bool { return t.length() <= 0 }), work
}

// queueSpan is a time in which the queue was long.
type queueSpan struct {
	span
	peak int
}

// longQueues returns the times in which at least some number of tasks were waiting.
func longQueues(waits []taskSpan, least int) []queueSpan {
	type change struct {
		at time.Duration
		by int
	}
	var changes []change
	for _, w := range waits {
		changes = append(changes, change{w.from, 1}, change{w.to, -1})
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })
	var long []queueSpan
	length, open := 0, false
	for i, c := range changes {
		if length += c.by; i+1 < len(changes) && changes[i+1].at == c.at {
			continue
		}
		if !open && length >= least {
			long, open = append(long, queueSpan{span: span{from: c.at}}), true
		}
		if open {
			last := &long[len(long)-1]
			last.to, last.peak, open = c.at, max(last.peak, length), length >= least
		}
	}
	return long
}

// during returns the tasks that overlap a span, those with the most time in it first.
func during(tasks []taskSpan, s span) []taskSpan {
	tasks = lists.Filter(tasks, func(t taskSpan) bool { return t.to > s.from && t.from < s.to })
	slices.SortStableFunc(tasks, func(a, b taskSpan) int { return cmp.Compare(b.overlap(s), a.overlap(s)) })
	return tasks
}

func backlog(b queueSpan, late, work []taskSpan, vm jvm.VM) candidate {
	slices.SortStableFunc(late, func(a, b taskSpan) int { return cmp.Compare(b.length(), a.length()) })
	states := map[jit.State]int{}
	for _, t := range late {
		states[t.State]++
	}
	const slowest = 3
	evidence := append(lists.Map(work[:min(slowest, len(work))], workEvidence), lists.Map(late, waitEvidence)...)
	fates := fmt.Sprintf("From %.3f s to %.3f s, C2's queue held between %d and %s tasks.", b.from.Seconds(), b.to.Seconds(), longQueue, number(b.peak))
	if stale, waiting := states[jit.Dropped], states[jit.Waiting]; stale+waiting > 0 {
		fates += fmt.Sprintf(" Of those that waited long, %s reached the compiler, %s went stale and %s never started.",
			number(len(late)-stale-waiting), number(stale), number(waiting))
	}
	cause, try := backlogCause(b.span, work, vm)
	return candidate{cost: 20*magnitude(len(late)) + 20*magnitude(int(b.length().Seconds())), Finding: Finding{
		Kind: CompilerBacklog, Try: try, Evidence: evidence,
		Title: fmt.Sprintf("C2 was behind for %.1f s: %s tasks waited %.0f s or more, the longest %.1f s",
			b.length().Seconds(), number(len(late)), longWait.Seconds(), late[0].length().Seconds()),
		Advice: sentences(fates, "A method runs in C1's code or in the interpreter while it waits, which costs time only if it is still in use.", cause),
	}}
}

func waitEvidence(t taskSpan) Evidence {
	fate := map[jit.State]string{jit.Dropped: " and went stale", jit.Waiting: " and never started"}[t.State]
	label := fmt.Sprintf("%s, queued%s, waited %.3f s%s", codeName(t.Compilation), when(t.from), t.length().Seconds(), fate)
	return Evidence{Label: label, At: t.At, Compilation: t.Compilation}
}

func workEvidence(t taskSpan) Evidence {
	label := fmt.Sprintf("%s, started%s, held a thread of C2 for %.3f s", codeName(t.Compilation), when(t.from), t.length().Seconds())
	if t.TaskOpen {
		label += ", and its end is not logged"
	}
	return Evidence{Label: label, At: t.At, Compilation: t.Compilation}
}

// backlogCause says what C2 was doing, given its work with the longest first.
func backlogCause(s span, work []taskSpan, vm jvm.VM) (cause string, try []string) {
	const most = 0.8
	busy := sumOf(work, func(t taskSpan) time.Duration { return t.overlap(s) })
	threads := len(lists.GroupBy(work, func(t taskSpan) string { return t.Thread }))
	share := busy.Seconds() / s.length().Seconds()
	if threads == 0 || share < most {
		return fmt.Sprintf("C2's logged compilations fill only %.0f%% of that time, so the cause is unknown.", 100*share), nil
	}
	longest := work[0].overlap(s).Seconds() / s.length().Seconds()
	if threads == 1 && longest >= most {
		return fmt.Sprintf("One thread of C2 was at work, and %s held it for %.0f%% of that time. The log doesn't say why that took so long. "+
			"A second thread could serve the queue meanwhile.", codeName(work[0].Compilation), 100*longest), secondC2Thread(vm)
	}
	workers := "One thread of C2"
	if threads > 1 {
		workers = number(threads) + " threads of C2"
	}
	return fmt.Sprintf("%s spent %.1f s of it on %s compilations, and the longest of them lasted for %.0f%% of it. "+
		"The log doesn't show whether C2 was short of CPU. A higher -XX:CICompilerCount can help only if there are idle cores.",
		workers, busy.Seconds(), number(len(work)), 100*longest), nil
}

// secondC2Thread returns the flags that start two threads of C2. The JVM may add one late or never, so they also
// start all threads at once.
func secondC2Thread(vm jvm.VM) (flags []string) {
	needed := 2
	if isTiered(vm) {
		needed = 3 // one is C1's
	}
	value, set := vm.Flag("CICompilerCount")
	if !set && !isTiered(vm) {
		return nil // the JVM may allow more threads than the log shows, and the flag would take them away
	}
	if count, _ := strconv.Atoi(value); count < needed {
		flags = append(flags, "-XX:CICompilerCount="+strconv.Itoa(needed))
	}
	if !hasFlag(vm, "UseDynamicNumberOfCompilerThreads", "false") && vm.Version.Min >= 11 {
		flags = append(flags, "-XX:-UseDynamicNumberOfCompilerThreads")
	}
	return flags
}
