package opto

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// patterns count in the raw text what tally counts in the code.
var patterns = map[string]*regexp.Regexp{
	"listings": regexp.MustCompile(`OptoAssembly for Compile_id`),
	"osr":      regexp.MustCompile(`call_leaf,runtime  OSR_migration_end`),
	"blocks":   regexp.MustCompile(`(?m)^[0-9a-f]+ +B\d+: #`),
	"traps":    regexp.MustCompile(`(?m)^[0-9a-f]+ +call,static  wrapper for: uncommon_trap`),
	"branches": regexp.MustCompile(`(?m)^[0-9a-f]+ +j.* P=[\d.]+ C=`),
	"jumps":    regexp.MustCompile(`(?m)^[0-9a-f]+ +jmp(,s)? +B\d+`),
	"faults":   regexp.MustCompile(`(?m)^[0-9a-f]+ +NullCheck`),
	"frames":   regexp.MustCompile(`  # \S+ @ bci:`),
	"switches": regexp.MustCompile(`(?m)^\tjmp +\[`),
}

func tally(r result) map[string]int {
	counts := map[string]int{}
	count := func(what string, holds bool) {
		if holds {
			counts[what]++
		}
	}
	for i, code := range r.codes {
		l := r.listings[i]
		count("listings", !code.Cut && l.ID > 0 && l.Method != nil && l.Method.Descriptor != "")
		count("osr", l.OSR)
		for _, block := range code.Blocks {
			count("blocks", block.Name[0] == 'B' && block.Frequency != asm.Unknown)
		}
		for _, trap := range code.Traps {
			count("traps", trap.Reason != "" && trap.Action != "" && len(trap.Scope) > 0)
		}
		for _, in := range code.Instructions {
			count("branches", in.Flow == asm.Branch && in.Target != asm.Unknown && in.Probability != asm.Unknown)
			count("jumps", in.Flow == asm.Jump && in.Target != asm.Unknown)
			count("faults", in.OnFault != asm.Unknown)
			count("switches", in.Flow == asm.Switch)
			counts["frames"] += len(in.Scope)
		}
	}
	return counts
}

func checkCounts(t *testing.T, path string) {
	t.Helper()
	r, content := read(t, textOf(t, path)), contentOf(t, path)
	check(t, "notices", len(r.notices), 0)
	counts := tally(r)
	for what, pattern := range patterns {
		check(t, path+": "+what, counts[what], len(pattern.FindAllStringIndex(content, -1)))
	}
}

func TestCounts(t *testing.T) { checkCounts(t, fixture.Path(complete)) }

func TestCorpusCounts(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(fixture.Corpus(t, "code/mutants/opto"), "*", "*.gz"))
	check(t, "mutants found", err == nil && len(paths) > 0, true)
	for _, name := range []string{
		"code/listings/debug26-c2.opto.txt.gz", "code/listings/debug26-c2.both.txt.gz", "code/listings/debug26-c2.both.log.gz",
		"graph/together.txt.gz", "graph/together.log.gz",
	} {
		paths = append(paths, fixture.Corpus(t, name))
	}
	for _, path := range paths {
		checkCounts(t, path)
	}
}
