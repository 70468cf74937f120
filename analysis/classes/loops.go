package classes

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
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
		if to, ok := in.target(); ok && to <= in.BCI {
			last[to] = in.BCI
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
			if to, _ := m.Code[i-1].target(); in.BCI < to && to <= end && m.At(to) != nil {
				loop.Head = *m.At(to)
			}
		}
		loops = append(loops, loop)
	}
	return loops
}

// target returns the bci that a goto or an if leads to.
func (in Instruction) target() (int, bool) {
	if !strings.HasPrefix(in.Mnemonic, "goto") && !strings.HasPrefix(in.Mnemonic, "if") {
		return 0, false
	}
	to, err := strconv.Atoi(in.Operands)
	return to, err == nil
}
