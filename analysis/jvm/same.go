package jvm

import "strings"

// The rules for "the same method". Which one applies depends on where the two names come from.

// Same is the rule for two names from one log, or from a loaded run's compilations and trees. A missing descriptor
// agrees with any.
func (m Method) Same(other Method) bool {
	return m.Class == other.Class && m.Name == other.Name &&
		(m.Descriptor == other.Descriptor || m.Descriptor == "" || other.Descriptor == "")
}

// SameAcrossLogs is the rule for deciding whether two logs are of one JVM. A hidden class's suffix counts only where
// both names have one, since JDK 8's XML leaves it out. Descriptors are not compared.
func (m Method) SameAcrossLogs(other Method) bool {
	if strings.Contains(m.Class, "/") == strings.Contains(other.Class, "/") {
		return m.WithoutDescriptor() == other.WithoutDescriptor()
	}
	return m.StableName() == other.StableName()
}

// SameAcrossRuns is the rule for names from two JVMs. It is Same, less the parts of a class's name that change from
// run to run. The lambdas of one class, or of one Clojure function, then share a name, and the caller has to tell
// them apart.
func (m Method) SameAcrossRuns(other Method) bool {
	m.Class, other.Class = m.StableName().Class, other.StableName().Class
	return m.Same(other)
}

// CouldBe is the rule for a name from a graph or a listing, which can lack the package, a hidden class's suffix and
// the descriptor, or be nil. It only rules methods out, so use it along with a compile id or a bci.
func CouldBe(a, b *Method) bool {
	return a == nil || b == nil || a.Name == "" || b.Name == "" ||
		a.Name == b.Name && SimpleName(a.Class) == SimpleName(b.Class)
}

// WithoutDescriptor returns the map key that a method shares with its overloads within one run.
func (m Method) WithoutDescriptor() Method { return Method{Class: m.Class, Name: m.Name} }

// StableName returns the map key that a method shares with its overloads in every run.
func (m Method) StableName() Method {
	if m.Numbered() {
		return Method{Class: clojureSerial.ReplaceAllString(m.Class, "${1}N$2"), Name: m.Name}
	}
	return Method{Class: StableClass(m.Class), Name: m.Name}
}
