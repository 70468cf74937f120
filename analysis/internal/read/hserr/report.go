package hserr

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// report is what one JVM wrote.
type report struct {
	at source.Pos
	vm jvm.VM
	// vmLine is the header's description of the JVM, which names a JVMCI compiler.
	vmLine string
	failure
	events
	cache codeCache
	code  listings
	// heading is the latest line that introduces others, while they last.
	heading        string
	hasBody, ended bool
}

func newReport(text *scan.Text, at source.Pos) *report {
	return &report{
		at: at, failure: failure{crash: jit.Crash{CompileID: jit.Unknown, Time: jit.Unknown}},
		events: newEvents(), code: newListings(text),
	}
}

const (
	problematicFrame = "Problematic frame:"
	currentTask      = "Current CompileTask:"
	activeTasks      = "Threads with active compile tasks:"
)

var (
	eventsHeading = regexp.MustCompile(`^(\S.*) \(\d+ events\):$`)
	elapsedTime   = regexp.MustCompile(`^(?:Time: .*)?elapsed time: (\d+[.,]\d+) seconds`)
	// Up to JDK 8 the JVM's release is HotSpot's own, such as "25.472-b08", and only the JRE's names the JDK.
	vmRelease      = regexp.MustCompile(`^(?:Java VM|vm_info): (.*? VM)\b.*?\((?:\w*debug )?((\d{1,3})[^ ,)]*)`)
	hotSpotRelease = regexp.MustCompile(`^\d+\.\d+-b\d+`)
	oldRelease     = regexp.MustCompile(`JRE .*\((?:\w*debug )?(?:build )?(1\.(\d)\.0[^()]*)\)`)
)

// readBody reads a line of the sections that follow the header. text is the line without its margins.
func (p *report) readBody(line *scan.Line, trimmed []byte, at source.Pos) {
	p.hasBody = true
	if p.code.take(line, trimmed) || len(trimmed) == 0 {
		return
	}
	text := string(trimmed)
	if strings.HasPrefix(text, "Event: ") {
		p.readEvent(p.heading, text, at)
		return
	}
	if p.heading == currentTask || p.heading == activeTasks {
		if c := p.readTask(text, at); c != nil {
			if p.heading == currentTask {
				p.heading, p.task, p.crash.TaskAt = "", c, at
			}
			return
		}
		p.heading = ""
	}
	key, value, _ := strings.Cut(text, ":")
	value = strings.TrimSpace(value)
	switch key {
	case "Command Line":
		p.readCommandLine(value)
	case "jvm_args":
		p.vm.Args = jvm.SplitOptions(value)
	case "java_command":
		p.vm.Command = strings.TrimPrefix(value, "<unknown>")
	case "vm_info":
		p.readRelease(text)
	case "Time", "elapsed time":
		if match := elapsedTime.FindStringSubmatch(text); match != nil {
			p.crash.Time = scan.Value(match[1]).Seconds(jit.Unknown)
		}
	default:
		if text == currentTask || text == activeTasks {
			p.heading = text
		} else if match := eventsHeading.FindStringSubmatch(text); match != nil {
			p.heading = match[1]
		}
		p.readThread(text, at)
		p.cache.read(text, at)
	}
}

// readCommandLine reads the summary's line, which has the options and then the command. A whole file has each again.
func (p *report) readCommandLine(text string) {
	for _, option := range jvm.SplitOptions(text) {
		if !strings.HasPrefix(option, "-") {
			p.vm.Command = option
			return
		}
		option, p.vm.Command, _ = strings.Cut(option, " ")
		if p.vm.Args = append(p.vm.Args, option); p.vm.Command != "" {
			return
		}
	}
}

func (p *report) readRelease(text string) {
	if match := oldRelease.FindStringSubmatch(text); match != nil {
		p.vm.Release, p.vm.Version = match[1], jvm.StatedVersion(number(match[2]))
	}
	if match := vmRelease.FindStringSubmatch(text); match != nil {
		p.vm.Name, p.vmLine = match[1], cmp.Or(p.vmLine, text)
		if !hotSpotRelease.MatchString(match[2]) {
			p.vm.Release, p.vm.Version = match[2], jvm.StatedVersion(number(match[3]))
		}
	}
}

// finishLog returns the JIT's last events.
func (p *report) finishLog() *jit.Log {
	top := jit.C2
	if used, _ := p.vm.Flag("UseJVMCICompiler"); used == "true" || strings.Contains(p.vmLine, "jvmci compiler") {
		top = jit.JVMCI
	} else if strings.Contains(p.vm.Name, "Client VM") {
		top = jit.C1
	}
	log := &jit.Log{Compilations: p.finishCompilations(top), CodeCache: p.cache.samples(p.vm, p.crash.Time)}
	log.Sort()
	covered := &jit.Coverage{MidRun: true, Snapshot: true}
	if covered.From, covered.To = log.Span(); covered.To != jit.Unknown {
		covered.To = max(covered.To, p.crash.Time)
	}
	if len(p.byID) > 0 {
		covered.Compilations = jit.Partial
	}
	if len(p.traps) > 0 {
		covered.Traps, covered.LastTrapsOnly = jit.Partial, true
	}
	log.Declared = covered
	return log
}

func (p *report) notices() []source.Notice {
	notices := p.unread.Warning("event of the JIT could not be read.", "events of the JIT could not be read.")
	if p.firstEvent.Valid() {
		notices = append(notices, source.Notice{Severity: source.Info, Evidence: []source.Pos{p.firstEvent}, Text: "A crash file keeps only " +
			"the last events of each kind, so it lacks earlier compilations and traps. The JVM's -XX:LogEventsBufferEntries says how many."})
	}
	// JDK 8 has no last line.
	if p.hasBody && !p.ended && p.vm.Version.Min > 8 {
		notices = append(notices, source.Notice{Severity: source.Info, Text: "The crash file stops before its end. What it holds is shown."})
	}
	return notices
}
