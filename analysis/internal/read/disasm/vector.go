package disasm

import (
	"slices"

	"golang.org/x/arch/x86/x86asm"
)

const (
	vex2 = 0xc5
	vex3 = 0xc4
	evex = 0x62

	vexW = 0x80
)

func vectorPrefix(code []byte) []byte {
	switch code[0] {
	case vex2:
		return code[:2]
	case vex3:
		return code[:3]
	case evex:
		return code[:4]
	}
	return nil
}

// correctVector mends a VEX or EVEX instruction, and reports whether it can be trusted.
func (x *x86Inst) correctVector() bool {
	const modAndRM, ripRelative = 0xc7, 0x05
	if modRM := x.window[len(x.vector)+1]; modRM&modAndRM == ripRelative {
		for i, arg := range x.Args {
			if mem, ok := arg.(x86asm.Mem); ok {
				mem.Base = x86asm.RIP
				x.Args[i] = mem
			}
		}
	}
	if x.vector[0] != evex {
		return true
	}
	if x.mask = x.vector[3] & 7; x.mask != 0 {
		if x.Args[1] != x86asm.K0+x86asm.Reg(x.mask) {
			return false
		}
		_ = slices.Delete(x.Args[:], 1, 2)
	}
	if x.vectorBytes() == 16 && !x.SAE {
		// x86asm makes the narrow side of a conversion a ymm.
		for i, arg := range x.Args {
			if r, _ := arg.(x86asm.Reg); x86asm.Y0 <= r && r <= x86asm.Y31 {
				x.Args[i] = r - x86asm.Y0 + x86asm.X0
			}
		}
	}
	return !x.usesIgnoredBits()
}

// vectorBytes returns the vector length of an EVEX instruction.
func (x *x86Inst) vectorBytes() int { return 16 << (x.vector[3] >> 5 & 3) }

// usesIgnoredBits reports whether an EVEX prefix has bits that x86asm overlooks, and so decodes as another
// instruction: those of the half-precision opcode maps and of APX's registers r16 to r31.
func (x *x86Inst) usesIgnoredBits() bool {
	const highMapOrBase, lowIndex, lowRegister = 0x0c, 0x04, 0x10
	if x.vector[1]&highMapOrBase != 0 || x.vector[2]&lowIndex == 0 {
		return true
	}
	return x.vector[1]&lowRegister == 0 && !slices.ContainsFunc(x.Args[:], isHighVectorRegister)
}

func isHighVectorRegister(arg x86asm.Arg) bool {
	r, _ := arg.(x86asm.Reg)
	return x86asm.X16 <= r && r <= x86asm.X31 || x86asm.Y16 <= r && r <= x86asm.Y31 || x86asm.Z16 <= r && r <= x86asm.Z31
}
