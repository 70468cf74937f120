package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/codereport"
	"github.com/hotlens/hotlens/views/words"
)

func newCodeLoopsCommand(env Env) *cobra.Command {
	c := &listingsCommand{command: newCommand(env, &cobra.Command{
		Use:   "loops FILE...",
		Short: "List the loops of compiled code, with their vectors, unrolling, range checks and calls",
		Example: `  java -XX:CompileCommand=print,App::sum App | hotlens code loops -
  hotlens code loops jit.log app.jar --method App::sum --json`,
	})}
	c.writesData()
	c.choosesListings()
	return c.readsFiles(func() error {
		found, err := c.find()
		switch {
		case err != nil:
			return err
		case c.asData():
			return c.writeLoops(found)
		}
		return c.printLoops(found)
	})
}

func (c *command) writeLoops(found []listing) error {
	var rows []loopJSON
	for _, l := range found {
		code, err := c.loadCode(l.Listing)
		if err != nil {
			return err
		}
		for _, loop := range code.Loops(c.workspace.Library) {
			rows = append(rows, newLoopJSON(l, code, &loop))
		}
	}
	return c.writeLists(newList("loops", rows, asIs))
}

func (c *command) printLoops(found []listing) error {
	var last listing
	without, cut, roughLines := 0, 0, false
	for _, l := range found {
		code, err := c.loadCode(l.Listing)
		if err != nil {
			return err
		}
		loops := code.Loops(c.workspace.Library)
		if len(loops) == 0 {
			if without++; code.Cut || slices.ContainsFunc(code.Instructions, func(in asm.Instruction) bool { return in.Undecoded }) {
				cut++
			}
			continue
		}
		c.nameRun(l, last)
		c.show(append(codereport.LoopTable(code, loops), report.Gap())...)
		last = l
		roughLines = roughLines || slices.ContainsFunc(loops, func(l asm.Loop) bool { return l.ScopeBasis == asm.FromBody || l.ScopeBasis == asm.FromBackEdge })
	}
	if without > 0 {
		text := "No loop in " + words.CountOf(without, len(found), "listing") + "."
		if cut > 0 {
			text += " In " + words.Number(cut) + " of those, some code is missing or not decoded."
		}
		c.show(report.Code(text))
	}
	if without < len(found) {
		c.show(report.Code(codereport.LoopsInferred).Toned(diagram.Routine))
	}
	if roughLines && c.workspace.Library.Empty() {
		c.show(report.Code("A line can be one of the loop's body. For the line of its head, name the class files too.").Toned(diagram.Routine))
	}
	return nil
}

type loopJSON struct {
	Run int  `json:"run"`
	ID  *int `json:"id"`
	methodJSON
	Tier        *int    `json:"tier"`
	Compiler    *string `json:"compiler"`
	OSR         *bool   `json:"osr"`
	Line        *int    `json:"line"`
	Depth       int     `json:"depth"`
	Role        *string `json:"role"`
	VectorBytes *int    `json:"vectorBytes"`
	Unroll      *int    `json:"unroll"`
	RangeChecks *int    `json:"rangeChecks"`
	Calls       *int    `json:"calls"`

	Callees    []string      `json:"callees"`
	SlowCalls  int           `json:"slowCalls"`
	Vectorized *bool         `json:"vectorized"`
	Stride     *int          `json:"stride"`
	Innermost  bool          `json:"innermost"`
	Intrinsic  bool          `json:"intrinsic"`
	StripMined bool          `json:"stripMined"`
	LongNest   bool          `json:"longNest"`
	Versions   *int          `json:"versions"`
	LineMethod *string       `json:"lineMethod"`
	LineFrom   *string       `json:"lineFrom"`
	Scope      []scopeJSON   `json:"scope"`
	Inferred   []string      `json:"inferred"`
	Block      string        `json:"block"`
	Address    string        `json:"address"`
	Cut        bool          `json:"cut"`
	Evidence   *evidenceJSON `json:"evidence"`
}

func newLoopJSON(l listing, code *asm.Code, loop *asm.Loop) loopJSON {
	head := &code.Instructions[loop.Entry]
	j := loopJSON{
		Run: l.run.Index, ID: numberOrNull(l.ID), methodJSON: newMethodJSON(l.Method), Tier: numberOrNull(l.Tier),
		Compiler: textOrNull(l.Compiler.String()), Depth: loop.Depth, Role: textOrNull(loop.Role.String()),
		VectorBytes: numberOrNull(loop.VectorBytes), Unroll: numberOrNull(loop.Unroll),
		Callees: codereport.Callees(code, loop.Calls), SlowCalls: len(loop.SlowCalls), Stride: nullIf(loop.Stride, 0),
		Innermost: loop.Innermost, Intrinsic: loop.Intrinsic, StripMined: loop.StripMined, LongNest: loop.LongNest, Versions: nullIf(loop.Versions, 0),
		LineFrom: textOrNull(loop.ScopeBasis.String()), Scope: lists.Map(loop.Scope, newScopeJSON), Inferred: []string{},
		Block: code.Blocks[loop.Head].Name, Address: words.Address(head.Address), Cut: code.Cut, Evidence: newEvidenceJSON(head.At),
	}
	if l.Region == nil {
		j.OSR = &l.OSR
	}
	if loop.Scope != nil {
		j.Line, j.LineMethod = j.Scope[0].Line, j.Scope[0].Method
	}
	if loop.Vectorized() || loop.VectorBytes == 0 {
		j.Vectorized = new(loop.Vectorized())
	}
	if loop.ShowsRangeChecks() {
		j.RangeChecks = new(len(loop.RangeChecks))
	}
	if !loop.Undecoded {
		j.Calls = new(len(loop.Calls))
	}
	for key, inferred := range map[string]bool{
		"line": j.Line != nil, "role": j.Role != nil, "unroll": j.Unroll != nil, "intrinsic": j.Intrinsic, "vectorBytes": loop.Scalable && j.VectorBytes != nil,
	} {
		if inferred {
			j.Inferred = append(j.Inferred, key)
		}
	}
	slices.Sort(j.Inferred)
	return j
}
