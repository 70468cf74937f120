package record

import (
	"fmt"
	"strings"
)

// event is a Flight Recorder event that is turned on, with its further settings as name=value.
type event struct {
	name     string
	settings []string
}

// The sampling periods. A program that Hotlens starts often ends within seconds, and 10 ms would leave too few samples
// to rank by. A JVM that is attached to, or started from a recipe, may be in production.
const (
	launchPeriod = "2ms"
	usualPeriod  = "10ms"
)

// events returns all that a profile holds. What isn't listed is off, so an event that a later JDK adds can't give
// away the environment, the system properties or the machine's other processes.
func events(feature int, period string) []event {
	const once, stack = "period=beginChunk", "stackTrace=true"
	allocation := []event{{"ObjectAllocationSample", []string{"throttle=300/s", stack}}}
	if feature < 16 {
		allocation = []event{{"ObjectAllocationInNewTLAB", []string{stack}}, {"ObjectAllocationOutsideTLAB", []string{stack}}}
	}
	return append(allocation,
		event{"ExecutionSample", []string{"period=" + period}},
		event{"Compilation", []string{"threshold=0ms"}},
		event{"CompilerInlining", nil},
		event{"CompilationFailure", nil},
		event{"Deoptimization", []string{stack}},
		event{"CodeCacheFull", nil},
		event{"CodeCacheStatistics", []string{"period=everyChunk"}},
		event{"JVMInformation", []string{once}},
		event{"BooleanFlag", []string{once}},
		event{"ActiveSetting", nil},
		event{"DataLoss", nil},
		event{"Shutdown", nil},
	)
}

// Settings returns the .jfc file with which Hotlens records a profile on a JDK.
func Settings(feature int) string { return settingsAt(feature, usualPeriod) }

func settingsAt(feature int, period string) string {
	var text strings.Builder
	text.WriteString(`<?xml version="1.0" encoding="UTF-8"?>` + "\n" + `<configuration version="2.0" label="Hotlens">` + "\n")
	for _, e := range events(feature, period) {
		fmt.Fprintf(&text, `  <event name="jdk.%s"><setting name="enabled">true</setting>`, e.name)
		for _, setting := range e.settings {
			name, value, _ := strings.Cut(setting, "=")
			fmt.Fprintf(&text, `<setting name="%s">%s</setting>`, name, value)
		}
		text.WriteString("</event>\n")
	}
	return text.String() + "</configuration>\n"
}

// inlineSettings is Settings as options of -XX:StartFlightRecording, which JDK 17 and later take.
func inlineSettings(feature int) string {
	options := []string{"settings=none"}
	for _, e := range events(feature, usualPeriod) {
		for _, setting := range append([]string{"enabled=true"}, e.settings...) {
			options = append(options, "+jdk."+e.name+"#"+setting)
		}
	}
	return strings.Join(options, ",")
}
