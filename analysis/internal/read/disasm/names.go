package disasm

import (
	"strconv"
	"strings"
	"sync"

	"golang.org/x/arch/x86/x86asm"
)

var mnemonics = sync.OnceValue(func() []string {
	names := make([]string, 1<<12)
	for op := range names {
		names[op] = spell(x86asm.Op(op))
	}
	return names
})

func mnemonicOf(op x86asm.Op) string {
	if names := mnemonics(); int(op) < len(names) {
		return names[op]
	}
	return spell(op)
}

func spell(op x86asm.Op) string { return strings.TrimSuffix(strings.ToLower(op.String()), "_xmm") }

var registers = func() (names [256]string) {
	for r := range names {
		names[r] = registerName(x86asm.Reg(r))
	}
	return names
}()

func registerName(r x86asm.Reg) string {
	name := strings.ToLower(r.String())
	switch {
	case x86asm.SPB <= r && r <= x86asm.DIB:
		return name[:2] + "l"
	case x86asm.R8L <= r && r <= x86asm.R15L:
		return strings.TrimSuffix(name, "l") + "d"
	case x86asm.F0 <= r && r <= x86asm.F7:
		return "st(" + strconv.Itoa(int(r-x86asm.F0)) + ")"
	case x86asm.M0 <= r && r <= x86asm.M7:
		return "m" + name
	case x86asm.X0 <= r && r <= x86asm.X31, x86asm.Y0 <= r && r <= x86asm.Y31, x86asm.Z0 <= r && r <= x86asm.Z31:
		return name[:1] + "mm" + name[1:]
	}
	return name
}

// generalSize returns the bytes in a general-purpose register, or 0 for any other operand.
func generalSize(arg x86asm.Arg) int {
	switch r, _ := arg.(x86asm.Reg); {
	case r == 0 || r > x86asm.R15:
		return 0
	case r >= x86asm.RAX:
		return 8
	case r >= x86asm.EAX:
		return 4
	case r >= x86asm.AX:
		return 2
	}
	return 1
}

// sizeNames are Intel's words for the sizes of memory operands, and sizeSuffixes AT&T's letters.
var (
	sizeNames = map[int]string{
		1: "byte ptr ", 2: "word ptr ", 4: "dword ptr ", 8: "qword ptr ", 10: "tbyte ptr ",
		16: "xmmword ptr ", 32: "ymmword ptr ", 64: "zmmword ptr ",
	}
	sizeSuffixes = map[int]string{1: "b", 2: "w", 4: "l", 8: "q"}
)

var attNames = map[x86asm.Op]string{
	x86asm.CBW: "cbtw", x86asm.CWDE: "cwtl", x86asm.CDQE: "cltq",
	x86asm.CWD: "cwtd", x86asm.CDQ: "cltd", x86asm.CQO: "cqto",
	x86asm.STOSD: "stosl", x86asm.LODSD: "lodsl", x86asm.SCASD: "scasl", x86asm.MOVSD: "movsl", x86asm.CMPSD: "cmpsl",
}

// attMnemonic adds a size only where no register gives it, as objdump does.
func (x *x86Inst) attMnemonic() (name, suffix string) {
	switch x.Op {
	case x86asm.MOVZX, x86asm.MOVSX, x86asm.MOVSXD:
		from := max(generalSize(x.Args[1]), x.MemBytes)
		return x.name[:len("movz")], sizeSuffixes[from] + sizeSuffixes[generalSize(x.Args[0])]
	case x86asm.CVTSI2SD, x86asm.CVTSI2SS, x86asm.VCVTSI2SD, x86asm.VCVTSI2SS, x86asm.CRC32,
		x86asm.SHL, x86asm.SHR, x86asm.SAR, x86asm.ROL, x86asm.ROR, x86asm.RCL, x86asm.RCR:
		return x.name, sizeSuffixes[x.MemBytes]
	case x86asm.ADD, x86asm.ADC, x86asm.SUB, x86asm.SBB, x86asm.AND, x86asm.OR, x86asm.XOR, x86asm.CMP, x86asm.TEST,
		x86asm.MOV, x86asm.INC, x86asm.DEC, x86asm.NEG, x86asm.NOT, x86asm.MUL, x86asm.IMUL, x86asm.DIV, x86asm.IDIV,
		x86asm.BT, x86asm.BTS, x86asm.BTR, x86asm.BTC, x86asm.NOP, x86asm.PUSH, x86asm.POP:
		if generalSize(x.Args[0])+generalSize(x.Args[1]) == 0 {
			return x.name, sizeSuffixes[x.MemBytes]
		}
	}
	if name, ok := attNames[x.Op]; ok {
		return name, ""
	}
	return x.name, ""
}
