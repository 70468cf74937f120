package profile

import (
	"encoding/binary"
	"hash/maphash"
	"slices"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// Builder makes a Profile that holds each method, frame, stack and thread once. The zero Builder is ready to use.
type Builder struct {
	Profile

	methods map[jvm.Method]*jvm.Method
	frames  map[frameKey]int32
	stacks  map[uint64]int32
	threads map[string]int32
	// slab is room for the frames of stacks to come.
	slab []int32
	key  []byte
}

type frameKey struct {
	method    *jvm.Method
	bci, line int32
	mode      Mode
}

var seed = maphash.MakeSeed()

func (b *Builder) init() {
	if b.methods == nil {
		b.methods, b.frames, b.stacks, b.threads = map[jvm.Method]*jvm.Method{}, map[frameKey]int32{}, map[uint64]int32{}, map[string]int32{}
	}
}

// Method returns the one pointer to a method.
func (b *Builder) Method(m jvm.Method) *jvm.Method {
	b.init()
	known := b.methods[m]
	if known == nil {
		known = new(m)
		b.methods[m] = known
	}
	return known
}

// Frame returns the index of a frame in a method that Method gave.
func (b *Builder) Frame(method *jvm.Method, bci, line int32, mode Mode) int32 {
	key := frameKey{method, bci, line, mode}
	i, ok := b.frames[key]
	if !ok {
		i, b.Frames = int32(len(b.Frames)), append(b.Frames, Frame{Method: method, BCI: bci, Line: line, Mode: mode})
		b.frames[key] = i
		b.MarksInlining = b.MarksInlining || mode == Inlined
	}
	return i
}

// Stack returns the index of a stack. It copies the frames.
func (b *Builder) Stack(s Stack) int32 {
	b.init()
	b.key = append(b.key[:0], s.Class...)
	for _, frame := range s.Frames {
		b.key = binary.LittleEndian.AppendUint32(b.key, uint32(frame))
	}
	hash := maphash.Bytes(seed, b.key)
	for ; ; hash++ {
		i, ok := b.stacks[hash]
		if !ok {
			break
		}
		if known := &b.Stacks[i]; known.Truncated == s.Truncated && known.Class == s.Class && slices.Equal(known.Frames, s.Frames) {
			return i
		}
	}
	if len(s.Frames) > len(b.slab) {
		b.slab = make([]int32, max(len(s.Frames), 4096))
	}
	n := copy(b.slab, s.Frames)
	s.Frames, b.slab = b.slab[:n:n], b.slab[n:]
	b.stacks[hash], b.Stacks = int32(len(b.Stacks)), append(b.Stacks, s)
	return b.stacks[hash]
}

// Thread returns the index of a thread's name.
func (b *Builder) Thread(name string) int32 {
	b.init()
	i, ok := b.threads[name]
	if !ok {
		i, b.Threads = int32(len(b.Threads)), append(b.Threads, name)
		b.threads[name] = i
	}
	return i
}
