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
)

// launch is what java's arguments say about the program.
type launch struct {
	// options are the arguments for the JVM, which come before the program's name.
	options []string
	// jvmArgs are the options together with those that take the next argument as their value.
	jvmArgs []string
	// mainClass is empty if it isn't known.
	mainClass string
	// The paths are absolute.
	classPath, modulePath []string
	sourceFile            string
}

// optionsWithValue are the launcher's options, other than paths, whose value is the next argument.
var optionsWithValue = []string{
	"--add-modules", "--add-opens", "--add-exports", "--add-reads", "--limit-modules", "--patch-module",
	"--upgrade-module-path", "--enable-native-access", "--source",
}

func parseLaunch(args []string, workDir string) launch {
	var l launch
	classPath, program := os.Getenv("CLASSPATH"), ""
	for i := 0; i < len(args) && program == ""; i++ {
		l.jvmArgs = args[:i]
		name, value, joined := strings.Cut(args[i], "=")
		take := func() string {
			if !joined && i+1 < len(args) {
				i++
				return args[i]
			}
			return value
		}
		switch {
		case name == "-cp" || name == "-classpath" || name == "--class-path" || name == "-Djava.class.path":
			classPath = take()
		case name == "-p" || name == "--module-path":
			l.modulePath = entries(take(), workDir)
		case name == "-m" || name == "--module":
			program = take()
			_, l.mainClass, _ = strings.Cut(program, "/")
		case name == "-jar":
			program = take()
			classPath, l.mainClass = program, mainClassOf(absolute(workDir, program))
		case slices.Contains(optionsWithValue, name):
			take()
		case strings.HasPrefix(name, "-") || strings.HasPrefix(name, "@"):
			l.options = append(l.options, args[i])
		case strings.HasSuffix(args[i], ".java"):
			program, l.sourceFile = args[i], absolute(workDir, args[i])
		default:
			program, l.mainClass = args[i], strings.ReplaceAll(args[i], "/", ".")
		}
	}
	l.classPath = entries(cmp.Or(classPath, "."), workDir)
	if classPath == "" && l.mainFolder() == "" {
		l.classPath = nil // the working folder is on the class path only by default
	}
	return l
}

// entries returns the parts of a path list that exist. As in java, a last element of * stands for a folder's jars.
func entries(list, workDir string) []string {
	var paths []string
	for _, entry := range filepath.SplitList(list) {
		path := absolute(workDir, entry)
		if _, err := os.Stat(path); err == nil {
			paths = append(paths, path)
		} else if filepath.Base(path) == "*" {
			jars, _ := fs.Glob(os.DirFS(filepath.Dir(path)), "*.[jJ][aA][rR]")
			for _, jar := range jars {
				paths = append(paths, filepath.Join(filepath.Dir(path), jar))
			}
		}
	}
	return paths
}

var (
	manifestFold = regexp.MustCompile(`\r?\n `)
	manifestMain = regexp.MustCompile(`(?mi)^Main-Class: *(\S+)`)
)

func mainClassOf(jar string) string {
	archive, err := zip.OpenReader(jar)
	if err != nil {
		return ""
	}
	defer func() { _ = archive.Close() }()
	manifest, _ := fs.ReadFile(archive, "META-INF/MANIFEST.MF")
	if match := manifestMain.FindSubmatch(manifestFold.ReplaceAll(manifest, nil)); match != nil {
		return string(match[1])
	}
	return ""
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

// ownCode returns a method pattern for the main class's package, or for the class if it has none.
func (l launch) ownCode() string {
	name := l.mainClass
	if l.sourceFile != "" {
		name = strings.TrimSuffix(filepath.Base(l.sourceFile), ".java")
	}
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		name = name[:dot+1]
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
