package words

import (
	"cmp"

	"github.com/hotlens/hotlens/analysis/jit"
)

// NotInvalidated is all that can be said of code with no logged end: the collector may still have flushed it.
const NotInvalidated = "not invalidated"

// NoEnd is what can be said of installed code with no ending.
func NoEnd(v *jit.Version) string {
	if v.FateUnknown {
		return "no end recorded"
	}
	return NotInvalidated
}

// FlushReason returns why valid code was flushed, in the words of jit.ExplainInvalidation.
func FlushReason(flush *jit.Flush) string {
	switch {
	case flush.Cold:
		return jit.ColdReason
	case flush.ColdKnown || !flush.Aging:
		return jit.UnloadedReason
	}
	return jit.FlushedReason
}

// EndText returns what ended a version's code, or nothing.
func EndText(v *jit.Version) string {
	switch {
	case v.Ending != nil:
		return EndingText(v.Ending)
	case v.Flush != nil:
		return FlushReason(v.Flush)
	}
	return ""
}

// Breaker returns what broke an ending's dependency. Name spells a class.
func Breaker(ending *jit.Ending, name func(class string) string) string {
	d := ending.Dependency
	switch {
	case ending.Implementor != nil:
		return name(ending.Implementor.Class) + " (inferred)"
	case d.Breach() == jit.NewImplementor:
		return "a second implementor"
	case d.Breach() == jit.NewTarget:
		return "a new target"
	case d.Breach() == jit.Redefinition:
		return "a redefinition or a breakpoint"
	}
	return cmp.Or(name(d.Witness), "something unnamed")
}

// FlightRecorderStart names the cause of an ending that is ByFlightRecorder.
const FlightRecorderStart = "the Flight Recorder's start (inferred)"

// FlightRecorderMeaning explains such an ending.
const FlightRecorderMeaning = "Up to JDK 21 the recorder redefines classes of the JDK as it starts, and that discards compiled code. " +
	"It happens once, and says nothing about this method."
