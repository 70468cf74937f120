package disasm

import (
	"bytes"
	"encoding/binary"
)

// findLeftovers returns the size, by offset, of the bytes that follow each jump to one of C1's patching stubs. The jump
// overwrites the start of a longer instruction, whose rest would put the decoding out of step.
//
// The stub is a call and a jump back. Just before it lies a record that looks like a mov to eax, and that ends with the
// size of the instruction.
func findLeftovers(code []byte) map[int]int {
	const call, jump, size = 0xe8, 0xe9, 5
	targetOf := func(at int) int { return at + size + int(int32(binary.LittleEndian.Uint32(code[at+1:]))) }
	var leftovers map[int]int
	for record := 0; ; record++ {
		next := bytes.Index(code[record:], []byte("\xb8\x00"))
		if record += next; next < 0 || record+3*size > len(code) {
			return leftovers
		}
		stub, back := record+size, record+2*size
		if code[stub] != call || code[back] != jump {
			continue
		}
		site, length := targetOf(back), int(code[stub-1])
		if site >= 0 && site+length <= record && length > size && code[site] == jump && targetOf(site) == stub {
			if leftovers == nil {
				leftovers = map[int]int{}
			}
			leftovers[site+size] = length - size
		}
	}
}
