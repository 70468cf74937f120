package jfr

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
)

// constants turns the constants of one chunk into those of a profile, each once. They are known by their offsets.
type constants struct {
	*profile.Builder
	methods map[int]*jvm.Method
	threads map[int]int32
	modes   map[int]profile.Mode
	stacks  map[[2]int]int32
	// frames goes by a frame's bytes, which is far quicker than its fields.
	frames map[string]int32
	buffer []int32
	// unresolved holds the frames whose method the chunk doesn't define.
	unresolved map[int32]bool
}

// noStack stands for a stack that was lost with the end of its chunk.
const noStack = -1

func newConstants(b *profile.Builder) *constants {
	return &constants{Builder: b, methods: map[int]*jvm.Method{}, threads: map[int]int32{}, stacks: map[[2]int]int32{}, frames: map[string]int32{},
		unresolved: map[int32]bool{}, modes: map[int]profile.Mode{}}
}

var modes = map[string]profile.Mode{
	"Interpreted": profile.Interpreted, "JIT compiled": profile.Compiled, "Inlined": profile.Inlined, "Native": profile.Native,
	"C1 compiled": profile.CompiledByC1, "C++": profile.VM, "Kernel": profile.Kernel,
}

// stack returns the stack of an event, which for an allocation also has the class, or noStack.
func (c *constants) stack(e event, allocated value) int32 {
	trace, lossy := e.get("stackTrace"), e.chunk.cut() || e.chunk.damaged
	if lossy && trace.class == nil && e.integer("stackTrace") != 0 {
		return noStack
	}
	key := [2]int{trace.at, allocated.at}
	stack, ok := c.stacks[key]
	if !ok {
		truncated := c.readFrames(trace)
		if stack = noStack; !lossy || !slices.ContainsFunc(c.buffer, func(frame int32) bool { return c.unresolved[frame] }) {
			stack = c.Stack(profile.Stack{Frames: c.buffer, Truncated: truncated, Class: className(allocated.text("name")), At: e.pos})
		}
		c.stacks[key] = stack
	}
	return stack
}

// readFrames fills the buffer.
func (c *constants) readFrames(trace value) (truncated bool) {
	c.buffer = c.buffer[:0]
	f, in := trace.find("frames")
	if f == nil || !f.array || f.pooled {
		return false
	}
	n := in.count()
	for len(c.buffer) < min(n, profile.MaxFrames) && !in.failed {
		frame := value{trace.chunk, f.class, in.at}
		in.skipValue(f.class, 0)
		c.buffer = append(c.buffer, c.frame(frame, in.data[frame.at:in.at]))
	}
	trace.chunk.spend(keptCost * max(in.at-trace.at, 4*len(c.buffer)))
	return n > profile.MaxFrames || trace.integer("truncated") != 0
}

func (c *constants) frame(v value, raw []byte) int32 {
	frame, ok := c.frames[string(raw)]
	if !ok {
		line := int32(v.integer("lineNumber"))
		if line <= 0 {
			line = jit.Unknown
		}
		method := c.method(v.get("method"))
		frame = c.Frame(method, int32(max(v.integer("bytecodeIndex"), jit.Unknown)), line, c.mode(v.get("type")))
		if method.Name == unknownName {
			c.unresolved[frame] = true
		}
		c.frames[string(raw)] = frame
	}
	return frame
}

func (c *constants) mode(v value) profile.Mode {
	mode, ok := c.modes[v.at]
	if !ok {
		mode = modes[v.asText()]
		c.modes[v.at] = mode
	}
	return mode
}

func (c *constants) method(v value) *jvm.Method {
	m := c.methods[v.at]
	if m == nil {
		m = c.Method(methodOf(v))
		c.methods[v.at] = m
	}
	return m
}

const unknownName = "?"

// nativeDescriptor is what async-profiler gives a function that is no Java method.
const nativeDescriptor = "()L;"

func methodOf(v value) jvm.Method {
	m := jvm.Method{Class: nameOfClass(v.get("type")), Name: cmp.Or(v.text("name"), unknownName), Descriptor: v.text("descriptor")}
	if m.Descriptor == nativeDescriptor {
		m.Descriptor = ""
	}
	return m
}

// nameOfClass decodes a name once for all of a class's methods. Each use is still paid for, since it is hashed.
func nameOfClass(v value) string {
	if v.class == nil {
		return ""
	}
	name, ok := v.chunk.classNames[v.at]
	if !ok {
		name = className(v.text("name"))
		v.chunk.classNames[v.at] = name
	}
	v.chunk.spend(len(name))
	return name
}

// className drops the hash code that JDK 17 puts after a hidden class's address, before which async-profiler has a dot.
func className(name string) string {
	if before, address, ok := strings.Cut(name, "+0x"); ok {
		address, _, _ = strings.Cut(strings.ReplaceAll(address, ".", "/"), "/")
		name = before + "+0x" + address
	}
	return jvm.ClassName([]byte(strings.Replace(name, ".0x", "/0x", 1)))
}

func (c *constants) thread(v value) int32 {
	thread, ok := c.threads[v.at]
	if !ok {
		thread = c.Thread(threadName(v))
		c.threads[v.at] = thread
	}
	return thread
}

func threadName(v value) string { return cmp.Or(v.text("javaName"), v.text("osName")) }
