package jvm

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// VM describes the JVM that wrote a log. What the log doesn't say is left zero.
type VM struct {
	Name    string // "OpenJDK 64-Bit Server VM"
	Release string // "26.0.2+7"
	Version Version
	Args    []string // the JVM's options
	Command string   // the main class and its arguments
	PID     int
	Start   time.Time // the moment of uptime 0
	// Uptime is when the JVM, on its way out, stopped logging.
	Uptime time.Duration
	// Home and ClassPath are the properties java.home and java.class.path.
	Home, ClassPath string
}

// Flag returns the value that the command line last gave to a -XX: option, "true" or "false" for a switch.
func (vm VM) Flag(name string) (value string, ok bool) {
	for _, arg := range slices.Backward(vm.Args) {
		// It is asked for each call of a run, so it builds no strings.
		switch option, isFlag := strings.CutPrefix(arg, "-XX:"); {
		case !isFlag || len(option) <= len(name):
		case option[1:] == name && (option[0] == '+' || option[0] == '-'):
			return strconv.FormatBool(option[0] == '+'), true
		case option[len(name)] == '=' && option[:len(name)] == name:
			return option[len(name)+1:], true
		}
	}
	return "", false
}

// Version is the range of JDK feature releases that can have written a log. Zero leaves an end open.
type Version struct {
	Min, Max int
	// Stated is set where the log names its release; otherwise the range is inferred from its wording.
	Stated bool
}

// StatedVersion returns the Version of a log that names its feature release.
func StatedVersion(feature int) Version { return Version{Min: feature, Max: feature, Stated: true} }

// Allows reports whether the log can be from a feature release.
func (v Version) Allows(feature int) bool {
	return feature >= v.Min && (v.Max == 0 || feature <= v.Max)
}

// Narrow returns what is known from two descriptions of one JVM. A stated version wins.
func (v Version) Narrow(other Version) Version {
	switch {
	case v.Stated:
		return v
	case other.Stated:
		return other
	}
	v.Min = max(v.Min, other.Min)
	if v.Max == 0 || other.Max != 0 && other.Max < v.Max {
		v.Max = other.Max
	}
	return v
}

// String returns "JDK 26", "JDK 25 or later (inferred)" or "JDK unknown".
func (v Version) String() string {
	switch {
	case v.Stated:
		return fmt.Sprintf("JDK %d", v.Min)
	case v.Min == 0 && v.Max == 0, v.Max != 0 && v.Min > v.Max:
		return "JDK unknown"
	case v.Min == v.Max:
		return fmt.Sprintf("JDK %d (inferred)", v.Min)
	case v.Max == 0:
		return fmt.Sprintf("JDK %d or later (inferred)", v.Min)
	case v.Min == 0:
		return fmt.Sprintf("JDK %d or earlier (inferred)", v.Max)
	}
	return fmt.Sprintf("JDK %d to %d (inferred)", v.Min, v.Max)
}
