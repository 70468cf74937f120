package findings

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jvm/descriptor"
)

// holding says whether a local variable or a word of the operand stack holds the object that is followed.
type holding uint8

const (
	holdsOther holding = iota
	holdsIt
	holdsEither // which depends on the way there
)

// objectUses is what one method does with an object.
type objectUses struct {
	passed   []argument
	returned bool
	// escapes is set if it is stored, thrown or mixed with other objects, or if the code can't be followed.
	escapes bool
}

// argument is an object that a call is given, and the local variable in which the callee gets it, or Unknown.
type argument struct{ bci, slot int }

// flowState is a frame before a bytecode. The stack has only its upper words: those below them hold other things.
type flowState struct {
	locals map[int]holding
	stack  []holding
}

// maxFlowSteps bounds the work on one method.
const maxFlowSteps = 100_000

// origin is where a method gets an object: as what a bytecode leaves on the stack, or in a parameter's slot. The other
// field is Unknown.
type origin struct{ bci, slot int }

// followObject traces an object through a method. It starts at the entry, since only the ways that pass the origin by
// show where other objects are mixed in.
func followObject(m *classes.Method, from origin) (uses objectUses) {
	states, work, held := map[int]flowState{0: {locals: map[int]holding{from.slot: holdsIt}}}, []int{0}, map[int]bool{}
	for steps := 0; len(work) > 0 && !uses.escapes; steps++ {
		bci := work[0]
		work = work[1:]
		i, ok := slices.BinarySearchFunc(m.Code, bci, func(in classes.Instruction, bci int) int { return cmp.Compare(in.BCI, bci) })
		if !ok || steps > maxFlowSteps {
			return objectUses{escapes: true}
		}
		in := m.Code[i]
		state := flowState{map[int]holding{}, slices.Clone(states[bci].stack)}
		maps.Copy(state.locals, states[bci].locals)
		if state.step(in, &uses); bci == from.bci {
			state.pop(1)
			state.push(holdsIt)
		}
		for slot, word := range state.locals {
			held[slot] = held[slot] || word != holdsOther
		}
		next := in.Targets()
		if i+1 < len(m.Code) && goesOn(in.Mnemonic) {
			next = append(next, m.Code[i+1].BCI)
		}
		for _, to := range next {
			before, seen := states[to]
			after := state
			if seen {
				after = before.merged(state)
			}
			if !seen || !maps.Equal(before.locals, after.locals) || !slices.Equal(before.stack, after.stack) {
				states[to], work = after, append(work, to)
			}
		}
	}
	// What was not reached is exception handlers, which may do anything with a variable that they load.
	uses.escapes = uses.escapes || slices.ContainsFunc(m.Code, func(in classes.Instruction) bool {
		_, reached := states[in.BCI]
		name, slot := nameAndSlot(in)
		return !reached && name == "aload" && held[slot]
	})
	return uses
}

// nameAndSlot returns an instruction's name up to any underscore and, for a load or a store, its variable.
func nameAndSlot(in classes.Instruction) (name string, slot int) {
	name, digit, _ := strings.Cut(in.Mnemonic, "_")
	slot, err := strconv.Atoi(in.Operands)
	if err != nil {
		slot, _ = strconv.Atoi(digit)
	}
	return name, slot
}

func (s flowState) merged(other flowState) flowState {
	either := func(a, b holding) holding {
		if a != b {
			return holdsEither
		}
		return a
	}
	all := flowState{map[int]holding{}, make([]holding, max(len(s.stack), len(other.stack)))}
	for _, locals := range []map[int]holding{s.locals, other.locals} {
		for slot := range locals {
			all.locals[slot] = either(s.locals[slot], other.locals[slot])
		}
	}
	a, b := s.pop(len(all.stack)), other.pop(len(all.stack))
	for i := range all.stack {
		all.stack[i] = either(a[i], b[i])
	}
	all.push() // trims it
	return all
}

// pop takes words off the stack, and returns them with the top one last.
func (s *flowState) pop(n int) []holding {
	words, have := make([]holding, n), min(n, len(s.stack))
	copy(words[n-have:], s.stack[len(s.stack)-have:])
	s.stack = s.stack[:len(s.stack)-have]
	return words
}

func (s *flowState) push(words ...holding) {
	for s.stack = append(s.stack, words...); len(s.stack) > 0 && s.stack[0] == holdsOther; {
		s.stack = s.stack[1:]
	}
}

// duplications gives the words that a dup copies, and how many it puts the copy under.
var duplications = map[string][2]int{"dup": {1, 0}, "dup_x1": {1, 1}, "dup_x2": {1, 2}, "dup2": {2, 0}, "dup2_x1": {2, 1}, "dup2_x2": {2, 2}}

func (s *flowState) step(in classes.Instruction, uses *objectUses) {
	name, slot := nameAndSlot(in)
	pops, pushes, known := stackEffect(name, in)
	words := s.pop(pops)
	switch dup, isDup := duplications[in.Mnemonic]; {
	case isDup:
		words = s.pop(dup[0] + dup[1])
		s.push(slices.Concat(words[dup[1]:], words)...)
	case name == "swap", name == "checkcast":
		slices.Reverse(words)
		s.push(words...)
		return
	case name == "aload":
		s.push(s.locals[slot])
		return
	case name == "astore":
		s.locals[slot] = words[0]
	case !known, slices.Contains(words, holdsEither):
		uses.escapes = true
	case !slices.Contains(words, holdsIt):
	case name == "areturn":
		uses.returned = true
	case name == "putfield":
		uses.escapes = uses.escapes || slices.Contains(words[1:], holdsIt)
	case name == "putstatic", name == "aastore", name == "athrow", name == "invokedynamic":
		uses.escapes = true
	case strings.HasPrefix(name, "invoke"):
		for slot, word := range words {
			if arg := (argument{in.BCI, slot}); word == holdsIt && !slices.Contains(uses.passed, arg) {
				uses.passed = append(uses.passed, arg)
			}
		}
	}
	s.push(make([]holding, pushes)...)
}

// stackEffects gives the words that an instruction takes and leaves, by its name up to any underscore.
var stackEffects = func() map[string][2]int {
	effects := map[string][2]int{}
	for effect, names := range map[[2]int]string{
		{0, 0}: "nop iinc goto return",
		{0, 1}: "aconst iconst fconst bipush sipush ldc iload fload aload new",
		{0, 2}: "lconst dconst ldc2 lload dload",
		{1, 0}: "istore fstore astore pop ifeq ifne iflt ifge ifgt ifle ifnull ifnonnull tableswitch lookupswitch ireturn freturn areturn athrow monitorenter monitorexit",
		{1, 1}: "ineg fneg i2f f2i i2b i2c i2s newarray anewarray arraylength checkcast instanceof",
		{1, 2}: "i2l i2d f2l f2d",
		{2, 0}: "lstore dstore pop2 if lreturn dreturn",
		{2, 1}: "iaload faload aaload baload caload saload iadd fadd isub fsub imul fmul idiv fdiv irem frem ishl ishr iushr iand ior ixor l2i l2f d2i d2f fcmpl fcmpg",
		{2, 2}: "laload daload swap lneg dneg l2d d2l",
		{3, 0}: "iastore fastore aastore bastore castore sastore",
		{3, 2}: "lshl lshr lushr",
		{4, 0}: "lastore dastore",
		{4, 1}: "lcmp dcmpl dcmpg",
		{4, 2}: "ladd dadd lsub dsub lmul dmul ldiv ddiv lrem drem land lor lxor",
	} {
		for name := range strings.FieldsSeq(names) {
			effects[name] = effect
		}
	}
	return effects
}()

func stackEffect(name string, in classes.Instruction) (pops, pushes int, known bool) {
	parameters, result := descriptor.Split(in.Descriptor)
	switch name {
	case "getstatic", "invokestatic", "invokedynamic":
		return width(parameters...), width(result), true
	case "getfield", "invokevirtual", "invokespecial", "invokeinterface":
		return 1 + width(parameters...), width(result), true
	case "putstatic":
		return width(result), 0, true
	case "putfield":
		return 1 + width(result), 0, true
	}
	effect, known := stackEffects[name]
	return effect[0], effect[1], known
}

// width returns the words that values of some types take.
func width(types ...string) (words int) {
	for _, t := range types {
		switch t {
		case "V":
		case "J", "D":
			words += 2
		default:
			words++
		}
	}
	return words
}

func goesOn(mnemonic string) bool {
	return !strings.HasPrefix(mnemonic, "goto") && !strings.HasSuffix(mnemonic, "return") && !strings.HasSuffix(mnemonic, "switch") && mnemonic != "athrow"
}

func hasLoop(m *classes.Method) bool {
	return slices.ContainsFunc(m.Code, func(in classes.Instruction) bool {
		return slices.ContainsFunc(in.Targets(), func(target int) bool { return target <= in.BCI })
	})
}
