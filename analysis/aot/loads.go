package aot

import (
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// Load is a class that a run loaded.
type Load struct {
	Class string
	// Source is the JVM's wording for where it came from.
	Source string
	// Hit is set if it came from an archive. With AOT linking, that doesn't show that the program used it.
	Hit bool
	// Time counts from the JVM's start, and is negative where the line has no uptime.
	Time time.Duration
	At   source.Pos
}

// IsGenerated reports whether the class was made as the program ran, and has no class file.
func (l Load) IsGenerated() bool {
	switch l.Source {
	case "__dynamic_proxy__", "__JVM_LookupDefineClass__", "__ClassDefiner__":
		return true
	}
	return isHidden(l.Class)
}

// isHidden reports whether a name is a hidden class's, with its suffix or without.
func isHidden(class string) bool {
	return strings.Contains(class, "/") || strings.Contains(class, "$$Lambda")
}

// IsOwn reports whether the class is the program's, or one of its libraries'.
func (l Load) IsOwn() bool {
	if strings.HasPrefix(l.Source, "jrt:/java.") || strings.HasPrefix(l.Source, "jrt:/jdk.") {
		return false
	}
	// Some libraries are in com.sun or org.w3c, and the JDK's generated classes take the source of their host.
	return !jvm.InJDK(l.Class) || (strings.HasPrefix(l.Class, "com.sun.") || strings.HasPrefix(l.Class, "org.")) && strings.Contains(l.Source, ".jar")
}

// Origin is a short name for where the class came from: "app.jar", "java.base", or the kind of a generated class.
func (l Load) Origin() string {
	switch {
	case l.Hit:
		return "an archive"
	case strings.Contains(l.Class, "$$Lambda") && l.IsOwn():
		return "lambdas"
	case strings.Contains(l.Class, "$$Lambda"):
		return "JDK lambdas"
	case l.Source == "__dynamic_proxy__":
		return "proxies"
	case l.IsGenerated() && strings.HasPrefix(l.Class, "java.lang.invoke."):
		return "method handles"
	case l.IsGenerated():
		return "other generated classes"
	case l.Source == "__JVM_DefineClass__":
		return "a loader's own bytes"
	}
	path := strings.TrimRight(l.Source, `!/\`)
	if name := path[strings.LastIndexAny(path, `/\`)+1:]; name != "" {
		return name
	}
	return l.Source
}
