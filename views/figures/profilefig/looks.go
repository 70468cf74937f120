package profilefig

import (
	"cmp"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/words"
)

// looks gives each way a colour, and an outline that says the same. Only inlined frames are round.
var looks = [...]struct {
	word string
	diagram.Style
}{
	profile.WayUnknown:         {"mode unknown", diagram.Style{Shape: diagram.Square, Stroke: diagram.Dotted}},
	profile.InInterpreter:      {"interpreted", diagram.Style{Tone: diagram.Caution, Fill: diagram.Deep, Shape: diagram.Square, Stroke: diagram.Dashed}},
	profile.InC1:               {"C1", diagram.Style{Tone: diagram.Routine, Fill: diagram.Deep, Shape: diagram.Chamfered, Stroke: diagram.NoStroke}},
	profile.InlinedInC1:        {"inlined in C1", diagram.Style{Tone: diagram.Routine, Shape: diagram.Rounded, Stroke: diagram.Dotted}},
	profile.InOptimized:        {"C2", diagram.Style{Tone: diagram.Accent, Fill: diagram.Deep, Shape: diagram.Square, Stroke: diagram.NoStroke}},
	profile.InlinedInOptimized: {"inlined in C2", diagram.Style{Tone: diagram.Good, Fill: diagram.Deep, Shape: diagram.Rounded}},
	profile.InCompiled:         {"compiled", diagram.Style{Tone: diagram.Accent, Shape: diagram.Square}},
	profile.InlinedInCompiled:  {"inlined", diagram.Style{Tone: diagram.Good, Shape: diagram.Rounded}},
	profile.OutsideJava:        {"native", diagram.Style{Tone: diagram.Special, Fill: diagram.Hollow, Shape: diagram.Chamfered}},
}

// The looks of what is no frame, and of the line that marks a real call.
var (
	groupStyle    = diagram.Style{Shape: diagram.Square}
	gapStyle      = diagram.Style{Tone: diagram.Routine, Fill: diagram.Hollow, Shape: diagram.Square, Stroke: diagram.Dotted}
	optimizedCall = diagram.Style{Tone: diagram.Trouble, Stroke: diagram.Thick}
	otherCall     = diagram.Style{Tone: diagram.Routine}
)

// Tone returns the colour of a way.
func Tone(way profile.Way) diagram.Tone { return looks[way].Tone }

// Wording puts the ways and weights of one selection into words.
type Wording struct {
	*profile.Selection
	// Optimizer names the compiler of the optimized code.
	Optimizer string
}

// WordingOf returns the wording for a selection.
func WordingOf(s *profile.Selection) Wording {
	for i := range s.Profile.Frames {
		if code := s.Profile.Frames[i].Code; code != nil && code.Compiler == jit.JVMCI {
			return Wording{s, code.Compiler.String()}
		}
	}
	return Wording{s, jit.C2.String()}
}

// Way returns "interpreted" or "inlined in C2".
func (w Wording) Way(way profile.Way) string {
	word := strings.Replace(looks[way].word, "C2", w.Optimizer, 1)
	switch {
	case w.Profile.MarksInlining:
	case way.Inlined():
		word += " (inferred)"
	case way == profile.InCompiled:
		word += " or inlined"
	}
	return word
}

// Percent returns a weight's share of the selection.
func (w Wording) Percent(weight int64) string { return words.SampleShare(weight, w.Total) }

// Amount returns "112 samples" or "3.2 MB".
func (w Wording) Amount(weight int64) string {
	if w.Scope.Allocations {
		return words.Bytes(weight)
	}
	return words.Count(weight, "sample")
}

// Weight returns "7.0% (112)" or "7.0% (3.2 MB)".
func (w Wording) Weight(weight int64) string {
	if weight == 0 {
		return "no samples"
	}
	if w.Scope.Allocations {
		return w.Percent(weight) + " (" + w.Amount(weight) + ")"
	}
	return w.Percent(weight) + " (" + words.Number(weight) + ")"
}

// Extent says which samples the selection has: "1,600 samples · from 1.000 s · thread main".
func (w Wording) Extent() string {
	text := w.Amount(w.Total)
	if w.Scope.Allocations {
		text = "about " + text + ", from " + words.Count(w.Samples, "sample")
	}
	if w.Scope.From > 0 && w.Profile.Timed() {
		text += " · from " + words.Uptime(w.Scope.From)
	}
	if w.Scope.To > 0 && w.Profile.Timed() {
		text += " · up to " + words.Uptime(w.Scope.To)
	}
	if w.Scope.Thread != "" {
		text += " · thread " + w.Scope.Thread
	}
	return text
}

// Names returns the ways to name a label: with its package, without, and as short as can be.
func Names(label profile.Label) [3]string {
	name := "all"
	switch m := label.Method; label.Kind {
	case profile.MethodLabel:
		switch {
		case m.Class == "":
			name = m.Name
		case m.Name == "<init>": // known by its class
			return [3]string{words.FullJavaName(m), m.Short(), jvm.ShortClass(m.Class) + "()"}
		default:
			return [3]string{words.FullJavaName(m), m.Short(), m.Brief()}
		}
	case profile.ClassLabel:
		short := words.ShortClass(label.Name)
		if strings.HasPrefix(label.Name, "[") {
			return [3]string{"new " + short, "new " + short, short}
		}
		return [3]string{"new " + label.Name, "new " + short, short}
	case profile.ThreadLabel:
		name = cmp.Or(label.Name, "unnamed")
		return [3]string{"thread " + name, "thread " + name, name}
	case profile.TruncatedLabel:
		return [3]string{"truncated stacks", "truncated stacks", "truncated"}
	case profile.NoStackLabel:
		name = "no stack"
	case profile.RootLabel:
	}
	return [3]string{name, name, name}
}
