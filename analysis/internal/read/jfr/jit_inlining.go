package jfr

import (
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// inliningEvent is one jdk.CompilerInlining. Most of a recording can be these, so it is small.
type inliningEvent struct {
	time time.Duration
	at   source.Pos
	// These index inliningNames.
	caller, callee, message int32
	bci                     int32
}

// inliningNames holds the methods and messages of inlining events, each once.
type inliningNames struct {
	methods  []namedMethod
	messages []message

	byMethod map[jvm.Method]int32
	// These go by bytes or offsets, and so hold for one chunk.
	chunk                *chunk
	byCaller             map[int64]int32
	byCallee, byMessages map[string]int32
	threads              map[int]string
	key                  []byte
}

// namedMethod is a method, and the index that it has in all its spellings: up to JDK 14, a lambda's class has a
// suffix as a caller and another, or none, as a callee.
type namedMethod struct {
	*jvm.Method
	same int32
}

type message struct {
	text     string
	verdict  jit.Verdict
	compiler jit.Compiler
}

func (r *reader) inliningNames() *inliningNames {
	n := &r.jit.inlining
	if n.byMethod == nil {
		n.byMethod = map[jvm.Method]int32{}
	}
	if n.chunk != r.chunk {
		n.chunk, n.byCaller, n.byCallee, n.byMessages, n.threads = r.chunk, map[int64]int32{}, map[string]int32{}, map[string]int32{}, map[int]string{}
	}
	return n
}

// readInlining goes over the fields once, and decodes a name only the first time that it meets its bytes.
func (r *reader) readInlining(e event) {
	n, in := r.inliningNames(), cursor{data: r.chunk.data, at: e.at}
	call := inliningEvent{at: e.pos, caller: -1, callee: -1}
	var id int64
	var text []byte
	var succeeded byte
	for i := range e.class.fields {
		f, start := &e.class.fields[i], in.at
		switch f.name {
		case "startTime":
			call.time = max(r.chunk.since(r.origin, in.integer()), 0)
		case "compileId":
			id = in.integer()
		case "bci":
			call.bci = max(int32(in.integer()), jit.Unknown)
		case "succeeded":
			succeeded = in.byte()
		case "caller":
			call.caller = r.callerIndex(in.integer(), e)
		case "callee":
			in.skipField(f, 0)
			call.callee = r.calleeIndex(in.data[start:in.at], e)
		case "message":
			in.skipField(f, 0)
			text = in.data[start:in.at]
		default:
			in.skipField(f, 0)
		}
	}
	if in.failed || call.caller < 0 || call.callee < 0 {
		return
	}
	call.message = n.messageIndex(text, succeeded, e)
	t := r.jit.taskOf(id, e)
	if t.Thread == "" {
		t.Thread = r.compilerThread(e.get("eventThread"))
	}
	t.calls = append(t.calls, call)
}

func (r *reader) callerIndex(key int64, e event) int32 {
	n := &r.jit.inlining
	i, known := n.byCaller[key]
	if !known {
		i = r.methodIndex(*r.constants.method(e.get("caller")))
		n.byCaller[key] = i
	}
	return i
}

func (r *reader) calleeIndex(raw []byte, e event) int32 {
	n := &r.jit.inlining
	i, known := n.byCallee[string(raw)]
	if !known {
		callee := e.get("callee")
		i = r.methodIndex(jvm.Method{Class: className(callee.text("type")), Name: callee.text("name"), Descriptor: callee.text("descriptor")})
		n.byCallee[string(raw)] = i
	}
	return i
}

func (r *reader) methodIndex(m jvm.Method) int32 {
	n := &r.jit.inlining
	i, known := n.byMethod[m]
	if !known {
		i = int32(len(n.methods))
		n.byMethod[m], n.methods = i, append(n.methods, namedMethod{r.profile.Method(m), i})
		if class, suffix, hidden := strings.Cut(m.Class, "/"); hidden && !strings.HasPrefix(suffix, "0x") {
			m.Class = class
			same := r.methodIndex(m)
			n.methods[i].same = same
		}
	}
	return i
}

// messageIndex trusts the event on whether the call was accepted, and the table of reasons on what that amounts to.
func (n *inliningNames) messageIndex(raw []byte, succeeded byte, e event) int32 {
	n.key = append(append(n.key[:0], succeeded), raw...)
	i, known := n.byMessages[string(n.key)]
	if !known {
		m := message{text: strings.TrimPrefix(e.text("message"), "failed to inline: "), verdict: jit.Refused}
		wording, _ := jit.Classify(m.text)
		if m.compiler = wording.Compiler; succeeded != 0 && wording.Verdict == jit.Replaced {
			m.verdict = jit.Replaced
		} else if succeeded != 0 {
			m.verdict = jit.Accepted
		}
		i, n.messages = int32(len(n.messages)), append(n.messages, m)
		n.byMessages[string(n.key)] = i
	}
	return i
}
