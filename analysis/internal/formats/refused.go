package formats

import (
	"regexp"
	"slices"

	"github.com/hotlens/hotlens/analysis/source"
)

// packings holds the rows for the kinds of compression and archive that Hotlens doesn't take off.
var packings = []Format{
	{Name: "xz", Title: "xz", Magic: "\xfd7zXZ\x00", Refused: "a file compressed with xz", Instead: "Unpack it with xz -dk, and open the result."},
	{Name: "bzip2", Title: "bzip2", Magic: "BZh", Refused: "a file compressed with bzip2", Instead: "Unpack it with bzip2 -dk, and open the result."},
	{Name: "7z", Title: "7z archive", Magic: "7z\xbc\xaf\x27\x1c", Refused: "a 7z archive", Instead: "Unpack it, and open the folder."},
	{Name: "rar", Title: "RAR archive", Magic: "Rar!\x1a\x07", Refused: "a RAR archive", Instead: "Unpack it, and open the folder."},
}

// otherCompilers holds the rows for the logs of compilers that are not HotSpot's.
var otherCompilers = []Format{
	{
		Name: "openj9", Title: "OpenJ9 log", Refused: "a log of OpenJ9",
		Instead: "OpenJ9 has its own JIT compiler. Hotlens reads only the logs of HotSpot.",
		Signs: []*regexp.Regexp{
			regexp.MustCompile(`\+ \([a-zA-Z -]+\) \S+\(\S*\)\S+ @ (?:0x)?[0-9A-Fa-f]{8}`),  // a compilation in -Xjit:verbose
			regexp.MustCompile(`! (?:\([a-zA-Z -]+\) )?\S+\(\S*\)\S+ .*\bcompilation[A-Z]`), // one that failed
			regexp.MustCompile(`#(?:INFO|JITSTATE|PERF): +(?:Version Information:|JIT Level|t= *\d)`),
			regexp.MustCompile(`<jitlog>`),
			regexp.MustCompile(`0SECTION +TITLE subcomponent`), // a javacore
		},
	},
	{
		Name: "truffle", Title: "Truffle log", Refused: "a log of Truffle's engine",
		Instead: "It tells how a guest language was compiled. Hotlens reads only what HotSpot logs about Java methods.",
		Signs: []*regexp.Regexp{
			regexp.MustCompile(`\[(?:engine|truffle)\] +(?:opt (?:done|start|queued|unque|fail|deopt|inv)|inline (?:start|done)|Inlined |Truffle runtime statistics)`),
		},
	},
}

// OtherCompiler returns the row of the compiler whose lines are in a text's first megabyte, or the zero Format. Ask
// only once the text has proved to hold nothing of HotSpot's, since Truffle's lines can stand among those.
func OtherCompiler(file *source.File) Format {
	head := make([]byte, min(file.Size(), 1<<20))
	n, _ := file.ReadAt(head, 0)
	return first(func(f Format) bool {
		return slices.ContainsFunc(f.Signs, func(sign *regexp.Regexp) bool { return sign.Match(head[:n]) })
	})
}
