package perfasm_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/perfasm"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// read returns a line for each region, and then the notices.
func read(tb testing.TB, input string) (lines []string) {
	text, err := scan.NewText(fixture.Open(tb, fixture.Write(tb, "jmh.txt", input)))
	if err != nil {
		tb.Skip(err)
	}
	r := perfasm.NewReader(text)
	for lines := text.Lines(tb.Context(), 0, text.File.Size()); lines.Scan(); {
		r.Line(lines.Line())
	}
	forks, notices := r.Finish()
	for i, fork := range forks {
		for _, l := range fork.Listings {
			code, err := l.Load(tb.Context())
			if err != nil {
				tb.Fatal(err)
			}
			if normal := asm.Normalize(code); asm.Compare(normal, normal).Verdict != asm.Inconclusive {
				tb.Error("a region gave a verdict")
			}
			name := l.Region.Name
			if l.Method != nil {
				name = l.Method.String() + l.Method.Descriptor
			}
			line := fmt.Sprintf("fork %d: #%d %s/%d %s %q %v:", i, l.ID, l.Compiler, l.Tier, name, l.Region.Events, l.Region.Shares)
			for _, in := range code.Instructions {
				line += fmt.Sprint(" ", in.Shares)
			}
			lines = append(lines, line)
		}
	}
	for _, notice := range notices {
		lines = append(lines, notice.Text)
	}
	return lines
}

func sample(tb testing.TB) string {
	text, err := os.ReadFile(fixture.Path("reports/perfasm-regions.txt"))
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func TestRegions(t *testing.T) {
	const row = `#611 C2/4 loom.Weave::row ["cycles"] [0.55]: [0.01] [0.02] [0.4] [0.03] [0.09]`
	const pass = `#598 C2/4 loom.Shuttle::pass ["cycles"] [0.31]: [0.02] [0.2] [0.03] [0.01] [0.05]`
	text, want := sample(t), []string{"fork 0: " + row, "fork 0: " + pass}
	for name, input := range map[string]string{
		"as printed":     text,
		"under sbt":      "[info] " + strings.ReplaceAll(text, "\n", "\n[info] "),
		"indented":       "    " + strings.ReplaceAll(text, "\n", "\n    "),
		"decimal commas": strings.ReplaceAll(text, ".00%", ",00%"),
	} {
		if got := read(t, input); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
	if got := read(t, text+text); !slices.Equal(got, append(want, "fork 1: "+row, "fork 1: "+pass)) {
		t.Errorf("two forks: got %q", got)
	}
}

const (
	rule   = "....................................................................................................\n"
	tables = "\n....[Hottest Regions]....\n 30.00%   20.00%   C2, level 4  loom.Weave::row, version 611 (9 bytes) \n" + rule
	loop   = `                  ╭   0x00007f1000001000: jmp    0x00007f1000001004
           5.00%  │↗  0x00007f1000001002: inc    %eax  ;*iinc
                  ││                                   ; - loom.Weave::row@4 (line 21)
 10.00%           ↘│  0x00007f1000001004: cmp    %ecx,%eax
 20.00%   15.00%   ╰  0x00007f1000001006: jl     0x00007f1000001002
`
	events = `["cycles" "instructions"] [0.3 0.2]:`
	shares = " " + events + " [0 0] [0 0.05] [0.1 0] [0.2 0.15]"
)

func profile(heading, code string) string {
	return " Column 1: cycles (20 events)\n Column 2: instructions (20 events)\n\n....[Hottest Region 1]....\n" +
		heading + " \n\n" + code + rule + " 30.00%   20.00%  <total for region 1>\n" + tables
}

func TestHeadings(t *testing.T) {
	for heading, want := range map[string]string{
		"C1, level 3, loom.Weave::&lt;init&gt;, version 611 (9 bytes)":                 "#611 C1/3 loom.Weave::<init>",
		"jvmci, level 4, loom.Weave$$Lambda.0x000001a0::run, version 2, compile id 70": "#70 JVMCI/4 loom.Weave$$Lambda/0x000001a0::run",
		"c2, level 4, loom.Weave::row, version 2":                                      "#-1 C2/4 loom.Weave::row",
		"Unknown, level 0, loom.Weave::wrap, version 1, compile id 7":                  "#7 /0 loom.Weave::wrap",
		" [0x7f1000001000:0x7f1000001006] in loom.Weave::row":                          "#-1 /-1 loom.Weave::row",
		" [0x7f1000001000:0x7f1000001006] in <stub: StubRoutines::sin>":                "#-1 /-1 <stub: StubRoutines::sin>",
		"runtime stub, StubRoutines::jint_disjoint_arraycopy (9 bytes)":                "#-1 /-1 runtime stub, StubRoutines::jint_disjoint_arraycopy",
		"interpreter, iload  21 iload":                                                 "#-1 /-1 interpreter, iload  21 iload",
	} {
		if got := read(t, profile(heading, loop)); !slices.Equal(got, []string{"fork 0: " + want + shares}) {
			t.Errorf("%s: got %q", heading, got)
		}
	}
}

func TestCode(t *testing.T) {
	const heading, indent = "C2, level 4, loom.Weave::row, version 611 (9 bytes)", "                      "
	const row = "fork 0: #611 C2/4 loom.Weave::row"
	arrows := func(a, b, c, d, e string) string {
		return strings.NewReplacer("╭", a, "│", b, "↗", c, "↘", d, "╰", e).Replace(loop)
	}
	for name, c := range map[string]struct{ code, want string }{
		"ASCII arrows":   {arrows("/", "|", ">", "v", `\`), row + shares},
		"lost arrows":    {arrows("?", "?", "?", "?", "?"), row + shares},
		"garbled arrows": {arrows("â•\u00ad", "â”‚", "â†—", "â†˜", "â•°"), row + shares},
		"other methods in the margins": {
			indent + "0x00007f1000009000: hlt\n" + indent + "Decoding compiled method 0x00007f1000000f00:\n" +
				indent + "# {method} {0x00007f10} &apos;row&apos; &apos;(I)I&apos; in &apos;loom/Weave&apos;\n" + loop +
				indent + "Decoding compiled method 0x00007f1000002000:\n" + indent + "0x00007f1000002100: nop\n",
			row + "(I)I" + shares,
		},
		"too big": {" <region is too big to display, has 1200 lines, but threshold is 1000>\n", "1 perfasm region has no code: loom.Weave::row (30.00%)."},
		"hex":     {" 30.00%   20.00%    0x00007f1000001000: 8984 2400 | c0fe ff55\n", "1 perfasm region is in hex"},
	} {
		if got := read(t, profile(heading, c.code)); len(got) != 1 || !strings.HasPrefix(got[0], c.want) || strings.HasPrefix(c.want, row) && got[0] != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestCountsAreNoShares(t *testing.T) {
	got := read(t, strings.ReplaceAll(sample(t), ".00%", "    "))
	if len(got) != 3 || strings.Contains(got[0], "0.") || !strings.Contains(got[2], "showCounts") {
		t.Errorf("got %q", got)
	}
}

func FuzzReader(f *testing.F) {
	f.Add(sample(f))
	f.Add(profile("runtime stub, StubRoutines::sin (9 bytes)", loop))
	f.Fuzz(func(t *testing.T, input string) { read(t, input) })
}

func TestACutRegionIsReported(t *testing.T) {
	whole, err := os.ReadFile(fixture.Path("reports/perfasm-regions.txt"))
	if err != nil {
		t.Fatal(err)
	}
	cut, _, _ := strings.Cut(string(whole), "0x00007f1000005008")
	if got := read(t, cut); len(got) != 3 || !strings.Contains(got[2], "1 perfasm region stops") {
		t.Errorf("got %q", got)
	}
}
