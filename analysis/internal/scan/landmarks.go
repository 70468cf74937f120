package scan

import (
	"bytes"
	"regexp"
)

// landmark recognises a kind of line that HotSpot writes, wherever in a line it starts.
type landmark struct {
	// needle is in every such line, and spares the others the pattern.
	needle string
	// pattern matches from where the JVM's text starts, give or take its indentation.
	pattern *regexp.Regexp
	// indents reports whether HotSpot prints text after exactly so many spaces. It is nil where any number can be.
	indents func(spaces int, text []byte) bool
}

// compileLine is a PrintCompilation line from the compile id on.
const compileLine = `\d+ [% ][s ][! ][b ][n ] (?:[0-4-] )? {6}\S`

var (
	// decoratedLine is found by parsing, and has no pattern.
	decoratedLine = &landmark{indents: exactly(0)}
	callLine      = &landmark{"@ ", regexp.MustCompile(`@ -?\d+ +\S.* \((?:\d+ bytes|not loaded)\)`), nil}
)

// landmarks needs a row or two for each format, matching lines that are common in it.
var landmarks = []*landmark{
	// PrintCompilation, with and without the time, and PrintInlining.
	{"::", regexp.MustCompile(`\d+ +(?:(?:C1|C2|JVMCI|no compiler)?: *)?` + compileLine), func(spaces int, text []byte) bool {
		return spaces == 0 || rightAligned(7)(spaces, text)
	}},
	{"::", regexp.MustCompile(compileLine), rightAligned(4)},
	callLine,
	{"  @ ", regexp.MustCompile(` {12}[s!m][!m ]{0,2} +@ \d`), nil},
	{"TypeProfile", regexp.MustCompile(`\\-> TypeProfile`), nil},
	// LogCompilation and graph files.
	{"<", regexp.MustCompile(`<(?:\?xml version='|graphDocument>|(?:hotspot_log|writer|task|task_queued|task_done|nmethod|bc|klass|call|parse|phase|phase_done) \w+=')`), exactly(0)},
	{"<", regexp.MustCompile(`<(?:p name|node id|edge from|graph name)=['"]`), nil},
	// Ideal nodes, after any columns of numbers.
	{"===", regexp.MustCompile(` (?:(?:[oB]?\d+|_) +)*o?\d+\s+\w+\s+===\s`), nil},
	{"AFTER: ", regexp.MustCompile(`AFTER: \w+$`), exactly(0)},
	{"dist ", regexp.MustCompile(`dist .*dump$`), exactly(0)},
	// AOT maps and logs.
	{"0x", regexp.MustCompile(`0x[0-9a-f]{8,16}:(?: @@ |   [0-9a-f]{16})`), exactly(0)},
	{" CP entry", regexp.MustCompile(`(?:archived|reverted) [a-z ]+ CP entry`), exactly(0)},
	{"Skipping ", regexp.MustCompile(`Skipping [\w/$+]+: `), exactly(0)},
	{" source: ", regexp.MustCompile(`[\w.$/+]+ source: (?:shared objects file|jrt:|file:)`), exactly(0)},
	// Listings.
	{"0x", regexp.MustCompile(`0x[0-9a-f]{8,16}: `), exactly(2)},
	{"Compiled method ", regexp.MustCompile(`Compiled method \(`), exactly(0)},
	{": #\t", regexp.MustCompile(`[0-9a-f]{3,} +[BN]\d+: #\t`), exactly(0)},
}

func exactly(n int) func(int, []byte) bool {
	return func(spaces int, _ []byte) bool { return spaces == n }
}

// rightAligned describes a line that starts with a number padded to a width.
func rightAligned(width int) func(int, []byte) bool {
	return func(spaces int, text []byte) bool { return spaces == max(0, width-digitChars.span(text)) }
}

// landmarkReach is how far into a line landmarks are looked for, and so bounds the length of a prefix.
const landmarkReach = 512

// findLandmark returns the leftmost landmark in a line, or nil, and where its first visible character is.
func findLandmark(line []byte) (found *landmark, start int) {
	start = len(line)
	if bytes.IndexByte(line, '[') >= 0 {
		for at, r := range runsIn(line) {
			if r.certain() {
				found, start = decoratedLine, at
				break
			}
		}
	}
	for _, l := range landmarks {
		if start == 0 {
			break
		}
		if !bytes.Contains(line, []byte(l.needle)) {
			continue
		}
		if match := l.pattern.FindIndex(line); match != nil {
			if at := match[0] + leadingSpaces(line[match[0]:]); at < start {
				found, start = l, at
			}
		}
	}
	return found, start
}
