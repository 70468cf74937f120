package disasm

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/hotlens/hotlens/analysis/asm"
)

const cacheBits = 13

// cache keeps one recent decoding for each hash of a key, since compiled code uses the same few instructions over and
// over. Reading an x86 listing takes 20 to 45% longer without it.
type cache[T any] [1 << cacheBits]atomic.Pointer[T]

func (c *cache[T]) slot(key uint64) *atomic.Pointer[T] {
	const goldenRatio = 0x9e3779b97f4a7c15
	return &c[key*goldenRatio>>(64-cacheBits)]
}

var (
	recentWords     cache[word]
	recentEncodings cache[encoding]
)

// encoding is an x86 instruction that reads the same at any address.
type encoding struct {
	code, intel, att string
	flow             asm.Flow
}

// encodingSlot goes by a fixed number of bytes, as the length isn't yet known. No encoding is the start of another.
func encodingSlot(code []byte) *atomic.Pointer[encoding] {
	const keyLength = 6
	var key [8]byte
	copy(key[:keyLength], code)
	return recentEncodings.slot(binary.LittleEndian.Uint64(key[:]))
}

func (e *encoding) starts(code []byte) bool {
	return e != nil && len(code) >= len(e.code) && string(code[:len(e.code)]) == e.code
}
