package scan

import (
	"bytes"
	"regexp"

	"github.com/hotlens/hotlens/analysis/lists"
)

// landmark recognises a kind of line that HotSpot writes, wherever in a line it starts.
type landmark struct {
	// likely holds for every such line, and spares most others the pattern.
	likely hint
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
	callLine      = &landmark{hasCallSite, regexp.MustCompile(`@ -?\d+ +\S.* \((?:\d+ bytes|not loaded)\)`), nil}
	graphTag      = regexp.MustCompile(`<(?:p name|node id|edge from|graph name)=['"]`)
)

// -Xlog never writes these lines.
var (
	timedCompileLine = &landmark{needles("::", "      "), regexp.MustCompile(`\d+ +(?:(?:C1|C2|JVMCI|no compiler)?: *)?` + compileLine),
		func(spaces int, text []byte) bool { return spaces == 0 || rightAligned(7)(spaces, text) }}
	codeLine = &landmark{hasAddressLabel, regexp.MustCompile(`0x[0-9a-f]{8,16}: `), exactly(2)}
)

// landmarks holds common lines of the text formats. A format without one is read too, but a tool's prefix on its
// lines is found only by way of other lines in the file.
var landmarks = []*landmark{
	// PrintCompilation, with and without the time, and PrintInlining.
	timedCompileLine,
	{needles("::", "      "), regexp.MustCompile(compileLine), rightAligned(4)},
	callLine,
	{needles("@ ", "  @ "), regexp.MustCompile(` {12}[s!m][!m ]{0,2} +@ \d`), nil},
	{needles("TypeProfile"), regexp.MustCompile(`\\-> TypeProfile`), nil},
	// LogCompilation and graph files.
	{needles("<graphDocument>"), regexp.MustCompile(`<graphDocument>`), exactly(0)},
	{needles("<", "='"), regexp.MustCompile(`<(?:\?xml version='|(?:hotspot_log|writer|task|task_queued|task_done|nmethod|bc|klass|call|parse|phase|phase_done) \w+=')`), exactly(0)},
	{needles("<", "='"), graphTag, nil},
	{needles("<", `="`), graphTag, nil},
	// Ideal nodes, after any columns of numbers.
	{hint{charsIn([]byte("===")), hasNodeSign}, regexp.MustCompile(` (?:(?:[oB]?\d+|_) +)*o?\d+\s+\w+\s+===\s`), nil},
	{needles("AFTER: "), regexp.MustCompile(`AFTER: \w+$`), exactly(0)},
	{needles("dist ", "dump"), regexp.MustCompile(`dist .*dump$`), exactly(0)},
	// AOT maps and logs.
	{hasAddressLabel, regexp.MustCompile(`0x[0-9a-f]{8,16}:(?: @@ |   [0-9a-f]{16})`), exactly(0)},
	{needles("CP entry"), regexp.MustCompile(`(?:archived|reverted) [a-z ]+ CP entry`), exactly(0)},
	{needles("Skipping "), regexp.MustCompile(`Skipping [\w/$+]+: `), exactly(0)},
	{needles(": ", "source: "), regexp.MustCompile(`[\w.$/+]+ source: (?:shared objects file|jrt:|file:)`), exactly(0)},
	// Crash files, code lists and TraceDeoptimization.
	{needles("Event: "), regexp.MustCompile(`Event: \d+[.,]\d{3} `), exactly(0)},
	{needles("# ", ":"), regexp.MustCompile(`# (?:A fatal error has been|JRE version:|Java VM:|Problematic frame:)`), exactly(0)},
	{needles("::", "      "), regexp.MustCompile(`(?:C1|C2|JVMCI)(?::|\S* CompilerThread\d+) *\d+ +` + compileLine), exactly(0)},
	{needles(" - 0x", " [0x"), regexp.MustCompile(`\d+ [0-4] (?:-?\d )?\S+\(\S* \[0x`), exactly(0)},
	{needles("UNCOMMON TRAP "), regexp.MustCompile(`UNCOMMON TRAP method=`), exactly(0)},
	{needles("DEOPT "), regexp.MustCompile(`DEOPT (?:UN)?PACKING thread`), exactly(0)},
	// Listings.
	codeLine,
	// The percentages of perfasm are no prefix.
	{needles("%", "0x"), regexp.MustCompile(`\d+[.,]\d\d% [^x]*0x[0-9a-f]{8,16}: `), nil},
	{needles("[Hottest "), regexp.MustCompile(`\.{4}\[Hottest `), exactly(0)},
	{needles("Compiled method "), regexp.MustCompile(`Compiled method \(`), exactly(0)},
	{needles(": #\t"), regexp.MustCompile(`[0-9a-f]{3,} +[BN]\d+: #\t`), exactly(0)},
}

// hint is a quick test of a line. It is run only on lines that have all of its characters, which few do.
type hint struct {
	chars asciiBits
	test  func(line []byte) bool
}

// asciiBits is a set of characters, in which one outside ASCII stands for another.
type asciiBits struct{ low, high uint64 }

func charsIn(text []byte) (set asciiBits) {
	for _, c := range text {
		high := uint64(c>>6) & 1
		set.low, set.high = set.low|(high^1)<<(c&63), set.high|high<<(c&63)
	}
	return set
}

func (h hint) fits(line []byte, chars asciiBits) bool {
	return h.chars.low&^chars.low|h.chars.high&^chars.high == 0 && h.test(line)
}

// needles returns a test for lines that hold all of the texts.
func needles(texts ...string) hint {
	all := lists.Map(texts, func(text string) []byte { return []byte(text) })
	return hint{charsIn(bytes.Join(all, nil)), func(line []byte) bool {
		for _, needle := range all {
			if !bytes.Contains(line, needle) {
				return false
			}
		}
		return true
	}}
}

var (
	hasCallSite     = followedBy("@ ", func(rest []byte) bool { return rest[0] == '-' || digitChars[rest[0]] })
	hasAddressLabel = followedBy("0x", func(rest []byte) bool { return bytes.HasPrefix(rest[hexChars.span(rest):], []byte(":")) })
)

// followedBy returns a test for lines in which the needle comes before a rest that is not empty and fits.
func followedBy(text string, fits func(rest []byte) bool) hint {
	needle := []byte(text)
	return hint{charsIn(needle), func(line []byte) bool {
		for {
			if _, line, _ = bytes.Cut(line, needle); len(line) == 0 {
				return false
			}
			if fits(line) {
				return true
			}
		}
	}}
}

// hasNodeSign reports whether a line has "===" between white space, and not just a rule of equals signs.
func hasNodeSign(line []byte) bool {
	for {
		before, after, _ := bytes.Cut(line, []byte("==="))
		if len(after) == 0 {
			return false
		}
		if len(before) > 0 && before[len(before)-1] <= ' ' && after[0] <= ' ' {
			return true
		}
		line = after
	}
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
	found, start, _ = searchLandmarks(line)
	return found, start
}

// searchLandmarks is findLandmark, and also reports whether it had to run a pattern.
func searchLandmarks(line []byte) (found *landmark, start int, searched bool) {
	start = len(line)
	if bytes.IndexByte(line, '[') >= 0 {
		for at, r := range decoratorRunsIn(line) {
			if r.certain() {
				found, start = decoratedLine, at
				break
			}
		}
	}
	chars, indent := charsIn(line), Spaces(line)
	for _, l := range landmarks {
		if start <= indent {
			break
		}
		if !l.likely.fits(line, chars) {
			continue
		}
		searched = true
		if match := l.pattern.FindIndex(line); match != nil {
			if at := match[0] + Spaces(line[match[0]:]); at < start {
				found, start = l, at
			}
		}
	}
	return found, start, searched
}
