package asm_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/asm"
)

// written normalises instructions given as "text ; relocation", in which "?" is a digit that varies and ">3" a target.
func written(syntax asm.Syntax, digit int, lines ...string) *asm.Normal {
	code := &asm.Code{Syntax: syntax}
	for i, line := range lines {
		text, relocation, relocated := strings.Cut(strings.ReplaceAll(line, "?", strconv.Itoa(digit)), " ; ")
		in := asm.Instruction{Text: text, Address: uint64(0x1000 + i), Target: asm.Unknown, OnFault: asm.Unknown, Section: asm.Main}
		if relocated {
			in.Relocations = []string{relocation}
		}
		if jump, target, ok := strings.Cut(text, ">"); ok {
			in.Target, _ = strconv.Atoi(target)
			in.Text, in.Flow = jump+strconv.Itoa(0x1000+in.Target), asm.Branch
		}
		if strings.HasPrefix(text, "call") {
			in.Flow = asm.Call
		}
		code.Instructions = append(code.Instructions, in)
	}
	return asm.Normalize(code)
}

func TestOnlyWhatIsKnownToVaryIsMasked(t *testing.T) {
	const load = "mov r10, 0x7f12345?000"
	for _, c := range []struct {
		name   string
		syntax asm.Syntax
		lines  []string
		want   string
	}{
		{"a long like an address", asm.Intel, []string{load, "imul rax, r10"}, "different -"},
		{"a long added to a shift", asm.Intel, []string{"shr rax, 0x9", load, "add rax, r10", "ret"}, "different -"},
		{"that sum as an index", asm.Intel, []string{"shr rax, 0x9", load, "add rax, r10", "mov eax, dword ptr [rsi+rax+0x10]"}, "different -"},
		{"a long added to a field", asm.Intel, []string{"mov eax, dword ptr [rsi+0x8]", load, "add rax, r10", "ret"}, "different -"},
		{"G1's card", asm.Intel, []string{"shr rax, 0x9", load, "add r10, rax", "cmp byte ptr [r10], 0x2"}, "same -"},
		{"a card in AT&T", asm.ATT, []string{"movabsq $0x7f12345?000, %r11", "shrq $9, %r10", "movb $0, (%r11, %r10)"}, "same -"},
		{"a card on AArch64", asm.AArch64, []string{"lsr x10, x10, #9", "mov x11, #0x?000", "movk x11, #0x7f?, lsl #32", "strb wzr, [x11,x10]"}, "same -"},
		{"a long on AArch64", asm.AArch64, []string{"mov x11, #0x1000", "movk x11, #0x7f?, lsl #32", "mul x0, x1, x11"}, "different -"},
		{"the class base", asm.Intel, []string{"mov eax, dword ptr [rsi+0x8]", load, "add r10, rax", "mov r10, qword ptr [r10+0x40]"}, "same -"},
		{"the class base before a test", asm.Intel, []string{"mov rbx, 0x? ; metadata('T')", "mov eax, dword ptr [rsi+0x8]", load, "add rax, r10", "cmp rbx, rax"}, "same -"},
		{"a sum before a test", asm.Intel, []string{"mov eax, dword ptr [rsi+0x8]", load, "add rax, r10", "cmp rbx, rax"}, "different -"},
		{"an unnamed entry barrier", asm.Intel, []string{"cmp dword ptr [r15+0x20], 0x0", "jne >3", "ret", "call 0x7f0? ; runtime_call"}, "same -"},
		{"an inline cache", asm.Intel, []string{"mov rax, 0x7f12345?000", "nop", "call 0x7f0? ; virtual_call"}, "inconclusive callee"},
		{"a string", asm.Intel, []string{load + ` ; oop("a"{0x0?})`}, "same -"},
		{"an address inside a string", asm.Intel, []string{load + ` ; oop("a{0x?}"{0x01})`}, "different -"},
		{"a string that isn't ASCII", asm.Intel, []string{load + ` ; oop("é"{0x0?})`}, "inconclusive string"},
		{"an object", asm.Intel, []string{load + " ; oop(a 'T'{0x0?})"}, "inconclusive object"},
		{"a lambda", asm.Intel, []string{load + " ; metadata('T$$Lambda$?+0x0?')"}, "inconclusive hidden-class"},
		{"an unresolved class", asm.Intel, []string{"mov rdx, 0x0 ; metadata(nullptr)"}, "inconclusive unresolved"},
		{"a write barrier", asm.Intel, []string{"mov rsi, r15", "call 0x7f0? ; runtime_call"}, "same -"},
		{"an unnamed routine", asm.Intel, []string{"call 0x7f0? ; runtime_call"}, "inconclusive runtime-call"},
		{"the JVM's data", asm.Intel, []string{load + " ; external_word"}, "inconclusive external-data"},
	} {
		got := asm.Compare(written(c.syntax, 1, c.lines...), written(c.syntax, 2, c.lines...))
		if got.Verdict.String()+" "+doubtKinds(got) != c.want {
			t.Errorf("%s: %v, want %s: %s", c.name, got.Verdict, c.want, got.Why)
		}
	}
}
