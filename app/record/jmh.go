package record

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// harness is a program that runs JMH, whose forks are what is recorded.
type harness struct {
	benchmarks []benchmark
	// args are JMH's options. They are nil, and ownMain is set, where the user's own main class decides on them.
	args    []string
	ownMain bool
}

const (
	stubPattern = "*::*_jmhStub"
	scoresFile  = "jmh-result.json"
)

// newHarness returns nil for a program other than JMH.
func newHarness(l launch) *harness {
	switch {
	case !l.runsJMH():
		return nil
	case l.mainClass == jmhMain:
		return &harness{benchmarks: l.benchmarks(), args: l.programArgs}
	}
	return &harness{benchmarks: l.benchmarks(), ownMain: true}
}

// option returns the values of one of JMH's options, and the arguments without it.
func (h *harness) option(name string) (values, others []string) {
	for i := 0; i < len(h.args); i++ {
		given, value, joined := strings.Cut(h.args[i], "=")
		switch {
		case given != "-"+name && given != "--"+name:
			others = append(others, h.args[i])
		case joined:
			values = append(values, value)
		case i+1 < len(h.args):
			i++
			values = append(values, h.args[i])
		}
	}
	return values, others
}

func (h *harness) value(name string) string {
	values, _ := h.option(name)
	return strings.Join(values, ",")
}

// jvmArgs returns the flags in one of the command line's options for forks. JMH splits a value only if there is no other.
func (h *harness) jvmArgs(name string) []string {
	values, _ := h.option(name)
	if len(values) != 1 {
		return values
	}
	quoted := false
	flags := strings.FieldsFunc(values[0], func(r rune) bool {
		quoted = quoted != (r == '"')
		return r == ' ' && !quoted
	})
	return lists.Map(flags, func(flag string) string { return strings.ReplaceAll(flag, `"`, "") })
}

// givenOptions returns the flags that the command line has for forks.
func (h *harness) givenOptions() []string {
	return slices.Concat(h.jvmArgs(argsPrepend), h.jvmArgs(argsReplace), h.jvmArgs(argsAppend))
}

// annotatedOptions returns the flags that any benchmark has for its forks.
func (h *harness) annotatedOptions() (options []string) {
	for _, b := range h.benchmarks {
		options = slices.Concat(options, b.jvmArgs[argsPrepend], b.jvmArgs[argsReplace], b.jvmArgs[argsAppend])
	}
	return options
}

// packages returns HotSpot's patterns for the benchmarks' packages, in which their stubs are too.
func (h *harness) packages() []string {
	patterns := lists.Map(h.benchmarks, func(b benchmark) string { return jvm.Package(b.class) + ".*::*" })
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

// freeOption returns the option that can take flags to every fork without displacing a benchmark's own, or "".
func (h *harness) freeOption() string {
	forks := h.value("f")
	if len(h.benchmarks) == 0 || h.ownMain || forks == "0" || forks == "" && slices.ContainsFunc(h.benchmarks, func(b benchmark) bool { return b.unforked }) {
		return ""
	}
	for _, name := range []string{argsAppend, argsPrepend} {
		if h.jvmArgs(name) != nil || !slices.ContainsFunc(h.benchmarks, func(b benchmark) bool { return len(b.jvmArgs[name]) > 0 }) {
			return name
		}
	}
	return ""
}

// check refuses what can't be recorded in forks.
func (h *harness) check(opts Options) error {
	if opts.startup {
		return errors.New("JMH's time is its score, not its start-up; try the flags with the jit preset")
	}
	if opts.has(AOT) {
		return errors.New("JMH's forks can't train one cache; record aot on the program itself")
	}
	profilers, _ := h.option("prof")
	for _, profiler := range profilers {
		if name, _, _ := strings.Cut(profiler, ":"); strings.HasSuffix(name, "asm") {
			return fmt.Errorf("-prof %s takes each fork's log for itself; leave it out, or save JMH's output and open that", name)
		}
	}
	return nil
}

// planForks makes the step that runs JMH with the recording's flags, and then the extra ones, in each fork.
func (p *Plan) planForks(flags []string, opts Options) {
	h, l := p.harness, p.launch
	if opts.has(Graphs) && !p.JVM.Graal {
		p.Notices = append(p.Notices, "each fork writes over the graphs of the one before; choose one benchmark, and -f 1")
	}
	if other := h.value("jvm"); other != "" {
		p.Notices = append(p.Notices, fmt.Sprintf("the flags are those for %s, and the forks run on %s; if they refuse them, start JMH with that java", p.JVM, other))
	}
	var inherited []string
	args, name := l.programArgs, h.freeOption()
	p.program = Step{Title: "Running the benchmarks"}
	if name == "" {
		p.program.Env, inherited = forkEnvironment(os.Getenv(lastOptions), slices.Concat(flags, opts.Flags))
	} else {
		_, args = h.option(name)
		args = append(jmhOption(name, slices.Concat(h.jvmArgs(name), flags, opts.Flags)), args...)
		var later []string
		if name == argsPrepend {
			later = slices.Concat(l.options, h.givenOptions(), h.annotatedOptions())
		}
		p.program.Env = overridingEnvironment(opts.Flags, later)
	}
	if !h.ownMain && h.value("rf") == "" && h.value("rff") == "" {
		args = append([]string{"-rf", "json", "-rff", p.ownFile(scoresFile)}, args...)
	}
	p.program.Command = slices.Concat([]string{p.JVM.Path}, inherited, l.before, l.program, args)
}

// jmhOption gives JMH some flags as one value, unless it would split them wrongly.
func jmhOption(name string, flags []string) (args []string) {
	if !strings.ContainsAny(strings.Join(flags, ""), ` "`) {
		return []string{"-" + name, strings.Join(flags, " ")}
	}
	for _, flag := range flags {
		args = append(args, "-"+name, flag)
	}
	return args
}

// forkEnvironment returns the setting that takes flags to any fork, whatever its options, and the flags that can only be
// inherited. The setting also reaches two JVMs that JMH starts to see whether compiler blackholes work. They must be
// heard to accept one compile command, or JMH would measure with other blackholes.
func forkEnvironment(given string, flags []string) (env, inherited []string) {
	var shared []string
	for _, flag := range flags {
		switch {
		case flag == hideOutput:
			inherited = append(inherited, unlockDiagnostics, flag)
		case strings.HasPrefix(flag, "-XX:CompileCommandFile="): // JMH merges this with its own hints, which it would replace
			inherited = append(inherited, flag)
		default:
			// A fork also inherits these, and -Xlog warns if it gets a file's options twice.
			shared = append(shared, strings.TrimSuffix(flag, neverRotate))
		}
	}
	return lastOptionsSetting(given, shared), inherited
}
