package machine

import (
	"strings"
	"testing"
)

// Each text adds 8 to a counter by way of a spill and a copy, and then reads at four times that.
func TestEverySpellingAdvancesAlike(t *testing.T) {
	for name, c := range map[string]struct {
		dialect Dialect
		code    string
	}{
		"Hotlens":        {Intel, "mov dword ptr [rsp+0x8], r10d; mov ecx, dword ptr [rsp+0x8]; lea r10d, [rcx+0x9]; dec r10d; mov eax, dword ptr [rsi+r10*4+0x10]"},
		"binutils Intel": {Intel, "vmovd xmm0,r10d; vmovd ecx,xmm0; sub ecx,0xfffffff8; movsxd r10,ecx; mov eax,DWORD PTR [rsi+r10*4+0x10]"},
		"Capstone Intel": {Intel, "push r10; pop rcx; lea r10d, [rcx - 8]; add r10d, 0x10; mov eax, dword ptr [rsi + r10*4 + 0x10]"},
		"FCML Intel":     {Intel, "add r10d,8h; mov eax,dword ptr [rsi+r10*4h+10h]"},
		"binutils AT&T":  {ATT, "mov %r10d,0x8(%rsp); mov 0x8(%rsp),%ecx; add $0x8,%ecx; movslq %ecx,%r10; mov 0x10(%rsi,%r10,4),%eax"},
		"Capstone AT&T":  {ATT, "leal 7(%r10), %r10d; incl %r10d; lock addl $0, -0x40(%rsp); movl 0x10(%rsi, %r10, 4), %eax"},
		"Opto":           {Opto, "leal RCX, [R10 + #8]; movl R10, RCX; movl RAX, [RSI + #16 + R10 << #2]"},
		"AArch64":        {AArch64, "stp x10, x11, [sp,#-16]!; ldp x12, x11, [sp],#16; add w10, w12, #0x8; ldaddal w10, w9, [x3]; add x13, x1, w10, sxtw #2; ldr w0, [x13,#16]"},
		"AArch64 shifts": {AArch64, "sub w10, w10, #-8; sbfiz x12, x10, #2, #32; add x12, x12, #0x10; ldr w0, [x1, x12]"},
	} {
		var state State
		var last Instruction
		for text := range strings.SplitSeq(c.code, "; ") {
			state.Step(last)
			last = Parse(text, c.dialect)
		}
		memory, _ := last.Memory()
		address := state.Address(memory)
		if terms := address.Terms(); address.Opaque || address.Constant != 4*8+16 || len(terms) != 2 || terms[0].Factor != 1 || terms[1].Factor != 4 {
			t.Errorf("%s: the address is %+v", name, address)
		}
	}
}

func TestVectorUse(t *testing.T) {
	type use struct {
		kind  VectorUse
		bytes int
	}
	for dialect, texts := range map[Dialect]map[string]use{
		Intel: {
			"vaddsd xmm0, xmm0, qword ptr [rsi+r10*8+0x10]": {}, "vmovq xmm0, rsi": {}, "vzeroupper": {}, "vpxor ymm3, ymm3, ymm3": {},
			"vmaxpd xmm2, xmm3, xmm4": {}, "vcvtdq2pd xmm1, xmm1": {}, "movsd xmm0, qword ptr [rax]": {},
			"vmaxpd ymm2, ymm3, ymm4": {VectorArithmetic, 32}, "paddd xmm0, xmm1": {VectorArithmetic, 16},
			"vfmadd231ps zmm0 {k1}, zmm1, zmm2": {VectorArithmetic, 64}, "vmovdqu32 zmmword ptr [rax], zmm17": {VectorAccess, 64},
			"vmovd xmm0, dword ptr [rcx]": {VectorAccess, 4}, "movq qword ptr [rcx], xmm0": {VectorAccess, 8},
		},
		ATT: {"vmulss %xmm1,%xmm0,%xmm0": {}, "vpaddd 0x10(%rsi,%r10,4),%zmm0,%zmm0{%k1}": {VectorArithmetic, 64}},
		AArch64: {
			"fadd d0, d0, d1": {}, "ldr d0, [x1,#16]": {}, "mov v0.16b, v1.16b": {}, "cnt v16.8b, v16.8b": {}, "ptrue p7.b": {},
			"add v16.2s, v16.2s, v17.2s": {VectorArithmetic, 8}, "str q16, [x1,#16]": {VectorAccess, 16},
			"ld1w {z16.s}, p7/z, [x16]": {VectorAccess, Scalable}, "fmul z16.s, p7/m, z16.s, z17.s": {VectorArithmetic, Scalable},
		},
	} {
		for text, want := range texts {
			if kind, bytes := Parse(text, dialect).Vector(); (use{kind, bytes}) != want {
				t.Errorf("%s: got use %d of %d bytes, want %+v", text, kind, bytes, want)
			}
		}
	}
}

func FuzzStep(f *testing.F) {
	for _, text := range []string{"ldp x12, x11, [sp],#16", "ld1w { z16.s }, p7/z, [x16, #1, mul vl]", "mov 0x10(%rsi,%r10,4),%eax", "lea , [*<<", "ldr [", "v.1", " z6.s, [x16]"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for dialect := range AArch64 + 1 {
			in := Parse(text, dialect)
			new(State).Step(in)
			if kind, bytes := in.Vector(); (kind == NoVector) != (bytes == 0) || kind != NoVector && in.Extension() < 1 {
				t.Errorf("use %d of %d bytes", kind, bytes)
			}
		}
	})
}
