package asm

import (
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/jvm"
)

func TestRequests(t *testing.T) {
	jdk25 := jvm.StatedVersion(25)
	for _, c := range []struct {
		code    string
		version jvm.Version
		name    string
		class   TrapClass
	}{
		{"mov esi, 0xffffff45; mov dword ptr [rsp], edx; nop", jdk25, "unstable_if", Uncompiled},
		{"mov esi, 0xffffff45", jvm.StatedVersion(24), "unstable_fused_if", Uncompiled},
		{"mov esi, 0xffffff45", jvm.Version{Min: 17}, "unstable_if or unstable_fused_if (JDK unknown)", Uncompiled},
		{"mov esi, 0xffffffb5", jvm.Version{Min: 21}, "unloaded or auto_vectorization_check (JDK unknown)", Uncompiled},
		{"mov $0xfffffff6,%esi", jvm.Version{}, "null_check", Guard},
		{"movl $-0x22, %esi", jdk25, "class_check", Bet},
		{"mov esi, 0x5; mov dword ptr [rsp], esi; mov edx, 0xfffffff6", jdk25, "null_check", Guard},
		{"xorl %esi, %esi", jdk25, "unloaded", Uncompiled},
		{"movn w1, #0x1b", jdk25, "range_check", Bet},
		{"orr w1, wzr, #0xffffffe7", jdk25, "range_check", Guard},
		{"mov w1, #0xfff6; movk w1, #0xffff, lsl #16", jdk25, "null_check", Guard},
		{"mov esi, 0xfffffff6; add esi, ebp", jdk25, "unknown reason", Uncompiled},
		{"mov esi, 0xffffff05", jdk25, "reason 31", Bet},
	} {
		code := Code{Listing: &Listing{Version: c.version}}
		// The trap is a far call, whose relocation is on the load of its address.
		for text := range strings.SplitSeq(c.code+"; mov r10, 0x7f00; call r10", "; ") {
			code.Instructions = append(code.Instructions, Instruction{Text: text, Target: Unknown, OnFault: Unknown})
		}
		call := len(code.Instructions) - 1
		code.Instructions[call].Flow = Call
		code.Instructions[call-1].Relocations = []string{"runtime_call UncommonTrapBlob"}
		code.findTraps()
		if len(code.Traps) != 1 || code.Traps[0].Name() != c.name || code.Traps[0].Class != c.class {
			t.Errorf("%s: got %+v, want %s, a %v", c.code, code.Traps, c.name, c.class)
		}
	}
}
