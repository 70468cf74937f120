package words

import (
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
)

// CallSite returns where a call is written, as "Parser.java:177", or "@26" unless the library, which may be nil, has a
// class file that fits the log.
func CallSite(library *classes.Library, site jit.Site) string {
	if line := library.CallLine(site); line != "" {
		return line
	}
	return "@" + BCI(site.Call.BCI)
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
