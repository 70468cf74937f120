// Package words puts numbers, sizes, names and verdicts into words, once for every output. It is part of the Hotlens
// program, not of its public interface.
package words

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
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
	return Number(n) + " " + plural(n == 1, noun)
}

// PlainCount is Count without the commas, for the commands' text, which scripts read too.
func PlainCount(n int, noun string) string { return strconv.Itoa(n) + " " + plural(n == 1, noun) }

func plural(one bool, noun string) string {
	switch last := noun[len(noun)-1]; {
	case one:
	case last == 's', last == 'x':
		noun += "es"
	case last == 'y':
		noun = noun[:len(noun)-1] + "ies"
	default:
		noun += "s"
	}
	return noun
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

// SignedBytes returns "+12.5 kB" or "−300 B".
func SignedBytes(delta int64) string {
	if delta < 0 {
		return "−" + Bytes(-delta)
	}
	return "+" + Bytes(delta)
}

// CalleeSize returns "365 B", or "? B".
func CalleeSize(size int32) string {
	switch size {
	case jit.Unknown:
		return "? B"
	case 0:
		return "no bytecode"
	}
	return Number(size) + " B"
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

// ParseUptime reads a moment of a run, given as "1.25" or as Uptime writes it.
func ParseUptime(text string) (time.Duration, error) {
	number := strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(text), "s"))
	seconds, err := strconv.ParseFloat(number, 64)
	if err != nil || !(seconds >= 0 && seconds < 1e9) {
		return 0, fmt.Errorf("%q is not a number of seconds since the JVM's start, such as 1.25", text)
	}
	return time.Duration(math.Round(seconds * float64(time.Second))), nil
}

// Address returns an address in hex.
func Address(address uint64) string { return fmt.Sprintf("%#x", address) }

// BCI returns a call's bytecode index, or "?" where the log has lost it.
func BCI(bci int32) string {
	if bci < 0 {
		return "?"
	}
	return strconv.Itoa(int(bci))
}
