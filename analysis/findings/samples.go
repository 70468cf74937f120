package findings

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/profile"
)

const (
	// Samples alone make something a finding from this share, if they are this many.
	hotShare   = 0.01
	hotSamples = 5
)

// Share is the part of a run's CPU samples that falls on a finding. It says where the time goes, and not how much of
// it a remedy would remove.
type Share struct {
	// Samples counts those of the finding, and Of all those in the time that was asked about.
	Samples, Of int64
	// Counts says where the samples were taken, as "in Parser::next, interpreted".
	Counts string
}

// Fraction returns the share, from 0 to 1.
func (s *Share) Fraction() float64 { return float64(s.Samples) / float64(max(s.Of, 1)) }

// samples is the CPU samples within a scope's time.
type samples struct {
	*profile.Selection
	// first and last are the times of the samples, or Unknown.
	first, last time.Duration
	// lives holds the compiled methods by their nameKey.
	lives map[jvm.Method][]*jit.Life
	// slow holds, by nameKey, the samples that ran in the interpreter or in C1's code.
	slow map[jvm.Method][]slowSamples
	// ran holds the code that any sample ran in.
	ran map[*jit.Compilation]bool
	callSamples
}

type slowSamples struct {
	method *jvm.Method
	n      int64
}

// newSamples returns nil where the scope has none.
func newSamples(s *scope) *samples {
	if s.Profile == nil {
		return nil
	}
	m := &samples{Selection: s.Profile.Select(profile.Scope{From: s.From, To: s.To}), first: jit.Unknown, last: jit.Unknown,
		lives: map[jvm.Method][]*jit.Life{}, slow: map[jvm.Method][]slowSamples{}, ran: map[*jit.Compilation]bool{}}
	if m.Total == 0 {
		return nil
	}
	for _, sample := range s.Profile.CPU.Samples {
		if s.Profile.Timed() && s.covers(sample.Time) {
			if m.last = max(m.last, sample.Time); m.first == jit.Unknown || sample.Time < m.first {
				m.first = sample.Time
			}
		}
	}
	for _, life := range s.lives {
		if life.Method != nil {
			m.lives[nameKey(life.Method)] = append(m.lives[nameKey(life.Method)], life)
		}
	}
	for stack, n := range m.Stacks() {
		if running, _ := m.running(stack); len(running) > 0 {
			root := m.frame(running[len(running)-1])
			if m.ran[root.Code] = true; isUnoptimized(root) {
				m.slow[nameKey(root.Method)] = append(m.slow[nameKey(root.Method)], slowSamples{root.Method, n})
			}
		}
	}
	m.tallyCalls(s)
	return m
}

func (m *samples) frame(i int32) *profile.Frame { return &m.Profile.Frames[i] }

// running parts a stack into the frames of the code that was running, which are a method and those inlined in it, and
// their callers. Both are innermost first.
func (m *samples) running(stack *profile.Stack) (running, callers []int32) {
	n := 1 + slices.IndexFunc(stack.Frames, func(i int32) bool { return m.frame(i).Mode != profile.Inlined })
	return stack.Frames[:n], stack.Frames[n:]
}

// roots returns for each stack the frame of the Java method whose code was running, or nil.
func (m *samples) roots() []*profile.Frame {
	roots := make([]*profile.Frame, len(m.Profile.Stacks))
	for i := range roots {
		if running, _ := m.running(&m.Profile.Stacks[i]); len(running) > 0 && m.frame(running[0]).Mode < profile.Native {
			roots[i] = m.frame(running[len(running)-1])
		}
	}
	return roots
}

// isUnoptimized reports whether a frame is known to have run in the interpreter or in C1's code.
func isUnoptimized(f *profile.Frame) bool {
	return f.Mode == profile.Interpreted || f.Mode == profile.CompiledByC1 || f.Code != nil && !f.Code.Optimized()
}

// nameKey is what a method's names in a profile and in a log always share.
func nameKey(m *jvm.Method) jvm.Method {
	class, _, _ := strings.Cut(m.Class, "/")
	return jvm.Method{Class: class, Name: m.Name}
}

// isSampledAs reports whether a method of a log is one of a profile.
func isSampledAs(logged, sampled *jvm.Method) bool {
	return logged != nil && nameKey(logged) == nameKey(sampled) &&
		(logged.Descriptor == sampled.Descriptor || logged.Descriptor == "" || sampled.Descriptor == "")
}

// lifeOf returns what the compilers did with a method, or nil. Of hidden classes with one name, it prefers the very one.
func (m *samples) lifeOf(method *jvm.Method) (found *jit.Life) {
	for _, life := range m.lives[nameKey(method)] {
		if isSampledAs(life.Method, method) && (found == nil || life.Method.Class == method.Class) {
			found = life
		}
	}
	return found
}

// isHot reports whether so many samples make a finding by themselves.
func (m *samples) isHot(n int64) bool { return m != nil && n >= hotSamples && m.Share(n) >= hotShare }

// areEnough reports whether a lack of samples shows that something takes little time.
func (m *samples) areEnough() bool { return m != nil && m.Samples >= profile.MinSamples }

// weigh gives a case its share, and ranks it by that. A case keeps the points of unseen, for a cost that no sample
// shows. Too few samples can only raise a case.
func (m *samples) weigh(c candidate, n int64, counts string, unseen float64) candidate {
	if m == nil {
		return c
	}
	c.Share = &Share{Samples: n, Of: m.Total, Counts: counts}
	switch {
	case m.areEnough():
		c.cost = max(shareCost(m.Share(n)), unseen) + c.cost*tieBreak
	case n >= hotSamples:
		c.cost = max(shareCost(m.Share(n)), c.cost)
	}
	return c
}

// weighSlow weighs a case by the samples in which some methods ran without optimized code.
func (m *samples) weighSlow(c candidate, unseen float64, methods ...*jvm.Method) candidate {
	if m == nil {
		return c
	}
	methods = slices.DeleteFunc(methods, func(method *jvm.Method) bool { return method == nil })
	distinct := lists.GroupBy(methods, func(method *jvm.Method) jvm.Method { return *method })
	if len(distinct) == 0 {
		return c
	}
	var n int64
	for _, alike := range lists.GroupBy(methods, nameKey) {
		for _, slow := range m.slow[nameKey(alike[0])] {
			if slices.ContainsFunc(alike, func(method *jvm.Method) bool { return isSampledAs(method, slow.method) }) {
				n += slow.n
			}
		}
	}
	who := methods[0].Short() + " itself"
	if len(distinct) > 1 {
		who = "these " + number(len(distinct)) + " methods themselves"
	}
	return m.weigh(c, n, "in "+who+", in the interpreter or in C1's code", unseen)
}

// ranking says what the order of the findings rests on.
func (m *samples) ranking() string {
	if !m.areEnough() {
		return ""
	}
	span := ""
	if m.first != jit.Unknown {
		span = fmt.Sprintf(", taken from %.1f s to %.1f s", m.first.Seconds(), m.last.Seconds())
	}
	return fmt.Sprintf("Ranked by %s CPU samples%s. A share says where the time goes, not how much of it a remedy would remove.",
		number(int(m.Samples)), span)
}

// sampleGap gives the reasons not to trust the samples of a scope.
func sampleGap(s *scope) string {
	switch {
	case s.Profile == nil:
		return ""
	case s.samples == nil:
		return "There are no CPU samples to go by, so the findings are ranked by estimate."
	case !s.samples.areEnough():
		return sentences(append(s.samples.Doubts(), "No finding about the program is ranked lower for a lack of samples.")...)
	}
	return sentences(s.samples.Doubts()...)
}

// sampleEvidence leads to a sample with some stack.
func sampleEvidence(label string, stack *profile.Stack, code *jit.Compilation) Evidence {
	return Evidence{Label: label, At: stack.At, Compilation: code}
}

// sampleCount returns "1 sample" or "1,200 samples".
func sampleCount(n int64) string {
	if n == 1 {
		return "1 sample"
	}
	return number(int(n)) + " samples"
}
