package findings_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/testdata/planted"
)

func TestVectorReasonIsOnTheCall(t *testing.T) {
	const reason = "operation not supported: arity=2 opc=DivI[162] vlen=4 etype=int"
	found := findings.Find(load(t, file(fixture.Path("reports/vector-not-intrinsic.txt"))))
	want := []string{"vector-fallback: Prism::split falls back to scalar code for IntVector::div: " + reason}
	if got := titles(t, found); !slices.Equal(got, want) {
		t.Fatalf("got %q", got)
	}
	site, _ := found[0].Evidence[0].Compilation.Site(found[0].Evidence[0].Path)
	if why := site.Call.VectorReasons(); site.Call.Callee.Name != "binaryOp" || len(why) != 1 || why[0].Message != "** "+reason {
		t.Errorf("got %+v", site.Call)
	}
}

func TestVectorFallbacksInText(t *testing.T) {
	const (
		missing     = "  ** missing constant: opr=RShiftI\n"
		unsupported = "  ** not supported: arity=2 opc=1\n"
		failed      = "failed to inline (intrinsic)"
		retried     = "failed to inline: " + failed + "   failed to inline: static call node changed: trying again   (intrinsic)   late inline succeeded"
	)
	header := func(id, method string) string {
		return "1" + id + "    " + id + "    b  4       " + method + " (99 bytes)\n"
	}
	call := func(depth int, text string) string { return strings.Repeat(" ", 30+2*depth) + text + "\n" }
	op := func(bci, api, verdict string) string {
		return call(0, "@ "+bci+"   jdk.incubator.vector.IntVector::"+api+" (90 bytes)   force inline by annotation") +
			call(1, "@ 54   jdk.internal.vm.vector.VectorSupport::binaryOp (38 bytes)   "+verdict)
	}
	alone := func(verdict string) string {
		return call(4, "@ 54   jdk.internal.vm.vector.VectorSupport::binaryOp (38 bytes)   "+verdict)
	}
	own := header("1", "a.B::c")
	for name, c := range map[string]struct{ log, want string }{
		"a late success":       {own + missing + op("5", "add", retried), ""},
		"the API's own method": {header("1", "jdk.incubator.vector.Int128Vector::lanewise") + missing + op("5", "add", failed), ""},
		"replaced code":        {own + missing + op("5", "add", failed) + header("2", "a.B::c") + op("5", "add", "(intrinsic)"), ""},
		"no header":            {missing + op("5", "add", failed), ""},
		"an inlined helper": {own + missing + op("5", "add", failed) + header("2", "a.B::caller") +
			call(0, "@ 1   a.B::c (99 bytes)   inline (hot)"), ""},
		"a success and a failure": {own + missing + unsupported + op("5", "add", retried) + op("9", "div", "failed to inline: "+failed),
			"B::c falls back to scalar code for IntVector::div: not supported: arity=2 opc=1"},
		"two reasons": {own + missing + unsupported + op("5", "add", failed) + op("9", "div", failed),
			"B::c falls back to scalar code for 2 vector operations"},
		"no parents": {own + unsupported + alone(failed) + alone("(intrinsic)"),
			"B::c falls back to scalar code for VectorSupport::binaryOp: not supported: arity=2 opc=1"},
		"only reasons": {missing + unsupported + unsupported + "  ** TLS not supported\n",
			"A vector operation falls back to scalar code, in an unknown caller: not supported: arity=2 opc=1"},
	} {
		got := strings.Join(titles(t, findings.Find(load(t, text(c.log)))), "\n")
		if strings.TrimPrefix(got, "vector-fallback: ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestVectorProof(t *testing.T) {
	flags := []string{"-Xbatch", "--add-modules=jdk.incubator.vector", "-XX:CompileCommand=compileonly,Lanes::*"}
	prove(t, proof{
		program: "Lanes", flags: flags,
		kind: findings.VectorFallback, title: "Lanes::divide falls back to scalar code for IntVector::div", says: []string{"PrintIntrinsics"},
	})
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		program := jdk.Compile(t, "Lanes")
		printed := slices.Concat(planted.Logged, flags, []string{"-XX:+PrintCompilation", "-XX:+PrintIntrinsics"})
		for mode, reason := range map[string]string{"divide": "not supported", "variable": "missing constant"} {
			got := titles(t, findings.Find(program.Run(t, printed, mode)))
			if !slices.ContainsFunc(got, func(title string) bool {
				return strings.HasPrefix(title, "vector-fallback: Lanes::") && strings.Contains(title, reason)
			}) {
				t.Errorf("%s: got %q", mode, got)
			}
		}
	})
}
