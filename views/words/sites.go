package words

import (
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// CallLine returns where a call is written, as "Parser.java:177". It returns "" unless the library, which may be nil,
// has a class file that fits the log. It may read that file, so many calls belong off the UI goroutine.
func CallLine(library *classes.Library, site jit.Site) string {
	if site.Call.ParentInferred || library.Empty() {
		return ""
	}
	line, mnemonic := lineAt(library, site.Caller, CallerSize(site), int(site.Call.BCI))
	if !strings.HasPrefix(mnemonic, "invoke") {
		return ""
	}
	return line
}

// FrameLine is CallLine for the innermost frame of an inlining chain in a compilation.
func FrameLine(library *classes.Library, c *jit.Compilation, frames []jit.Frame) string {
	if len(frames) == 0 || c == nil || library.Empty() {
		return ""
	}
	line, _ := lineAt(library, frames[0].Method, frameSize(c, frames), frames[0].BCI)
	return line
}

// CallSite returns CallLine or, where that is unknown, "@26".
func CallSite(library *classes.Library, site jit.Site) string {
	if line := CallLine(library, site); line != "" {
		return line
	}
	return "@" + BCI(site.Call.BCI)
}

// FrameSite returns "Kiln::vent (Kiln.java:41)" for the innermost frame of a chain or, without a line, "Kiln::vent @26".
func FrameSite(library *classes.Library, c *jit.Compilation, frames []jit.Frame) string {
	switch line := FrameLine(library, c, frames); {
	case line != "":
		return ShortName(frames[0].Method) + " (" + line + ")"
	case frames[0].BCI == jit.Unknown:
		return ShortName(frames[0].Method)
	}
	return FrameText(frames[0])
}

// CallerSize returns the bytes of bytecode that the log gives for the method that makes a call, or jit.Unknown.
func CallerSize(site jit.Site) int {
	if above, ok := site.Compilation.Site(site.Path[:len(site.Path)-1]); ok {
		return int(above.Call.Size)
	}
	return site.Compilation.BytecodeSize
}

func frameSize(c *jit.Compilation, frames []jit.Frame) int {
	method, size := c.Method, c.BytecodeSize
	if len(frames) > 1 {
		path, _ := c.Locate(frames)
		site, ok := c.Site(path)
		if !ok {
			return jit.Unknown
		}
		method, size = site.Call.Callee, int(site.Call.Size)
	}
	if method == nil || !jvm.CouldBe(method, frames[0].Method) {
		return jit.Unknown
	}
	return size
}

// lineAt needs the method's size, since nothing else in a log shows that a class file is the one that ran.
func lineAt(library *classes.Library, m *jvm.Method, size, bci int) (line, mnemonic string) {
	if m == nil || size == jit.Unknown {
		return "", ""
	}
	method, err := library.Method(*m, size)
	if err != nil || method.SourceFile == "" {
		return "", ""
	}
	in := method.At(bci)
	if in == nil || in.Line < 1 {
		return "", ""
	}
	return method.SourceFile + ":" + strconv.Itoa(in.Line), in.Mnemonic
}
