package words

import (
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/profile"
)

// CallSite returns where a call is written, as "Parser.java:177", or "@26" unless the library, which may be nil, has a
// class file that fits the log. Failing that, a profile can make it "@26 line 177".
func CallSite(library *classes.Library, shares *profile.Shares, site jit.Site) string {
	if line := library.CallLine(site); line != "" {
		return line
	}
	return strings.TrimSpace("@" + BCI(site.Call.BCI) + " " + SampledLine(shares, site))
}

// SampledLine returns "line 177" for a call that some stack passes through, and otherwise nothing. The shares may be nil.
func SampledLine(shares *profile.Shares, site jit.Site) string {
	if shares == nil || site.Call.ParentInferred {
		return ""
	}
	if line, ok := shares.LineTable(site.Caller)[int(site.Call.BCI)]; ok {
		return "line " + strconv.Itoa(line)
	}
	return ""
}

// FrameSite returns "Kiln::vent (Kiln.java:41)" for the innermost frame of a chain or, without a line, "Kiln::vent @26".
func FrameSite(library *classes.Library, c *jit.Compilation, frames []jit.Frame) string {
	switch line := library.FrameLine(c, frames); {
	case line != "":
		return ShortName(frames[0].Method) + " (" + line + ")"
	case frames[0].BCI == jit.Unknown:
		return ShortName(frames[0].Method)
	}
	return FrameText(frames[0])
}

// ScopeSite returns "vent:41" for a frame of a listing or, without a line, "vent @26".
func ScopeSite(frame asm.Frame) string {
	if frame.Line == asm.Unknown {
		return frame.Method.Brief() + " @" + strconv.Itoa(frame.BCI)
	}
	return frame.Method.Brief() + ":" + strconv.Itoa(frame.Line)
}
