// Package jvm gives classes and methods one identity across HotSpot's spellings of them, and describes the JVM
// that wrote a log.
package jvm

import "strings"

// Method names a method. Readers intern them, so a big model holds each once.
type Method struct {
	// Class has dots and no escapes: java.util.Map$Entry. A hidden class keeps its "/0x…" suffix.
	Class string
	Name  string
	// Descriptor is "(I)Ljava/lang/String;", or empty where the log gives none.
	Descriptor string
}

// String returns "java.util.HashMap::get".
func (m Method) String() string { return m.Class + "::" + m.Name }

// Short returns the name without package or hidden-class suffix: "HashMap::get".
func (m Method) Short() string { return SimpleName(m.Class) + "::" + m.Name }

// SimpleName returns a class's name without package or hidden-class suffix.
func SimpleName(class string) string {
	class, _, _ = strings.Cut(class, "/")
	return class[strings.LastIndexByte(class, '.')+1:]
}

// Package returns a class's package, which is empty for the unnamed one.
func Package(class string) string {
	class, _, _ = strings.Cut(class, "/")
	return class[:max(0, strings.LastIndexByte(class, '.'))]
}

// jdkPackages names only part of javax, which libraries use too.
var jdkPackages = [...]string{
	"java.", "jdk.", "sun.", "com.sun.", "javax.crypto.", "javax.lang.", "javax.management.", "javax.naming.",
	"javax.net.", "javax.security.", "javax.swing.", "javax.tools.", "javax.imageio.", "javax.script.", "javax.sql.",
	"javax.xml.catalog.", "javax.xml.crypto.", "javax.xml.datatype.", "javax.xml.namespace.", "javax.xml.parsers.",
	"javax.xml.stream.", "javax.xml.transform.", "javax.xml.validation.", "javax.xml.xpath.", "org.w3c.dom.", "org.xml.sax.",
}

// InJDK reports whether a class belongs to the JDK's own packages.
func InJDK(class string) bool {
	for _, prefix := range jdkPackages {
		if strings.HasPrefix(class, prefix) {
			return true
		}
	}
	return false
}
