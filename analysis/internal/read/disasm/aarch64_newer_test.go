package disasm

import (
	"encoding/binary"
	"testing"

	"github.com/hotlens/hotlens/analysis/asm"
)

// The words are from binutils' assembler, and the texts from its objdump.
func TestNewerAArch64Instructions(t *testing.T) {
	flows := map[string]asm.Flow{"retaa": asm.Return, "blraa x1, x2": asm.Call, "brabz x1": asm.Switch}
	for word, want := range map[uint32]string{
		0xb8210062: "ldadd w1, w2, [x3]",
		0xf8e103e2: "ldaddal x1, x2, [sp]",
		0x38a11062: "ldclrab w1, w2, [x3]",
		0x78616062: "ldumaxlh w1, w2, [x3]",
		0xb86400bf: "staddl w4, [x5]",
		0xf821807f: "swp x1, xzr, [x3]",
		0x38e18062: "swpalb w1, w2, [x3]",
		0xc8e8fc41: "casal x8, x1, [x2]",
		0x08a87c41: "casb w8, w1, [x2]",
		0x48607c82: "caspa x0, x1, x2, x3, [x4]",
		0xb8bfc041: "ldapr w1, [x2]",
		0xd503231f: "paciaz",
		0xd50323bf: "autiasp",
		0xd50320ff: "xpaclri",
		0xdac103be: "pacia x30, x29",
		0xdac13fe1: "autdzb x1",
		0xdac143fe: "xpaci x30",
		0xd65f0bff: "retaa",
		0xd73f0822: "blraa x1, x2",
		0xd61f0c3f: "brabz x1",
		0x2518e3e7: "ptrue p7.b",
		0x2598e120: "ptrue p0.s, vl16",
		0x0420e3e8: "cntb x8",
		0x04b3e3e1: "incw x1, all, mul #4",
		0xce020c20: "eor3 v0.16b, v1.16b, v2.16b, v3.16b",
		0xd50330ff: "sb",
	} {
		in := Decode(asm.AArch64, origin, binary.LittleEndian.AppendUint32(nil, word), nil)[0]
		if in.Text != want || in.Undecoded || in.Flow != flows[want] {
			t.Errorf("%08x: got %q with flow %d, want %q", word, in.Text, in.Flow, want)
		}
	}
}
