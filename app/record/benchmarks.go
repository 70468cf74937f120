package record

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// benchmark is what a JMH benchmark's annotations say, as far as that bears on its forks.
type benchmark struct {
	class, method string
	unforked      bool
	// jvmArgs holds @Fork's options by their names, which are also those of JMH's command line.
	jvmArgs map[string][]string
}

// The ways to give JMH's forks their options. A fork has those of argsPrepend, then those of argsReplace or else JMH's
// own, then those of argsAppend. Each of them on the command line takes the place of @Fork's.
const (
	argsPrepend = "jvmArgsPrepend"
	argsReplace = "jvmArgs"
	argsAppend  = "jvmArgsAppend"
)

const jmhMain = "org.openjdk.jmh.Main"

// runsJMH reports whether the main class is JMH's, or calls it or its Runner.
func (l launch) runsJMH() bool {
	if l.mainClass == jmhMain {
		return true
	}
	main := l.resources(strings.ReplaceAll(l.mainClass, ".", "/") + ".class")
	if isFile(l.sourceFile) {
		source, _ := os.ReadFile(l.sourceFile)
		main = [][]byte{source}
	}
	return len(main) > 0 && callsJMH.Match(main[0])
}

var callsJMH = regexp.MustCompile(`org[./]openjdk[./]jmh[./](?:Main|runner[./](?:Runner|\*))`)

// benchmarks reads the lists that JMH's generator leaves on the class path. It returns nil if one can't be understood.
func (l launch) benchmarks() (all []benchmark) {
	for _, list := range l.resources("META-INF/BenchmarkList") {
		for line := range bytes.Lines(list) {
			if len(bytes.TrimSpace(line)) == 0 || line[0] == '#' {
				continue
			}
			b, ok := parseBenchmark(string(line))
			if !ok {
				return nil
			}
			all = append(all, b)
		}
	}
	return all
}

// parseBenchmark reads a line such as "JMH S 3 b.B … E L 2 3 -ea 6 -Xmx1g …". Each field has a tag: E is absent, A and L
// are lists that start with their count, and the others are one text. A text starts with its length.
func parseBenchmark(line string) (b benchmark, ok bool) {
	const class, method, forks, prepend, replace, appended = 0, 2, 13, 17, 16, 18
	line, ok = strings.CutPrefix(line, "JMH ")
	number := func() int {
		var digits string
		digits, line, _ = strings.Cut(line, " ")
		n, err := strconv.Atoi(digits)
		ok = ok && err == nil && n >= 0
		return n
	}
	var fields [appended + 1][]string
	for i := range fields {
		tag, rest, _ := strings.Cut(line, " ")
		line = rest
		count := 1
		switch tag {
		case "E":
			continue
		case "A", "L":
			count, fields[i] = number(), []string{}
		}
		for ; count > 0 && ok; count-- {
			length, letters := number(), []rune(line)
			if ok = ok && length < len(letters) && letters[length] == ' '; ok {
				fields[i], line = append(fields[i], string(letters[:length])), string(letters[length+1:])
			}
		}
	}
	if !ok || len(fields[class]) != 1 || len(fields[method]) != 1 {
		return b, false
	}
	return benchmark{fields[class][0], fields[method][0], slices.Equal(fields[forks], []string{"0"}),
		map[string][]string{argsPrepend: fields[prepend], argsReplace: fields[replace], argsAppend: fields[appended]}}, true
}
