package jfr

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/analysis/source"
)

// sampleEvents keeps each kind of sample apart. Several kinds tell of the same time or the same bytes, so only one of
// each goes into the profile.
type sampleEvents struct {
	execution, async, cpuTime profile.Series
	allocation, tlab          profile.Series
	// lost counts the samples that jdk.CPUTimeSample missed, and stackless those whose stack is not in the file.
	lost, stackless int64
	// firsts holds the earliest of allocation's samples for each thread id.
	firsts map[int64]int

	// These are async-profiler's settings: what it sampled on, and whether it took wall-clock samples besides.
	event string
	wall  bool
	// notCPU names what the samples that were left out measure.
	notCPU string

	// debugFlag is the value of DebugNonSafepoints, if it was set.
	debugFlag string
}

// maxWeight keeps the sum of the weights in a damaged file from overflowing.
const maxWeight = 1 << 36

func (r *reader) sample(to *profile.Series, e event, thread string) bool {
	stack := r.constants.stack(e, e.get("objectClass"))
	if stack == noStack {
		r.samples.stackless++
		return false
	}
	to.Samples = append(to.Samples, profile.Sample{Time: max(r.timeOf(e), time.Duration(0)), Stack: stack, Thread: r.constants.thread(e.get(thread))})
	return true
}

func (r *reader) allocation(to *profile.Series, e event, weight string) bool {
	ok := r.sample(to, e, "eventThread")
	if ok {
		to.Weights = append(to.Weights, min(max(e.integer(weight), 0), maxWeight))
	}
	return ok
}

func (r *reader) readAllocationSample(e event) {
	s := &r.samples
	thread := e.get("eventThread")
	if !r.allocation(&s.allocation, e, "weight") || thread.integer("virtual") != 0 { // the count is the carrier's
		return
	}
	if s.firsts == nil {
		s.firsts = map[int64]int{}
	}
	id, all := thread.integer("javaThreadId"), s.allocation.Samples
	if first, ok := s.firsts[id]; !ok || all[len(all)-1].Time < all[first].Time {
		s.firsts[id] = len(all) - 1
	}
}

// capFirstWeights gives a thread's first sample no more than the mean of all the later ones. A weight is what the
// thread has allocated since its last sample, so the first has all from before the recording.
func (s *sampleEvents) capFirstWeights() {
	weights, later := s.allocation.Weights, s.allocation.Total()
	for _, i := range s.firsts {
		later -= weights[i]
	}
	if n := int64(len(weights) - len(s.firsts)); n > 0 {
		for _, i := range s.firsts {
			weights[i] = min(weights[i], later/n)
		}
	}
}

// cpuEvents are the values of async-profiler's "event" that sample by CPU time.
var cpuEvents = []string{"cpu", "itimer", "ctimer", "cpu-clock", "task-clock", "cycles", "cpu-cycles"}

func (r *reader) readProfilerSetting(e event) {
	if !r.chunk.async {
		return
	}
	switch value := e.text("value"); e.text("name") {
	case "event":
		r.samples.event, r.samples.wall = value, false
	case "wall":
		r.samples.wall = !strings.HasPrefix(value, "-")
	}
}

// readExecutionSample keeps only samples of CPU time. async-profiler writes this event for whatever it samples on.
func (r *reader) readExecutionSample(e event) {
	switch s := &r.samples; {
	case !r.chunk.async:
		r.sample(&s.execution, e, "sampledThread")
	case s.event == "wall" || s.wall && e.text("state") != "STATE_DEFAULT":
		s.notCPU = "wall-clock time"
	case s.event != "" && !slices.Contains(cpuEvents, s.event):
		s.notCPU = "the event " + quote(s.event)
	default:
		r.sample(&s.async, e, "sampledThread")
	}
}

func (r *reader) readDebugFlag(e event) {
	switch {
	case e.text("name") != "DebugNonSafepoints":
	case e.integer("value") != 0:
		r.samples.debugFlag = "true"
	case e.text("origin") != "Default":
		r.samples.debugFlag = "false"
	}
}

// debugInfo goes by the flag. Unless that was set, the JVM acts as if it were on once an agent asks to be told of
// compiled methods, as async-profiler does.
func (r *reader) debugInfo() profile.DebugInfo {
	given, _ := r.vm.Flag("DebugNonSafepoints")
	agent := slices.ContainsFunc(r.vm.Args, func(arg string) bool {
		return strings.HasPrefix(arg, "-agentpath:") || strings.HasPrefix(arg, "-agentlib:") && !strings.HasPrefix(arg, "-agentlib:jdwp")
	})
	async := r.process.latest[1] != nil
	switch flag := cmp.Or(given, r.samples.debugFlag); {
	case flag == "true", flag == "" && agent && async:
		return profile.Everywhere
	case flag == "" && (agent || async || r.vm.Name == ""):
		return profile.DebugInfoUnknown
	}
	return profile.AtSafepoints
}

// lastToMissDispatch is the last release on which the recorder was seen to lose the samples in dispatch stubs.
const lastToMissDispatch = 21

// finishProfile returns the profile, or nil if there are no samples.
func (r *reader) finishProfile() *profile.Profile {
	p, s := new(r.profile.Profile), &r.samples
	p.Start, p.DebugInfo = r.origin, r.debugInfo()
	switch {
	case len(s.async.Samples) > 0:
		if p.CPU = s.async; len(s.execution.Samples) > 0 {
			r.notify(source.Info, "Both the JDK and async-profiler took CPU samples. Only async-profiler's are counted.")
		}
	case len(s.execution.Samples) > 0:
		p.CPU, p.MissesDispatch = s.execution, r.vm.Version.Stated && r.vm.Version.Max <= lastToMissDispatch
	default:
		p.CPU, p.Lost = s.cpuTime, s.lost
	}
	if p.Allocations = s.tlab; len(s.allocation.Samples) > 0 {
		s.capFirstWeights()
		p.Allocations = s.allocation
	}
	r.explainSamples(p)
	if len(p.CPU.Samples)+len(p.Allocations.Samples) == 0 {
		return nil
	}
	return p
}

func (r *reader) explainSamples(p *profile.Profile) {
	s := &r.samples
	if s.stackless > 0 {
		r.notify(source.Warning, "The stacks of some samples (%d) are in a part of the recording that is missing, so those are left out.", s.stackless)
	}
	if r.counts["profiler.WallClockSample"] > 0 {
		s.notCPU = "wall-clock time"
	}
	switch none := len(p.CPU.Samples) == 0; {
	case s.notCPU != "" && none:
		r.notify(source.Warning, "async-profiler sampled %s, which is not CPU time, so those samples are left out. Record with -e cpu.", s.notCPU)
	case s.notCPU != "":
		r.notify(source.Info, "The samples of %s are left out. Only those of CPU time are counted.", s.notCPU)
	case none && r.chunk.async:
		r.notify(source.Info, "The recording has no CPU samples. async-profiler takes them with -e cpu.")
	case none && s.stackless == 0:
		r.notify(source.Info, "The recording has no CPU samples. The Flight Recorder takes them with settings=profile, while Java code runs.")
	}
}
