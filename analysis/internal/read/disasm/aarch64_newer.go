package disasm

import (
	"fmt"
	"strconv"
)

// newerForms are the instructions that HotSpot emits and arm64asm doesn't know, or shows as a bare hint. Each spells
// the words whose masked bits have its value, as binutils does, or returns "" for one that is not defined.
var newerForms = [...]struct {
	mask, value uint32
	spell       func(fields) string
}{
	{0x3f200c00, 0x38200000, atomicOperation},
	{0x3fa07c00, 0x08a07c00, compareAndSwap},
	{0xbfa07c00, 0x08207c00, compareAndSwapPair},
	{0xfffff01f, 0xd503201f, func(f fields) string { return hints[f.at(5, 7)] }},
	{0xffff8000, 0xdac10000, signPointer},
	{0xfedff800, 0xd61f0800, authenticatedBranch},
	{0xfffffbff, 0xd65f0bff, func(f fields) string { return "reta" + f.key() }},
	{0xffffffff, 0xd50330ff, func(fields) string { return "sb" }},
	{0xff3efc10, 0x2518e000, predicateTrue},
	{0xff30fc00, 0x0420e000, func(f fields) string { return elementCount("cnt", f) }},
	{0xff30f800, 0x0430e000, func(f fields) string { return elementCount([]string{"inc", "dec"}[f.at(10, 1)], f) }},
	{0xffc08000, 0xce000000, threeWayLogic},
}

func decodeNewer(bits uint32) string {
	for _, form := range &newerForms {
		if bits&form.mask == form.value {
			return form.spell(fields(bits))
		}
	}
	return ""
}

// fields is an instruction's word.
type fields uint32

func (f fields) at(low, width int) int { return int(f>>low) & (1<<width - 1) }

const zeroOrStack = 31

// general names the register in a field, as x or w.
func (f fields) general(low int, wide bool) string {
	prefix := "w"
	if wide {
		prefix = "x"
	}
	if n := f.at(low, 5); n != zeroOrStack {
		return prefix + strconv.Itoa(n)
	}
	return prefix + "zr"
}

func (f fields) pointer(low int) string {
	if f.at(low, 5) == zeroOrStack {
		return "sp"
	}
	return f.general(low, true)
}

// ordering returns the letters for acquire and release, and then that for a byte or a halfword.
func (f fields) ordering(acquire, release int) string {
	return "a"[:f.at(acquire, 1)] + "l"[:f.at(release, 1)] + []string{"b", "h", "", ""}[f.at(30, 2)]
}

func (f fields) key() string { return []string{"a", "b"}[f.at(10, 1)] }

func (f fields) lane() string { return []string{"b", "h", "s", "d"}[f.at(22, 2)] }

func atomicOperation(f fields) string {
	const swap, loadAcquirePC = 8, 12
	wide, operation := f.at(30, 2) == 3, f.at(12, 4)
	operand, result, address, suffix := f.general(16, wide), f.general(0, wide), f.pointer(5), f.ordering(23, 22)
	switch {
	case operation == loadAcquirePC && f.at(16, 8) == 0xbf:
		return fmt.Sprintf("ldapr%s %s, [%s]", suffix[1:], result, address)
	case operation == swap:
		return fmt.Sprintf("swp%s %s, %s, [%s]", suffix, operand, result, address)
	case operation > swap:
		return ""
	}
	name := []string{"add", "clr", "eor", "set", "smax", "smin", "umax", "umin"}[operation] + suffix
	if f.at(0, 5) == zeroOrStack && f.at(23, 1) == 0 {
		return fmt.Sprintf("st%s %s, [%s]", name, operand, address)
	}
	return fmt.Sprintf("ld%s %s, %s, [%s]", name, operand, result, address)
}

func compareAndSwap(f fields) string {
	wide := f.at(30, 2) == 3
	return fmt.Sprintf("cas%s %s, %s, [%s]", f.ordering(22, 15), f.general(16, wide), f.general(0, wide), f.pointer(5))
}

func compareAndSwapPair(f fields) string {
	if f.at(16, 1)+f.at(0, 1) != 0 {
		return "" // a pair starts at an even register
	}
	wide, second := f.at(30, 1) == 1, f|1<<16|1
	return fmt.Sprintf("casp%s %s, %s, %s, %s, [%s]", (f|1<<31).ordering(22, 15),
		f.general(16, wide), second.general(16, wide), f.general(0, wide), second.general(0, wide), f.pointer(5))
}

var hints = map[int]string{
	7: "xpaclri", 8: "pacia1716", 10: "pacib1716", 12: "autia1716", 14: "autib1716",
	24: "paciaz", 25: "paciasp", 26: "pacibz", 27: "pacibsp", 28: "autiaz", 29: "autiasp", 30: "autibz", 31: "autibsp",
	32: "bti", 34: "bti c", 36: "bti j", 38: "bti jc",
}

func signPointer(f fields) string {
	const strip = 16
	name := []string{"paci", "pacd", "auti", "autd"}[f.at(11, 2)]
	switch operation, pointer := f.at(10, 5), f.general(0, true); {
	case operation < 8:
		return name + f.key() + " " + pointer + ", " + f.pointer(5)
	case f.at(5, 5) != zeroOrStack || operation > strip+1:
		return ""
	case operation < strip:
		return name + "z" + f.key() + " " + pointer
	default:
		return []string{"xpaci ", "xpacd "}[operation-strip] + pointer
	}
}

func authenticatedBranch(f fields) string {
	name := []string{"bra", "blra"}[f.at(21, 1)] + f.key()
	switch {
	case f.at(24, 1) == 1:
		return name + " " + f.general(5, true) + ", " + f.pointer(0)
	case f.at(0, 5) == zeroOrStack:
		return name + "z " + f.general(5, true)
	}
	return ""
}

const allElements = 31

// pattern names SVE's choice of elements.
func (f fields) pattern() string {
	switch n := f.at(5, 5); {
	case n == 0:
		return "pow2"
	case n <= 8:
		return "vl" + strconv.Itoa(n)
	case n <= 13:
		return "vl" + strconv.Itoa(16<<(n-9))
	case n >= 29:
		return []string{"mul4", "mul3", "all"}[n-29]
	default:
		return "#" + strconv.Itoa(n)
	}
}

func predicateTrue(f fields) string {
	text := fmt.Sprintf("ptrue%s p%d.%s", "s"[:f.at(16, 1)], f.at(0, 4), f.lane())
	if f.at(5, 5) != allElements {
		text += ", " + f.pattern()
	}
	return text
}

func elementCount(name string, f fields) string {
	text := name + []string{"b ", "h ", "w ", "d "}[f.at(22, 2)] + f.general(0, true)
	switch times := f.at(16, 4) + 1; {
	case times > 1:
		return fmt.Sprintf("%s, %s, mul #%d", text, f.pattern(), times)
	case f.at(5, 5) != allElements:
		return text + ", " + f.pattern()
	}
	return text
}

func threeWayLogic(f fields) string {
	return fmt.Sprintf("%s v%d.16b, v%d.16b, v%d.16b, v%d.16b", []string{"eor3", "bcax"}[f.at(21, 1)], f.at(0, 5), f.at(5, 5), f.at(16, 5), f.at(10, 5))
}
