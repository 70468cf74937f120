package source

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/viewtest"
)

func TestAGraphFileIsEnoughForBytecodes(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("graph/small.xml.gz"))
	c, fib := p.list.Rows()[0], &jvm.Method{Class: "GraphDemo", Name: "fib"}
	p.Reveal(report.CompilationSpot(c, jit.Frame{Method: fib, BCI: 2}, jit.Frame{Method: fib, BCI: 12}))
	wantSelected(t, p, 0, 2)
	viewtest.Says(t, bytecodeText(p), "if_icmpge 9", "invokestatic GraphDemo.fib(I)I")
	viewtest.Says(t, p.bytecodeCaption.Text(), "15 bytecodes, from the graph file")
	viewtest.Says(t, p.Inspector.Text(), "BranchData", "not taken(")

	p.Reveal(report.CompilationSpot(c))
	viewtest.Says(t, bytecodeText(p), "inlined: GraphDemo::fib")

	p.Reveal(report.CompilationSpot(c, jit.Frame{Method: &jvm.Method{Class: "Late", Name: "call"}}, jit.Frame{Method: fib, BCI: 12}))
	viewtest.Says(t, p.Inspector.Text(), "inlined while parsing")
}

func TestAClassThatDiffersFromTheGraphFileIsNotUsed(t *testing.T) {
	const graphs = `<graphDocument><group><properties><p name='name'>static jint JitDemo.sizes(jint)</p></properties>
<method name='static jint JitDemo.sizes(jint)' bci='-1'><bytecodes>
0 iload_0
1 ireturn
</bytecodes></method><graph name='After Parsing'></graph></group></graphDocument>`
	path := filepath.Join(t.TempDir(), "g.xml")
	if err := os.WriteFile(path, []byte(graphs), 0o600); err != nil {
		t.Fatal(err)
	}
	p, _ := openOn(t, "sizes", path, classFolder)
	viewtest.Says(t, p.Inspector.Text(), "not those in the graph file")
	viewtest.Says(t, p.bytecodeCaption.Text(), "2 bytecodes, from the graph file")
}
