package classes

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// Loop is a loop of a method's bytecode, as its backward branches show it.
type Loop struct {
	// First and Last are the bcis that bound it, and Head is the bytecode at which it is entered.
	First, Last int
	Head        Instruction
}

// Loops returns a method's loops, each before those around it. A listing names neither an inlined method's descriptor
// nor its size, so this goes by a bci and its line. It returns false unless just one overload has those.
func (l *Library) Loops(m jvm.Method, bci, line int) ([]Loop, bool) {
	for _, e := range l.classFiles(m.Class) {
		class, err := load(l, e, parseClass)
		if err != nil || class.Name != m.Class {
			continue
		}
		var fitting []*Method
		for _, named := range methodsNamed(class, m) {
			if own, _ := class.OwnLine(named.Line(bci)); own != line {
				continue
			}
			if method, err := newMethod(e, class, named); err == nil && method.At(bci) != nil {
				fitting = append(fitting, method)
			}
		}
		if len(fitting) == 1 {
			return fitting[0].loops(), true
		}
	}
	return nil, false
}

func (m *Method) loops() []Loop {
	last := map[int]int{}
	for _, in := range m.Code {
		if to := in.Targets(); len(to) == 1 && to[0] <= in.BCI {
			last[to[0]] = in.BCI
		}
	}
	var loops []Loop
	for i, in := range slices.Backward(m.Code) {
		end, ok := last[in.BCI]
		if !ok {
			continue
		}
		loop := Loop{First: in.BCI, Last: end, Head: in}
		// javac sends the exit of a loop that ends another straight to the outer head, from above the inner back edge.
		for _, inner := range slices.Backward(loops) {
			if inner.First <= loop.Last {
				loop.Last = max(loop.Last, inner.Last)
			}
		}
		// ecj puts the test at the bottom, and jumps to it.
		if i > 0 && m.Code[i-1].Mnemonic == "goto" && m.At(end).Mnemonic != "goto" {
			if to := m.Code[i-1].Targets(); len(to) == 1 && in.BCI < to[0] && to[0] <= end && m.At(to[0]) != nil {
				loop.Head = *m.At(to[0])
			}
		}
		loops = append(loops, loop)
	}
	return loops
}

// Targets returns the bcis that a goto, an if or a switch leads to. Its operands read "28" or "1: 28, default: 34".
func (in Instruction) Targets() (targets []int) {
	if !lists.HasPrefix(in.Mnemonic, "if", "goto", "tableswitch", "lookupswitch") {
		return nil
	}
	for choice := range strings.SplitSeq(in.Operands, ", ") {
		if target, err := strconv.Atoi(choice[strings.LastIndexByte(choice, ' ')+1:]); err == nil {
			targets = append(targets, target)
		}
	}
	return targets
}
