package hserr

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// failure is what the header and the thread's section say of how the JVM died.
type failure struct {
	crash     jit.Crash
	errorLine string
	// task is what the thread was compiling, or nil.
	task *jit.Compilation
	// threadType is HotSpot's class of the thread, such as "VMThread".
	threadType string
	// inMessage is set on the lines between the error and the next that is blank.
	inMessage                               bool
	noMemory, sent, savedReplay, collecting bool
}

const (
	fatalError = "A fatal error has been detected by the Java Runtime Environment"
	noMemory   = "There is insufficient memory for the Java Runtime Environment to continue"
)

var (
	// The groups are the error, the pc and the pid.
	errorLine = regexp.MustCompile(`^(\S.*?)(?: \(0x[0-9a-f]+\))?(?: at pc=(0x[0-9a-f]+).*)?, pid=(\d{1,9}), tid=\w+$`)
	// The groups are the id, the mark of OSR, the compiler and the method. A module can follow.
	compiledFrame    = regexp.MustCompile(`^J +(?:(\d{1,9})(%?) +)?(?:(?i:(c1|c2|jvmci)) +)?(\S.*\([^ ]*\)[^ ]+)(?: \S+)? \(\d+ bytes\)`)
	interpretedFrame = regexp.MustCompile(`^j +(\S.*\([^ ]*\)[^ +]+)\+\d`)
	currentThread    = regexp.MustCompile(`^Current thread \(0x[0-9a-f]+\): +(\w+)(?: "(.*)")?`)
	// Of the banners, only that of CompileCommand=MemLimit names the task.
	overMemLimit    = regexp.MustCompile(`^(?i:(c1|c2)) \((\d{1,9})\) (\S+)::([^(]+)\(.*Hit MemLimit`)
	compilerThread  = regexp.MustCompile(`^(?:C1|C2|JVMCI)\S* CompilerThread`)
	collectorThread = regexp.MustCompile(`^(?:GCTaskThread|ConcurrentGCThread) |"(?:GC Thread#|G1 |[XZ](?:Worker|Driver|Director)|Shenandoah )`)
	collection      = regexp.MustCompile(`^VM_Operation \(0x[0-9a-f]+\): (?:G1|Shenandoah|[XZ](?:Mark|Relocate)|CMS_|\w*(?:GC|Collect))`)
)

func isBanner(text string) bool {
	return strings.HasPrefix(text, fatalError) || strings.HasPrefix(text, noMemory)
}

// startsHeader reports whether an excerpt of a header, or that of VM.info, can start with a line.
func startsHeader(text string) bool {
	return text == problematicFrame || strings.HasPrefix(text, "JRE version: ") || errorLine.MatchString(text)
}

// readHeader reads what follows the "#" of a line.
func (p *report) readHeader(text string, at source.Pos) {
	c := &p.crash
	afterHeading := p.heading == problematicFrame
	p.heading = ""
	switch match := errorLine.FindStringSubmatch(text); {
	case isBanner(text):
		c.At, p.noMemory = at, strings.HasPrefix(text, noMemory)
		p.inMessage = p.noMemory
	case match != nil && p.errorLine == "":
		p.errorLine, p.vm.PID, p.sent = text, number(match[3]), strings.Contains(text, "(sent by kill)")
		c.Error, c.PC, c.At, p.inMessage = match[1], address(match[2]), at, !p.noMemory
		if c.Error == "INVALID" { // JDK 8 takes the number of an internal error for a signal's
			c.Error = "Internal Error"
		}
	case strings.HasPrefix(text, "JRE version: "), strings.HasPrefix(text, "Java VM: "):
		p.inMessage = false
		p.readRelease(text)
	case text == problematicFrame:
		p.heading = text
	case afterHeading && text != "":
		c.Frame, c.FrameAt = strings.Join(strings.Fields(text), " "), at
	case strings.HasPrefix(text, "Compiler replay data is saved as"):
		p.savedReplay = true
	case p.inMessage:
		c.Message, p.inMessage = strings.TrimPrefix(text, "fatal error: "), false
	}
}

// readThread reads the lines about the thread that failed.
func (f *failure) readThread(text string, at source.Pos) {
	switch {
	case strings.HasPrefix(text, "Current thread") && !f.crash.ThreadAt.Valid():
		f.crash.ThreadAt = at
		if match := currentThread.FindStringSubmatch(text); match != nil {
			f.threadType, f.crash.Thread = match[1], cmp.Or(match[2], match[1])
		}
	case strings.HasPrefix(text, "siginfo:"):
		f.sent = f.sent || strings.Contains(text, "(SI_USER)")
	case collection.MatchString(text):
		f.collecting = true
	}
}

// finishCrash returns the crash, or nil if the report tells of none. Call it before finishLog.
func (p *report) finishCrash() *jit.Crash {
	c := &p.crash
	if c.At = cmp.Or(c.At, c.FrameAt, c.ThreadAt, c.TaskAt); !c.At.Valid() {
		return nil
	}
	if match := overMemLimit.FindStringSubmatch(c.Message); match != nil && p.task == nil {
		p.task, c.TaskAt = p.compilation(number(match[2]), c.At), c.At
		p.task.Compiler, p.task.State = contract.CompilerNamed(match[1]), jit.Unfinished
		p.task.Method = &jvm.Method{Class: jvm.ClassName([]byte(match[3])), Name: jvm.DecodeName([]byte(match[4]))}
	}
	c.HeaderOnly = !c.ThreadAt.Valid()
	frameSite := p.readFrame()
	if p.task != nil {
		c.CompileID, c.Method = p.task.ID, p.task.Method
	}
	switch {
	case p.sent:
		c.Site = jit.BySentSignal
	case p.noMemory || strings.HasPrefix(c.Error, "Out of Memory Error"):
		c.Site = jit.OutOfNativeMemory
	case strings.HasPrefix(c.Message, "OutOfMemory encountered"):
		c.Site = jit.OutOfJavaMemory
	case p.task != nil || p.savedReplay || compilerThread.MatchString(c.Thread):
		c.Site = jit.InCompiler
	case p.threadType != "JavaThread" && collectorThread.MatchString(p.threadType+` "`+c.Thread), p.threadType == "VMThread" && p.collecting:
		c.Site = jit.InCollector
	case frameSite == jit.UnknownSite && strings.HasPrefix(c.Error, "Internal Error"):
		c.Site = jit.InVM
	default:
		c.Site = frameSite
	}
	return c
}

// readFrame returns the kind of the frame that failed, and notes its method.
func (p *report) readFrame() jit.CrashSite {
	c := &p.crash
	if match := compiledFrame.FindStringSubmatch(c.Frame); match != nil {
		if c.Method = jvm.ParseMethod([]byte(match[4])); match[1] == "" {
			return jit.InCompiledCode
		}
		code := p.compilation(number(match[1]), c.FrameAt)
		code.Method, code.OSR, code.State = cmp.Or(c.Method, code.Method), match[2] != "", jit.Installed
		code.Compiler, code.Native = contract.CompilerNamed(match[3]), match[3] == ""
		if c.CompileID = code.ID; code.Native {
			return jit.InStub // the wrapper of a native method, which no compiler makes
		}
		return jit.InCompiledCode
	}
	if match := interpretedFrame.FindStringSubmatch(c.Frame); match != nil {
		c.Method = jvm.ParseMethod([]byte(match[1]))
	}
	kind, _, _ := strings.Cut(c.Frame, " ")
	if strings.HasPrefix(c.Frame, "C 0x") {
		return jit.UnknownSite // the JVM calls any address native that it can't place
	}
	return map[string]jit.CrashSite{"J": jit.InCompiledCode, "j": jit.InInterpreter, "v": jit.InStub, "C": jit.InNativeCode, "V": jit.InVM}[kind]
}
