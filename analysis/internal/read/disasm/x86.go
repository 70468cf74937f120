package disasm

import (
	"bytes"
	"cmp"
	"slices"

	"golang.org/x/arch/x86/x86asm"

	"github.com/hotlens/hotlens/analysis/asm"
)

const (
	hlt         = 0xf4
	maxLength   = 15
	bytesPerRow = 8
)

func decodeX86(address uint64, code []byte, boundaries []uint64) []asm.Instruction {
	d := x86Decoder{address: address, code: code, boundaries: slices.Sorted(slices.Values(boundaries)), leftovers: findLeftovers(code)}
	d.run()
	if d.failed {
		// A jump from further on can show where to resume sooner.
		d.run()
	}
	return d.list
}

type x86Decoder struct {
	address    uint64
	code       []byte
	boundaries []uint64 // sorted
	targets    []bool   // by offset: whether a jump leads there
	leftovers  map[int]int
	list       []asm.Instruction
	failed     bool
	printer    printer
}

func (d *x86Decoder) run() {
	const usualLength = 4
	d.list = make([]asm.Instruction, 0, len(d.code)/usualLength+bytes.Count(d.code, []byte{hlt}))
	if d.targets == nil {
		d.targets = make([]bool, len(d.code))
	}
	at := 0
	for _, boundary := range d.boundaries {
		if end := boundary - d.address; end < uint64(len(d.code)) {
			d.decodeRange(at, int(end))
			at = int(end)
		}
	}
	d.decodeRange(at, len(d.code))
}

// decodeRange decodes the code between two known boundaries.
func (d *x86Decoder) decodeRange(at, end int) {
	for at < end {
		if size := d.leftovers[at]; size > 0 && at+size <= end {
			in := add(&d.list, d.address+uint64(at), d.code[at:at+size])
			showBytes(in)
			in.ATT, in.Undecoded = in.Text, false
			at += size
		} else if size := d.instruction(at, end); size > 0 {
			at += size
		} else {
			at = d.skip(at, end)
		}
	}
}

// instruction adds the instruction at an offset and returns its size, or 0 if there is none that ends in time.
func (d *x86Decoder) instruction(at, end int) int {
	pc, code := d.address+uint64(at), d.code[at:end]
	if name, size := withoutOperands(code); size > 0 {
		in := add(&d.list, pc, code[:size])
		in.Text, in.ATT, in.Flow = name, name, flowOfMnemonic(name)
		return size
	}
	slot := encodingSlot(code)
	if known := slot.Load(); known.starts(code) {
		in := add(&d.list, pc, code[:len(known.code)])
		in.Text, in.ATT, in.Flow = known.intel, known.att, known.flow
		return in.Size
	}
	p := &d.printer
	if !p.decode(code) {
		return 0
	}
	in := add(&d.list, pc, code[:p.Len])
	p.print(in)
	if !p.placed {
		slot.Store(&encoding{string(in.Bytes), in.Text, in.ATT, in.Flow})
	}
	if to := in.TargetAddress - d.address; (in.Flow == asm.Branch || in.Flow == asm.Jump) && to < uint64(len(d.code)) {
		d.targets[to] = true
	}
	return in.Size
}

// skip shows the bytes up to the next place where an instruction is known to start, which it returns.
func (d *x86Decoder) skip(at, end int) int {
	d.failed = true
	if next := slices.Index(d.targets[at+1:end], true); next >= 0 {
		end = at + 1 + next
	}
	for row := range slices.Chunk(d.code[at:end], bytesPerRow) {
		in := add(&d.list, d.address+uint64(at), row)
		showBytes(in)
		in.ATT = in.Text
		at += len(row)
	}
	return end
}

// bareInstructions are filler, which is worth a short cut, and those that x86asm gets wrong.
var bareInstructions = [...]struct{ code, name string }{
	{"\xf4", "hlt"},
	{"\x90", "nop"},
	{"\xcc", "int3"},
	{"\xc5\xf8\x77", "vzeroupper"},
	{"\xc5\xfc\x77", "vzeroall"},
	{"\xf3\x0f\x1e\xfa", "endbr64"},
}

func withoutOperands(code []byte) (name string, size int) {
	for _, bare := range &bareInstructions {
		if code[0] == bare.code[0] && bytes.HasPrefix(code, []byte(bare.code)) {
			return bare.name, len(bare.code)
		}
	}
	return "", 0
}

// x86Inst is what x86asm decodes, corrected.
type x86Inst struct {
	x86asm.Inst
	name string
	// vector is the VEX or EVEX prefix, if there is one.
	vector []byte
	// mask is the number of the EVEX write mask, or 0. It is not among Args.
	mask byte
	// window is the input, padded: x86asm makes up operands for an instruction that is cut short.
	window [2 * maxLength]byte
}

// decode reports whether code starts with a whole instruction that is known.
func (x *x86Inst) decode(code []byte) bool {
	clear(x.window[copy(x.window[:], code):])
	x.vector, x.mask = vectorPrefix(x.window[:]), 0
	var err error
	x.Inst, err = x86asm.Decode(x.window[:], 64)
	if err != nil && x.window[0] == vex3 && x.window[2]&vexW != 0 {
		// x86asm knows the instructions that ignore this bit only with it clear.
		x.window[2] &^= vexW
		x.Inst, err = x86asm.Decode(x.window[:], 64)
	}
	if err != nil || x.Op == 0 || x.Len > len(code) {
		return false
	}
	x.name = mnemonicOf(x.Op)
	if x.vector != nil {
		return x.correctVector()
	}
	return x.correctLegacy()
}

// withSizePrefix names the instructions that x86asm mistakes for older ones by ignoring their 0x66.
var withSizePrefix = map[x86asm.Op]string{x86asm.CLFLUSH: "clflushopt", x86asm.XSAVEOPT: "clwb"}

func (x *x86Inst) correctLegacy() bool {
	for _, prefix := range x.Prefix {
		if prefix.IsVEX() || prefix.IsEVEX() {
			return false // it follows another prefix, so correctVector hasn't seen it
		}
	}
	if x.window[0] == byte(x86asm.PrefixDataSize) {
		x.name = cmp.Or(withSizePrefix[x.Op], x.name)
	}
	x.extendDisplacement()
	return true
}

// extendDisplacement gives a 32-bit displacement the sign that x86asm drops.
func (x *x86Inst) extendDisplacement() {
	const moveWithOffset = 0xa0 // to 0xa3: the only displacements of 64 bits
	for i, arg := range x.Args {
		if mem, ok := arg.(x86asm.Mem); ok && mem.Disp != int64(int32(mem.Disp)) && x.Opcode>>24&^3 != moveWithOffset {
			mem.Disp = int64(int32(mem.Disp))
			x.Args[i] = mem
		}
	}
}
