package cli

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/profile"
)

type hotMethodsJSON struct {
	Samples int64 `json:"samples"`
	// Unit is that of the weights: "samples" or "bytes".
	Unit    string           `json:"unit"`
	Runs    []sampledRunJSON `json:"runs"`
	Methods []hotMethodJSON  `json:"methods"`
	Calls   []hotCallJSON    `json:"calls,omitempty"`
}

type sampledRunJSON struct {
	Run     int      `json:"run"`
	Samples int64    `json:"samples"`
	Total   int64    `json:"total"`
	Doubts  []string `json:"doubts"`
}

type hotMethodJSON struct {
	Run         int     `json:"run"`
	Method      string  `json:"method"`
	Descriptor  *string `json:"descriptor"`
	Self        int64   `json:"self"`
	Total       int64   `json:"total"`
	Interpreted *int64  `json:"interpreted"`
	Inlined     *int64  `json:"inlined"`
}

func newHotMethodsJSON(found []sampledRun, methods []hotMethodJSON, calls []hotCallJSON, scope profile.Scope) hotMethodsJSON {
	result := hotMethodsJSON{Unit: "samples", Calls: calls, Methods: append([]hotMethodJSON{}, methods...), Runs: lists.Map(found, func(s sampledRun) sampledRunJSON {
		return sampledRunJSON{s.run.Index, s.Samples, s.Total, append([]string{}, s.Doubts()...)}
	})}
	if scope.Allocations {
		result.Unit = "bytes"
	}
	for _, s := range found {
		result.Samples += s.Samples
	}
	return result
}

// methods returns the matching methods of all the runs, with the most self first.
func (c *profileCommand) methods(found []sampledRun) (all []hotMethodJSON) {
	for _, s := range found {
		frames := s.Profile.Frames
		knowsModes := slices.ContainsFunc(frames, func(f profile.Frame) bool { return f.Mode == profile.Interpreted || f.Mode.InCompiledCode() })
		knowsInlining := s.Profile.MarksInlining || slices.ContainsFunc(frames, func(f profile.Frame) bool { return f.Located })
		for _, m := range s.Methods() {
			if !c.matches(m.Method) {
				continue
			}
			row := hotMethodJSON{Run: s.run.Index, Method: m.Method.String(), Descriptor: textOrNull(m.Method.Descriptor), Self: m.Self, Total: m.Total}
			if knowsModes {
				row.Interpreted = new(m.Interpreted)
			}
			if knowsInlining {
				row.Inlined = new(m.Inlined)
			}
			all = append(all, row)
		}
	}
	slices.SortStableFunc(all, func(a, b hotMethodJSON) int { return cmp.Compare(b.Self, a.Self) })
	return all
}

type hotCallJSON struct {
	Run    int    `json:"run"`
	Caller string `json:"caller"`
	BCI    *int32 `json:"bci"`
	Line   *int32 `json:"line"`
	Callee string `json:"callee"`
	Own    int64  `json:"own"`
	Total  int64  `json:"total"`
	Reason string `json:"reason"`
}

// hotCalls returns the matching calls of all the runs, with the most own time first.
func (c *profileCommand) hotCalls(found []sampledRun) (all []hotCallJSON) {
	for _, s := range found {
		for _, call := range c.matching(s).Calls {
			caller := call.Outcome.Arc.Caller
			all = append(all, hotCallJSON{s.run.Index, caller.Method.String(), numberOrNull(caller.BCI), numberOrNull(caller.Line),
				call.Callee.String(), call.Own, call.Total, call.Reason()})
		}
	}
	slices.SortStableFunc(all, func(a, b hotCallJSON) int { return cmp.Compare(b.Own, a.Own) })
	return all
}
