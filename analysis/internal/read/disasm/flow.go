package disasm

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
)

// FlowOf tells what an instruction does to control, from its text in AT&T, Intel or AArch64 spelling. A prefix may
// stand in the mnemonic's place.
func FlowOf(mnemonic, operands string) asm.Flow {
	mnemonic, operands = strings.ToLower(mnemonic), strings.TrimSpace(operands)
	if first, _, several := strings.Cut(mnemonic, " "); several {
		mnemonic, operands = first, strings.TrimSpace(mnemonic[len(first):]+" "+operands)
	}
	for isPrefix(mnemonic) && operands != "" {
		end := strings.IndexAny(operands, " \t")
		if end < 0 {
			end = len(operands)
		}
		mnemonic, operands = strings.ToLower(operands[:end]), strings.TrimSpace(operands[end:])
	}
	flow := flowOfMnemonic(mnemonic)
	if flow == asm.Jump && mnemonic != "b" && (operands == "" || operands[0] < '0' || operands[0] > '9') {
		return asm.Switch
	}
	return flow
}

func isPrefix(word string) bool {
	switch word {
	case "lock", "rep", "repe", "repz", "repne", "repnz", "bnd", "notrack", "data16", "data32", "addr32",
		"cs", "ds", "es", "fs", "gs", "ss":
		return true
	}
	return strings.HasPrefix(word, "rex")
}

// flowOfMnemonic takes every x86 jmp for a direct one.
func flowOfMnemonic(mnemonic string) asm.Flow {
	switch mnemonic {
	case "jmp", "jmpq", "b":
		return asm.Jump
	case "br", "braa", "brab", "braaz", "brabz":
		return asm.Switch
	case "call", "callq", "bl", "blr", "blraa", "blrab", "blraaz", "blrabz":
		return asm.Call
	case "ret", "retq", "retn", "retaa", "retab":
		return asm.Return
	case "hlt", "int3", "ud2", "ud2a", "brk", "udf", "dcps1":
		return asm.Stop
	case "cbz", "cbnz", "tbz", "tbnz", "loop", "loope", "loopne", "xbegin", "xbeginq":
		return asm.Branch
	}
	if strings.HasPrefix(mnemonic, "j") || strings.HasPrefix(mnemonic, "b.") {
		return asm.Branch
	}
	return asm.Next
}
