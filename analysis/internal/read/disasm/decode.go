// Package disasm turns the bytes of a MachCode listing into instructions, for x86-64 and AArch64.
package disasm

import (
	"strconv"

	"github.com/hotlens/hotlens/analysis/asm"
)

// Decode returns the instructions of the code that starts at address. Every byte is in exactly one of them, and their
// Bytes share code's memory. The syntax is asm.AArch64, or else asm.Intel for x86-64. Boundaries are addresses at
// which an instruction is known to start, in any order: x86 decoding resumes at one after a failure.
func Decode(syntax asm.Syntax, address uint64, code []byte, boundaries []uint64) []asm.Instruction {
	if syntax == asm.AArch64 {
		return decodeAArch64(address, code)
	}
	return decodeX86(address, code, boundaries)
}

// add appends an instruction that has no text yet, and returns it.
func add(list *[]asm.Instruction, address uint64, code []byte) *asm.Instruction {
	*list = append(*list, asm.Instruction{})
	in := &(*list)[len(*list)-1]
	in.Address, in.Size, in.Bytes = address, len(code), code[:len(code):len(code)]
	in.Target, in.OnFault, in.Probability = asm.Unknown, asm.Unknown, asm.Unknown
	return in
}

// showBytes marks an instruction as undecoded, and spells it as data.
func showBytes(in *asm.Instruction) {
	text := []byte(".byte ")
	for i, b := range in.Bytes {
		if i > 0 {
			text = append(text, ", "...)
		}
		text = appendHex(text, uint64(b))
	}
	in.Text, in.Undecoded = string(text), true
}

func appendHex(text []byte, n uint64) []byte {
	return strconv.AppendUint(append(text, "0x"...), n, 16)
}

func appendSigned(text []byte, n int64) []byte {
	if n < 0 {
		return appendHex(append(text, '-'), uint64(-n))
	}
	return appendHex(text, uint64(n))
}
