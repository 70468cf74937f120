package cli_test

import (
	"encoding/json"
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
)

// FuzzCommands takes a damaged log past its reader: through runs, findings, comparisons and figures.
func FuzzCommands(f *testing.F) {
	seeds := []string{
		"cases/aot-one-step/train.log", "cases/decimal-comma.log", "cases/excerpt.txt", "cases/fragment.log", "cases/graph-cut.xml",
		"cases/interleaved.log", "cases/jvmci.log", "cases/late-jdk25.txt", "cases/machcode-a.txt", "cases/masm-crlf.txt",
		"cases/opto-mailed.txt", "cases/skip-chain.log", "cases/tiers-jdk25.txt", "cases/trap-storm.log", "cases/two-forks.txt",
		"cases/two-maps.map", "cases/xlog-jdk17.txt", "dependency/all.txt", "dependency/load.log", "aot/load.log",
		"jfr/async-profiler/stacks.collapsed", "jfr/jdk25/killed.jfr.gz", "graal/level1/price.bgv.gz",
	}
	for i, name := range seeds {
		file := fixture.Open(f, fixture.Path(name)) // unpacked, so that a mutation reaches the reader
		text, err := io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text), uint8(i))
	}
	picture := filepath.Join(f.TempDir(), "picture.svg")
	f.Fuzz(func(t *testing.T, text string, seed uint8) {
		other := fixture.Path(seeds[int(seed)%len(seeds)])
		check := func(args ...string) result {
			r := run(t, text, args...)
			if strings.Contains(r.stdout+r.stderr, "is a bug") || strings.Contains(r.stdout+r.stderr, "\x1b") {
				t.Fatalf("%q: %+v", args, r)
			}
			return r
		}
		for _, args := range [][]string{
			{"summary", "-", other}, {"inline", "-"}, {"life", "-"}, {"findings", "-"}, {"diff", other, "-"},
			{"aot", "links", "-"}, {"aot", "why", "-", "--class", "kiln.Oven"}, {"graph", "find", "-", "--name", "*"},
			{"profile", "-", other}, {"profile", "-", "--alloc"}, {"code", "show", "-"}, {"code", "loops", "-"}, {"code", "compare", other, "-"},
		} {
			if check(args...).stdout == "" {
				continue
			}
			if r := check(append(args, "--json")...); r.stdout != "" && !json.Valid([]byte(r.stdout)) {
				t.Fatalf("%q: %+v", args, r)
			}
		}
		for _, args := range [][]string{{"inline", "-"}, {"life", "-"}, {"life", "-", "--method", "*"}, {"aot", "list", "-"}, {"profile", "-"}} {
			if check(append(args, "-o", picture)...).status != 0 {
				continue
			}
			if svg, err := os.ReadFile(picture); err != nil || xml.Unmarshal(svg, new(struct{})) != nil {
				t.Fatalf("%q drew %s: %v", args, svg, err)
			}
		}
	})
}
