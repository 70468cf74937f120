package classes

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// Source finds a class's source by its package and the file's name. If sourceFile is empty, the name is the one in
// the class file, or else that of the outermost class. The error is ErrNotFound if there is no such file. Nothing
// shows whether the text is the version that was compiled.
func (l *Library) Source(class, sourceFile string) (*Source, error) {
	names := sourceNames(class)
	if sourceFile = cmp.Or(sourceFile, l.recordedSourceFile(class)); sourceFile != "" {
		names = []string{path.Base(sourceFile)}
	}
	var failure error
	for _, e := range l.findSources(class, names) {
		if e.isClass {
			continue
		}
		text, err := load(l, e, parseSource)
		// Only in Java is the package statement the whole truth: Scala has package blocks and objects.
		if err == nil && (text.pkg == jvm.Package(class) || path.Ext(e.path) != ".java") {
			return &Source{Origin: e.origin, Lines: text.lines}, nil
		}
		failure = cmp.Or(failure, err)
	}
	return nil, cmp.Or(failure, fmt.Errorf("the source of %s is %w", class, ErrNotFound))
}

// findSources is find, and also knows that Clojure's types have their namespace as their package: the record
// my_app.rules.Flat is in my_app/rules.clj. A file that declares a namespace is for that one's classes alone.
func (l *Library) findSources(class string, names []string) []*entry {
	outermost, _, _ := strings.Cut(strings.TrimSuffix(class, "__init"), "$")
	found := slices.DeleteFunc(l.find(class, names...), func(e *entry) bool { return cmp.Or(l.namespaceOf(e), outermost) != outermost })
	namespace := jvm.Package(class)
	if len(found) > 0 || isGenerated(class) || namespace == "" {
		return found
	}
	if len(names) != 1 { // no class file has named it
		names = []string{jvm.SimpleName(namespace) + ".clj", jvm.SimpleName(namespace) + ".cljc"}
	}
	return slices.DeleteFunc(l.find(namespace, names...), func(e *entry) bool { return l.namespaceOf(e) != namespace })
}

// namespaceOf returns the namespace that a Clojure source declares, or "".
func (l *Library) namespaceOf(e *entry) string {
	if !strings.HasPrefix(path.Ext(e.path), ".clj") {
		return ""
	}
	if text, err := load(l, e, parseSource); err == nil {
		return text.namespace
	}
	return ""
}

func (l *Library) recordedSourceFile(class string) string {
	for _, e := range l.classFiles(class) {
		if parsed, err := load(l, e, parseClass); err == nil && parsed.Name == class {
			return parsed.SourceFile
		}
	}
	return ""
}

// sourceNames returns the usual names of a class's source file.
func sourceNames(class string) []string {
	name := jvm.SimpleName(class)
	if name == "" || strings.Contains(name, "$$") { // a lambda's class or a proxy
		return nil
	}
	outermost, _, _ := strings.Cut(name[1:], "$")
	outermost = name[:1] + outermost
	var names []string
	for _, extension := range sourceExtensions {
		names = append(names, outermost+extension)
	}
	if file, ok := strings.CutSuffix(outermost, "Kt"); ok { // Kotlin's top-level functions
		names = append(names, file+".kt")
	}
	return names
}

type sourceText struct {
	pkg, namespace string
	lines          []string
}

func parseSource(data []byte) (*sourceText, error) {
	text := decodeSource(data)
	return &sourceText{packageOf(text), Namespace(text), strings.Split(strings.TrimSuffix(text, "\n"), "\n")}, nil
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func decodeSource(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // it replaces what is invalid
	return lineBreaks.Replace(string(text))
}

// packageStatement matches one after any space, comments and lines of annotations.
var packageStatement = regexp.MustCompile(`\A(?:\s|//.*\n|/\*(?:[^*]|\*+[^*/])*\*+/|[@#].*\n)*package\s+([\pL\pN_$.\x60]+)`)

// namespaceForm matches Clojure's ns form after any space and comments, and has the namespace as a group.
var namespaceForm = regexp.MustCompile(`\A(?:\s|(?:;|#!).*\n)*\(ns\s+(?:\^(?:\{(?:"(?:\\.|[^"\\])*"|[^"}])*\}|\S+)\s+)*([^\s()]+)`)

// Namespace returns the namespace that a Clojure source declares, as the JVM spells it, or "".
func Namespace(text string) string {
	if match := namespaceForm.FindStringSubmatch(text); match != nil {
		return jvm.Munge(match[1])
	}
	return ""
}

// packageOf returns the package that a source declares. Scala's can take several statements.
func packageOf(text string) string {
	if namespace := Namespace(text); namespace != "" {
		return jvm.Package(namespace)
	}
	var parts []string
	for {
		match := packageStatement.FindStringSubmatch(text)
		if match == nil || match[1] == "object" {
			return strings.ReplaceAll(strings.Join(parts, "."), "`", "")
		}
		parts, text = append(parts, match[1]), text[len(match[0]):]
	}
}
