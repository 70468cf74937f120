package nmethod

import (
	"encoding/binary"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/disasm"
)

// cpu tells what MachCode is for. It returns UnknownSyntax for a CPU that Hotlens can't decode.
func (b *body) cpu(code byteRun) asm.Syntax {
	register := b.firstArgument()
	switch {
	case isX86Argument(register):
		return asm.Intel
	case decodesAsAArch64(code): // its register names are RISC-V's too
		return asm.AArch64
	case register == "":
		return asm.Intel
	}
	return asm.UnknownSyntax
}

// firstArgument returns the register in a line such as "# parm0: rsi:rsi = '[F'", or "".
func (b *body) firstArgument() string {
	for _, line := range b.lines {
		for _, label := range line.labels {
			if name, rest, _ := strings.Cut(label, ":"); name == "# this" || name == "# parm0" {
				register, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
				register, _, _ = strings.Cut(register, ":")
				return register
			}
		}
	}
	return ""
}

func isX86Argument(register string) bool {
	return register == "rsi" || register == "rdx" || register == "xmm0" || register == "xmm1"
}

// decodesAsAArch64 looks at the first words. Nearly all of AArch64's are instructions, and about a third of others.
func decodesAsAArch64(code byteRun) bool {
	const sample = 48 * groupSize
	words, known := 0, 0
	for _, in := range disasm.Decode(asm.AArch64, code.address, code.bytes[:min(len(code.bytes), sample)], nil) {
		if len(in.Bytes) == groupSize && binary.LittleEndian.Uint32(in.Bytes) != 0 {
			words++
			if !in.Undecoded {
				known++
			}
		}
	}
	return 4*known > 3*words
}
