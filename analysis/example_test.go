package analysis_test

import (
	"context"
	"fmt"

	"github.com/hotlens/hotlens/analysis"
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
