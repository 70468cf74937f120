package cli

import (
	"encoding/hex"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/figures/codefig"
	"github.com/hotlens/hotlens/views/words"
)

type listingJSON struct {
	Run int  `json:"run"`
	ID  *int `json:"id"`
	methodJSON
	Tier            *int              `json:"tier"`
	Compiler        *string           `json:"compiler"`
	OSR             *bool             `json:"osr"`
	Form            string            `json:"form"`
	Cut             bool              `json:"cut"`
	Wrapped         bool              `json:"wrapped"`
	Region          *regionJSON       `json:"region"`
	WholeBodyIsTrap bool              `json:"wholeBodyIsTrap"`
	CrashAddress    *string           `json:"crashAddress"`
	Evidence        *evidenceJSON     `json:"evidence"`
	Traps           []codeTrapJSON    `json:"traps"`
	Instructions    []instructionJSON `json:"instructions"`
}

type regionJSON struct {
	Number int       `json:"number"`
	Name   *string   `json:"name"`
	Events []*string `json:"events"`
	sharesJSON
}

// sharesJSON is left out of code that wasn't profiled.
type sharesJSON struct {
	Share  *float64  `json:"share,omitempty"`
	Shares []float64 `json:"shares,omitempty"`
}

func newSharesJSON(shares []float64) sharesJSON {
	if len(shares) == 0 {
		return sharesJSON{}
	}
	return sharesJSON{&shares[0], shares}
}

type instructionJSON struct {
	Address     string      `json:"address"`
	Text        string      `json:"text"`
	Bytes       *string     `json:"bytes"`
	Section     string      `json:"section"`
	Block       *string     `json:"block"`
	Target      *string     `json:"target"`
	Undecoded   bool        `json:"undecoded"`
	Relocations []string    `json:"relocations"`
	Bytecode    *string     `json:"bytecode"`
	Scope       []scopeJSON `json:"scope"`
	sharesJSON
}

type scopeJSON struct {
	Method *string `json:"method"`
	BCI    *int    `json:"bci"`
	Line   *int    `json:"line"`
}

type codeTrapJSON struct {
	Reason *string `json:"reason"`
	Action *string `json:"action"`
	scopeJSON
	Class      string      `json:"class"`
	Candidates []string    `json:"candidates"`
	PoolIndex  *int        `json:"poolIndex"`
	Address    string      `json:"address"`
	Scope      []scopeJSON `json:"scope"`
}

func newListingJSON(l listing, code *asm.Code, att bool) *listingJSON {
	j := &listingJSON{
		Run: l.run.Index, ID: numberOrNull(l.ID), methodJSON: newMethodJSON(l.Method), Tier: numberOrNull(l.Tier),
		Compiler: textOrNull(l.Compiler.String()), OSR: &l.OSR, Form: l.Form.String(), Cut: code.Cut, Wrapped: l.At.Wrapped(),
		WholeBodyIsTrap: code.WholeBodyIsTrap(), Evidence: newEvidenceJSON(l.At),
		Traps:        lists.Map(code.Traps, func(t asm.Trap) codeTrapJSON { return newCodeTrapJSON(code, t) }),
		Instructions: lists.Map(code.Instructions, func(in asm.Instruction) instructionJSON { return newInstructionJSON(code, &in, att) }),
	}
	if r := l.Region; r != nil {
		j.OSR, j.Region = nil, &regionJSON{r.Number, textOrNull(r.Name), lists.Map(r.Events, textOrNull), newSharesJSON(r.Shares)}
	}
	if i := code.CrashIndex(); i != asm.Unknown {
		j.CrashAddress = &j.Instructions[i].Address
	}
	for _, block := range code.Blocks {
		for i := block.First; i < block.End; i++ {
			j.Instructions[i].Block = &block.Name
		}
	}
	return j
}

func newInstructionJSON(code *asm.Code, in *asm.Instruction, att bool) instructionJSON {
	j := instructionJSON{
		Address: words.Address(in.Address), Text: codefig.InstructionText(in, att), Bytes: textOrNull(hex.EncodeToString(in.Bytes)),
		Section: in.Section.String(), Undecoded: in.Undecoded, Relocations: append([]string{}, in.Relocations...),
		Bytecode: textOrNull(in.Bytecode), Scope: lists.Map(in.Scope, newScopeJSON), sharesJSON: newSharesJSON(in.Shares),
	}
	switch {
	case in.Target != asm.Unknown:
		j.Target = new(words.Address(code.Instructions[in.Target].Address))
	case in.TargetAddress != 0:
		j.Target = new(words.Address(in.TargetAddress))
	}
	return j
}

func newScopeJSON(f asm.Frame) scopeJSON {
	return scopeJSON{new(f.Method.String()), &f.BCI, numberOrNull(f.Line)}
}

func newCodeTrapJSON(code *asm.Code, t asm.Trap) codeTrapJSON {
	j := codeTrapJSON{
		Reason: textOrNull(t.Reason), Action: textOrNull(t.Action), Class: t.Class.String(),
		Candidates: append([]string{}, t.Candidates...), PoolIndex: numberOrNull(t.PoolIndex),
		Address: words.Address(code.Instructions[t.Instruction].Address), Scope: lists.Map(t.Scope, newScopeJSON),
	}
	if len(j.Scope) > 0 {
		j.scopeJSON = j.Scope[0]
	}
	return j
}
