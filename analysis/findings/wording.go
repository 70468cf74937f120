package findings

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

var english = message.NewPrinter(language.English)

// number returns "12,345".
func number(n int) string { return english.Sprint(n) }

// times returns "once" or "3 times".
func times(n int) string {
	if n == 1 {
		return "once"
	}
	return number(n) + " times"
}

// when returns " at 1.250 s", or nothing for a time that the log doesn't give.
func when(t time.Duration) string {
	if t < 0 {
		return ""
	}
	return fmt.Sprintf(" at %.3f s", t.Seconds())
}

func shortName(m *jvm.Method) string {
	if m == nil {
		return "an unnamed method"
	}
	return m.Short()
}

// codeName returns "#140 JitDemo::sizes".
func codeName(c *jit.Compilation) string {
	if c.ID == jit.Unknown {
		return shortName(c.Method)
	}
	return fmt.Sprintf("#%d %s", c.ID, shortName(c.Method))
}

// place returns "Storm::vent @ 26".
func place(f jit.Frame) string { return shortName(f.Method) + atBCI(f) }

func atBCI(f jit.Frame) string {
	if f.BCI < 0 {
		return ""
	}
	return fmt.Sprintf(" @ %d", f.BCI)
}

// placeOnLine returns "Storm::vent (Storm.java:14)", or place if the line is unknown.
func placeOnLine(f jit.Frame, line string) string { return shortName(f.Method) + atLine(f, line) }

func atLine(f jit.Frame, line string) string {
	if line == "" {
		return atBCI(f)
	}
	return " (" + line + ")"
}

// sentences joins those that are not empty.
func sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " ")
}
