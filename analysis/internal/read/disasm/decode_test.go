package disasm

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/analysis/asm"
)

const origin = 0x7f0000001000

func bytesOf(t testing.TB, digits string) []byte {
	t.Helper()
	code, err := hex.DecodeString(strings.ReplaceAll(digits, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return code
}

// The operations and operands are those that GNU objdump gives.
func TestX86Spelling(t *testing.T) {
	for _, c := range []struct{ code, intel, att string }{
		{"89842400c0feff", "mov dword ptr [rsp-0x14000], eax", "mov %eax, -0x14000(%rsp)"},
		{"41817f2001000000", "cmp dword ptr [r15+0x20], 0x1", "cmpl $0x1, 0x20(%r15)"},
		{"49baab78563412 7f0000", "mov r10, 0x7f12345678ab", "mov $0x7f12345678ab, %r10"},
		{"0fb6449810", "movzx eax, byte ptr [rax+rbx*4+0x10]", "movzbl 0x10(%rax,%rbx,4), %eax"},
		{"4863c6", "movsxd rax, esi", "movslq %esi, %rax"},
		{"f0830424 00", "lock add dword ptr [rsp], 0x0", "lock addl $0x0, (%rsp)"},
		{"f348ab", "rep stosq [rdi], rax", "rep stosq %rax, (%rdi)"},
		{"f30fb8c6", "popcnt eax, esi", "popcnt %esi, %eax"},
		{"75fe", "jne 0x7f0000001000", "jne 0x7f0000001000"},
		{"43ff24da", "jmp qword ptr [r10+r11*8]", "jmp *(%r10,%r11,8)"},
		{"660fae30", "clwb [rax]", "clwb (%rax)"},
		{"c4e26af7c6", "sarx eax, esi, edx", "sarx %edx, %esi, %eax"},
		{"c4e1fb58c1", "vaddsd xmm0, xmm0, xmm1", "vaddsd %xmm1, %xmm0, %xmm0"},
		{"c5fb5905d8ffffff", "vmulsd xmm0, xmm0, qword ptr [0x7f0000000fe0]", "vmulsd 0x7f0000000fe0, %xmm0, %xmm0"},
		{"62f17c48580510000000", "vaddps zmm0, zmm0, zmmword ptr [0x7f000000101a]", "vaddps 0x7f000000101a, %zmm0, %zmm0"},
		{"62f17cca58c1", "vaddps zmm0 {k2} {z}, zmm0, zmm1", "vaddps %zmm1, %zmm0, %zmm0 {%k2} {z}"},
		{"62f17c585800", "vaddps zmm0, zmm0, dword ptr [rax]{1to16}", "vaddps (%rax){1to16}, %zmm0, %zmm0"},
		{"62f17c7858c1", "vaddps zmm0, zmm0, zmm1, {rz-sae}", "vaddps {rz-sae}, %zmm1, %zmm0, %zmm0"},
		{"62c1fd0e5ad1", "vcvtpd2ps xmm18 {k6}, xmm9", "vcvtpd2ps %xmm9, %xmm18 {%k6}"},
		{"62f27e4838c3", "vpmovm2d zmm0, k3", "vpmovm2d %k3, %zmm0"},
	} {
		got := Decode(asm.Intel, origin, bytesOf(t, c.code), nil)
		if len(got) != 1 || got[0].Text != c.intel || got[0].ATT != c.att {
			t.Errorf("%s: got %d instructions, first %q and %q; want %q and %q", c.code, len(got), got[0].Text, got[0].ATT, c.intel, c.att)
		}
	}
}

func TestFaultsOfTheDecoders(t *testing.T) {
	for _, c := range []struct {
		name       string
		syntax     asm.Syntax
		code       string
		boundaries []uint64
		want       string
	}{
		{"vzeroupper", asm.Intel, "c5f877 c5fc77 c3 f4", nil, "vzeroupper; vzeroall; ret; hlt"},
		{"adcx", asm.Intel, "660f38f6c1 c3", nil, "?.byte 0x66, 0xf, 0x38, 0xf6, 0xc1, 0xc3"},
		{"APX, to a boundary", asm.Intel, "d51001c0 c3", []uint64{origin + 4, 7}, "?.byte 0xd5, 0x10, 0x1, 0xc0; ret"},
		{"APX, to a target", asm.Intel, "7404 d51001c0 c3", nil, "je 0x7f0000001006; ?.byte 0xd5, 0x10, 0x1, 0xc0; ret"},
		{"to a later jump's target", asm.Intel, "d510 90 ebfd", []uint64{origin + 3}, "?.byte 0xd5, 0x10; nop; jmp 0x7f0000001002"},
		{"half precision", asm.Intel, "62f57c4858c1", nil, "?.byte 0x62, 0xf5, 0x7c, 0x48, 0x58, 0xc1"},
		{"APX base register", asm.Intel, "62f97c485800", nil, "?.byte 0x62, 0xf9, 0x7c, 0x48, 0x58, 0x0"},
		{"cut", asm.Intel, "c5fb58", nil, "?.byte 0xc5, 0xfb, 0x58"},
		{"SVE", asm.AArch64, "e7e31825 ffffffff c0035fd6 00000000 1f", nil, "ptrue p7.b; ?.inst 0xffffffff; ret; udf #0; ?.byte 0x1f"},
		// The stub's record says that the jump overwrote ten bytes.
		{"patch site", asm.Intel, "e90b000000 0000000000 c3 b8000f050a e800000000 e9e6ffffff", nil, "jmp 0x7f0000001010; .byte 0x0, 0x0, 0x0, 0x0, 0x0; " +
			"ret; mov eax, 0xa050f00; call 0x7f0000001015; jmp 0x7f0000001000"},
		{"trampoline", asm.AArch64, "48000058 00011fd6 1f2003d5 55000000", nil, "ldr x8, 0x7f0000001008; br x8; .quad 0x55d503201f"},
		{"relative", asm.AArch64, "e1ffff54 080000b0", nil, "b.ne 0x7f0000000ffc; adrp x8, 0x7f0000002000"},
	} {
		var got []string
		for _, in := range Decode(c.syntax, origin, bytesOf(t, c.code), c.boundaries) {
			if in.Undecoded {
				in.Text = "?" + in.Text
			}
			got = append(got, in.Text)
		}
		if diff := cmp.Diff(c.want, strings.Join(got, "; ")); diff != "" {
			t.Errorf("%s: %s", c.name, diff)
		}
	}
}

func TestFlowOf(t *testing.T) {
	for want, texts := range map[asm.Flow][]string{
		asm.Next:   {"lock addl $0, (%rsp)", "rep stosq", "bic w0, w1, w2", "bts eax, 1"},
		asm.Branch: {"jne 0x10", "b.ne 0x10", "cbz w0, 0x10", "ds je 0x10"},
		asm.Jump:   {"jmpq 0x10", "bnd jmp 0x10", "b #0x10"},
		asm.Switch: {"jmpq *(%r10,%r11,8)", "notrack jmp r10", "jmp qword ptr [r10]", "br x8"},
		asm.Call:   {"callq *%r10", "bl 0x10", "blr x8"},
		asm.Return: {"retq", "repz ret"},
		asm.Stop:   {"hlt", "ud2", "brk #0x3e7"},
	} {
		for _, text := range texts {
			if mnemonic, operands, _ := strings.Cut(text, " "); FlowOf(mnemonic, operands) != want {
				t.Errorf("%s: got flow %d, want %d", text, FlowOf(mnemonic, operands), want)
			}
		}
	}
}

// rare is C2's code for a small method with one trap.
const rare = "89842400c0feff 55 4883ec20 41817f2001000000 0f8535000000 85f6 7c13 8d0476 4883c420 5d 493b6728 0f8718000000 c3" +
	"893424 be45ffffff 6690 e820f5feff 0f1f840000000000 49ba2600000000 7f0000 4d899738050000 e900010000 e800020000 e9c1ffffff f4f4f4f4"

func FuzzEveryByteIsInOneInstruction(f *testing.F) {
	f.Add(bytesOf(f, rare), uint8(9))
	f.Fuzz(func(t *testing.T, code []byte, boundary uint8) {
		for _, syntax := range []asm.Syntax{asm.Intel, asm.AArch64} {
			next := uint64(origin)
			for _, in := range Decode(syntax, origin, code, []uint64{origin + uint64(boundary)}) {
				if in.Address != next || in.Text == "" {
					t.Fatalf("got %q at %#x, want an instruction at %#x", in.Text, in.Address, next)
				}
				next += uint64(in.Size)
			}
			if next != origin+uint64(len(code)) {
				t.Fatalf("decoded %d of %d bytes", next-origin, len(code))
			}
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	code := bytesOf(b, rare)
	b.ReportAllocs()
	for b.Loop() {
		Decode(asm.Intel, origin, code, nil)
	}
}
