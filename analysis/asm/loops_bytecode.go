package asm

import "slices"

// placeInBytecode finds the innermost loop of the bytecode that holds what a loop's instructions name, from the method
// of a scope outwards. It returns false if that comes to a method whose class file is missing or is another version.
func (n *loopNest) placeInBytecode(scope []Frame, e scopeEvidence) (head []Frame, known bool) {
	all := e.all()
	for ; len(scope) > 0; scope = scope[1:] {
		loops, ok := n.library.Loops(scope[0].Method, scope[0].BCI, scope[0].Line)
		if !ok || scope[0].Line <= 0 {
			return nil, false
		}
		polled := slices.ContainsFunc(e.polls, func(i int) bool { return len(n.Instructions[i].Scope) == len(scope) })
		for _, loop := range loops {
			outside := func(instructions []int) (count int) {
				for _, i := range instructions {
					if at := outerPart(n.Instructions[i].Scope, len(scope)); !sameFrame(at, scope) || at[0].BCI < loop.First || at[0].BCI > loop.Last {
						count++
					}
				}
				return count
			}
			// A few of the other scopes stray: those of the traps at its exits, and of code that C2 moved.
			if outside(e.safepoints) == 0 && (polled || 4*outside(all) <= len(all)) {
				head = slices.Clone(scope)
				head[0].BCI, head[0].Line = loop.Head.BCI, loop.Head.Line
				return head, true
			}
		}
	}
	return nil, true
}
