package opto

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/logcompilation"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/testdata/fixture"
)

const complete = "code/unloaded-debug26-complete.opto.txt.gz"

// result is a file with all its listings read.
type result struct {
	listings []*asm.Listing
	codes    []*asm.Code
	notices  []source.Notice
}

func check[T any](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if !reflect.DeepEqual(got, want) {
		tb.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

func textOf(tb testing.TB, path string) *scan.Text {
	tb.Helper()
	text, err := scan.NewText(fixture.Open(tb, path))
	check(tb, "error", err, nil)
	return text
}

func contentOf(tb testing.TB, path string) string {
	tb.Helper()
	file := fixture.Open(tb, path)
	content, err := io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
	check(tb, "error", err, nil)
	return string(content)
}

func index(tb testing.TB, text *scan.Text) (r result) {
	tb.Helper()
	ctx, cancel := context.WithCancel(tb.Context())
	defer cancel()
	reader := NewReader(text)
	if logcompilation.Recognize(ctx, text) {
		_, err := logcompilation.Read(ctx, text, func() func(*scan.Line) {
			return func(line *scan.Line) { reader.Line(line) }
		})
		check(tb, "error", err, nil)
	} else {
		lines := text.Lines(ctx, 0, text.File.Size())
		for lines.Scan() {
			reader.Line(lines.Line())
		}
		check(tb, "error", lines.Err(), nil)
	}
	r.listings, r.notices = reader.Finish()
	return r
}

// read also checks that every index in the code is in range.
func read(t *testing.T, text *scan.Text) result {
	t.Helper()
	r := index(t, text)
	for _, l := range r.listings {
		code, err := l.Read(t.Context())
		check(t, "error", err, nil)
		end := 0
		for _, block := range code.Blocks {
			check(t, "start of "+block.Name, block.First, end)
			end = block.End
			for _, edge := range block.Successors {
				check(t, "successor in range", edge.Block < len(code.Blocks), true)
			}
		}
		check(t, "end of the blocks", end, len(code.Instructions))
		for _, in := range code.Instructions {
			check(t, "targets in range", max(in.Target, in.OnFault) < end, true)
		}
		r.codes = append(r.codes, code)
	}
	return r
}

func readString(t *testing.T, content string) result {
	t.Helper()
	return read(t, textOf(t, fixture.Write(t, "opto.txt", content)))
}

// show spells out code without its positions.
func show(code *asm.Code) string {
	var out strings.Builder
	for _, in := range code.Instructions {
		in.At = source.Pos{}
		fmt.Fprintf(&out, "%+v\n", in)
	}
	fmt.Fprintf(&out, "%+v %+v %v", code.Blocks, code.Traps, code.Cut)
	return out.String()
}

func TestMailed(t *testing.T) {
	r := read(t, textOf(t, fixture.Path("cases/opto-mailed.txt")))
	check(t, "listings", len(r.listings), 1)
	check(t, "method", *r.listings[0].Method, jvm.Method{Class: "kiln.Kiln", Name: "describe", Descriptor: "()Ljava/lang/String;"})
	code := r.codes[0]
	scope := []asm.Frame{{Method: jvm.Method{Class: "kiln.Kiln", Name: "describe"}, Line: asm.Unknown}}
	check(t, "traps", code.Traps, []asm.Trap{{Instruction: 3, Reason: "unloaded", Action: "reinterpret", PoolIndex: 23, Scope: scope}})
	check(t, "comments", code.Instructions[3].Comments, []string{"L[0]=RBP L[1]=_ L[2]=_ L[3]=_", "OopMap{rbp=Oop off=44}"})
	check(t, "instructions", len(code.Instructions), 5)
	check(t, "cut", code.Cut, true)
}

func TestProductJVM(t *testing.T) {
	r := read(t, textOf(t, fixture.Path("cases/opto-on-product.txt")))
	check(t, "counts", []int{len(r.listings), len(r.codes[0].Instructions), len(r.notices)}, []int{2, 0, 1})
	check(t, "advice", strings.Contains(r.notices[0].Text, "-XX:CompileCommand=print,"), true)
}

func TestOtherOutputIsLeftAlone(t *testing.T) {
	for _, name := range []string{"machcode-a.txt", "plain.txt", "masm-crlf.txt", "lambda-jdk25.log"} {
		check(t, name, read(t, textOf(t, fixture.Path("cases/"+name))), result{})
	}
}

const oldSpelling = `abababab   N1: #	B1 <- B4 B3 B5  Freq: 1
abababab
000   B1: #	B5 B2 <- BLOCK HEAD IS JUNK   Freq: 1
000   	# stack bang (96 bytes)
	pushq   rbp	# Save rbp

00c   	movl    R11, [RSI + #12 (8-bit)]	# int ! Field: T.size
010   	NullCheck RSI
010
010   B2: #	B4 B3 <- B1  Freq: 0,999999
010   	jl,s   B4	# loop end  P=0,250000 C=6700,000000
012
012   B3: #	N1 <- B2  Freq: 0,75
012   	ret
013   B4: #	N1 <- B2  Freq: 0,25
013   	jmp     rethrow_stub
018   B5: #	N1 <- B1  Freq: 1,01328e-06
01b   	call,static  wrapper for: uncommon_trap(reason='null_assert_or_unreached0' action='none')
        # p.U::size @ bci:1  L[0]=_
        # p.T::f @ bci:4  L[0]=_
        # OopMap{off=32}
020   	int3	# ShouldNotReachHere
020
`

func TestOldSpellingWithoutARecord(t *testing.T) {
	r := readString(t, oldSpelling+"done\n\tat T.main(T.java:3)\n"+oldSpelling)
	check(t, "listings", len(r.listings), 2)
	check(t, "method", *r.listings[0].Method, jvm.Method{Class: "p.T", Name: "f"})
	code := r.codes[0]
	check(t, "second listing", show(r.codes[1]), show(code))
	check(t, "cut", code.Cut, false)
	check(t, "blocks", code.Blocks[:2], []asm.Block{
		{Name: "B1", End: 4, Frequency: 1, Successors: []asm.Successor{
			{Block: 4, Kind: asm.OnException, Probability: asm.Unknown}, {Block: 1, Probability: asm.Unknown},
		}},
		{Name: "B2", First: 4, End: 5, Frequency: 0.999999, Successors: []asm.Successor{
			{Block: 3, Kind: asm.Taken, Probability: 0.25}, {Block: 2, Probability: 0.75},
		}},
	})
	load, branch := code.Instructions[2], code.Instructions[4]
	check(t, "load", []any{load.Text, load.Comments, load.Address, load.OnFault},
		[]any{"movl R11, [RSI + #12 (8-bit)]", []string{"int", "Field: T.size"}, uint64(12), 7})
	check(t, "branch", []any{branch.Text, branch.Flow, branch.Target}, []any{"jl,s B4", asm.Branch, 6})
	check(t, "rethrow", code.Instructions[6].Flow, asm.Jump)
	check(t, "trap", []any{code.Traps[0].Reason, len(code.Traps[0].Scope)}, []any{"null_assert", 2})
}

func TestDressedListingsReadTheSame(t *testing.T) {
	content := contentOf(t, fixture.Path(complete))
	want := readString(t, content)
	for name, dressed := range map[string]string{
		"crlf":     strings.ReplaceAll(content, "\n", "\r\n"),
		"no tabs":  strings.ReplaceAll(content, "\t", "    "),
		"wrapped":  wrap(strings.ReplaceAll(content, "\t", " "), 76),
		"compiler": strings.ReplaceAll(content, "# spill\n", "# spill\n894  104       3       T::f (36 bytes)\n"),
	} {
		got := readString(t, dressed)
		check(t, name, len(got.codes), len(want.codes))
		for i := range want.codes {
			check(t, name, *got.listings[i].Method, *want.listings[i].Method)
			gotLines := strings.Split(show(got.codes[i]), "\n")
			for j, line := range strings.Split(show(want.codes[i]), "\n") {
				check(t, name, gotLines[j], line)
			}
		}
	}
}

// wrap breaks lines at spaces as a mailer does.
func wrap(content string, width int) string {
	var out strings.Builder
	for line := range strings.Lines(content) {
		for len(line) > width && line[0] != '-' && line[0] != '=' {
			at := strings.LastIndexByte(line[:width], ' ')
			if at <= 0 {
				if at = strings.IndexByte(line, ' '); at < 0 {
					break
				}
			}
			out.WriteString(line[:at] + "\n")
			line = strings.TrimLeft(line[at:], " ")
		}
		out.WriteString(line)
	}
	return out.String()
}

func TestCutListingsSaySo(t *testing.T) {
	content := contentOf(t, fixture.Path(complete))
	start := strings.Index(content, "OptoAssembly for")
	end := start + strings.Index(content[start:], strings.Repeat("-", 80))
	for size := start; size < end; size += 211 {
		r := readString(t, content[:size])
		check(t, "cut", []bool{r.codes[0].Cut, len(r.notices) == 0}, []bool{true, true})
	}
	for _, mark := range []string{"000   B1", "012   B3", "018   B5", "020   \tint3"} {
		before, after, _ := strings.Cut(oldSpelling, mark)
		check(t, "cut before "+mark, readString(t, before).codes[0].Cut, true)
		check(t, "cut up to "+mark, readString(t, "{method}\n"+mark+after).codes[0].Cut, mark != "000   B1")
	}
}

func FuzzRead(f *testing.F) {
	f.Add(oldSpelling)
	f.Add(contentOf(f, fixture.Path("cases/opto-mailed.txt")))
	f.Fuzz(func(t *testing.T, content string) {
		file, err := fixture.Spool(t.Context(), "opto.txt", strings.NewReader(content))
		if err != nil {
			return
		}
		defer file.Close()
		if text, err := scan.NewText(file); err == nil && !logcompilation.Recognize(t.Context(), text) {
			read(t, text)
		}
	})
}

func BenchmarkIndex(b *testing.B) {
	for _, name := range []string{complete, "cases/plain.txt"} {
		b.Run(name, func(b *testing.B) {
			text := textOf(b, fixture.Write(b, "opto.txt", strings.Repeat(contentOf(b, fixture.Path(name)), 100)))
			b.SetBytes(text.File.Size())
			for b.Loop() {
				index(b, text)
			}
		})
	}
}

func BenchmarkRead(b *testing.B) {
	text := textOf(b, fixture.Path(complete))
	listings := index(b, text).listings
	b.SetBytes(text.File.Size())
	for b.Loop() {
		for _, l := range listings {
			_, err := l.Read(b.Context())
			check(b, "error", err, nil)
		}
	}
}

func TestProgramsOutputBeforeARow(t *testing.T) {
	clean := contentOf(t, fixture.Path(complete))
	lines := strings.SplitAfter(clean, "\n")
	glued := 0
	for i := 1; i < len(lines); i += 3 {
		if parseRow([]byte(lines[i]), false).kind == node {
			lines[i] = []string{"# Warmup Iteration   1: ", "batch 17"}[glued%2] + lines[i]
			glued++
		}
	}
	instructions := func(text string) (all []string) {
		for _, in := range read(t, textOf(t, fixture.Write(t, "opto.txt", text))).codes[0].Instructions {
			all = append(all, fmt.Sprint(in.Address, in.Text))
		}
		return all
	}
	check(t, "rows were glued", glued > 20, true)
	check(t, "-clean +glued", cmp.Diff(instructions(clean), instructions(strings.Join(lines, ""))), "")
}
