package nmethod_test

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/logcompilation"
	"github.com/hotlens/hotlens/analysis/internal/read/nmethod"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/testdata/fixture"
)

const groupSize = 4

func index(tb testing.TB, text *scan.Text) ([]*asm.Listing, []source.Notice) {
	r := nmethod.NewReader(text)
	if strings.HasSuffix(text.File.Path, ".log.gz") {
		console := func() func(*scan.Line) { return func(line *scan.Line) { r.Line(line) } }
		if _, err := logcompilation.Read(tb.Context(), text, console); err != nil {
			tb.Fatal(err)
		}
		return r.Finish()
	}
	for lines := text.Lines(tb.Context(), 0, text.File.Size()); lines.Scan(); {
		r.Line(lines.Line())
	}
	return r.Finish()
}

func openText(tb testing.TB, path string) *scan.Text {
	text, err := scan.NewText(fixture.Open(tb, path))
	if err != nil {
		tb.Skip(err)
	}
	return text
}

func readCodes(tb testing.TB, path string) []*asm.Code {
	return codesIn(tb, openText(tb, path))
}

func codesIn(tb testing.TB, text *scan.Text) []*asm.Code {
	listings, _ := index(tb, text)
	var codes []*asm.Code
	for _, l := range listings {
		code, err := l.Read(tb.Context())
		if err != nil {
			tb.Fatal(err)
		}
		code.Listing = l
		codes = append(codes, code)
	}
	return codes
}

func readText(tb testing.TB, text string) []*asm.Code {
	return readCodes(tb, fixture.Write(tb, "listing.txt", text))
}

func readOne(t *testing.T, text string) *asm.Code {
	t.Helper()
	codes := readText(t, text)
	if len(codes) != 1 {
		t.Fatalf("%d listings, want 1", len(codes))
	}
	return codes[0]
}

func contentOf(tb testing.TB, path string) string {
	file := fixture.Open(tb, path)
	content, err := io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
	if err != nil {
		tb.Fatal(err)
	}
	return string(content)
}

// describe prints all but the positions.
func describe(codes []*asm.Code) string {
	var text strings.Builder
	for _, code := range codes {
		l := code.Listing
		fmt.Fprintln(&text, l.ID, l.Method, l.Compiler, l.Tier, l.OSR, code.Cut, string(code.Constants))
		for _, in := range code.Instructions {
			in.At = source.Pos{}
			fmt.Fprintln(&text, in)
		}
	}
	return text.String()
}

func TestMasmWithCRLF(t *testing.T) {
	code := readOne(t, contentOf(t, fixture.Path("cases/masm-crlf.txt")))
	clamp := jvm.Method{Class: "kiln.Shelf", Name: "clamp", Descriptor: "(I)I"}
	if l := code.Listing; *l.Method != clamp || l.Form != asm.Hsdis || l.Version.Max != 8 || code.Syntax != asm.Intel || len(code.Instructions) != 9 {
		t.Fatalf("%+v with %d instructions", l, len(code.Instructions))
	}
	if in := code.Instructions[2]; in.Text != "jnle 3a41153h" || in.Flow != asm.Branch || in.TargetAddress != 0x3a41153 || in.Target != 6 || in.At.Line() != 12 {
		t.Errorf("branch: %+v", in)
	}
	scope := []asm.Frame{{Method: jvm.Method{Class: "kiln.Shelf", Name: "clamp"}, BCI: 4, Line: 7}}
	if in := code.Instructions[7]; in.Flow != asm.Call || in.Bytecode != "if_icmple" || !slices.Equal(in.Scope, scope) || !slices.Equal(in.Relocations, []string{"runtime_call"}) {
		t.Errorf("call: %+v", in)
	}
}

func TestMachCodeCases(t *testing.T) {
	for _, name := range []string{"cases/machcode-a.txt", "cases/machcode-b.txt"} {
		codes := readCodes(t, fixture.Path(name))
		if len(codes) != 2 {
			t.Fatalf("%s: %d listings", name, len(codes))
		}
		for _, code := range codes {
			checkWhole(t, code, asm.Intel, 25)
			traps := 0
			for _, in := range code.Instructions {
				if in.Flow == asm.Call && in.Scope != nil && slices.Contains(in.Relocations, "runtime_call UncommonTrapBlob") {
					traps++
				}
			}
			if l := code.Listing; traps != 2 || l.Compiler != jit.C2 || l.Method.Descriptor != "(Lkiln/Kiln$Glaze;I)I" {
				t.Errorf("%s: %d traps in %+v", name, traps, l)
			}
		}
	}
}

func TestOtherJDKsAndCPUs(t *testing.T) {
	for name, want := range map[string]struct {
		syntax asm.Syntax
		jdk    int
	}{
		"jdk17-aarch64-c2.machcode": {asm.AArch64, 17}, "unloaded-jdk17-aarch64.machcode": {asm.AArch64, 17},
		"unloaded-jdk17.machcode": {asm.Intel, 17}, "unloaded-jdk27.machcode": {asm.Intel, 27}, "unloaded-jdk8.att": {asm.ATT, 8},
	} {
		codes := readCodes(t, fixture.Path("code/"+name+".txt.gz"))
		if len(codes) == 0 {
			t.Errorf("%s: no listing", name)
		}
		for _, code := range codes {
			checkWhole(t, code, want.syntax, want.jdk)
			if v := code.Listing.Version; v.Allows(11) || v.Allows(24) {
				t.Errorf("%s: %v", name, v)
			}
		}
	}
}

const oneReturn = `
 total in heap  [0x00007f0000001000,0x00007f0000001200] = 512
 main code      [0x00007f0000001100,0x00007f0000001104] = 4
[MachCode]
  0x00007f0000001100: c3f4 f4f4
[/MachCode]
`

func TestTitles(t *testing.T) {
	for title, want := range map[string]string{
		"Compiled method (c2) 117   21   !         sun.A::b (7 bytes)":                                "21 sun.A::b C2 -1 false 2",
		"Compiled method (c1)     241  253 %s      3       n::b @ 2 (23 bytes)":                       "253 n::b C1 3 true 1",
		"pc offsets: 372 Compiled method (JVMCI)  1  2  4  a.B::<init> (3 bytes)":                     "2 a.B::<init> JVMCI 4 false 1",
		"Compiled method (n/a) 30    5     n 0       a.Handle::linkToStatic(LL)L (native)   (static)": "5 a.Handle::linkToStatic  0 false 1",
	} {
		l := readOne(t, title+oneReturn).Listing
		if got := fmt.Sprint(l.ID, l.Method, l.Compiler, l.Tier, l.OSR, l.Handlers); got != want {
			t.Errorf("%s: %s, want %s", title, got, want)
		}
	}
}

func TestHeaderWithoutCode(t *testing.T) {
	header, _, _ := strings.Cut(contentOf(t, fixture.Path("code/unloaded-jdk8.att.txt.gz")), "Loaded disassembler")
	listings, notices := index(t, openText(t, fixture.Write(t, "a.txt", header+"Could not load hsdis-amd64.so\nOopMapSet contains 1 OopMaps\n")))
	if len(listings) != 0 || len(notices) != 1 || !strings.Contains(notices[0].Text, "hsdis") || notices[0].Evidence[0].Line() != 2 {
		t.Errorf("%d listings, notices %v", len(listings), notices)
	}
}

func TestOtherOutputIsLeftAlone(t *testing.T) {
	text := openText(t, fixture.Write(t, "a.txt", `Marked for deoptimization
Compiled method (c2) 426   29       4       a.B::c (12 bytes)
 total in heap  [0x00007f0000001000,0x00007f0000001200] = 512
    241  253       3       a.B::c (23 bytes)
0x0000000800001000: @@ Class 520 a.B
0x0000000800001000:   abcdef0123456789 0000000000000000
0x00007f0000001100:   c3 f4 f4 f4
; a comment
0x00007f0000001100: is an unknown value
`))
	r := nmethod.NewReader(text)
	for lines := text.Lines(t.Context(), 0, text.File.Size()); lines.Scan(); {
		if r.Line(lines.Line()) {
			t.Errorf("claimed %s", lines.Line().Text)
		}
	}
	if listings, notices := r.Finish(); len(listings)+len(notices) > 0 {
		t.Errorf("%d listings, notices %v", len(listings), notices)
	}
}

func TestConstantsAndStrings(t *testing.T) {
	code := readOne(t, `[Constant Pool]
             Address          hex4                    hex8
  0x00007f495849b800:   0x9999999a      0x3fb999999999999a
  0x00007f495849b804:   0x3fb99999
[Verified Entry Point]
  0x00007f495849b820: vmovsd -0x28(%rip),%xmm0        # 0x00007f495849b800
  0x00007f495849b828: movabs $0x7ff,%rax;   {oop("a; - b 
; c}"{0x00000007ff})}
  0x00007f495849b832: retq
`)
	if len(code.Constants) != 8 || math.Float64frombits(binary.LittleEndian.Uint64(code.Constants)) != 0.1 || code.Instructions[0].TargetAddress != code.ConstantsAt {
		t.Errorf("constants %x at %#x, used by %+v", code.Constants, code.ConstantsAt, code.Instructions[0])
	}
	if got := code.Instructions[1].Relocations; !slices.Equal(got, []string{"oop(\"a; - b \n; c}\"{0x00000007ff})"}) {
		t.Errorf("relocations %q", got)
	}
}

// firstListing returns a file's text up to its second listing.
func firstListing(tb testing.TB, name string) string {
	content := contentOf(tb, fixture.Path(name))
	if titles := regexp.MustCompile("Compiled method").FindAllStringIndex(content, 2); len(titles) == 2 {
		return content[:titles[1][0]]
	}
	return content
}

var samples = []string{"code/jdk25-c2.machcode.txt.gz", "code/jdk25-c2.att.txt.gz", "code/unloaded-jdk8.att.txt.gz", "code/unloaded-jdk17-aarch64.machcode.txt.gz"}

func TestCutListingSaysSo(t *testing.T) {
	for _, name := range samples {
		text := firstListing(t, name)
		whole := readOne(t, text)
		for size := 1; size < len(text); size += 1 + len(text)/150 {
			for _, code := range readText(t, text[:size]) {
				if !code.Cut && len(code.Instructions) != len(whole.Instructions) {
					t.Errorf("%s cut at %d passes for whole", name, size)
				}
			}
		}
	}
}

// A part that starts inside an instruction must not show instructions that the code doesn't have.
func TestPastedPart(t *testing.T) {
	text := firstListing(t, samples[0])
	known := map[uint64]string{}
	for _, in := range readOne(t, text).Instructions {
		known[in.Address] = in.Text
	}
	rows := regexp.MustCompile(`(?m)^  0x\w+: \w{4} `).FindAllStringIndex(text, -1)
	for _, row := range rows[:len(rows)-10] {
		code, decoded := readOne(t, text[row[0]:]), 0
		for _, in := range code.Instructions {
			if !in.Undecoded {
				if decoded++; in.Text != known[in.Address] {
					t.Errorf("from byte %d: %#x is %q, want %q", row[0], in.Address, in.Text, known[in.Address])
				}
			}
		}
		if !code.Cut || decoded == 0 {
			t.Errorf("from byte %d: cut %t, %d decoded", row[0], code.Cut, decoded)
		}
	}
}

func TestOutputAmongTheRows(t *testing.T) {
	text := firstListing(t, samples[0])
	want := describe(readText(t, text))
	for name, changed := range map[string]string{
		"between": strings.ReplaceAll(text, "\n  0x", "\n1234\n  0x"),
		"wrapped": regexp.MustCompile(`(?m)^(  0x\w+: [\w |]{45,52}) (\w)`).ReplaceAllString(text, "$1\n$2"),
	} {
		if changed == text || describe(readText(t, changed)) != want {
			t.Errorf("%s: reads differently", name)
		}
	}
	if !readOne(t, strings.Replace(text, "| 8984 2400", "| 89done\n84 2400", 1)).Cut {
		t.Error("a listing with a broken row passes for whole")
	}
}

func FuzzReader(f *testing.F) {
	f.Add("Compiled method (c2) 1 2 a::b (7 bytes)" + oneReturn)
	for _, name := range []string{"cases/masm-crlf.txt", "cases/machcode-a.txt", samples[3]} {
		f.Add(firstListing(f, name))
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := fixture.Spool(t.Context(), "a.txt", strings.NewReader(text))
		if err != nil {
			t.Skip(err)
		}
		defer func() { _ = file.Close() }()
		lines, err := scan.NewText(file)
		if err != nil {
			t.Skip(err)
		}
		for _, code := range codesIn(t, lines) {
			for _, in := range code.Instructions {
				if max(in.Target, in.OnFault) >= len(code.Instructions) || in.At.File == nil {
					t.Fatalf("%+v", in)
				}
			}
		}
	})
}

func BenchmarkIndex(b *testing.B) {
	for _, name := range []string{samples[0], samples[1], "cases/plain.txt"} {
		b.Run(name, func(b *testing.B) {
			content := contentOf(b, fixture.Path(name))
			text := openText(b, fixture.Write(b, "a.txt", strings.Repeat(content, 1+4<<20/len(content))))
			b.SetBytes(text.File.Size())
			for b.Loop() {
				index(b, text)
			}
		})
	}
}

func BenchmarkReadMutant(b *testing.B) {
	listings, _ := index(b, openText(b, fixture.Path("code/mutants/original.txt.gz")))
	b.ReportAllocs()
	for b.Loop() {
		for _, l := range listings {
			if _, err := l.Read(b.Context()); err != nil {
				b.Fatal(err)
			}
		}
	}
}
