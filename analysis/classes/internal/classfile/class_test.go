package classfile

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/analysis/internal/mutf8"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func readFile(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func demoClasses(tb testing.TB) [][]byte {
	paths, _ := filepath.Glob(fixture.Path("classes/*.class"))
	var files [][]byte
	for _, path := range paths {
		files = append(files, readFile(tb, path))
	}
	return files
}

var (
	javapClass       = regexp.MustCompile(`^(?:[a-z]+ )*(?:class|interface) ([^ <]+)`)
	javapInstruction = regexp.MustCompile(`^ +(\d+): ([a-z]\w+) *(.*)`)
	javapCase        = regexp.MustCompile(`^ +((?:-?\d+|default): \d+)$`)
	javapLine        = regexp.MustCompile(`^ +line (\d+): (\d+)$`)
	javapConstant    = regexp.MustCompile(`// (?:(?:Field|Method|InterfaceMethod|InvokeDynamic) (?:.*[.:])?"?([^.:"]+)"?:[^:]+|(?:int|long) (-?\d+)l?)$`)
	ourConstant      = regexp.MustCompile(`^(?:[^.(]+\.)?([^(]+)`)
)

// javapFacts reduces the output of javap -p -s -c -l to what ourFacts gives, for each class.
func javapFacts(listing string) map[string][]string {
	facts := map[string][]string{}
	var class string
	for line := range strings.SplitSeq(listing, "\n") {
		if m := javapClass.FindStringSubmatch(line); m != nil {
			class = m[1]
		} else if descriptor, ok := strings.CutPrefix(strings.TrimSpace(line), "descriptor: ("); ok {
			facts[class] = append(facts[class], "("+descriptor)
		} else if m := javapCase.FindStringSubmatch(line); m != nil {
			facts[class] = append(facts[class], m[1])
		} else if m := javapInstruction.FindStringSubmatch(line); m != nil {
			operands := m[3]
			if c := javapConstant.FindStringSubmatch(operands); c != nil && !strings.Contains(operands, "// String") {
				operands = c[1] + c[2]
			} else if strings.ContainsAny(operands, "#{") {
				operands = ""
			}
			facts[class] = append(facts[class], m[1]+" "+m[2]+" "+operands)
		} else if m := javapLine.FindStringSubmatch(line); m != nil {
			facts[class] = append(facts[class], "line "+m[1]+" at "+m[2])
		}
	}
	return facts
}

// ourFacts lists descriptors, instructions and line tables. Of constants it keeps members' names and integers.
func ourFacts(t *testing.T, class *Class) []string {
	var facts []string
	for i := range class.Methods {
		m := &class.Methods[i]
		code, err := class.Disassemble(m)
		if err != nil {
			t.Errorf("%s: %v", class.Name, err)
		}
		facts = append(facts, m.Descriptor)
		for _, in := range code {
			facts = append(facts, instructionFacts(in)...)
		}
		for _, l := range m.lines {
			facts = append(facts, fmt.Sprintf("line %d at %d", l.line, l.bci))
		}
	}
	return facts
}

var (
	usesMember = regexp.MustCompile(`^(invoke|get|put)`)
	usesClass  = regexp.MustCompile(`^(new|anewarray|multianewarray|checkcast|instanceof)$`)
	integer    = regexp.MustCompile(`^(-?\d+)L?$|`)
)

func instructionFacts(in Instruction) []string {
	start := fmt.Sprintf("%d %s ", in.BCI, in.Mnemonic)
	switch {
	case strings.HasSuffix(in.Mnemonic, "switch"):
		return append([]string{start}, strings.Split(in.Operands, ", ")...)
	case usesMember.MatchString(in.Mnemonic):
		return []string{start + ourConstant.FindStringSubmatch(in.Operands)[1]}
	case usesClass.MatchString(in.Mnemonic):
		return []string{start}
	case strings.HasPrefix(in.Mnemonic, "ldc"):
		return []string{start + integer.FindStringSubmatch(in.Operands)[1]}
	}
	return []string{start + in.Operands}
}

func TestAgreesWithJavap(t *testing.T) {
	want := javapFacts(string(readFile(t, fixture.Path("classes/javap.txt"))))
	got := map[string][]string{}
	for _, data := range demoClasses(t) {
		class, err := Parse(data)
		if err != nil || class.SourceFile != "JitDemo.java" {
			t.Fatalf("%+v, %v", class, err)
		}
		got[class.Name] = ourFacts(t, class)
	}
	if diff := cmp.Diff(want, got); diff != "" || len(got) != 11 {
		t.Errorf("%d classes; -javap +ours:\n%s", len(got), diff)
	}
}

func TestRareInstructions(t *testing.T) {
	class := &Class{pool: pool{
		1: {tag: tagUTF8, text: "[[Ljava/util/Map$Entry;"}, 2: {tag: tagClass, first: 1}, 3: {tag: tagString, first: 4},
		4: {tag: tagUTF8, text: mutf8.Decode([]byte("\xc0\x80ö€\xed\xa0\xbd\xed\xb8\x80\\u0041"))},
		5: {tag: tagUTF8, text: "([ILjava/lang/String;)V"}, 6: {tag: tagMethodType, first: 5},
		7: {tag: tagFloat, bits: uint64(math.Float32bits(3))}, 8: {tag: tagDouble, bits: math.Float64bits(math.Inf(-1))},
	}}
	for code, want := range map[string]string{
		"\xc4\x84\x01\x00\xff\xfe": "iinc_w 256, -2",
		"\xc4\x19\x01\x2c":         "aload_w 300",
		"\xa9\x04":                 "ret 4",
		"\xc9\x00\x01\x00\x00":     "jsr_w 65536",
		"\xc5\x00\x02\x02":         "multianewarray Map$Entry[][], 2",
		"\x12\x02":                 "ldc Map$Entry[][].class",
		"\x12\x03":                 `ldc "\x00ö€😀\\u0041"`,
		"\x12\x06":                 "ldc (int[], String)void",
		"\x12\x07":                 "ldc 3.0f",
		"\x14\x00\x08":             "ldc2_w -Infinity",
		"\xab...\x00\x00\x00\x1e\x00\x00\x00\x01\xff\xff\xff\xff\x00\x00\x00\x14":                 "lookupswitch -1: 20, default: 30",
		"\xaa...\x00\x00\x00\x1e\x00\x00\x00\x05\x00\x00\x00\x06\x00\x00\x00\x18\x00\x00\x00\x19": "tableswitch 5: 24, 6: 25, default: 30",
		"\xaa...\x00\x00\x00\x1e\x00\x00\x00\x00\x7f\xff\xff\xf0":                                 "at bci 0 of m, it is cut short",
		"\x12\x63": "at bci 0 of m, constant #99 is missing or of the wrong kind",
		"\xc4\x00": "at bci 0 of m, nop has no wide form",
		"\x00\xca": "at bci 1 of m, the opcode 202 is unknown",
	} {
		decoded, err := class.Disassemble(&Method{Name: "m", Code: []byte(code)})
		got := fmt.Sprint(err)
		if len(decoded) == 1 {
			got = decoded[0].Mnemonic + " " + decoded[0].Operands
		}
		if got != want {
			t.Errorf("% x: got %s, want %s", code, got, want)
		}
	}
}

func TestEveryCutIsAnError(t *testing.T) {
	data := readFile(t, fixture.Path("classes/JitDemo$Point.class"))
	for n := range data {
		if _, err := Parse(data[:n]); err == nil {
			t.Errorf("the first %d of %d bytes were accepted", n, len(data))
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, data := range demoClasses(f) {
		for quarters := 1; quarters <= 4; quarters++ {
			f.Add(data[:len(data)*quarters/4])
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		class, err := Parse(data)
		if err != nil {
			return
		}
		_, _ = class.Outline()
		for _, m := range class.Methods {
			code, _ := class.Disassemble(&m)
			for i, in := range code {
				if in.BCI >= len(m.Code) || i > 0 && in.BCI <= code[i-1].BCI || m.Line(in.BCI) < -1 {
					t.Fatalf("%s has %+v in %d bytes", m.Name, in, len(m.Code))
				}
			}
		}
	})
}
