package asm

import (
	"fmt"
	"slices"
	"strings"
)

// machineNormalizer normalises MachCode and hsdis listings.
type machineNormalizer struct {
	*normalizer
	// steps holds the instructions, less padding and stubs.
	steps []step
}

// step is an instruction or, on AArch64, the run of them that builds one constant.
type step struct {
	operation
	*Instruction
	// index and end bound its instructions.
	index, end int
	// relocation is the one that says what its operand is, or "".
	relocation string
	// placeholder stands for a constant that no relocation marks, but whose use shows what it is.
	placeholder string
}

func (n *normalizer) addMachineCode() {
	m := machineNormalizer{normalizer: n, steps: make([]step, 0, len(n.Code.Instructions))}
	m.collectSteps()
	m.markConstants()
	for i := range m.steps {
		m.addStep(i)
	}
}

func (m *machineNormalizer) collectSteps() {
	for i := range m.Code.Instructions {
		in := &m.Code.Instructions[i]
		if in.Section == Stubs {
			continue
		}
		s := step{operation: parseOperation(in.Text, m.Code.Syntax), Instruction: in, index: i, end: i + 1}
		s.relocation = operandRelocation(in)
		last := len(m.steps) - 1
		switch {
		case m.isPadding(s):
		case last >= 0 && m.steps[last].end == i && s.continues(m.steps[last]):
			m.steps[last].end++
		default:
			m.steps = append(m.steps, s)
		}
	}
}

// continues reports whether s adds bits to the constant that an AArch64 instruction has begun.
func (s step) continues(first step) bool {
	if s.relocation != "" || s.register(0) != first.register(0) {
		return false
	}
	return s.is("movk") && first.loadsConstant() ||
		s.is("add") && first.is("adrp") && first.end == first.index+1 && s.register(1) == first.register(0)
}

func (m *machineNormalizer) isPadding(s step) bool {
	if m.Code.Syntax == AArch64 {
		// A movk to the zero register is the data of the nop after a call.
		return s.is("nop") || s.is("movk") && s.register(0) == "xzr" || slices.Equal(s.Bytes, []byte{0, 0, 0, 0})
	}
	if s.is("hlt") && len(m.steps) > 0 {
		flow := m.steps[len(m.steps)-1].Flow
		return flow == Stop || flow == Jump || flow == Return
	}
	return !s.Undecoded && s.isNop()
}

// operandRelocation returns the relocation that describes an operand.
func operandRelocation(in *Instruction) string {
	for _, relocation := range in.Relocations {
		switch relocation {
		case "no_reloc", "other", "post_call_nop", "static_stub", "trampoline_stub":
		default:
			return relocation
		}
	}
	return ""
}

func (m *machineNormalizer) addStep(i int) {
	s := &m.steps[i]
	if slices.ContainsFunc(s.Comments, func(comment string) bool { return strings.Contains(comment, "{oop(") }) {
		m.doubtObject(s.index, "an object whose description is broken")
	}
	switch {
	case s.Undecoded:
		m.doubtUndecoded(s.index)
		m.add(s.index, fmt.Sprintf("(bytes) % x", s.Bytes), Unknown)
	case s.placeholder != "":
		m.addNamed(s, s.placeholder, Unknown)
	case s.Flow == Call || s.Flow == Jump || s.Flow == Branch || s.Flow == Switch:
		m.addTransfer(i)
	case strings.HasPrefix(s.relocation, "oop(") || strings.HasPrefix(s.relocation, "metadata("):
		m.addNamed(s, m.constantName(s.index, s.relocation), Unknown)
	case strings.HasPrefix(s.relocation, "runtime_call"):
		m.addNamed(s, m.routineName(i, s.relocation), Unknown)
	case strings.HasPrefix(s.relocation, "poll") && (s.loadsConstant() || s.pcRelative()):
		m.addNamed(s, "polling page", Unknown)
	case strings.HasSuffix(s.relocation, "_word") || s.pcRelative():
		m.addAddress(i)
	default:
		if m.mayHaveLostRelocation(i) {
			m.doubtLostRelocation(s.index)
		}
		m.addVerbatim(s)
	}
}

func (s *step) pcRelative() bool { return s.TargetAddress != 0 || strings.Contains(s.Text, "rip") }

func (m *machineNormalizer) addVerbatim(s *step) {
	for i := s.index; i < s.end; i++ {
		m.add(i, m.Code.Instructions[i].Text, Unknown)
	}
}

// addNamed adds an instruction with a name for the operand that varies.
func (m *machineNormalizer) addNamed(s *step, name string, target int) {
	name = "{" + name + "}"
	_, operand := s.immediate()
	switch {
	case s.pcRelative() && s.memory() != Unknown:
		// What stands before the bracket is the width of the access.
		width := s.operands[s.memory()][:max(0, strings.IndexByte(s.operands[s.memory()], '['))]
		m.add(s.index, s.replace(s.memory(), width+"["+name+"]", m.Code.Syntax), target)
	case m.Code.Syntax == AArch64 && (s.loadsConstant() || s.is("adrp", "adr")):
		m.add(s.index, "mov "+wideRegister(s.register(0))+", "+name, target)
	case s.loadsConstant():
		// The assembler picks the shortest move that holds the value.
		load := operation{"mov", []string{strings.Replace(s.operands[0], s.register(0), wideRegister(s.register(0)), 1), ""}}
		m.add(s.index, load.replace(1, name, m.Code.Syntax), target)
	case operand != Unknown && (s.Bytes == nil || len(s.Bytes) > 4 || s.pcRelative() || s.is("movk")):
		m.add(s.index, s.replace(operand, name, m.Code.Syntax), target)
	default:
		m.add(s.index, s.Text+" "+name, target)
	}
}

// addAddress adds an instruction that refers to this code, to its constants or to the JVM's data.
func (m *machineNormalizer) addAddress(i int) {
	s := &m.steps[i]
	address := s.TargetAddress
	if address == 0 && !s.pcRelative() {
		address = m.constant(s)
	}
	target, inCode := m.Code.instructionAt(address)
	switch offset := address - m.Code.ConstantsAt; {
	case offset < uint64(len(m.Code.Constants)):
		m.addNamed(s, fmt.Sprintf("constants+%#x", offset), Unknown)
	case inCode:
		m.addNamed(s, "code", target)
	case s.relocation == "section_word" || s.relocation == "internal_word":
		m.doubtConstants(s.index)
		m.addNamed(s, "constants", Unknown)
	default:
		if !m.isStopMessage(i) {
			m.doubtExternalData(s.index)
		}
		m.addNamed(s, "external_word", Unknown)
	}
}

// constant returns the number that a step loads.
func (m *machineNormalizer) constant(s *step) uint64 {
	var sum uint64
	for _, in := range m.Code.Instructions[s.index:s.end] {
		op := parseOperation(in.Text, m.Code.Syntax)
		value, operand := op.immediate()
		if operand != Unknown && operand+1 < len(op.operands) {
			shift, _ := parseNumber(strings.TrimPrefix(op.operands[operand+1], "lsl "))
			value <<= shift
		}
		sum |= value
	}
	return sum
}

// isStopMessage reports whether a step loads the text with which the JVM would crash.
func (m *machineNormalizer) isStopMessage(i int) bool {
	for _, s := range m.following(i) {
		if strings.Contains(s.relocation, "MacroAssembler::debug64") {
			return true
		}
		if s.Flow != Next {
			break
		}
	}
	return false
}

// addTransfer adds a jump or a call.
func (m *machineNormalizer) addTransfer(i int) {
	s := &m.steps[i]
	last := len(s.operands) - 1
	direct := false
	if last >= 0 {
		_, direct = parseNumber(s.operands[last])
	}
	head := s.Text
	if direct {
		head = strings.TrimSuffix(s.replace(last, "", m.Code.Syntax), " ")
	}
	target, inCode := s.Target, s.Target != Unknown
	if !inCode && direct {
		target, inCode = m.Code.instructionAt(s.TargetAddress)
	}
	switch {
	case m.isJavaCall(s):
		callee := strings.TrimSpace(s.relocation + " " + s.Bytecode)
		m.doubtCallee(s.index, s.Bytecode[strings.IndexByte(s.Bytecode, ' ')+1:], "its class or signature")
		m.add(s.index, head+" {"+callee+"}", Unknown)
	case direct && inCode && m.Code.Instructions[target].Section != Stubs:
		m.add(s.index, head, target)
	case !direct && (s.Flow != Call || i > 0 && strings.HasPrefix(m.steps[i-1].relocation, "runtime_call")):
		m.addVerbatim(s)
	default:
		m.add(s.index, head+" {"+m.routineName(i, s.relocation)+"}", Unknown)
	}
}

func (m *machineNormalizer) isJavaCall(s *step) bool {
	if s.Flow != Call || m.traps[s.index] != nil {
		return false
	}
	return strings.HasSuffix(s.relocation, "static_call") || strings.HasSuffix(s.relocation, "virtual_call") ||
		s.relocation == "" && strings.HasPrefix(s.Bytecode, "invoke")
}

// checksReceiver reports whether step i lies before a verified entry point.
func (m *machineNormalizer) checksReceiver(i int) bool {
	return m.steps[i].Section == Entry && m.steps[len(m.steps)-1].Section == Main
}

// routineName names the part of the JVM that a step leads to.
func (m *machineNormalizer) routineName(i int, relocation string) string {
	s := &m.steps[i]
	if m.traps[s.index] != nil {
		return "uncommon trap"
	}
	name := strings.TrimSpace(strings.TrimPrefix(relocation, "runtime_call"))
	vague := name == "" || name == "nmethod" || strings.HasPrefix(name, "StubRoutines (")
	// Neither the miss of the receiver's check nor the call after a trap's depends on the bytecode.
	harmless := m.checksReceiver(i) || i > 0 && m.traps[m.steps[i-1].index] != nil
	switch {
	case strings.Contains(name, "_patching"):
		m.doubtUnresolved(s.index)
	case vague && !harmless && !m.isEntryBarrier(i) && !m.isWriteBarrier(i):
		m.doubtRoutine(s.index)
	}
	if name == "" {
		return "runtime_call"
	}
	return name
}
