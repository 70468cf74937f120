package record

import (
	"archive/zip"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// launch is what java's arguments say about the program.
type launch struct {
	// options are the arguments for the JVM, which come before the program's name, with those in argument files.
	options []string
	// jvmArgs are the options together with those that take the next argument as their value.
	jvmArgs []string
	// read is what the launcher reads, up to the program's name.
	read []string
	// These three make up the command. Only an argument file that holds the program's name is written out in them.
	before, program, programArgs []string
	// mainClass is empty if it isn't known. startClass is the one that it goes on to: in a Spring Boot jar, or as
	// the namespace that clojure.main runs.
	mainClass, startClass string
	// The paths are absolute.
	classPath, modulePath []string
	sourceFile            string
}

// optionsWithValue are the launcher's options, other than paths, whose value is the next argument.
var optionsWithValue = []string{
	"--add-modules", "--add-opens", "--add-exports", "--add-reads", "--limit-modules", "--patch-module",
	"--upgrade-module-path", "--enable-native-access", "--source",
}

// launchOptions say which program to run.
var launchOptions = []string{"-cp", "-classpath", "--class-path", "-p", "--module-path", "-m", "--module", "-jar"}

// arguments hands out java's arguments, and reads argument files as they come up.
type arguments struct {
	workDir string
	given   []string
	// next indexes given, and pending holds the rest of the argument file before it, from which read were taken.
	next          int
	read, pending []string
	literal       bool
}

func (a *arguments) take() (arg string, ok bool) {
	for len(a.pending) == 0 {
		if a.next == len(a.given) {
			return "", false
		}
		if a.read, a.pending = nil, a.given[a.next:][:1]; !a.literal {
			a.pending = expandArgument(a.given[a.next], a.workDir)
		}
		a.next++
	}
	arg, a.pending = a.pending[0], a.pending[1:]
	a.read, a.literal = append(a.read, arg), a.literal || arg == "--disable-@files"
	return arg, true
}

// beforeLast returns the command up to the argument that was taken last.
func (a *arguments) beforeLast() []string {
	return slices.Concat(a.given[:a.next-1], a.read[:len(a.read)-1])
}

func parseLaunch(given []string, workDir string) launch {
	l, args := launch{before: given}, arguments{workDir: workDir, given: given}
	classPath, isJar := os.Getenv("CLASSPATH"), false
	for l.program == nil {
		arg, ok := args.take()
		if !ok {
			break
		}
		name, value, joined := strings.Cut(arg, "=")
		taken := []string{arg}
		take := func() string {
			if !joined {
				value, _ = args.take()
				taken = append(taken, value)
			}
			return value
		}
		switch {
		case name == "-cp" || name == "-classpath" || name == "--class-path" || name == "-Djava.class.path":
			classPath = take()
		case name == "-p" || name == "--module-path":
			l.modulePath = entries(take(), workDir)
		case name == "-m" || name == "--module":
			l.before = args.beforeLast()
			_, l.mainClass, _ = strings.Cut(take(), "/")
			l.program = taken
		case arg == "-jar":
			isJar = true // the jar is the next argument that is no option
		case slices.Contains(optionsWithValue, name):
			take()
		case strings.HasPrefix(name, "-"):
			l.options = append(l.options, arg)
		default:
			l.before, l.program = args.beforeLast(), taken
			switch {
			case isJar:
				classPath = arg
				l.readManifest(absolute(workDir, arg))
			case strings.HasSuffix(arg, ".java"):
				l.sourceFile = absolute(workDir, arg)
			default:
				l.mainClass = strings.ReplaceAll(arg, "/", ".")
			}
		}
		if l.read = append(l.read, taken...); l.program == nil {
			l.jvmArgs = append(l.jvmArgs, taken...)
		}
	}
	if last := len(l.before) - 1; l.program != nil && last >= 0 && l.before[last] == "-jar" {
		l.before, l.program = l.before[:last], append([]string{"-jar"}, l.program...)
	}
	l.programArgs = slices.Concat(args.pending, given[args.next:])
	if l.mainClass == "clojure.main" {
		l.readClojureArgs(workDir)
	}
	l.classPath = entries(cmp.Or(classPath, "."), workDir)
	if classPath == "" && l.mainFolder() == "" {
		l.classPath = nil // the working folder is on the class path only by default
	}
	return l
}

// readClojureArgs finds the namespace that clojure.main is to run: that of -m, or of a script.
func (l *launch) readClojureArgs(workDir string) {
	l.startClass = "user" // where code without a namespace is evaluated
	args := l.programArgs
	for len(args) > 1 && slices.Contains([]string{"-i", "--init", "-e", "--eval", "--report"}, args[0]) {
		args = args[2:]
	}
	switch {
	case len(args) > 1 && (args[0] == "-m" || args[0] == "--main"):
		l.startClass = jvm.Munge(args[1])
	case len(args) > 0 && isFile(absolute(workDir, args[0])):
		l.sourceFile = absolute(workDir, args[0])
		text, _ := os.ReadFile(l.sourceFile)
		l.startClass = cmp.Or(classes.Namespace(string(text)), l.startClass)
	}
}

// entries returns the parts of a path list that exist. As in java, a last element of * stands for a folder's jars.
func entries(list, workDir string) []string {
	var paths []string
	for _, entry := range filepath.SplitList(list) {
		path := absolute(workDir, entry)
		if _, err := os.Stat(path); err == nil {
			paths = append(paths, path)
		} else if filepath.Base(path) == "*" {
			paths = append(paths, glob(filepath.Dir(path), "*.[jJ][aA][rR]")...)
		}
	}
	return paths
}

var manifestFold = regexp.MustCompile(`\r?\n `)

func (l *launch) readManifest(jar string) {
	manifest := manifestFold.ReplaceAll(readResource(jar, "META-INF/MANIFEST.MF"), nil)
	for line := range strings.Lines(string(manifest)) {
		switch name, value, _ := strings.Cut(line, ":"); strings.ToLower(name) {
		case "main-class":
			l.mainClass = strings.TrimSpace(value)
		case "start-class":
			l.startClass = strings.TrimSpace(value)
		}
	}
}

// readResource returns a file of a jar or a class folder, or nil.
func readResource(entry, name string) []byte {
	files := os.DirFS(entry)
	if isFile(entry) {
		archive, err := zip.OpenReader(entry)
		if err != nil {
			return nil
		}
		defer func() { _ = archive.Close() }()
		files = archive
	}
	data, _ := fs.ReadFile(files, name)
	return data
}

// resources returns the files of one name on the class path.
func (l launch) resources(name string) (found [][]byte) {
	for _, entry := range l.classPath {
		if data := readResource(entry, name); data != nil {
			found = append(found, data)
		}
	}
	return found
}

// mainFolder returns the class folder that holds the main class, or "".
func (l launch) mainFolder() string {
	for _, entry := range l.classPath {
		if isFile(filepath.Join(entry, strings.ReplaceAll(l.mainClass, ".", "/")+".class")) {
			return entry
		}
	}
	return ""
}

// folderBeforeMain returns a folder that holds anything and precedes the main class on the class path, or "".
func (l launch) folderBeforeMain() (folder string) {
	for _, entry := range l.classPath {
		if held, _ := os.ReadDir(entry); len(held) > 0 {
			folder = cmp.Or(folder, entry)
		} else if readResource(entry, strings.ReplaceAll(l.mainClass, ".", "/")+".class") != nil {
			return folder
		}
	}
	return ""
}

// ownCode returns a method pattern for the main class's package, or for the class if it has none.
func (l launch) ownCode() string {
	name := cmp.Or(l.startClass, l.mainClass)
	if name == "" && l.sourceFile != "" {
		name = strings.TrimSuffix(filepath.Base(l.sourceFile), ".java")
	}
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		name = name[:dot+1]
	} else if l.startClass == "user" {
		name += "$"
	}
	if name == "" {
		return ""
	}
	return name + "*::*"
}

// code returns where the program's classes and sources are.
func (l launch) code() []string {
	paths := slices.Concat(l.classPath, l.modulePath)
	if isFile(l.sourceFile) {
		paths = append(paths, l.sourceFile)
	}
	return paths
}
