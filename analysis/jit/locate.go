package jit

import "slices"

// Locate returns the path of the inlined method that holds a chain's innermost frame, which is empty for the compiled
// method itself. A chain of one frame, as -Xlog gives, is found only if its method occurs once in the tree.
func (c *Compilation) Locate(frames []Frame) (body Path, ok bool) {
	if len(frames) == 0 || c.Tree == nil {
		return nil, false
	}
	if outermost := frames[len(frames)-1].Method; len(frames) == 1 && outermost != nil && c.Method != nil && !outermost.Same(*c.Method) {
		found := 0
		for path, call := range c.Tree.All() {
			if call.Outcome == Inlined && call.Callee.Same(*outermost) {
				body, found = slices.Clone(path), found+1
			}
		}
		return body, found == 1
	}
	calls := c.Tree.Calls
	for i := len(frames) - 1; i > 0; i-- {
		at, callee := frames[i].BCI, frames[i-1].Method
		atSite := func(call Call) bool { return int(call.BCI) == at && call.Outcome == Inlined }
		index := slices.IndexFunc(calls, func(call Call) bool { return atSite(call) && callee != nil && call.Callee.Same(*callee) })
		if index < 0 {
			// The chain may lack the package or the hidden class's suffix.
			index = slices.IndexFunc(calls, func(call Call) bool { return atSite(call) && (callee == nil || call.Callee.Name == callee.Name) })
		}
		if index < 0 {
			return body, false
		}
		body, calls = append(body, index), calls[index].Calls
	}
	return body, true
}

// LocateCall is Locate, and goes on to the call at the innermost frame's bci if there is one.
func (c *Compilation) LocateCall(frames []Frame) (Path, bool) {
	body, ok := c.Locate(frames)
	if !ok {
		return body, false
	}
	calls := c.Tree.Calls
	if chain := c.Tree.Chain(body); len(chain) > 0 {
		calls = chain[len(chain)-1].Calls
	}
	if i := slices.IndexFunc(calls, func(call Call) bool { return int(call.BCI) == frames[0].BCI }); i >= 0 {
		return append(body, i), true
	}
	return body, true
}

// Frames returns the site's inlining chain, innermost first.
func (s Site) Frames() []Frame {
	var frames []Frame
	caller := s.Compilation.Method
	for _, call := range s.Compilation.Tree.Chain(s.Path) {
		frames, caller = append(frames, Frame{Method: caller, BCI: int(call.BCI)}), call.Callee
	}
	slices.Reverse(frames)
	return frames
}
