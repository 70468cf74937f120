package machine

import (
	"strconv"
	"strings"
)

// Register numbers a register, whatever part of it is named.
type Register uint8

const (
	none Register = iota
	// firstGeneral is rax or x0, in which a call leaves its result.
	firstGeneral
	rcx, rdx, rsi, rdi = firstGeneral + 1, firstGeneral + 2, firstGeneral + 6, firstGeneral + 7
	stackPointer       = firstGeneral + 32
	firstVector        = stackPointer + 1
	registerCount      = firstVector + 32
)

// Scalable is the width of an SVE register, which no instruction states.
const Scalable = -1

func (o Operand) inVectorRegister() bool { return o.Kind == InRegister && o.Register >= firstVector }

// OnStack reports whether a memory operand is in the frame.
func (o Operand) OnStack() bool { return o.Kind == InMemory && o.Register == stackPointer }

func register(r Register, bytes int) Operand {
	return Operand{Kind: InRegister, Register: r, Bytes: bytes, Scale: 1}
}

var x86Registers = func() map[string]Operand {
	names := map[string]Operand{}
	for i, stem := range strings.Fields("ax cx dx bx sp bp si di") {
		r := firstGeneral + Register(i)
		if stem == "sp" {
			r = stackPointer
		}
		names["r"+stem], names["e"+stem], names[stem] = register(r, 8), register(r, 4), register(r, 2)
		names[strings.TrimSuffix(stem, "x")+"l"] = register(r, 1)
	}
	for i := range Register(32) {
		n := strconv.Itoa(int(i))
		for suffix, bytes := range map[string]int{"": 8, "d": 4, "w": 2, "b": 1, "l": 1} {
			if i >= 8 {
				names["r"+n+suffix] = register(firstGeneral+i, bytes)
			}
		}
		names["xmm"+n], names["ymm"+n], names["zmm"+n] = register(firstVector+i, 16), register(firstVector+i, 32), register(firstVector+i, 64)
	}
	return names
}()

var letterBytes = map[byte]int{'b': 1, 'h': 2, 's': 4, 'd': 8, 'q': 16}

// aarch64Register reads "w3", "q0", "v1.4s", "z16.s", or the first of a list in braces.
func aarch64Register(text string) Operand {
	text = strings.TrimLeft(text, "{ ")
	if end := strings.IndexAny(text, ",-} "); end >= 0 {
		text = text[:end]
	}
	name, shape, _ := strings.Cut(text, ".")
	switch name {
	case "":
		return Operand{}
	case "sp", "wsp":
		return register(stackPointer, 8)
	case "wzr", "xzr":
		return Operand{Kind: Immediate}
	case "fp":
		name = "x29"
	case "lr":
		name = "x30"
	}
	n, err := strconv.ParseUint(name[1:], 10, 5)
	if err != nil {
		return Operand{}
	}
	vector := register(firstVector+Register(n), letterBytes[name[0]])
	switch name[0] {
	case 'w':
		return register(firstGeneral+Register(n), 4)
	case 'x':
		return register(firstGeneral+Register(n), 8)
	case 'z', 'v':
		if letter := strings.TrimLeft(shape, "0123456789"); letter != "" {
			lanes, _ := strconv.Atoi(strings.TrimSuffix(shape, letter))
			vector.Lane, vector.Bytes = letterBytes[letter[0]], max(1, lanes)*letterBytes[letter[0]]
		}
		if name[0] == 'z' {
			vector.Bytes = Scalable
		}
	}
	if vector.Bytes == 0 {
		return Operand{}
	}
	return vector
}
