package findings

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// hasFlag reports whether the command line gives a flag one of some values.
func hasFlag(vm jvm.VM, name string, values ...string) bool {
	value, _ := vm.Flag(name)
	return slices.Contains(values, value)
}

// compileCommand returns the flag that applies a command, such as "inline", to a method. It returns nothing for a
// name that HotSpot can't parse, since a JVM from 25 on would not start.
func (s *scope) compileCommand(command string, m *jvm.Method) []string {
	if m == nil {
		return nil
	}
	// JDK 8 drops a descriptor that follows "::".
	pattern, ok := methodPattern(*m, s.VM.Version.Min > 8 && s.isOverloaded(m))
	if !ok {
		return nil
	}
	return []string{"-XX:CompileCommand=" + command + "," + pattern}
}

// numberCaveat warns of a flag that names one of Clojure's numbered classes.
func numberCaveat(f Finding) string {
	for _, m := range []*jvm.Method{f.Callee, f.Method} {
		if m != nil && m.Numbered() && strings.Contains(strings.Join(f.Try, " "), m.Class) {
			return "The flag holds for this very code only: Clojure renumbers the class when code that it compiles earlier changes."
		}
	}
	return ""
}

// isOverloaded reports whether the log has another method of the same class and name.
func (s *scope) isOverloaded(m *jvm.Method) bool {
	if s.descriptors == nil {
		s.descriptors = map[jvm.Method][]string{}
		seen := map[*jvm.Method]bool{nil: true}
		add := func(m *jvm.Method) {
			if !seen[m] {
				seen[m] = true
				s.descriptors[m.StableName()] = append(s.descriptors[m.StableName()], m.Descriptor)
			}
		}
		for _, c := range s.JIT.Compilations {
			add(c.Method)
			for _, call := range c.Tree.All() {
				add(call.Callee)
			}
		}
	}
	return slices.ContainsFunc(s.descriptors[m.StableName()], func(d string) bool { return d != "" && d != m.Descriptor })
}

// The longest name and descriptor that HotSpot's parser of patterns takes.
const (
	maxPatternName       = 255
	maxPatternDescriptor = 1023
)

// commandWords are the commands and types that a method is likely to be named like. The parser takes such a name for
// the command, in any letter case, if a descriptor follows it.
var commandWords = strings.Fields(`blackhole bool break ccstr compileonly dontinline double exclude help inline intx log
	memlimit memstat option print printassembly printcompilation printinlining quiet uintx vectorize`)

// methodPattern spells a method for CompileCommand, and reports whether that can be done.
func methodPattern(m jvm.Method, withDescriptor bool) (string, bool) {
	class := jvm.StableClass(m.Class)
	if !isPatternText(class, ".", maxPatternName-1) || m.Name != "<init>" && m.Name != "<clinit>" && !isPatternText(m.Name, "", maxPatternName) {
		return "", false
	}
	if class != m.Class {
		class += "*" // the rest of a hidden class's name changes from run to run
	}
	pattern := class + "::" + m.Name
	if withDescriptor && isPatternText(m.Descriptor, "()[;/", maxPatternDescriptor) && !slices.Contains(commandWords, strings.ToLower(m.Name)) {
		pattern += m.Descriptor
	}
	return pattern, true
}

// isPatternText reports whether a text has only the characters of a name, and the given punctuation. A command line
// can't hold HotSpot's form of the characters beyond U+FFFF.
func isPatternText(text, punctuation string, longest int) bool {
	return text != "" && len(text) <= longest && !strings.ContainsFunc(text, func(r rune) bool {
		return r > 0xffff || !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("$_-"+punctuation, r)
	})
}
