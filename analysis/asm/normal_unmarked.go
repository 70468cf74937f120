package asm

import (
	"slices"
	"strings"
)

// nearby is how many instructions the compiler may schedule into one of the sequences below.
const nearby = 8

// cardShift is the logarithm of the size of a card.
const cardShift = 9

// markConstants finds the constants that vary from run to run and have no relocation. Only their use tells them from
// the program's own numbers, so one that fits no pattern is kept.
func (m *machineNormalizer) markConstants() {
	for i := range m.steps {
		s := &m.steps[i]
		switch {
		case s.is("shr", "lsr"):
			if shift, _ := s.immediate(); shift == cardShift {
				m.markCardTable(i)
			}
		case s.is("add", "lea"):
			m.markClassBase(i)
		case s.is("sub") && m.holdsMetadata(i, s.register(0)):
			m.mark(i, s.register(len(s.operands)-1), "class base")
		case s.is("movk") && m.holdsCompressedClass(i, s.register(0)):
			s.placeholder = "class base"
		case s.Flow == Call:
			m.markCallConstant(i)
		}
	}
}

func (m *machineNormalizer) following(i int) []step {
	return m.steps[i+1 : min(len(m.steps), i+1+nearby)]
}

// writer returns the index of the last step before i that sets a register, or Unknown.
func (m *machineNormalizer) writer(i int, register string) int {
	const reach = 1024 // bounds the time on huge methods
	for j := i - 1; j >= max(0, i-reach); j-- {
		s := &m.steps[j]
		reads := s.Flow != Next || s.is("cmp", "test", "push") || strings.HasPrefix(s.mnemonic, "st")
		if !reads && wideRegister(s.register(0)) == register {
			return j
		}
	}
	return Unknown
}

// mark names the constant that a register holds at step i, if it holds an unmarked one.
func (m *machineNormalizer) mark(i int, register, placeholder string) {
	if j := m.writer(i, register); j != Unknown && m.steps[j].loadsConstant() && m.steps[j].relocation == "" {
		m.steps[j].placeholder = placeholder
	}
}

// addends returns the two registers that a step sums, in an add or in an address without displacement.
func (s *step) addends() (a, b string, ok bool) {
	if s.is("add") && s.memory() == Unknown && len(s.operands) >= 2 {
		return s.register(len(s.operands) - 2), s.register(len(s.operands) - 1), true
	}
	if parts := s.addressParts(); len(parts) == 2 {
		return parts[0], parts[1], true
	}
	return "", "", false
}

// markCardTable marks the constant that is added to the card number which step i computes, if the sum is used as an
// address as it stands. Java code can compute such a sum, but reaches its objects only with a displacement.
func (m *machineNormalizer) markCardTable(i int) {
	card := m.steps[i].register(0)
	for offset, s := range m.following(i) {
		base, other, ok := s.addends()
		if base == card {
			base, other = other, base
		}
		if !ok || other != card {
			continue
		}
		at := i + 1 + offset
		if !s.is("add", "lea") || len(m.dereference(at)) == 1 {
			m.mark(at, base, "card table")
		}
		return
	}
}

// dereference returns the parts of the address by which the result of step i is next used to reach memory.
func (m *machineNormalizer) dereference(i int) []string {
	register := m.steps[i].register(0)
	for _, s := range m.following(i) {
		if parts := s.addressParts(); !s.is("lea") && len(parts) > 0 && slices.Contains(parts, register) {
			// An index into an array has another register for its base.
			if first := slices.IndexFunc(parts, func(part string) bool { return part[0] > '9' }); parts[first] == register {
				return parts
			}
		}
		if wideRegister(s.register(0)) == register && !s.is("cmp", "test") {
			break
		}
	}
	return nil
}

// markClassBase marks the constant that step i adds to an object's compressed class, if the sum is used as a class.
func (m *machineNormalizer) markClassBase(i int) {
	a, b, ok := m.steps[i].addends()
	if !ok || !m.checksReceiver(i) && m.dereference(i) == nil && !m.comparedWithMetadata(i) {
		return
	}
	if m.holdsCompressedClass(i, a) {
		m.mark(i, b, "class base")
	} else if m.holdsCompressedClass(i, b) {
		m.mark(i, a, "class base")
	}
}

// comparedWithMetadata reports whether the result of step i is compared with a class, or with one in a profile.
func (m *machineNormalizer) comparedWithMetadata(i int) bool {
	register := m.steps[i].register(0)
	for offset, s := range m.following(i) {
		if s.is("cmp") {
			used := append(s.addressParts(), s.register(0), s.register(1))
			return slices.Contains(used, register) &&
				slices.ContainsFunc(used, func(other string) bool { return m.holdsMetadata(i+1+offset, other) })
		}
		if wideRegister(s.register(0)) == register {
			break
		}
	}
	return false
}

// holdsMetadata reports whether a register was loaded with a class or a profile, or copied from one that was.
func (m *machineNormalizer) holdsMetadata(i int, register string) bool {
	j := m.writer(i, register)
	if j != Unknown && m.steps[j].is("mov") && !m.steps[j].loadsConstant() && m.steps[j].memory() == Unknown {
		j = m.writer(j, m.steps[j].register(1))
	}
	return j != Unknown && m.steps[j].loadsConstant() && strings.HasPrefix(m.steps[j].relocation, "metadata(")
}

// holdsCompressedClass reports whether a register was loaded from an object's header, and at most shifted since.
func (m *machineNormalizer) holdsCompressedClass(i int, register string) bool {
	j := m.writer(i, register)
	for j != Unknown && m.steps[j].is("shl", "shr") {
		j = m.writer(j, register)
	}
	if j == Unknown || !m.steps[j].is("mov", "ldr") || m.steps[j].memory() == Unknown {
		return false
	}
	parts := m.steps[j].addressParts()
	if slices.Contains(parts, "rsp") || slices.Contains(parts, "sp") {
		return false
	}
	// A compact header has the class in its first word.
	return len(parts) == 1 || slices.ContainsFunc(parts, func(part string) bool {
		offset, _ := parseNumber(part)
		return offset == 8
	})
}

// isEntryBarrier reports whether step i is the slow path of the method's first test, if that reads the thread's state.
// JDK 21 doesn't name the routine.
func (m *machineNormalizer) isEntryBarrier(i int) bool {
	first := slices.IndexFunc(m.steps, func(s step) bool { return s.Section == Main && s.Flow != Next })
	if first < 0 || m.steps[first].Flow != Branch || i != first+1 && m.steps[first].Target != m.steps[i].index {
		return false
	}
	return slices.ContainsFunc(m.steps[max(0, first-2):first], func(s step) bool {
		parts := s.addressParts()
		return slices.Contains(parts, "r15") || slices.Contains(parts, "x28")
	})
}

// isWriteBarrier reports whether step i is the slow path of a collector's write barrier on x86-64: the routines whose
// second argument is the thread. JDK 17 doesn't name them.
func (m *machineNormalizer) isWriteBarrier(i int) bool {
	const setUp = 3
	for _, s := range slices.Backward(m.steps[max(0, i-setUp):i]) {
		if s.Flow != Next {
			break
		} else if s.is("mov") && slices.Equal(s.operands, []string{"rsi", "r15"}) {
			return true
		}
	}
	return false
}

// mayHaveLostRelocation reports whether step i has a constant whose relocation, if any, MachCode wouldn't print: it
// shows only the first in each group of four bytes. Two objects can have one address in two runs.
func (m *machineNormalizer) mayHaveLostRelocation(i int) bool {
	const group, smallestClass = 4, 256
	s := &m.steps[i]
	if len(s.Bytes) <= group || !s.is("mov", "movabs", "cmp") {
		return false
	}
	if value, _ := s.immediate(); value < smallestClass {
		return false
	}
	for j := s.index - 1; j >= 0 && m.Code.Instructions[j].Address/group == s.Address/group; j-- {
		if len(m.Code.Instructions[j].Relocations) > 0 {
			return true
		}
	}
	return false
}

// markCallConstant marks what is loaded for the call at step i: an inline cache, a far routine or a pool index.
func (m *machineNormalizer) markCallConstant(i int) {
	call := &m.steps[i]
	if trap := m.traps[call.index]; trap != nil && trap.PoolIndex != Unknown {
		for _, register := range [...]string{"rsi", "rdx", "x1"} {
			if j := m.writer(i, register); j != Unknown && m.constant(&m.steps[j]) == uint64(trap.PoolIndex) {
				m.mark(i, register, "pool index")
				break
			}
		}
	}
	if i == 0 {
		return
	}
	switch register := m.steps[i-1].register(0); {
	case call.relocation == "virtual_call" && (register == "rax" || register == "x9"):
		m.mark(i, register, "inline cache")
	case register == call.register(0):
		m.mark(i, register, "routine")
	}
}
