package opto

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

// unnamedBlock holds the instructions of an excerpt that come before any header.
const unnamedBlock = "B?"

// startBlock reads "B3: # out( B5 B4 ) <- in( B1 ) Freq: 0.5", or JDK 8's "B3: # B5 B4 <- B1 Freq: 0.5".
func (b *builder) startBlock(header string) {
	if b.inRoot && !b.blockHasCode() {
		b.code.Blocks, b.exits = nil, nil
	}
	name, rest, _ := strings.Cut(header, ":")
	out, rest, _ := strings.Cut(rest, "<-")
	_, frequency, _ := strings.Cut(rest, "Freq:")
	frequency, _, _ = strings.Cut(strings.TrimSpace(frequency), " ")
	first := len(b.code.Instructions)
	b.inRoot = name[0] == 'N'
	b.code.Blocks = append(b.code.Blocks, asm.Block{Name: name, First: first, End: first, Frequency: scan.Value(frequency).Float(asm.Unknown)})
	b.exits = append(b.exits, slices.DeleteFunc(strings.Fields(out), func(word string) bool { return targetName(word) == "" }))
}

// link resolves the names of blocks, finds the traps, and marks code that lacks a part as cut.
func (b *builder) link() {
	code := b.code
	index := make(map[string]int, len(code.Blocks))
	for i, block := range code.Blocks {
		index[block.Name] = i
	}
	for i := range code.Blocks {
		b.linkBlock(i, index)
	}
	for i := range code.Instructions {
		if trap, ok := trapOf(&code.Instructions[i], i); ok {
			code.Traps = append(code.Traps, trap)
		}
	}
	if _, hasEntry := index["B1"]; !hasEntry || !b.endsControl() {
		code.Cut = true
	}
}

// endsControl reports whether the last block is one that control cannot run off the end of.
func (b *builder) endsControl() bool {
	last := b.lastOf(len(b.code.Blocks) - 1)
	return last != nil && last.Flow != asm.Next && last.Flow != asm.Branch && last.Flow != asm.Call
}

func (b *builder) instructionsOf(block int) []asm.Instruction {
	return b.code.Instructions[b.code.Blocks[block].First:b.code.Blocks[block].End]
}

// lastOf returns a block's last instruction but for padding, or nil.
func (b *builder) lastOf(block int) *asm.Instruction {
	instructions := b.instructionsOf(block)
	for i := range slices.Backward(instructions) {
		if mnemonic(instructions[i].Text) != "nop" {
			return &instructions[i]
		}
	}
	return nil
}

// startOf returns the instruction that control comes to in a block, which is a later block's if it has none.
func (b *builder) startOf(block int) int {
	if first := b.code.Blocks[block].First; first < len(b.code.Instructions) {
		return first
	}
	return asm.Unknown
}

func (b *builder) linkBlock(from int, index map[string]int) {
	b.markExit(from)
	// taken holds the probability of each block that an instruction jumps to.
	taken := map[int]float64{}
	instructions := b.instructionsOf(from)
	for i := range instructions {
		if in := &instructions[i]; in.Flow == asm.Branch || in.Flow == asm.Jump {
			if to, ok := index[targetName(in.Text)]; ok {
				in.Target, taken[to] = b.startOf(to), in.Probability
			}
		}
	}
	block := &b.code.Blocks[from]
	seen := map[int]bool{}
	for _, name := range b.exits[from] {
		if to, ok := index[name]; !ok {
			b.code.Cut = true
		} else if !seen[to] {
			seen[to] = true
			block.Successors = append(block.Successors, b.edge(from, to, taken))
		}
	}
	b.fillProbability(from)
	b.markFault(from)
}

// markExit tells a jump through a table, or out of the method, from one inside a node: it ends its block.
func (b *builder) markExit(block int) {
	last := b.lastOf(block)
	if last == nil || last.Flow != asm.Next || !isJump(mnemonic(last.Text)) {
		return
	}
	if last.Flow = asm.Jump; len(b.exits[block]) > 0 {
		// The header repeats a block for each of its cases, which Successors doesn't.
		last.Flow, last.Comments = asm.Switch, append(last.Comments, "to "+strings.Join(b.exits[block], " "))
	}
}

func (b *builder) edge(from, to int, taken map[int]float64) asm.Successor {
	edge := asm.Successor{Block: to, Kind: asm.Taken, Probability: asm.Unknown}
	last := b.lastOf(from)
	probability, jumps := taken[to]
	switch {
	case jumps:
		edge.Probability = probability
	case last != nil && last.Flow == asm.Switch:
	case last != nil && last.Flow == asm.Call && b.catches(to):
		edge.Kind = asm.OnException
	case to == from+1:
		edge.Kind = asm.FallsThrough
	case last != nil && (last.Flow == asm.Call || isNullCheck(last)):
		edge.Kind = asm.OnException
	}
	return edge
}

func (b *builder) catches(block int) bool {
	instructions := b.instructionsOf(block)
	return len(instructions) > 0 && strings.Contains(instructions[0].Text, "exception oop")
}

func isNullCheck(in *asm.Instruction) bool { return mnemonic(in.Text) == "nullcheck" }

// fillProbability gives the edge without a probability what the block's other edges leave.
func (b *builder) fillProbability(block int) {
	edges := b.code.Blocks[block].Successors
	switch {
	case len(edges) == 1 && len(b.exits[block]) == 1:
		edges[0].Probability = 1
	case len(edges) == 2:
		for i := range edges {
			if other := edges[1-i].Probability; edges[i].Probability == asm.Unknown && other != asm.Unknown {
				edges[i].Probability = 1 - other
			}
		}
	}
}

// markFault leads the access above a NullCheck, which emits nothing itself, to the block for null.
func (b *builder) markFault(block int) {
	instructions := b.instructionsOf(block)
	for _, edge := range b.code.Blocks[block].Successors {
		if edge.Kind != asm.OnException {
			continue
		}
		for i := 1; i < len(instructions); i++ {
			if isNullCheck(&instructions[i]) {
				instructions[i-1].OnFault = b.startOf(edge.Block)
			}
		}
	}
}
