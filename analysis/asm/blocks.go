package asm

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func (c *Code) findBlocks() {
	if c.Listing.Form != Opto {
		c.Blocks = c.splitBlocks()
	}
	markLoops(c.Blocks)
}

// compilerBlockNote matches ";; B3: # out( B4 )" from C2, and ";;  block B3 [0, 5]" from C1.
var compilerBlockNote = regexp.MustCompile(`^;; +(?:block )?B\d`)

// NotesCompilerBlocks reports whether a debug JVM has noted the compiler's own blocks among the instructions. The
// notes leave blocks out, and those don't end where the machine code's do, so they can't name the Blocks.
func (c *Code) NotesCompilerBlocks() bool {
	return slices.ContainsFunc(c.Instructions, func(in Instruction) bool {
		return slices.ContainsFunc(in.Labels, compilerBlockNote.MatchString)
	})
}

// splitter divides machine code into blocks.
type splitter struct {
	*Code
	// leader and trap are by instruction: whether something leads to it, and whether it calls a trap.
	leader, trap []bool
	cases        map[int][]int
}

func (c *Code) splitBlocks() []Block {
	s := splitter{Code: c, leader: c.jumpTargets(), trap: make([]bool, len(c.Instructions)), cases: c.switchCases()}
	s.markLeaders()
	var blocks []Block
	var exits []int
	prefix := "B"
	if c.NotesCompilerBlocks() {
		prefix = "L"
	}
	for first := 0; first < len(c.Instructions); {
		exit, end := s.extent(first)
		blocks = append(blocks, Block{Name: prefix + strconv.Itoa(len(blocks)+1), First: first, End: end, Frequency: Unknown})
		exits = append(exits, exit)
		first = end
	}
	for i := range blocks {
		blocks[i].Successors = s.successors(blocks, i, exits[i])
	}
	return blocks
}

func (s *splitter) markLeaders() {
	for _, t := range s.Traps {
		s.trap[t.Instruction] = true
	}
	for _, targets := range s.cases {
		for _, to := range targets {
			s.leader[to] = true
		}
	}
	for i := 1; i < len(s.Instructions); i++ {
		in := &s.Instructions[i]
		if in.Section != s.Instructions[i-1].Section ||
			slices.ContainsFunc(in.Labels, func(label string) bool { return strings.HasPrefix(label, "[") }) {
			s.leader[i] = true
		}
	}
}

// extent returns the instruction that decides where the block starting at first goes next, and the block's end.
// Between the two lie only padding and the halt after a trap.
func (s *splitter) extent(first int) (exit, end int) {
	continues := func(i int) bool { return i < len(s.Instructions) && !s.leader[i] }
	exit = first
	for !s.endsBlock(exit) && continues(exit+1) {
		exit++
	}
	halt := Unknown
	if s.trap[exit] {
		halt = s.haltAfter(exit)
	}
	if halt != Unknown && slices.Contains(s.leader[exit+1:halt+1], true) {
		halt = Unknown
	}
	end = max(exit, halt) + 1
	for continues(end) && (s.Instructions[end].isNop() || s.Instructions[end].Flow == Stop && !s.fallsThrough(exit)) {
		end++
	}
	return exit, end
}

func (s *splitter) endsBlock(i int) bool {
	in := &s.Instructions[i]
	return !s.fallsThrough(i) || in.Flow == Branch || in.OnFault != Unknown
}

// fallsThrough reports whether control can pass from an instruction to the next.
func (s *splitter) fallsThrough(i int) bool {
	flow := s.Instructions[i].Flow
	return flow == Next || flow == Branch || flow == Call && !s.trap[i] && s.returns(i)
}

// neverReturn holds parts of the names of the JVM's routines that throw, deoptimize or halt.
var neverReturn = []string{"throw_", "unwind_exception", "handle_exception", "predicate_failed_trap", "deoptimize", "debug64", "os::breakpoint"}

func (s *splitter) returns(call int) bool {
	if in := &s.Instructions[call]; in.Section == Stubs {
		// The exception and deopt handlers never return. A call to the next instruction only pushes its address.
		return in.TargetAddress == in.Address+uint64(in.Size)
	}
	routine := s.runtimeCall(call)
	return !slices.ContainsFunc(neverReturn, func(part string) bool { return strings.Contains(routine, part) })
}

func (in *Instruction) isNop() bool {
	text := in.Text
	for strings.HasPrefix(text, "data") || strings.HasPrefix(text, "cs ") {
		_, text, _ = strings.Cut(text, " ")
	}
	// objdump spells the nop of two bytes as an exchange.
	return strings.HasPrefix(text, "nop") || text == "xchg %ax,%ax" || text == "xchg ax,ax" || text == "xchg ax, ax"
}

// endsPatchingStub reports whether a jump ends a stub by which C1 resolves a class or a field. It leads back to the jump
// to the stub, but the JVM has overwritten that by then, so control goes on below it.
func (s *splitter) endsPatchingStub(first, exit int) bool {
	in := &s.Instructions[exit]
	if in.Flow != Jump || in.Target == Unknown || in.Target >= first || exit == first || s.Instructions[exit-1].Flow != Call {
		return false
	}
	_, java := s.Callee(exit - 1)
	return !java && s.Instructions[in.Target].Flow == Jump && s.Instructions[in.Target].Target == first
}

func (s *splitter) successors(blocks []Block, from, exit int) []Successor {
	var edges []Successor
	link := func(instruction int, kind EdgeKind) {
		if instruction == Unknown {
			return
		}
		to, _ := slices.BinarySearchFunc(blocks, instruction, func(b Block, i int) int { return b.First - i })
		edges = append(edges, Successor{Block: to, Kind: kind, Probability: Unknown})
	}
	in := &s.Instructions[exit]
	switch {
	case s.endsPatchingStub(blocks[from].First, exit):
		link(in.Target+1, Taken)
	// A call stub jumps to itself until it is patched.
	case in.Flow == Branch || in.Flow == Jump && (in.Section != Stubs || in.Target != exit):
		link(in.Target, Taken)
	}
	for _, to := range s.cases[exit] {
		link(to, Taken)
	}
	if next := blocks[from].End; s.fallsThrough(exit) && next < len(s.Instructions) &&
		(s.Instructions[next].Section != Stubs || in.Section == Stubs) {
		link(next, FallsThrough)
	}
	link(in.OnFault, OnException)
	return edges
}
