package words

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
)

// CompileID returns "#140".
func CompileID(c *jit.Compilation) string {
	if c.ID == jit.Unknown {
		return "#?"
	}
	return "#" + strconv.Itoa(c.ID)
}

// Kind returns what made the code, in words: "C2, tier 4, OSR at bci 4".
func Kind(c *jit.Compilation) string {
	kind := c.Compiler.String()
	switch {
	case c.Native:
		return "native wrapper"
	case kind == "" && c.Tier == jit.Unknown:
		kind = "compiler unknown"
	case kind == "":
		kind = fmt.Sprintf("tier %d", c.Tier)
	case c.Tier != jit.Unknown:
		kind += fmt.Sprintf(", tier %d", c.Tier)
	}
	switch {
	case c.OSR && c.EntryBCI >= 0:
		kind += fmt.Sprintf(", OSR at bci %d", c.EntryBCI)
	case c.OSR:
		kind += ", OSR"
	}
	return kind
}

// ShortKind returns Kind for a narrow column: "C2 t4", with HotSpot's "%" for OSR.
func ShortKind(c *jit.Compilation) string {
	kind := c.Compiler.String()
	if c.Tier != jit.Unknown && c.Compiler != jit.JVMCI { // which has one tier, and a long name
		kind = strings.TrimSpace(kind + " t" + strconv.Itoa(c.Tier))
	}
	switch {
	case c.Native:
		return "native"
	case c.OSR:
		return kind + "%"
	}
	return kind
}

// FrameText returns "Kiln::vent @26".
func FrameText(frame jit.Frame) string {
	return fmt.Sprintf("%s @%d", ShortName(frame.Method), frame.BCI)
}

// EndingText returns the reason for an invalidation, marked if it is inferred.
func EndingText(ending *jit.Ending) string {
	text := cmp.Or(ending.Reason, "reason unknown")
	if ending.Inferred && ending.Reason != "" {
		text += " (inferred)"
	}
	return text
}

// EndingTone is grey where the code only made way for better code, or for the Flight Recorder.
func EndingTone(ending *jit.Ending) diagram.Tone {
	if ending.Routine || ending.ByFlightRecorder() {
		return diagram.Routine
	}
	return diagram.Trouble
}

// ListingName returns "#21 C2 t4% GraphDemo::scale".
func ListingName(l *asm.Listing) string {
	c := ListingCompilation(l)
	switch {
	case l.Region == nil:
		return CompileID(c) + " " + ShortKind(c) + " " + ShortName(l.Method)
	case l.Method == nil:
		return ListingSubject(l, ShortName) + ", " + RegionName(l.Region)
	}
	return CompileID(c) + " " + ShortKind(c) + " " + ShortName(l.Method) + ", " + RegionName(l.Region)
}

// ListingCompilation returns what a listing says of its compilation.
func ListingCompilation(l *asm.Listing) *jit.Compilation {
	c := jit.NewCompilation(l.ID)
	c.Method, c.Compiler, c.Tier, c.OSR = l.Method, l.Compiler, l.Tier, l.OSR
	return c
}

// ScopeText returns "Subject::rare @1, line 15".
func ScopeText(frame asm.Frame) string {
	text := frame.Method.Short() + " @" + strconv.Itoa(frame.BCI)
	if frame.Line != asm.Unknown {
		text += ", line " + strconv.Itoa(frame.Line)
	}
	return text
}
