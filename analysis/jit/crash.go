package jit

import (
	"time"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// Crash is the fatal error that ended a JVM, from its hs_err file or from the banner that it printed.
type Crash struct {
	Site CrashSite
	// Error is the signal or the kind of error, such as "SIGSEGV", and Message what the JVM said about it. Frame is
	// the JVM's line for the frame that failed, and Thread names the thread. Each may be empty.
	Error, Message, Frame, Thread string
	// CompileID and Method are of the task that the thread was compiling or, without one, of the Java frame that
	// failed. They are otherwise Unknown and nil.
	CompileID int
	Method    *jvm.Method
	// PC is the address of the instruction that failed, or 0.
	PC   uint64
	Time time.Duration
	// HeaderOnly is set where the report stops before it names the thread, as the banner on standard output does.
	HeaderOnly bool
	// At is the line of the error. The other positions are valid if the report has such a line.
	At, FrameAt, ThreadAt, TaskAt source.Pos
}

// CrashSite is where a JVM died. What went wrong can lie elsewhere, as when native code has damaged the heap.
type CrashSite uint8

// The sites.
const (
	UnknownSite    CrashSite = iota
	InCompiler               // a compiler's thread
	InCompiledCode           // code that a compiler made
	InInterpreter
	InStub // a routine that the JVM generates for itself, such as an array copy
	InNativeCode
	InCollector
	InVM
	OutOfJavaMemory   // an OutOfMemoryError, with -XX:+CrashOnOutOfMemoryError
	OutOfNativeMemory // the system refused the JVM memory
	BySentSignal      // the signal came from kill or its like, and from no instruction
)
