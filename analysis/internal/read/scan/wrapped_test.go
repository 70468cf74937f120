package scan

import (
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestLooksWrapped(t *testing.T) {
	const compiled = "    245   20       4       kiln.Kiln::fire (10 bytes)\n"
	const call = "                              @ 1   kiln.Kiln::bulky (49 bytes)   "
	const load = "[0.060s][info][class,load] java.lang.Exception source: shared objects file"
	for name, c := range map[string]struct {
		text string
		want bool
	}{
		"a cut reason":            {compiled + call + "callee is too\nlarge\n", true},
		"a hard cut":              {compiled + call + "callee is too \nlarge\n", true},
		"a reason on its own":     {compiled + call + "\nfailed to inline: too big\n", true},
		"quoted after wrapping":   {"> " + compiled + "> " + call + "callee is too\n> large\n", true},
		"a cut cause":             {"Skipping kiln/glaze/Matte: super class kiln/glaze/AbstractGlaze is\nexcluded\n", true},
		"run together by fmt":     {strings.Repeat(load+"\n"+load[:len(load)-len(" file")]+"\nfile "+load[:55]+"\nshared objects file "+load[:46]+"\n", 6), true},
		"output after each line":  {compiled + "done\n" + call + "callee is too large\ndone\n", false},
		"output after equal rows": {strings.Repeat(strings.Repeat(load+"\n", 9)+"done\n", 5), false},
		"a map after a load":      {load + "\n{a=1, b=2}\n" + load + "\n", false},
		"wrapped prose":           {"Here is the output that I get, and I wonder why the method is never\ninlined:\n" + compiled, false},
	} {
		file := fixture.Open(t, fixture.Write(t, "out.txt", c.text))
		if _, err := NewText(file); err != nil || file.Wrapped != c.want {
			t.Errorf("%s: wrapped is %v (%v)", name, file.Wrapped, err)
		}
	}
}

func BenchmarkLooksWrapped(b *testing.B) {
	for _, name := range []string{"cases/tiers-jdk25.txt", "code/jdk25-c2.att.txt.gz", "code/mutants/original.txt.gz", "cases/late-jdk25.log"} {
		text, err := NewText(fixture.Open(b, fixture.Path(name)))
		if err != nil {
			b.Fatal(err)
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = text.looksWrapped()
			}
		})
		b.Run(name+"/all of NewText", func(b *testing.B) {
			for b.Loop() {
				_, _ = NewText(text.File)
			}
		})
	}
}
