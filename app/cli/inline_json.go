package cli

import (
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/internal/lists"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/words"
)

type compilationJSON struct {
	Run int  `json:"run"`
	ID  *int `json:"id"`
	methodJSON
	Tier            *int          `json:"tier"`
	Compiler        *string       `json:"compiler"`
	OSR             bool          `json:"osr"`
	EntryBCI        *int          `json:"entryBci"`
	Native          bool          `json:"native"`
	Size            *int          `json:"size"`
	CodeSize        *int          `json:"codeSize"`
	State           *string       `json:"state"`
	StateInferred   bool          `json:"stateInferred"`
	Failure         *string       `json:"failure"`
	HasTree         bool          `json:"hasTree"`
	Uncertain       bool          `json:"uncertain"`
	UncertainReason *string       `json:"uncertainReason"`
	Evidence        *evidenceJSON `json:"evidence"`
	codeSamplesJSON
	Calls []callJSON `json:"calls"`
	// HiddenCalls counts those that --depth and --failures leave out.
	HiddenCalls int `json:"hiddenCalls,omitempty"`
	// OmitsCalls is set for C2's trees from a recording, which lack virtual calls and intrinsics.
	OmitsCalls bool `json:"omitsCalls,omitempty"`
	// Eliminated is null where the log can't show any.
	Eliminated    []eliminationJSON `json:"eliminated"`
	EscapeBailout *string           `json:"escapeBailout"`
}

type eliminationJSON struct {
	Kind  string  `json:"kind"`
	Class *string `json:"class"`
	methodJSON
	BCI *int `json:"bci"`
}

func newEliminationJSON(a jit.Annotation) eliminationJSON {
	entry := eliminationJSON{Kind: "allocation", Class: textOrNull(a.Class)}
	if a.Kind == jit.EliminatedLock {
		entry.Kind = "lock"
	}
	if len(a.Frames) > 0 {
		entry.methodJSON, entry.BCI = newMethodJSON(a.Frames[0].Method), numberOrNull(a.Frames[0].BCI)
	}
	return entry
}

type callJSON struct {
	BCI *int32 `json:"bci"`
	methodJSON
	Outcome        string       `json:"outcome"`
	Late           *bool        `json:"late"`
	Reason         *string      `json:"reason"`
	Size           *int32       `json:"size"`
	CodeSize       *int32       `json:"codeSize"`
	Count          *int32       `json:"count"`
	Profile        *profileJSON `json:"profile"`
	ParentInferred bool         `json:"parentInferred"`
	samplesJSON
	Decisions []decisionJSON `json:"decisions"`
	Calls     []callJSON     `json:"calls"`
}

type decisionJSON struct {
	Method   *string       `json:"method"`
	Verdict  string        `json:"verdict"`
	Message  *string       `json:"message"`
	Evidence *evidenceJSON `json:"evidence"`
}

type profileJSON struct {
	Total     *int           `json:"total"`
	Receivers []receiverJSON `json:"receivers"`
	// Receiver is the class that leads to this call's target.
	Receiver *string `json:"receiver"`
}

type receiverJSON struct {
	Class string `json:"class"`
	Count *int   `json:"count"`
}

func newCompilationJSON(c compilation) compilationJSON {
	var tree jit.Tree
	if c.hasTree() {
		tree = *c.Tree
	}
	var eliminated []eliminationJSON
	if c.hasTree() && c.Annotations != nil && c.Compiler != jit.JVMCI {
		eliminated = lists.Map(tree.Eliminated, newEliminationJSON)
	}
	rows, hidden := c.calls()
	return compilationJSON{
		Run: c.run.Index, ID: numberOrNull(c.ID), methodJSON: newMethodJSON(c.Method),
		Tier: numberOrNull(c.Tier), Compiler: textOrNull(c.Compiler.String()),
		OSR: c.OSR, EntryBCI: numberOrNull(c.EntryBCI), Native: c.Native,
		Size: numberOrNull(c.BytecodeSize), CodeSize: numberOrNull(c.CodeSize),
		State: nullIf(c.State.String(), jit.StateUnknown.String()), StateInferred: c.StateInferred, Failure: textOrNull(c.Failure),
		HasTree: c.hasTree(), Uncertain: tree.Uncertain != "", UncertainReason: textOrNull(tree.Uncertain),
		Evidence: newEvidenceJSON(c.At), Calls: c.callsJSON(&rows, 0), HiddenCalls: hidden, OmitsCalls: tree.OmitsCalls,
		codeSamplesJSON: newCodeSamplesJSON(c.options.Shares, c.Compilation),
		Eliminated:      eliminated, EscapeBailout: textOrNull(tree.EscapeBailout),
	}
}

// callsJSON takes the calls of one depth, with those in them, from the start of rows.
func (c compilation) callsJSON(rows *[]inlinefig.Row, depth int) []callJSON {
	calls := []callJSON{}
	for len(*rows) > 0 && (*rows)[0].Depth == depth {
		call := (*rows)[0].Call
		*rows = (*rows)[1:]
		entry := newCallJSON(call)
		if shares := c.options.Shares; shares != nil && shares.Gap(c.Compilation) == profile.NoGap {
			entry.samplesJSON = newSamplesJSON(shares.Call(call))
		}
		entry.Calls = c.callsJSON(rows, depth+1)
		calls = append(calls, entry)
	}
	return calls
}

func newCallJSON(call *jit.Call) callJSON {
	entry := callJSON{
		BCI: numberOrNull(call.BCI), methodJSON: newMethodJSON(call.Callee),
		Outcome: call.Outcome.String(), Reason: textOrNull(call.Reason()),
		Size: numberOrNull(call.Size), CodeSize: nullIf(call.CodeSize, 0), Count: numberOrNull(call.Count), ParentInferred: call.ParentInferred,
		Decisions: lists.Map(call.Decisions, func(d jit.Decision) decisionJSON {
			return decisionJSON{newMethodJSON(d.Callee).Method, d.Verdict.String(), textOrNull(d.Message), newEvidenceJSON(d.At)}
		}),
	}
	if call.Late != jit.LatenessUnknown {
		entry.Late = new(call.Late == jit.Late)
	}
	if profile := call.Profile; profile != nil {
		entry.Profile = &profileJSON{
			Total:     numberOrNull(profile.Total),
			Receivers: lists.Map(profile.Receivers, func(r jit.Receiver) receiverJSON { return receiverJSON{r.Class, numberOrNull(r.Count)} }),
		}
		if receiver, ok := words.OwnReceiver(call); ok {
			entry.Profile.Receiver = &receiver.Class
		}
	}
	return entry
}
