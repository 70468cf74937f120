package disasm

import (
	"encoding/binary"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/hotlens/hotlens/analysis/asm"
)

const (
	wordSize    = 4
	literalSize = 8
	pageMask    = 0xfff
	// maxUDF is the last of the permanently undefined words, which HotSpot uses as filler and for small data.
	maxUDF = 0xffff

	loadNextLiteral = 0x58000048 // ldr x8, .+8
	branchToX8      = 0xd61f0100 // br x8
	stopWithMessage = 0xd4bbd5c1 // dcps1 #0xdeae
)

func decodeAArch64(address uint64, code []byte) []asm.Instruction {
	list := make([]asm.Instruction, 0, len(code)/wordSize+1)
	for at := 0; at < len(code); at += list[len(list)-1].Size {
		pc := address + uint64(at)
		switch {
		case len(code)-at < wordSize:
			showBytes(add(&list, pc, code[at:]))
		case isLiteral(code, at):
			in := add(&list, pc, code[at:at+literalSize])
			in.TargetAddress, in.Flow = binary.LittleEndian.Uint64(in.Bytes), asm.Stop
			in.Text = string(appendHex([]byte(".quad "), in.TargetAddress))
		default:
			in := add(&list, pc, code[at:at+wordSize])
			lookUpWord(in.Bytes).place(in)
		}
	}
	return list
}

// isLiteral reports whether an address lies at code[at:]: a call trampoline's destination, or the message of a stop.
func isLiteral(code []byte, at int) bool {
	if at < wordSize || len(code)-at < literalSize {
		return false
	}
	wordAt := func(words int) uint32 { return binary.LittleEndian.Uint32(code[at+words*wordSize:]) }
	if wordAt(-1) == stopWithMessage {
		// Not every JDK puts the message here. The high half of an address is no instruction.
		return wordAt(1) != 0 && wordAt(1) <= maxUDF
	}
	return at >= 2*wordSize && wordAt(-2) == loadNextLiteral && wordAt(-1) == branchToX8
}

// word is an instruction apart from its address. If it is relative, its text stops before the target.
type word struct {
	text                      string
	offset                    int64
	bits                      uint32
	flow                      asm.Flow
	relative, page, undecoded bool
}

func (w *word) place(in *asm.Instruction) {
	in.Text, in.Flow, in.Undecoded = w.text, w.flow, w.undecoded
	if !w.relative {
		return
	}
	in.TargetAddress = in.Address + uint64(w.offset)
	if w.page {
		in.TargetAddress &^= pageMask
	}
	in.Text = string(appendHex(append(make([]byte, 0, 64), w.text...), in.TargetAddress))
}

func lookUpWord(code []byte) *word {
	bits := binary.LittleEndian.Uint32(code)
	slot := recentWords.slot(uint64(bits))
	w := slot.Load()
	if w == nil || w.bits != bits {
		w = decodeWord(code, bits)
		slot.Store(w)
	}
	return w
}

var decoding sync.Mutex

// decodeLocked keeps goroutines out of each other's way, since the decoder notes its coverage in a global.
func decodeLocked(code []byte) (arm64asm.Inst, error) {
	decoding.Lock()
	defer decoding.Unlock()
	return arm64asm.Decode(code)
}

func decodeWord(code []byte, bits uint32) *word {
	if bits <= maxUDF {
		return &word{bits: bits, text: fmt.Sprintf("udf #%d", bits), flow: asm.Stop}
	}
	if text := decodeNewer(bits); text != "" {
		mnemonic, _, _ := strings.Cut(text, " ")
		return &word{bits: bits, text: text, flow: flowOfMnemonic(mnemonic)}
	}
	inst, err := decodeLocked(code)
	if err != nil {
		return &word{bits: bits, text: fmt.Sprintf(".inst 0x%08x", bits), undecoded: true}
	}
	w := &word{bits: bits, text: strings.TrimSpace(arm64asm.GNUSyntax(inst)), page: inst.Op == arm64asm.ADRP}
	mnemonic, _, _ := strings.Cut(w.text, " ")
	w.flow = flowOfMnemonic(mnemonic)
	for _, arg := range inst.Args {
		if offset, ok := arg.(arm64asm.PCRel); ok {
			w.relative, w.offset = true, int64(offset)
			w.text = strings.TrimSuffix(w.text, offset.String())
		}
	}
	return w
}
