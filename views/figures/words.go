// Package figures turns models into Scenes, one file a diagram, and holds the wording that diagrams and panes
// share. It is part of the Hotlens program, not of its public interface.
package figures

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// Number returns a count with commas between the thousands.
func Number[N ~int | ~int32 | ~int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count returns "1 call" or "1,200 calls".
func Count[N ~int | ~int32 | ~int64](n N, noun string) string {
	switch last := noun[len(noun)-1]; {
	case n == 1:
	case last == 's':
		noun += "es"
	case last == 'y':
		noun = noun[:len(noun)-1] + "ies"
	default:
		noun += "s"
	}
	return Number(n) + " " + noun
}

// CountOf returns "3 of 1,200 calls", or just the count if the part is the whole.
func CountOf(part, whole int, noun string) string {
	if part == whole {
		return Count(whole, noun)
	}
	return Number(part) + " of " + Count(whole, noun)
}

// Bytes returns a size in the unit that suits it.
func Bytes[N ~int | ~int32 | ~int64](n N) string {
	switch size := float64(n); {
	case size < 1e4:
		return Number(n) + " B"
	case size < 1e6:
		return fmt.Sprintf("%.1f kB", size/1e3)
	case size < 1e9:
		return fmt.Sprintf("%.1f MB", size/1e6)
	default:
		return fmt.Sprintf("%.2f GB", size/1e9)
	}
}

// Percent returns a part of a whole, and never rounds it to none or all.
func Percent(part, whole int) string {
	percent := 100 * float64(part) / float64(max(1, whole))
	switch {
	case percent > 0 && percent < 1:
		return "<1%"
	case percent > 99 && percent < 100:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", percent)
}

// Uptime returns a moment of a run as "1.267 s".
func Uptime(at time.Duration) string { return fmt.Sprintf("%.3f s", at.Seconds()) }

// unknownMethod stands for a method that the log doesn't name.
const unknownMethod = "unknown method"

// ShortName returns a method's name without its package.
func ShortName(m *jvm.Method) string {
	if m == nil {
		return unknownMethod
	}
	return m.Short()
}

// FullName returns a method's name with its package.
func FullName(m *jvm.Method) string {
	if m == nil {
		return unknownMethod
	}
	return m.String()
}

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
	if c.Tier != jit.Unknown {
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

// Sentence returns a phrase with a capital and a full stop.
func Sentence(phrase string) string {
	return strings.ToUpper(phrase[:1]) + strings.TrimSuffix(phrase[1:], ".") + "."
}
