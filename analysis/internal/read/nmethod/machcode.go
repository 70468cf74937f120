package nmethod

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/disasm"
)

// groupSize is the number of bytes that a comment of MachCode is about.
const groupSize = 4

// byteRun is the bytes of rows that follow each other without a gap.
type byteRun struct {
	address uint64
	bytes   []byte
}

func (r byteRun) end() uint64 { return r.address + uint64(len(r.bytes)) }

// decodeRows disassembles the rows of MachCode.
func (b *body) decodeRows() {
	runs := b.joinRows()
	if len(runs) == 0 {
		return
	}
	b.damaged = b.damaged || len(runs) > 1
	b.code.Syntax = b.cpu(runs[0])
	boundaries := b.boundaries()
	for _, r := range runs {
		if decoded := decodeRun(b.code.Syntax, r, boundaries); b.code.Instructions == nil {
			b.code.Instructions = decoded
		} else {
			b.code.Instructions = append(b.code.Instructions, decoded...)
		}
	}
	b.placeRows()
	for i := range b.remarks {
		b.attach(&b.remarks[i])
	}
}

func (b *body) joinRows() []byteRun {
	var runs []byteRun
	var row []byte
	for i, line := range b.lines {
		var whole bool
		row, whole = appendRow(row[:0], []byte(line.text))
		if room := b.roomAfter(i); uint64(len(row)) > room {
			row, b.damaged = nil, true // other output that looks like hex got into the row
		} else if whole && line.wrapped != nil {
			// A mailer may have wrapped the row. The next address tells its rest from other output.
			if longer, ok := appendRow(row, line.wrapped); ok && uint64(len(longer)) == room {
				row = longer
			}
		}
		if len(row) == 0 {
			continue
		}
		if len(runs) == 0 || runs[len(runs)-1].end() != line.address {
			runs = append(runs, byteRun{address: line.address})
		}
		last := &runs[len(runs)-1]
		last.bytes = append(last.bytes, row...)
	}
	return runs
}

// roomAfter returns the most bytes that a row can have.
func (b *body) roomAfter(i int) uint64 {
	address := b.lines[i].address
	if i+1 < len(b.lines) {
		return b.lines[i+1].address - address
	}
	if end := b.layout.codeEnd(); end > address {
		return (end - address + groupSize - 1) / groupSize * groupSize
	}
	return ^address
}

// boundaries returns the addresses at which an instruction is known to start, in order.
func (b *body) boundaries() []uint64 {
	known := []uint64{b.layout.main.from, b.layout.stubs.from}
	if b.hasStart() {
		known = append(known, b.lines[0].address)
	}
	for _, line := range b.lines {
		if slices.ContainsFunc(line.labels, func(label string) bool { return label[0] == '[' }) {
			known = append(known, line.address)
		}
	}
	for i := range b.remarks {
		if target, ok := faultTarget(b.remarks[i].fault); ok {
			known = append(known, b.remarks[i].address, target)
		}
	}
	slices.Sort(known)
	return slices.DeleteFunc(slices.Compact(known), func(address uint64) bool { return address == 0 })
}

func decodeRun(syntax asm.Syntax, r byteRun, boundaries []uint64) []asm.Instruction {
	if syntax == asm.UnknownSyntax {
		return undecoded(r)
	}
	first, known := slices.BinarySearch(boundaries, r.address)
	end, _ := slices.BinarySearch(boundaries, r.end())
	boundaries = boundaries[first:max(first, end)]
	if known || syntax == asm.AArch64 {
		return disasm.Decode(syntax, r.address, r.bytes, boundaries)
	}
	skip := firstSureStart(r)
	if len(boundaries) > 0 {
		skip = min(skip, int(boundaries[0]-r.address))
	}
	return append(undecoded(byteRun{r.address, r.bytes[:skip]}),
		disasm.Decode(syntax, r.address+uint64(skip), r.bytes[skip:], boundaries)...)
}

// firstSureStart returns an offset at which an x86 instruction starts, in bytes that may start inside one: the first
// that the decodings from all possible starts have in common.
func firstSureStart(r byteRun) int {
	const window = 128
	code := r.bytes[:min(len(r.bytes), window)]
	starts := min(len(code), longestInstruction)
	var passing, failed [window]int
	for start := range starts {
		for _, in := range disasm.Decode(asm.Intel, uint64(start), code[start:], nil) {
			if in.Undecoded {
				failed[in.Address]++
				break
			}
			passing[in.Address]++
		}
	}
	for offset := range code {
		if passing[offset] > 0 && passing[offset] == starts {
			return offset
		}
		starts -= failed[offset]
	}
	return len(r.bytes)
}

// undecoded shows bytes as they are, a group to a line.
func undecoded(r byteRun) []asm.Instruction {
	var all []asm.Instruction
	address := r.address
	for group := range slices.Chunk(r.bytes, groupSize) {
		text := ".byte " + strings.ReplaceAll(fmt.Sprintf("% #x", group), " ", ", ")
		all = append(all, asm.Instruction{Text: text, ATT: text, Bytes: group, Address: address, Size: len(group), Undecoded: true})
		address += uint64(len(group))
	}
	return all
}

// placeRows gives each instruction the row that it starts in, and each label the instruction that follows it.
func (b *body) placeRows() {
	row := -1
	for i := range b.code.Instructions {
		in := &b.code.Instructions[i]
		for row+1 < len(b.lines) && b.lines[row+1].address <= in.Address {
			row++
			in.Labels = append(in.Labels, b.lines[row].labels...)
		}
		in.At = b.text.File.At(b.lines[max(row, 0)].offset)
	}
}

// attach hands what is said about a group to the instructions that it is about.
func (b *body) attach(r *commentSet) {
	all := b.code.Instructions
	first, atStart := b.search(r.address)
	end, _ := b.search(r.address + groupSize)
	if end < first {
		return
	}
	if atStart {
		r.copyFault(&all[first])
	}
	if starting := all[first:end]; len(starting) > 0 && len(r.relocations) > 0 {
		r.copyRelocations(relocationOwner(starting, r.relocations[0]))
	}
	if first > 0 && endOf(&all[first-1]) > r.address {
		first--
	}
	if end > first && endOf(&all[end-1]) > r.address+groupSize {
		end--
	}
	if first < end {
		r.copyScope(&all[scopeOwner(all, first, end, r)])
	}
}

func endOf(in *asm.Instruction) uint64 { return in.Address + uint64(in.Size) }

// relocationOwner picks the instruction that a relocation is about from those that start in its group. One with an
// address in it is longer than a group, so it is the last.
func relocationOwner(starting []asm.Instruction, relocation string) *asm.Instruction {
	const farMoveSize = 10 // mov r10, imm64
	last := &starting[len(starting)-1]
	kind, _, _ := strings.Cut(strings.Trim(relocation, "{}"), " ")
	holdsTarget := last.Size > groupSize && last.Flow != asm.Next || last.Size == farMoveSize
	for i := range starting {
		in := &starting[i]
		switch kind {
		case "no_reloc":
			return in
		case "poll":
			if isPoll(in) {
				return in
			}
		case "runtime_call":
			if !holdsTarget && (in.Flow == asm.Call || in.Flow == asm.Switch) {
				return in
			}
		}
	}
	return last
}

func isPoll(in *asm.Instruction) bool {
	return strings.HasPrefix(in.Text, "test") && strings.Contains(in.Text, "[")
}

// scopeOwner picks the instruction that a scope is about from all[first:end], which end in its group.
func scopeOwner(all []asm.Instruction, first, end int, r *commentSet) int {
	for i := first; i < end; i++ {
		if all[i].Flow == asm.Call {
			return i
		}
	}
	// The oop map of a poll, or of an access that may fault, is for the address at which that starts.
	for i := first; r.hasOopMap() && i < end && i+1 < len(all); i++ {
		if strings.Contains(all[i+1].Text, "[") {
			return i
		}
	}
	return first
}
