// Package jvm gives classes and methods one identity across HotSpot's spellings of them, and describes the JVM
// that wrote a log.
package jvm

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/lists"
)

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

// Long is String for people: it spells a Clojure function as its source does, "my-app.text/valid?::invokeStatic".
func (m Method) Long() string {
	if name, ok := m.clojureName(); ok {
		return name + "::" + m.Name
	}
	return m.String()
}

// Short returns the name without package or hidden-class suffix: "HashMap::get", or in Clojure "text/valid?".
func (m Method) Short() string {
	if name, ok := m.clojureName(); ok {
		return shortClojure(name) + m.clojureMember()
	}
	return SimpleName(m.Class) + "::" + m.Name
}

// Brief returns the least that names a method: "get", or in Clojure "valid?".
func (m Method) Brief() string {
	if name, ok := m.clojureName(); ok {
		return name[strings.IndexByte(name, '/')+1:] + m.clojureMember()
	}
	return m.Name
}

// Receiver is ShortClass for a class on which the method, which may be nil, was called. All that a call of Clojure's
// IFn reaches can be a function.
func (m *Method) Receiver(class string) string {
	if m != nil && strings.HasPrefix(m.Class, "clojure.lang.IFn") {
		if name, ok := (Method{Class: class, Name: "invoke"}).clojureName(); ok {
			return shortClojure(name)
		}
	}
	return ShortClass(class)
}

// ShortClass is SimpleName for people: it spells the class of a Clojure function as Short does, where it can tell.
func ShortClass(class string) string {
	if name, ok := (Method{Class: class}).clojureName(); ok {
		return shortClojure(name)
	}
	return SimpleName(class)
}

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
var jdkPackages = []string{
	"java.", "jdk.", "sun.", "com.sun.", "javax.crypto.", "javax.lang.", "javax.management.", "javax.naming.",
	"javax.net.", "javax.security.", "javax.swing.", "javax.tools.", "javax.imageio.", "javax.script.", "javax.sql.",
	"javax.xml.catalog.", "javax.xml.crypto.", "javax.xml.datatype.", "javax.xml.namespace.", "javax.xml.parsers.",
	"javax.xml.stream.", "javax.xml.transform.", "javax.xml.validation.", "javax.xml.xpath.", "org.w3c.dom.", "org.xml.sax.",
}

// InJDK reports whether a class belongs to the JDK's own packages.
func InJDK(class string) bool { return lists.HasPrefix(class, jdkPackages...) }

// languagePackages holds what every program in Clojure, Kotlin or Scala runs on, and no library that it chooses.
var languagePackages = []string{
	"clojure.lang.", "clojure.asm.", "clojure.core$", "clojure.core_", "clojure.core.protocols", "clojure.main", "clojure.spec.",
	"clojure.core.specs.", "clojure.core.server", "clojure.java.io", "clojure.string$", "clojure.set$", "clojure.walk$", "kotlin.", "scala.",
}

// InRuntime reports whether a class belongs to the JDK or to the standard library of another language.
func InRuntime(class string) bool { return InJDK(class) || lists.HasPrefix(class, languagePackages...) }
