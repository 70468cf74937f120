package jfr

import (
	"cmp"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/analysis/source"
)

// constants turns the constants of one chunk into those of a profile, each once. They are known by their offsets.
type constants struct {
	*profile.Builder
	methods map[int]*jvm.Method
	threads map[int]int32
	stacks  map[[2]int]int32
	// frames goes by a frame's bytes, which is far quicker than its fields.
	frames map[string]int32
	buffer []int32
}

func newConstants(b *profile.Builder) *constants {
	return &constants{Builder: b, methods: map[int]*jvm.Method{}, threads: map[int]int32{}, stacks: map[[2]int]int32{}, frames: map[string]int32{}}
}

var modes = map[string]profile.Mode{
	"Interpreted": profile.Interpreted, "JIT compiled": profile.Compiled, "Inlined": profile.Inlined, "Native": profile.Native,
	"C1 compiled": profile.CompiledByC1, "C++": profile.VM, "Kernel": profile.Kernel,
}

// stack returns the stack of an event, which for an allocation also has the class.
func (c *constants) stack(trace, allocated value, at source.Pos) int32 {
	key := [2]int{trace.at, allocated.at}
	stack, ok := c.stacks[key]
	if !ok {
		c.buffer = c.buffer[:0]
		if f, in := trace.find("frames"); f != nil && f.array && !f.pooled {
			for n := in.count(); n > 0 && !in.failed; n-- {
				frame := value{trace.chunk, f.class, in.at}
				in.skipValue(f.class, 0)
				c.buffer = append(c.buffer, c.frame(frame, in.data[frame.at:in.at]))
			}
		}
		stack = c.Stack(profile.Stack{Frames: c.buffer, Truncated: trace.integer("truncated") != 0, Class: className(allocated.text("name")), At: at})
		c.stacks[key] = stack
	}
	return stack
}

func (c *constants) frame(v value, raw []byte) int32 {
	frame, ok := c.frames[string(raw)]
	if !ok {
		line := int32(v.integer("lineNumber"))
		if line <= 0 {
			line = jit.Unknown
		}
		frame = c.Frame(c.method(v.get("method")), int32(max(v.integer("bytecodeIndex"), jit.Unknown)), line, modes[v.text("type")])
		c.frames[string(raw)] = frame
	}
	return frame
}

func (c *constants) method(v value) *jvm.Method {
	m := c.methods[v.at]
	if m == nil {
		m = c.Method(methodOf(v))
		c.methods[v.at] = m
	}
	return m
}

// nativeDescriptor is what async-profiler gives a function that is no Java method.
const nativeDescriptor = "()L;"

func methodOf(v value) jvm.Method {
	m := jvm.Method{Class: className(v.get("type").text("name")), Name: cmp.Or(v.text("name"), "?"), Descriptor: v.text("descriptor")}
	if m.Descriptor == nativeDescriptor {
		m.Descriptor = ""
	}
	return m
}

// className drops the hash code that JDK 17 puts after a hidden class's address.
func className(name string) string {
	if before, address, ok := strings.Cut(name, "+0x"); ok {
		address, _, _ = strings.Cut(strings.ReplaceAll(address, ".", "/"), "/")
		name = before + "+0x" + address
	}
	return jvm.ClassName([]byte(name))
}

func (c *constants) thread(v value) int32 {
	thread, ok := c.threads[v.at]
	if !ok {
		thread = c.Thread(cmp.Or(v.text("javaName"), v.text("osName")))
		c.threads[v.at] = thread
	}
	return thread
}
