package machine

import (
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// State is what each location holds, in terms of what they all held at the start. The zero State is the start.
type State struct {
	changed map[Location]Value
	// Compared is the latest comparison.
	Compared Comparison
}

// Comparison is what a cmp, or the like, compared.
type Comparison struct {
	Sides [2]Value
	// Long is set if they have 64 bits.
	Long bool
}

// Clone returns a copy that can go another way.
func (s *State) Clone() *State { return &State{maps.Clone(s.changed), s.Compared} }

// At returns what a location holds.
func (s *State) At(l Location) Value {
	if v, ok := s.changed[l]; ok {
		return v
	}
	return initial(l)
}

// Changes yields the locations that have been written, and what they hold.
func (s *State) Changes() iter.Seq2[Location, Value] { return maps.All(s.changed) }

func (s *State) put(l Location, v Value) {
	if s.changed == nil {
		s.changed = map[Location]Value{}
	}
	s.changed[l] = v
}

// Join keeps only what holds in both states, and reports whether anything was lost.
func (s *State) Join(other *State) (lost bool) {
	for _, changed := range [...]map[Location]Value{s.changed, other.changed} {
		for l := range changed {
			if v := s.At(l); v != unknown && v != other.At(l) {
				s.put(l, unknown)
				lost = true
			}
		}
	}
	if s.Compared != other.Compared {
		s.Compared = Comparison{}
	}
	return lost
}

func (s *State) in(r Register) Value {
	if r == none {
		return Value{}
	}
	return s.At(Location{register: r})
}

// Address returns that of a memory operand.
func (s *State) Address(o Operand) Value {
	return s.in(o.Register).plus(s.in(o.Index).times(o.Scale)).plus(Value{Constant: o.Number})
}

func (s *State) locate(o Operand) (Location, bool) {
	if o.OnStack() {
		address := s.Address(o)
		base, ok := address.Offset()
		return Location{slot: int32(address.Constant)}, ok && base.register == stackPointer
	}
	return Location{register: o.Register}, o.Kind == InRegister
}

func (s *State) read(o Operand) Value {
	switch l, ok := s.locate(o); {
	case o.Kind == Immediate:
		return Value{Constant: o.Number}
	case !ok:
		return unknown
	case o.Kind == InRegister:
		return s.At(l).times(o.Scale)
	default:
		return s.At(l)
	}
}

func (s *State) write(o Operand, v Value) {
	if l, ok := s.locate(o); ok {
		s.put(l, v)
	}
}

func (s *State) forget(registers ...Register) {
	for _, r := range registers {
		s.put(Location{register: r}, unknown)
	}
}

func (s *State) advance(r Register, by int64) {
	s.put(Location{register: r}, s.in(r).plus(Value{Constant: by}))
}

// Step applies an instruction. A call changes only its result, since compiled code reads nothing else that it spoils.
func (s *State) Step(in Instruction) {
	var o [4]Operand
	copy(o[:], in.Operands)
	long := max(o[0].Bytes, o[1].Bytes) == 8
	switch in.Name {
	case "call", "bl", "blr":
		s.forget(firstGeneral)
	case "cmp":
		s.Compared = Comparison{[2]Value{s.read(o[0]), s.read(o[1])}, long}
	case "cmn", "tbz", "tbnz":
		s.Compared = Comparison{[2]Value{s.read(o[0])}, long}
	case "test", "tst":
		if s.Compared = (Comparison{Long: long}); o[0] == o[1] {
			s.Compared.Sides[0] = s.read(o[0])
		}
	case "mov", "movabs", "movsxd", "movslq", "movd", "movdl", "movdq", "vmovd", "vmovq", "fmov", "sxtw", "uxtw", "movz":
		s.write(o[0], s.read(o[1]))
	default:
		if in.aarch64 {
			s.stepAArch64(in, o)
		} else {
			s.stepX86(in, o)
		}
	}
}

func (s *State) stepX86(in Instruction, o [4]Operand) {
	top := Operand{Kind: InMemory, Register: stackPointer}
	result := unknown
	switch in.Name {
	case "lea":
		s.write(o[0], s.Address(o[1]))
		return
	case "push":
		v := s.read(o[0])
		s.advance(stackPointer, -8)
		s.write(top, v)
		return
	case "pop":
		s.write(o[0], s.read(top))
		s.advance(stackPointer, 8)
		return
	case "add":
		result = s.read(o[0]).plus(s.read(o[1]))
	case "sub":
		result = s.read(o[0]).plus(s.read(o[1]).times(-1))
	case "inc":
		result = s.read(o[0]).plus(Value{Constant: 1})
	case "dec":
		result = s.read(o[0]).plus(Value{Constant: -1})
	case "neg":
		result = s.read(o[0]).times(-1)
	case "shl", "sal":
		if o[1].Kind != InRegister {
			result = s.read(o[0]).times(1 << max(1, o[1].Number&63))
		}
	case "xor":
		if o[0] == o[1] {
			result = Value{}
		}
	case "imul", "mul", "div", "idiv", "cdq", "cqo", "cltd", "cqto":
		if len(in.Operands) < 2 {
			s.forget(firstGeneral, rdx)
			return
		}
		if o[2].Kind == Immediate {
			result = s.read(o[1]).times(o[2].Number)
		}
	case "xchg", "xadd", "mulx":
		s.write(o[1], unknown)
	case "cmpxchg":
		s.forget(firstGeneral)
	default:
		switch {
		case in.repeated:
			s.forget(rcx, rsi, rdi)
		case strings.HasSuffix(in.Name, "stri"):
			s.forget(rcx)
		case in.Name == "nop" || in.Name == "bt" || strings.Contains(in.Name, "comis") || strings.HasPrefix(in.Name, "j"):
		default:
			s.write(o[0], unknown)
		}
		return
	}
	s.write(o[0], result)
	s.Compared = Comparison{}
}

func (s *State) stepAArch64(in Instruction, o [4]Operand) {
	if _, ok := in.Memory(); ok {
		s.loadOrStore(in)
		return
	}
	result := unknown
	switch in.Name {
	case "add", "adds":
		result = s.read(o[1]).plus(s.read(o[2]))
	case "sub", "subs":
		result = s.read(o[1]).plus(s.read(o[2]).times(-1))
	case "neg":
		result = s.read(o[1]).times(-1)
	case "lsl", "sbfiz", "ubfiz":
		if o[2].Kind == Immediate && (in.Name == "lsl" || o[3].Number >= 31) {
			result = s.read(o[1]).times(1 << (o[2].Number & 63))
		}
	case "orr":
		if o[1].Kind == Immediate {
			result = s.read(o[2])
		}
	case "cbz", "cbnz", "br", "ret", "ccmp", "ccmn", "fcmp", "fcmpe", "fccmp":
		return
	}
	if in.Name == "adds" || in.Name == "subs" {
		s.Compared = Comparison{}
	}
	s.write(o[0], result)
}

var atomicUpdate = regexp.MustCompile(`^(swp|ld(add|clr|eor|set|[su]m(in|ax)))`)

// loadsInto reports whether an AArch64 access writes to one of its registers.
func (in Instruction) loadsInto(operand int) bool {
	switch {
	case atomicUpdate.MatchString(in.Name):
		return operand == 1
	case strings.HasPrefix(in.Name, "cas") || strings.HasPrefix(in.Name, "stx") || strings.HasPrefix(in.Name, "stlx"):
		return operand == 0
	}
	return !in.Stores()
}

func (s *State) loadOrStore(in Instruction) {
	at := slices.IndexFunc(in.Operands, func(o Operand) bool { return o.Kind == InMemory })
	memory := in.Operands[at]
	for i, data := range in.Operands[:at] {
		switch in.Name {
		case "str", "stur", "stp":
			s.write(memory, s.read(data))
		case "ldr", "ldur", "ldp", "ldrsw", "ldursw":
			s.write(data, s.read(memory))
		default:
			if in.loadsInto(i) {
				s.write(data, unknown)
			}
		}
		memory.Number += int64(in.Operands[at-1].Bytes)
	}
	if memory = in.Operands[at]; memory.writeBack {
		s.advance(memory.Register, memory.Number)
	} else if after := in.Operands[at+1:]; len(after) > 0 {
		s.put(Location{register: memory.Register}, s.in(memory.Register).plus(s.read(after[0])))
	}
}
