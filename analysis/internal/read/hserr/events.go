package hserr

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// events holds the last compilations and traps.
type events struct {
	byID map[int]*jit.Compilation
	// latest is the task that each compiler thread started last.
	latest map[string]*jit.Compilation
	// installed is in order of time.
	installed []installedCode
	traps     []trap
	// starts holds, by a trap's address, where its code begins.
	starts     map[uint64]uint64
	firstEvent source.Pos
	unread     scan.Evidence
}

type installedCode struct {
	*jit.Compilation
	from, to uint64
}

type trap struct {
	jit.FiredTrap
	pc uint64
	// start is where the code that trapped begins, or 0 on JDK 8.
	start    uint64
	compiler jit.Compiler
}

func newEvents() events {
	return events{byID: map[int]*jit.Compilation{}, latest: map[string]*jit.Compilation{}, starts: map[uint64]uint64{}}
}

// taskColumns has the groups id, flags, tier, class, name, entry bci and size. The JVM cuts an event at 256 bytes.
const taskColumns = `(\d{1,9})((?: +[%s!bn]+)*)(?: +([0-4-]))? +(?:(\S+?)::(.+?)(?: @ (-?\d{1,9}))? \((\d{1,9}) bytes\).*|\S{100}.*)$`

var (
	event = regexp.MustCompile(`^Event: (\d+[.,]\d+) Thread (0x[0-9a-f]+)(?: +(.*))?$`)
	// CIPrintCompilerName puts the compiler before the id.
	startEvent   = regexp.MustCompile(`^(?:(C1|C2|JVMCI): *)?` + taskColumns)
	taskLine     = regexp.MustCompile(`^(C1|C2|JVMCI)(?::|\S* CompilerThread\d+) *\d+ +(?:\w+: *)?` + taskColumns)
	nmethodEvent = regexp.MustCompile(`^nmethod (\d{1,9})(%?) (0x[0-9a-f]+) code \[(0x[0-9a-f]+), (0x[0-9a-f]+)\]`)
	failureEvent = regexp.MustCompile(`^(\d{1,9}) +COMPILE SKIPPED: (.*)`)
	trapEvent    = regexp.MustCompile(`^Uncommon trap: reason=(\w+) action=(\w+) pc=(0x[0-9a-f]+) method=(?:(.*) @ (-?\d{1,9})(?: (\w+))?$)?`)
	requestEvent = regexp.MustCompile(`^Uncommon trap: trap_request=\S+ fr\.pc=(0x[0-9a-f]+) relative=(0x[0-9a-f]+)`)
)

func (e *events) compilation(id int, at source.Pos) *jit.Compilation {
	if e.byID[id] == nil {
		e.byID[id] = jit.NewCompilation(id)
		e.byID[id].At = at
	}
	return e.byID[id]
}

// readEvent reads a line of the event log that has a name.
func (e *events) readEvent(log, text string, at source.Pos) {
	if log != "Compilation events" && log != "Deoptimization events" {
		return
	}
	e.firstEvent = cmp.Or(e.firstEvent, at)
	match := event.FindStringSubmatch(text)
	if match == nil {
		e.unread.Add(at)
		return
	}
	when, thread, text := scan.Value(match[1]).Seconds(jit.Unknown), match[2], match[3]
	if text == "" {
		delete(e.latest, thread) // a compilation's failure, whose text most JDKs lose
	} else if m := startEvent.FindStringSubmatch(text); m != nil {
		c := e.describe(m, at)
		c.Started, c.At, e.latest[thread] = when, at, c
	} else if m := nmethodEvent.FindStringSubmatch(text); m != nil {
		e.install(m, when, at)
	} else if m := failureEvent.FindStringSubmatch(text); m != nil {
		c := e.compilation(number(m[1]), at)
		c.State, c.Failure, c.Finished = jit.Failed, m[2], when
	} else if m := trapEvent.FindStringSubmatch(text); m != nil {
		e.addTrap(m, when, at)
	} else if m := requestEvent.FindStringSubmatch(text); m != nil {
		e.starts[address(m[1])] = address(m[1]) - address(m[2])
	} else if log == "Compilation events" && !strings.Contains(text, "COMPILE PROFILING SKIPPED") || strings.HasPrefix(text, "Uncommon trap: reason") {
		e.unread.Add(at)
	}
}

// readTask reads the line of a task that was under way, and returns nil for any other.
func (e *events) readTask(text string, at source.Pos) *jit.Compilation {
	match := taskLine.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	c := e.describe(match, at)
	c.State = cmp.Or(c.State, jit.Unfinished)
	return c
}

// describe takes the groups of a compiler's name and of taskColumns.
func (e *events) describe(match []string, at source.Pos) *jit.Compilation {
	compiler, id, flags, tier, class, name, entry, size := match[1], match[2], match[3], match[4], match[5], match[6], match[7], match[8]
	c := e.compilation(number(id), at)
	c.Compiler = cmp.Or(c.Compiler, contract.CompilerNamed(compiler))
	c.OSR, c.HasHandlers, c.HandlersKnown = strings.Contains(flags, "%"), strings.Contains(flags, "!"), true
	c.Tier, c.EntryBCI = scan.Value(tier).Int(c.Tier), scan.Value(entry).Int(c.EntryBCI)
	if class != "" {
		c.Method, c.BytecodeSize = &jvm.Method{Class: jvm.ClassName([]byte(class)), Name: jvm.DecodeName([]byte(name))}, number(size)
	}
	return c
}

func (e *events) install(match []string, when time.Duration, at source.Pos) {
	code := installedCode{e.compilation(number(match[1]), at), address(match[4]), address(match[5])}
	code.State, code.OSR, code.Finished, code.Address = jit.Installed, match[2] != "", when, address(match[3])
	if size := code.to - code.from; size < 1<<31 {
		code.CodeSize = int(size)
	}
	e.installed = append(e.installed, code)
}

func (e *events) addTrap(match []string, when time.Duration, at source.Pos) {
	reason, _, _ := strings.Cut(match[1], "_or_")
	t := trap{FiredTrap: jit.FiredTrap{Time: when, Reason: reason, Action: match[2], At: at}, pc: address(match[3]), compiler: contract.CompilerNamed(match[6])}
	if method := jvm.ParseMethod([]byte(match[4])); method != nil {
		t.Frames = []jit.Frame{{Method: method, BCI: number(match[5])}}
	}
	t.start = e.starts[t.pc]
	e.traps = append(e.traps, t)
}

// finishCompilations gives each compilation its compiler, state and traps. top is the JVM's best compiler.
func (e *events) finishCompilations(top jit.Compiler) (all []*jit.Compilation) {
	for _, c := range e.latest {
		c.State = cmp.Or(c.State, jit.Unfinished)
	}
	for _, c := range e.byID {
		switch {
		case c.Tier >= 1 && c.Tier < jit.TopTier:
			c.Compiler = jit.C1
		case c.HandlersKnown: // a task's line has no tier where there is one compiler
			c.Compiler = cmp.Or(c.Compiler, top)
		}
		if c.Optimized() {
			c.Tier = jit.TopTier
		}
		all = append(all, c)
	}
	// A trap names no compilation. Where the code's own event has been overwritten, only its address tells it apart.
	older := map[uint64]*jit.Compilation{}
	for _, t := range e.traps {
		c, key := e.codeOf(t), cmp.Or(t.start, t.pc)
		if c == nil && older[key] == nil {
			older[key] = jit.NewCompilation(jit.Unknown)
			older[key].State, older[key].Compiler, older[key].At = jit.Installed, t.compiler, t.At
			all = append(all, older[key])
		}
		c = cmp.Or(c, older[key])
		c.Traps = append(c.Traps, t.FiredTrap)
	}
	return all
}

// codeOf returns the compilation whose code lay at a trap's address when it fired, or nil. Code can run a little
// before its event is logged, but not before its task starts.
func (e *events) codeOf(t trap) *jit.Compilation {
	const mostEvents = 1024 // bounds the search; a JVM keeps 20 unless told otherwise
	for _, code := range slices.Backward(e.installed[max(0, len(e.installed)-mostEvents):]) {
		since := code.Started
		if since == jit.Unknown {
			since = code.Finished
		}
		if code.from <= t.pc && t.pc < code.to && since <= t.Time {
			return code.Compilation
		}
	}
	return nil
}
