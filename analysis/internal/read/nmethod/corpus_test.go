package nmethod_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestDecodingMatchesHsdis(t *testing.T) {
	compareTwins(t, fixture.Path("code/jdk25-c2.machcode.txt.gz"), fixture.Path("code/jdk25-c2.att.txt.gz"))
}

func TestCorpusDecodingMatchesHsdis(t *testing.T) {
	for _, twin := range []string{
		"jdk17-c1.att", "jdk17-c2.att", "jdk21-c1.att", "jdk21-c2.att", "jdk25-c1.att", "jdk25-c1.intel",
		"jdk25-c2.intel", "jdk27-c1.att", "jdk27-c2.att",
	} {
		t.Run(twin, func(t *testing.T) {
			name, _, _ := strings.Cut(twin, ".")
			dir := fixture.Corpus(t, "code/listings")
			compareTwins(t, filepath.Join(dir, name+".machcode.txt.gz"), filepath.Join(dir, twin+".txt.gz"))
		})
	}
}

var fillerOrAddress = regexp.MustCompile(`0x[0-9a-f]+|^other|^no_reloc`)

func compareTwins(t *testing.T, machCode, hsdis string) {
	ours, theirs := readCodes(t, machCode), readCodes(t, hsdis)
	if len(ours) == 0 || len(ours) != len(theirs) {
		t.Fatalf("%d listings of MachCode and %d of hsdis", len(ours), len(theirs))
	}
	for i, code := range ours {
		twin := theirs[i]
		if len(code.Instructions) != len(twin.Instructions) || !slices.Equal(code.Constants, twin.Constants) {
			t.Fatalf("%v has %d instructions, and its twin %d", code.Listing.Method, len(code.Instructions), len(twin.Instructions))
		}
		for j := range code.Instructions {
			if difference := differ(twin, &code.Instructions[j], &twin.Instructions[j]); difference != "" {
				t.Errorf("%v %#x %s: %s", code.Listing.Method, code.Instructions[j].Address, code.Instructions[j].Text, difference)
			}
		}
	}
}

// differ compares an instruction with its twin, allowing for what MachCode's groups lose.
func differ(twin *asm.Code, got, want *asm.Instruction) string {
	shape := func(in *asm.Instruction) string {
		target := in.TargetAddress
		if target < twin.Start || target >= twin.End {
			target = min(target, 1) // a stub can lie elsewhere in another run
		}
		return fmt.Sprintf("at %#x+%d flow %d to %#x=%d in %v", in.Address, in.Size, in.Flow, target, in.Target, in.Section)
	}
	plain := func(relocations []string) string {
		// The JVM bridges a long stretch without relocations by a filler, which is about no instruction.
		return strings.TrimLeft(fillerOrAddress.ReplaceAllString(strings.Join(relocations, "|"), ""), "|")
	}
	switch {
	case got.Undecoded || shape(got) != shape(want):
		return fmt.Sprintf("%s, want %s", shape(got), shape(want))
	case !strings.HasPrefix(plain(want.Relocations), plain(got.Relocations)),
		got.Relocations == nil && plain(want.Relocations) != "" && !sharesGroup(twin, want):
		return fmt.Sprintf("relocations %q, want %q", got.Relocations, want.Relocations)
	case (got.Scope != nil || want.Flow == asm.Call) && (got.Bytecode != want.Bytecode || !slices.Equal(got.Scope, want.Scope)):
		return fmt.Sprintf("scope %s %v, want %s %v", got.Bytecode, got.Scope, want.Bytecode, want.Scope)
	case got.OnFault != want.OnFault && (got.OnFault != asm.Unknown || got.Address%groupSize == 0):
		return fmt.Sprintf("fault goes to %d, want %d", got.OnFault, want.OnFault)
	}
	return ""
}

// sharesGroup reports whether an earlier relocation hides an instruction's own.
func sharesGroup(code *asm.Code, in *asm.Instruction) bool {
	return slices.ContainsFunc(code.Instructions, func(other asm.Instruction) bool {
		return other.Relocations != nil && other.Address < in.Address && other.Address/groupSize == in.Address/groupSize
	})
}

// Each file's name says which JDK, CPU and syntax it is from.
func TestCorpusListingsAreWhole(t *testing.T) {
	paths, _ := filepath.Glob(fixture.Corpus(t, "code/*/*.gz"))
	mutants, _ := filepath.Glob(fixture.Corpus(t, "code/mutants/machcode/*/*.gz"))
	for _, path := range append(paths, mutants...) {
		name := filepath.Base(path)
		if strings.Contains(name, "opto") || strings.Contains(name, "nohsdis") {
			continue
		}
		jdk, syntax := 25, asm.Intel
		if digits := regexp.MustCompile(`^(?:jdk|debug)(\d+)`).FindStringSubmatch(name); digits != nil {
			_, _ = fmt.Sscan(digits[1], &jdk)
		}
		if strings.Contains(name, "aarch64") {
			syntax = asm.AArch64
		} else if strings.Contains(name, ".att.") || strings.Contains(name, ".fcml.") {
			syntax = asm.ATT
		}
		codes := readCodes(t, path)
		if want := strings.Count(contentOf(t, path), "Compiled method ("); len(codes) != want {
			t.Errorf("%s: %d listings, want %d", name, len(codes), want)
		}
		for _, code := range codes {
			checkWhole(t, code, syntax, jdk)
		}
	}
}

func checkWhole(t *testing.T, code *asm.Code, syntax asm.Syntax, jdk int) {
	t.Helper()
	l := code.Listing
	if code.Cut || code.Syntax != syntax || !l.Version.Allows(jdk) || l.Version.Stated || l.Method == nil || l.ID <= 0 {
		t.Errorf("%v: %v, id %d, cut %t, syntax %d, %v", l.At, l.Method, l.ID, code.Cut, code.Syntax, l.Version)
	}
	unknown := 0
	for _, in := range code.Instructions {
		if in.Undecoded && in.Section != asm.Stubs && slices.Max(append(in.Bytes, 1)) > 1 {
			unknown++
		}
		inside := in.TargetAddress >= code.Start && in.TargetAddress < code.End
		if inside && in.Target == asm.Unknown && (in.Flow == asm.Branch || in.Flow == asm.Jump) {
			t.Errorf("%v: %s leads into an instruction", in.At, in.Text)
		}
	}
	// The decoder doesn't know SVE.
	if unknown > 0 && syntax != asm.AArch64 || unknown > len(code.Instructions)/10 {
		t.Errorf("%v: %d of %d instructions are undecoded", l.At, unknown, len(code.Instructions))
	}
}

func TestLogReadsAsItsConsoleText(t *testing.T) {
	for _, name := range []string{"debug26-c2.both.log.gz", "jdk25-tiered.machcode.log.gz"} {
		path := fixture.Corpus(t, "code/listings/"+name)
		console, _, _ := strings.Cut(contentOf(t, path), "</tty>")
		console = regexp.MustCompile(`(?m)^<.*\n`).ReplaceAllString(console, "")
		console = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&apos;", "'", "&quot;", `"`, "&amp;", "&").Replace(console)
		if got, want := describe(readCodes(t, path)), describe(readText(t, console)); got != want || got == "" {
			t.Errorf("%s reads differently from its console text", name)
		}
	}
}
