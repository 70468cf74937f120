package analysis_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/ir"
)

func ExampleLoad() {
	workspace, err := analysis.Load(context.Background(), analysis.Paths("../testdata/cases/plain.txt"), analysis.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer func() { _ = workspace.Close() }()

	for _, c := range workspace.Runs[0].JIT.Compilations {
		fmt.Println(c.Method, "at tier", c.Tier)
		for path, call := range c.Tree.All() {
			fmt.Printf("%*s%s %s: %s (%s)\n", 2*len(path), "", call.Callee.Short(), call.Outcome, call.Reason(), call.Final().At)
		}
	}
	// Output:
	// kiln.Kiln::fire at tier 3
	//   Kiln::bulky failed: callee is too large (plain.txt:2)
	// kiln.Kiln::fire at tier 4
	//   Kiln::bulky inlined: inline (hot) (plain.txt:5)
	//     Kiln::mix inlined: inline (hot) (plain.txt:6)
}

// mustLoad loads files under testdata. The caller closes the workspace.
func mustLoad(names ...string) *analysis.Workspace {
	var inputs []analysis.Input
	for _, name := range names {
		inputs = append(inputs, analysis.Input{Path: "../testdata/" + name})
	}
	return must(analysis.Load(context.Background(), inputs, analysis.Options{}))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A method's life is all its compilations, and findings rank what went wrong in them.
func Example_livesAndFindings() {
	workspace := mustLoad("cases/trap-storm.log")
	defer func() { _ = workspace.Close() }()
	run := workspace.Runs[0]

	for _, life := range run.JIT.Lives() {
		if life.Deopts > 0 {
			fmt.Printf("%s: %d versions, %d deoptimizations, %d traps\n", life.Method.Short(), len(life.Versions), life.Deopts, life.Traps)
		}
	}
	top := findings.Find(run)[0]
	fmt.Println(top.Kind, "in", top.Method.Short())
	// Output:
	// Storm::vent: 4 versions, 3 deoptimizations, 28 traps
	// trap-storm in Storm::vent
}

// An archived constant-pool entry leads to an asset of the cache's map.
func Example_aotLinks() {
	workspace := mustLoad("cases/aot-one-step")
	defer func() { _ = workspace.Close() }()
	cache := workspace.Runs[0].AOT

	for _, pool := range cache.Pools {
		for _, slot := range pool.Slots {
			if slot.Kind == aot.MethodEntry && slot.State == aot.Archived && slot.Target != aot.NoAsset {
				fmt.Printf("%s #%d: %s at %#x\n", pool.Holder, slot.Index, slot.Kind, cache.Map.Assets[slot.Target].Address)
			}
		}
	}
	// Output:
	// kiln.Kiln #7: method at 0x8002b0928
	// kiln.Kiln #28: method at 0x8002b75a8
	// kiln.Kiln #31: method at 0x8002b74e8
}

// A graph stays in its file until its phase is loaded.
func Example_graphSearch() {
	workspace := mustLoad("cases/graph-cut.xml")
	defer func() { _ = workspace.Close() }()

	phase := workspace.Runs[0].Graphs[0].Phases[0]
	graph := must(phase.Load(context.Background()))
	for _, hit := range graph.Find(ir.ByDump("Parm*int")) {
		fmt.Println(phase.Name, "has", graph.Nodes[hit].Name, graph.Nodes[hit].Idx)
	}
	// Output:
	// After Parsing has Parm 10
}

// Listings are normalised before they are compared, so that addresses don't count.
func Example_codeComparison() {
	workspace := mustLoad("cases/machcode-a.txt", "cases/machcode-b.txt")
	defer func() { _ = workspace.Close() }()

	first := asm.Normalize(must(workspace.Runs[0].Listings[0].Load(context.Background())))
	for _, listing := range workspace.Runs[1].Listings {
		other := asm.Normalize(must(listing.Load(context.Background())))
		fmt.Println(listing.Method.Short(), "matches:", asm.Compare(first, other).CodeMatches)
	}
	// Output:
	// Kiln::coat matches: true
	// Kiln::coat matches: false
}
