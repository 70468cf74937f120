package jittext

import (
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
)

func TestFlushLines(t *testing.T) {
	const (
		of21 = "[0.063s][debug][codecache] *flushing osr nmethod  28/0x00007fdaa02c9990. Live blobs:382/Free CodeCache:120024Kb\n"
		of25 = "[0.063s][debug][codecache] Flushing nmethod     28/0x00007f86103ff008, level=3, osr=0, cold=1, epoch=2, cold_count=2. " +
			"Cache capacity: 7488Kb, free space: 120016Kb. method <init> (c1)\n"
		critical = "[0.050s][info ][codecache] Code cache critically low; use aggressive aging\n"
	)
	for name, test := range map[string]struct {
		text string
		want jit.Flush
	}{
		"JDK 21":         {of21, jit.Flush{}},
		"JDK 21, aging":  {critical + of21, jit.Flush{Aging: true}},
		"JDK 25":         {of25, jit.Flush{Cold: true, ColdKnown: true}},
		"JDK 17 unloads": {"     63   28       4      (method)   made not entrant\n", jit.Flush{ColdKnown: true}},
	} {
		code := only(t, readText(t, test.text)).JIT.ByID(28)
		if code == nil || !code.EndedByFlush() {
			t.Errorf("%s: the code is %+v", name, code)
			continue
		}
		test.want.Time, test.want.At = 63*time.Millisecond, code.Flush.At
		expect(t, name, *code.Flush, test.want)
	}
}

func TestFlushNamesTheCompiler(t *testing.T) {
	const line = "[0.063s][debug][codecache] Flushing nmethod     28/0x00007f86103ff008, level=4, osr=0, cold=1, epoch=2, method get "
	for end, want := range map[string]jit.Compiler{"(c1)": jit.C1, "(c2)": jit.C2, "()": jit.NoCompiler} {
		expect(t, end, only(t, readText(t, line+end+"\n")).JIT.ByID(28).Compiler, want)
	}
}
