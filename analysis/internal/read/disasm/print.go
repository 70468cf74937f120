package disasm

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"github.com/hotlens/hotlens/analysis/asm"
)

// printer spells x86 instructions as hsdis does. x86asm's own printers won't do: they drop the source of a vpmovm2d,
// invent operands for a nop, and call jne jnz.
type printer struct {
	x86Inst
	text []byte
	// end is the address that relative operands count from, and target is what one of them came to.
	end, target uint64
	// placed is set if the text depends on the address.
	placed bool
}

// print fills in the text, flow and target of the instruction that was decoded last.
func (p *printer) print(in *asm.Instruction) {
	p.text, p.end, p.target, p.placed = p.text[:0], in.Address+uint64(in.Size), 0, false
	args := p.Args[:]
	if n := slices.Index(args, nil); n >= 0 {
		args = args[:n]
	}
	in.Flow = flowOfMnemonic(p.name)
	_, direct := p.Args[0].(x86asm.Rel)
	if in.Flow == asm.Jump && !direct {
		in.Flow = asm.Switch
	}
	p.intel(args)
	split := len(p.text)
	p.att(args, !direct && (in.Flow == asm.Switch || in.Flow == asm.Call))
	both := string(p.text)
	in.Text, in.ATT, in.TargetAddress = both[:split], both[split:], p.target
}

func (p *printer) write(s string) { p.text = append(p.text, s...) }

// separate writes what goes before the operand at a place in the text.
func (p *printer) separate(place int) {
	if place > 0 {
		p.write(",")
	}
	p.write(" ")
}

func (p *printer) intel(args []x86asm.Arg) {
	p.prefixes()
	p.write(p.name)
	for i, arg := range args {
		p.separate(i)
		if mem, ok := arg.(x86asm.Mem); ok {
			p.intelMemory(mem)
		} else {
			p.operand(arg, "", "")
		}
		if i == 0 {
			p.writeMask("")
		}
	}
	if p.SAE {
		p.write(", " + p.rounding())
	}
}

func (p *printer) att(args []x86asm.Arg, indirect bool) {
	p.prefixes()
	name, suffix := p.attMnemonic()
	p.write(name)
	p.write(suffix)
	if p.SAE {
		p.write(" " + p.rounding() + ",")
	}
	for i, arg := range slices.Backward(args) {
		p.separate(len(args) - 1 - i)
		if indirect {
			p.write("*")
		}
		if mem, ok := arg.(x86asm.Mem); ok {
			p.attMemory(mem)
		} else {
			p.operand(arg, "%", "$")
		}
	}
	p.writeMask("%")
}

// prefixes writes those that the mnemonic and the operands don't already show.
func (p *printer) prefixes() {
	if p.vector != nil {
		return
	}
	for _, prefix := range &p.Prefix {
		switch prefix &^ x86asm.PrefixInvalid {
		case 0:
			return
		case x86asm.PrefixLOCK:
			p.write("lock ")
		case x86asm.PrefixREP, x86asm.PrefixXRELEASE:
			p.write("rep ")
		case x86asm.PrefixREPN, x86asm.PrefixXACQUIRE:
			p.write("repne ")
		}
	}
}

func (p *printer) operand(arg x86asm.Arg, registerMark, immediateMark string) {
	switch arg := arg.(type) {
	case x86asm.Reg:
		p.write(registerMark)
		p.write(registers[arg])
	case x86asm.Rel:
		p.relative(int64(arg))
	case x86asm.Imm:
		p.write(immediateMark)
		p.number(int64(arg))
	}
}

// number writes a value of 32 bits with its sign, and a wider one as its bits.
func (p *printer) number(n int64) {
	if n == int64(int32(n)) {
		p.text = appendSigned(p.text, n)
	} else {
		p.text = appendHex(p.text, uint64(n))
	}
}

func (p *printer) relative(offset int64) {
	p.target, p.placed = p.end+uint64(offset), true
	p.text = appendHex(p.text, p.target)
}

func (p *printer) intelMemory(mem x86asm.Mem) {
	p.write(sizeNames[p.MemBytes])
	p.segment(mem, "")
	p.write("[")
	if !p.absolute(mem) {
		if mem.Base != 0 {
			p.write(registers[mem.Base])
		}
		if mem.Base != 0 && mem.Index != 0 {
			p.write("+")
		}
		if mem.Index != 0 {
			p.write(registers[mem.Index])
			p.text = append(p.text, '*', '0'+mem.Scale)
		}
		if mem.Disp > 0 {
			p.write("+")
		}
		if mem.Disp != 0 {
			p.number(mem.Disp)
		}
	}
	p.write("]")
	p.broadcast()
}

func (p *printer) attMemory(mem x86asm.Mem) {
	p.segment(mem, "%")
	if !p.absolute(mem) {
		if mem.Disp != 0 {
			p.number(mem.Disp)
		}
		p.write("(")
		if mem.Base != 0 {
			p.write("%")
			p.write(registers[mem.Base])
		}
		if mem.Index != 0 {
			p.write(",%")
			p.write(registers[mem.Index])
			p.text = append(p.text, ',', '0'+mem.Scale)
		}
		p.write(")")
	}
	p.broadcast()
}

// absolute writes the address of an operand that depends on no register's value, and reports whether mem is one.
func (p *printer) absolute(mem x86asm.Mem) bool {
	switch {
	case mem.Base == x86asm.RIP:
		p.relative(mem.Disp)
	case mem.Base == 0 && mem.Index == 0:
		p.text = appendHex(p.text, uint64(mem.Disp))
	default:
		return false
	}
	return true
}

// segment writes the only overrides that mean anything in 64-bit code.
func (p *printer) segment(mem x86asm.Mem, registerMark string) {
	if mem.Segment == x86asm.FS || mem.Segment == x86asm.GS {
		p.write(registerMark + registers[mem.Segment] + ":")
	}
}

func (p *printer) writeMask(registerMark string) {
	if p.mask != 0 {
		p.write(" {" + registerMark + registers[x86asm.K0+x86asm.Reg(p.mask)] + "}")
	}
	if p.Zeroing {
		p.write(" {z}")
	}
}

func (p *printer) broadcast() {
	if !p.Broadcast {
		return
	}
	lane := p.MemBytes
	if strings.HasPrefix(p.name, "vcvt") && (strings.HasSuffix(p.name, "2pd") || strings.HasSuffix(p.name, "qq")) {
		lane = 8 // a widening conversion has as many lanes as its result
	}
	p.write("{1to" + strconv.Itoa(p.vectorBytes()/lane) + "}")
}

// rounding names the embedded rounding mode, for the instructions that round.
func (p *printer) rounding() string {
	for _, exact := range [...]string{"vcvtt", "vcmp", "vmin", "vmax", "vcomi", "vucomi", "vget", "vrndscale", "vrange",
		"vreduce", "vfixup", "vcvtps2pd", "vcvtss2sd", "vcvtph2ps", "vcvtps2ph"} {
		if strings.HasPrefix(p.name, exact) {
			return "{sae}"
		}
	}
	return [...]string{"{rn-sae}", "{rd-sae}", "{ru-sae}", "{rz-sae}"}[p.Rounding&3]
}
