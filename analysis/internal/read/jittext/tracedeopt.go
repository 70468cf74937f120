package jittext

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// -XX:+TraceDeoptimization prints a trap as it fires, and its inlining chain a little later, as the frame is packed.
// The pc ties the two. It has no times.
var (
	// From JDK 19 one line has both the site and the trap. Before, each has its own, and JDK 8 lacks the first.
	tracedSite = regexp.MustCompile(`UNCOMMON TRAP method=(.+?) +bci=(-?\d+) pc=(0x[0-9a-f]+)|\bbci=(-?\d+) pc=(0x[0-9a-f]+), relative_pc=\w+, method=(.+?)(?:, debug_id=-?\d+)?$`)
	tracedTrap = regexp.MustCompile(`(?:UNCOMMON TRAP .*?|Uncommon trap occurred in (\S+::.+?))(?: compiler=(\w*) compile_id=(\d+).*?)? +\(@(0x[0-9a-f]+)\) ` +
		`thread=-?\d+ reason=(\w+?)(?:_or_\w+)? action=(\w+) unloaded_class_index=-?\d+(?: debug_id=(-?\d+))?(?: (?:unresolved class|symbol): (\S+))?`)
	packedPC    = regexp.MustCompile(`Compiled frame \(.*\bpc=(0x[0-9a-f]+)\)`)
	packedFrame = regexp.MustCompile(`^VFrame \d+ \(0x[0-9a-f]+\) - (.+) - [\w ]+ @ bci=(-?\d+)|^(\S+)\.([^.(]+)\([^()]*\) - [\w ]+ @ bci (-?\d+)`)
)

// tracedFiring is a trap of TraceDeoptimization, which later lines complete.
type tracedFiring struct {
	jit.FiredTrap
	id       int
	compiler jit.Compiler
	// root is the compiled method, or nil.
	root *jvm.Method
}

// tracer holds what is pending between the lines of TraceDeoptimization.
type tracer struct {
	// sites and unpacked hold, by pc, the site that waits for its trap and the traps that wait for their chain.
	sites    map[string]jit.Frame
	unpacked map[string][]*tracedFiring
	// inPacking is set within the description of a frame. packing holds its traps, and chain its methods so far.
	inPacking bool
	packing   []*tracedFiring
	chain     []jit.Frame
	methods   map[string]*jvm.Method
}

// readTraced reports whether a line is of TraceDeoptimization.
func (r *Reader) readTraced(line *scan.Line) bool {
	text := line.Text
	switch {
	case line.Decorated:
		return false
	case scan.HasPrefix(text, "DEOPT "):
		r.tracer.inPacking, r.tracer.packing, r.tracer.chain = scan.HasPrefix(text, "DEOPT PACKING"), nil, nil
		r.readPacked(text)
		return true
	case r.tracer.inPacking && r.readPacked(scan.SkipSpaces(text)):
		return true
	case !contains(text, "=0x", 0) && !contains(text, "(@0x", 0) &&
		!scan.HasPrefix(text, "UNCOMMON TRAP method=") && !scan.HasPrefix(text, "Uncommon trap occurred in "):
		return false
	}
	site, trap := tracedSite.FindSubmatch(text), tracedTrap.FindSubmatch(text)
	if r.tracer.sites == nil {
		r.tracer = tracer{sites: map[string]jit.Frame{}, unpacked: map[string][]*tracedFiring{}, methods: map[string]*jvm.Method{}}
	}
	if site != nil {
		bci, _, _ := scan.CutNumber(slices.Concat(site[2], site[4]))
		r.tracer.sites[string(site[3])+string(site[5])] = jit.Frame{Method: r.tracer.method(slices.Concat(site[1], site[6])), BCI: bci}
	}
	switch {
	case trap != nil:
		r.addTraced(line, trap)
	case bytes.Contains(text, []byte("UNCOMMON TRAP method=")) || bytes.Contains(text, []byte("Uncommon trap occurred in ")):
		r.unread.Add(r.file.At(line.Offset))
	default:
		return site != nil
	}
	return true
}

func (t *tracer) method(text []byte) *jvm.Method {
	return scan.Intern(t.methods, text, jvm.ParseMethod)
}

func (r *Reader) addTraced(line *scan.Line, match [][]byte) {
	pc := string(match[4])
	f := &tracedFiring{id: scan.Value(match[3]).Int(jit.Unknown), compiler: contract.CompilerNamed(string(match[2])), FiredTrap: jit.FiredTrap{
		Time: jit.Unknown, Reason: string(match[5]), Action: string(match[6]), DebugID: scan.Value(match[7]).Int(0), At: r.file.At(line.Offset),
	}}
	if match[1] != nil {
		f.root = r.method(match[1])
	}
	if match[8] != nil {
		f.Class = r.class(match[8])
	}
	if site := r.tracer.sites[pc]; site.Method != nil {
		f.Frames = []jit.Frame{site}
	}
	r.tracer.unpacked[pc] = append(r.tracer.unpacked[pc], f)
	r.emitDeferred(line, func(rb *runBuilder, at int32) { rb.traced = append(rb.traced, tracedEvent{f, at}) })
}

// readPacked reads a line about the frame that is being packed.
func (r *Reader) readPacked(text []byte) bool {
	t := &r.tracer
	if match := packedPC.FindSubmatch(text); match != nil {
		t.packing = t.unpacked[string(match[1])]
		delete(t.unpacked, string(match[1]))
		return true
	}
	// A debug JVM describes the code in the words of a compilation's start. JDK 8 has the id only here.
	if scan.HasPrefix(text, "nmethod") {
		if h, _, _, ok := findHeader(text); ok {
			for _, f := range t.packing {
				f.id = int(h.id)
			}
		}
		return true
	}
	match := packedFrame.FindSubmatch(text)
	if match == nil || len(t.packing) == 0 || len(t.chain) > MaxDepth {
		return match != nil
	}
	var frame jit.Frame
	if frame.BCI, _, _ = scan.CutNumber(slices.Concat(match[2], match[5])); match[1] != nil {
		frame.Method = t.method(match[1])
	} else if site := t.packing[0].Frames; len(t.chain) == 0 && len(site) > 0 {
		frame.Method = site[0].Method // which has the descriptor
	} else {
		frame.Method = r.intern(match[3], match[4])
	}
	if frame.Method != nil {
		t.chain = append(t.chain, frame)
		for _, f := range t.packing {
			f.Frames, f.root = slices.Clip(t.chain), frame.Method
		}
	}
	return true
}

type tracedEvent struct {
	*tracedFiring
	at int32
}

// applyTraced gives the compilations their traced traps. A firing that -Xlog:deoptimization reports too counts once,
// with the time of the one and the chain of the other.
func (rb *runBuilder) applyTraced() {
	type site struct {
		id, bci int
		reason  string
	}
	siteOf := func(id int, trap *jit.FiredTrap) site { return site{id, trap.Frames[0].BCI, trap.Reason} }
	logged := map[site][]int{}
	for _, t := range rb.allTasks {
		for i := range t.Traps {
			key := siteOf(t.ID, &t.Traps[i])
			logged[key] = append(logged[key], i)
		}
	}
	unnamed := map[*jvm.Method]*jit.Compilation{}
	for _, f := range rb.traced {
		c := unnamed[f.root]
		if f.id != jit.Unknown {
			c = rb.task(int32(f.id), f.at).Compilation
		} else if c == nil {
			c = jit.NewCompilation(jit.Unknown)
			c.At, unnamed[f.root], rb.log.Compilations = f.At, c, append(rb.log.Compilations, c)
		}
		c.Method, c.Compiler = cmp.Or(c.Method, f.root), cmp.Or(f.compiler, c.Compiler)
		if c.State, c.StateInferred = jit.Installed, false; c.Optimized() {
			c.Tier = jit.TopTier
		}
		if len(f.Frames) > 0 {
			if key := siteOf(f.id, &f.FiredTrap); len(logged[key]) > 0 {
				c.Traps[logged[key][0]].Frames, logged[key] = f.Frames, logged[key][1:]
				continue
			}
		}
		c.Traps = append(c.Traps, f.FiredTrap)
	}
}
