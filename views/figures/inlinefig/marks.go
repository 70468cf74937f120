package inlinefig

import (
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

// Marks is what happened at a call, or elsewhere in the bytecode of the method that it inlines.
type Marks struct {
	Fired []jit.TrapSite
	Noted []jit.Annotation
}

// MarksOf hands a compilation's fired traps and annotations to the boxes of its tree. What can't be placed goes to
// the root.
func MarksOf(c *jit.Compilation) (map[diagram.Key]Marks, error) {
	all := map[diagram.Key]Marks{}
	keyOf := func(frames []jit.Frame) diagram.Key {
		path, ok := c.LocateCall(frames)
		if !ok {
			return figures.RootKey
		}
		return CallKey(path)
	}
	for _, site := range c.TrapSites() {
		key := keyOf(site.Frames)
		all[key] = Marks{Fired: append(all[key].Fired, site)}
	}
	if c.Annotations == nil {
		return all, nil
	}
	annotations, err := c.Annotations()
	for _, annotation := range annotations {
		key := keyOf(annotation.Frames)
		all[key] = Marks{all[key].Fired, append(all[key].Noted, annotation)}
	}
	return all, err
}

// facts returns what a box says of its marks. Planted traps and branches are everywhere, and left to the inspector.
func (m Marks) facts() (facts []diagram.Span) {
	for _, site := range m.Fired[:min(2, len(m.Fired))] {
		facts = append(facts, diagram.Span{Text: "! trap " + site.Reason + " ×" + words.Number(site.Count), Tone: diagram.Trouble, Bold: true})
	}
	var counts [jit.EliminatedLock + 1]int
	for _, annotation := range m.Noted {
		counts[annotation.Kind]++
	}
	if n := counts[jit.EliminatedAllocation]; n > 0 {
		facts = append(facts, diagram.Span{Text: words.Count(n, "allocation") + " eliminated", Tone: diagram.Good})
	}
	if n := counts[jit.EliminatedLock]; n > 0 {
		facts = append(facts, diagram.Span{Text: words.Count(n, "lock") + " eliminated", Tone: diagram.Good})
	}
	return facts
}
