package cli

import (
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/words"
)

// callCSV has the names that treeWriter gives the same facts in JSON.
type callCSV struct {
	Run int  `json:"run"`
	ID  *int `json:"id"`
	methodJSON
	Tier      *int   `json:"tier"`
	Compiler  string `json:"compiler"`
	OSR       bool   `json:"osr"`
	Uncertain bool   `json:"uncertain"`
	// Depth is 1 for a call in the compiled method, which is then the Caller.
	Depth  int     `json:"depth"`
	Caller *string `json:"caller"`
	Call   struct {
		BCI *int32 `json:"bci"`
		methodJSON
		Outcome        string `json:"outcome"`
		Late           *bool  `json:"late"`
		Reason         string `json:"reason"`
		Size           *int32 `json:"size"`
		CodeSize       *int32 `json:"codeSize"`
		Count          *int32 `json:"count"`
		Total          *int   `json:"profile.total"`
		Receiver       string `json:"profile.receiver"`
		ParentInferred bool   `json:"parentInferred"`
		samplesJSON
	} `json:"call"`
	Evidence *evidenceJSON `json:"evidence"`
}

// callRows returns the calls of a tree, each before those in its body.
func callRows(c compilation) (rows []callCSV) {
	shown, _ := c.calls()
	callers, shares := []*jvm.Method{c.Method}, c.callShares()
	for _, at := range shown {
		row, call := callCSV{
			Run: c.run.Index, ID: numberOrNull(c.ID), methodJSON: newMethodJSON(c.Method), Tier: numberOrNull(c.Tier), Compiler: c.Compiler.String(),
			OSR: c.OSR, Uncertain: c.Tree.Uncertain != "", Depth: at.Depth + 1, Caller: newMethodJSON(callers[at.Depth]).Method,
		}, at.Call
		callers = append(callers[:at.Depth+1], call.Callee)
		cells := &row.Call
		cells.BCI, cells.methodJSON, cells.ParentInferred = numberOrNull(call.BCI), newMethodJSON(call.Callee), call.ParentInferred
		cells.Outcome, cells.Reason = call.Outcome.String(), call.Reason()
		cells.Size, cells.CodeSize, cells.Count = numberOrNull(call.Size), nullIf(call.CodeSize, 0), numberOrNull(call.Count)
		if call.Late != jit.LatenessUnknown {
			cells.Late = new(call.Late == jit.Late)
		}
		if call.Profile != nil {
			receiver, _ := words.OwnReceiver(call)
			cells.Total, cells.Receiver = numberOrNull(call.Profile.Total), receiver.Class
		}
		if shares != nil {
			cells.samplesJSON = newSamplesJSON(shares.Call(call))
		}
		if n := len(call.Decisions); n > 0 {
			row.Evidence = newEvidenceJSON(call.Decisions[n-1].At)
		}
		rows = append(rows, row)
	}
	return rows
}
