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
	"github.com/hotlens/hotlens/analysis/profile"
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

// sentences joins those that are not empty.
func sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " ")
}

// place returns "Storm::vent (Storm.java:14)" for the innermost of some frames in a compilation.
func (s *scope) place(c *jit.Compilation, frames []jit.Frame) string {
	return shortName(frames[0].Method) + s.at(frames[0], s.Library.FrameLine(c, frames))
}

// at returns " (Storm.java:14)" for the line that a class file gives. Without one, it is the line in the samples, or
// else " @ 26".
func (s *scope) at(f jit.Frame, line string) string {
	if shares := s.Shares(); line == "" && shares != nil && f.Method != nil {
		if sampled, ok := shares.LineTable(f.Method)[f.BCI]; ok {
			line = s.Library.FileLine(f.Method, sampled)
		}
	}
	switch {
	case line != "":
		return " (" + line + ")"
	case f.BCI >= 0:
		return fmt.Sprintf(" @ %d", f.BCI)
	}
	return ""
}

// atFrame is at for a sample's frame.
func (s *scope) atFrame(f *profile.Frame) string {
	if f.Line > 0 {
		return " (" + s.Library.FileLine(f.Method, int(f.Line)) + ")"
	}
	return s.at(jit.Frame{BCI: int(f.BCI)}, "")
}

// atCall is at for a call.
func (s *scope) atCall(site jit.Site) string {
	f := siteFrame(site)
	if site.Call.ParentInferred { // the bci may be another method's
		f.Method = nil
	}
	return s.at(f, s.Library.CallLine(site))
}
