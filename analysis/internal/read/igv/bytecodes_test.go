package igv

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func listed(body *ir.Body) (lines []string) {
	for _, in := range body.Bytecodes {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(in.BCI, " ", in.Mnemonic, " ", in.Operands)))
	}
	return lines
}

func TestSavedBytecodesAreThoseOfTheJVM(t *testing.T) {
	saved := readOne(t, fixture.Path("graph/saved.xml.gz"))
	for i, c := range readOne(t, small).Compilations {
		want, err := c.LoadBody(t.Context())
		got, savedErr := saved.Compilations[i].LoadBody(t.Context())
		if err := errors.Join(err, savedErr); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(listed(want), listed(got)); diff != "" || len(got.Bytecodes) == 0 {
			t.Errorf("%s: %s", c.Method.Name, diff)
		}
	}
}

func TestBytecodes(t *testing.T) {
	const whole = `<graphDocument><group><graph name='A'></graph>
<method name='static void p.T.run()' bci='-1'>
<bytecodes>
<![CDATA[
   0 fast_iaccess_0
   1 fast_igetfield 7 <p/T.n:I> 
   4 ifeq 9
  0    bci: 4    BranchData         taken(6) displacement(32)
                                    not taken(40)
   7 fast_aldc "<method> &amp; two
0 lines"
   9 invokespecial 9 <p/U.<init>()V> 
]]>
</bytecodes>
<inlined>
<method name='virtual void p.U.&lt;init&gt;()' bci='9'>
<bytecodes>
<![CDATA[
0 return_register_finalizer
]]>
</bytecodes>
</method>
</inlined>
</method>
`
	load := func(text string) (*ir.Body, error) {
		path := filepath.Join(t.TempDir(), "g.xml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return readOne(t, path).Compilations[0].LoadBody(t.Context())
	}
	body, err := load(whole)
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"0 aload_0", "1 getfield p/T.n:I", "4 ifeq 9", `7 ldc "<method> &amp; two`, "9 invokespecial p/U.<init>()V"}
	if diff := cmp.Diff(want, listed(body)) + cmp.Diff([]string{"BranchData taken(6) displacement(32)", "not taken(40)"}, body.Bytecodes[2].Profile); diff != "" {
		t.Error(diff)
	}
	if callee := body.Callee(9, nil); callee == nil || callee.Method.Name != "<init>" || callee.Method.Class != "p.U" || listed(callee)[0] != "0 return" {
		t.Errorf("inlined %+v", callee)
	}
	if _, err := load(whole[:len(whole)/2]); !errors.Is(err, errCutMethods) {
		t.Errorf("a cut file gave %v", err)
	}
}

// Every bytecode that a node names must be embedded, unless its method was inlined late.
func TestNodesFindTheirBytecodes(t *testing.T) {
	for _, c := range readOne(t, fixture.Corpus(t, "graph/large.xml.gz")).Compilations {
		root, err := c.LoadBody(t.Context())
		g, graphErr := c.Phases[0].Load(t.Context())
		if err := errors.Join(err, graphErr); err != nil {
			t.Fatal(err)
		}
		found, placed := 0, 0
		for _, node := range g.Nodes {
			if len(node.Frames) == 0 || node.Frames[0].BCI < 0 {
				continue
			}
			placed++
			body := root
			for i := len(node.Frames) - 2; i >= 0 && body != nil; i-- {
				body = body.Callee(node.Frames[i+1].BCI, &node.Frames[i].Method)
			}
			if body == nil {
				continue
			}
			if found++; !slices.ContainsFunc(body.Bytecodes, func(in ir.Bytecode) bool { return in.BCI == node.Frames[0].BCI }) {
				t.Fatalf("no bytecode for %s", node.Dump)
			}
		}
		if t.Log(found, "of", placed); found < placed*9/10 {
			t.Errorf("%s: the methods of %d of %d nodes are embedded", c.Method.Name, found, placed)
		}
	}
}
