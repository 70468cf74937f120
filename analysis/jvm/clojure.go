package jvm

import (
	"regexp"
	"slices"
	"strings"
)

// Clojure compiles each function to a class, and spells the namespace and the function in Java's characters:
// my-app.core/valid? becomes my_app.core$valid_QMARK_. Only that name is in a log, so it is all there is to go by.

// clojureEscapes pairs each character with its spelling in a class's name. The last two must stay last, since the
// first pair that fits wins.
var clojureEscapes = []string{
	"?", "_QMARK_", "!", "_BANG_", "*", "_STAR_", "+", "_PLUS_", ">", "_GT_", "<", "_LT_", "=", "_EQ_", "'", "_SINGLEQUOTE_",
	"&", "_AMPERSAND_", "%", "_PERCENT_", "#", "_SHARP_", "|", "_BAR_", ":", "_COLON_", ".", "_DOT_", "/", "_SLASH_",
	"-", "_", "/", "$",
}

var munger, demunger = func() (*strings.Replacer, *strings.Replacer) {
	// In a pattern, these keep the meaning that they have for any method.
	kept := []string{"*", "*", ".", ".", "::", "::", "/", "$", "<init>", "<init>", "<clinit>", "<clinit>"}
	var back []string
	for pair := range slices.Chunk(clojureEscapes, 2) {
		back = append(back, pair[1], pair[0])
	}
	return strings.NewReplacer(append(kept, clojureEscapes...)...), strings.NewReplacer(back...)
}()

// Munge returns the JVM's spelling of a Clojure name, or of a pattern for one.
func Munge(name string) string { return munger.Replace(name) }

var (
	// clojureSerial matches a number from the compiler's counter, or the N that StableName puts there, with the text on
	// either side as groups.
	clojureSerial = regexp.MustCompile(`(__|\$eval)(?:\d+(?:__\d+)*|N)(\$|__|$)`)
	clojureEscape = regexp.MustCompile(`_(?:QMARK|BANG|STAR|PLUS|GT|LT|EQ|SINGLEQUOTE|SLASH)_`)
)

// clojureName returns "my-app.core/valid?" for a method of a Clojure function. The shape of the class's name is not
// enough, since other languages can nest lower-case classes: it takes a mark of Clojure's compiler, or a function's method.
func (m Method) clojureName() (string, bool) {
	outer, inner, _ := strings.Cut(SimpleName(m.Class), "$")
	if inner == "" || !startsLower(outer) || outer == "package" || strings.Contains(m.Class, "/") {
		return "", false
	}
	plain := true
	for part := range strings.SplitSeq(inner, "$") {
		if part == "" || '0' <= part[0] && part[0] <= '9' { // Scala's objects and operators, and anonymous classes
			return "", false
		}
		plain = plain && (startsLower(part) || part[0] == '_')
	}
	obfuscated := len(outer) <= 3 && len(inner) <= 2
	if plain && (strings.HasPrefix(m.Class, "clojure.") || !obfuscated && m.callsFunction()) ||
		clojureSerial.MatchString(m.Class) || clojureEscape.MatchString(inner) {
		return demunger.Replace(m.Class), true
	}
	return "", false
}

func startsLower(name string) bool { return name != "" && 'a' <= name[0] && name[0] <= 'z' }

// callsFunction reports whether a method is one of those through which a Clojure function is called.
func (m Method) callsFunction() bool {
	if m.Name == "invoke" || m.Name == "doInvoke" {
		return m.Descriptor == "" || strings.ReplaceAll(m.Descriptor, "Ljava/lang/Object;", "") == "()"
	}
	return m.Name == "invokeStatic" || m.Name == "invokePrim" || m.Name == "getRequiredArity"
}

// IsClojure reports whether a method's name shows that it belongs to a Clojure function.
func (m Method) IsClojure() bool {
	_, ok := m.clojureName()
	return ok
}

// Numbered reports whether the name of a method's class has a number from Clojure's compiler, as in fn__537 or eval12.
// One counter serves all that a JVM compiles, so the number changes with any code that is loaded earlier.
func (m Method) Numbered() bool {
	return (strings.Contains(m.Class, "__") || strings.Contains(m.Class, "$eval")) && clojureSerial.MatchString(m.Class) && m.IsClojure()
}

// shortClojure drops all but the last part of a namespace. Most projects have a "core", so that keeps one more.
func shortClojure(name string) string {
	namespace, _, _ := strings.Cut(name, "/")
	return name[strings.LastIndexByte(strings.TrimSuffix(namespace, ".core"), '.')+1:]
}

// clojureMember returns what follows a function's name. Its body, invokeStatic, goes by that name alone.
func (m Method) clojureMember() string {
	if m.Name == "invokeStatic" {
		return ""
	}
	return "::" + m.Name
}
