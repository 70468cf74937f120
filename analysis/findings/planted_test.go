package findings_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/testdata/planted"
)

// proof is a program of testdata/planted, and the finding that it must give.
type proof struct {
	program string
	// flags are the JVM's, besides those that write the log. Without any, it runs with -Xbatch.
	flags []string
	args  []string
	// sampled records a profile too, and withClasses opens the program's class files.
	sampled, withClasses bool

	kind findings.Kind
	// title is a part of the finding's title, which tells it from others of its kind.
	title string
	// says and omits are parts that the advice must have, and must not.
	says, omits []string
	// try is the finding's flags. With them, the finding must be gone.
	try []string

	// twinFlags and twinArgs take the place of flags and args, where set, in a run that lacks the problem and
	// must give no finding at all or, if sampled, none of the kind. If both are nil, the twin has the argument "twin".
	twinFlags, twinArgs []string
}

// prove checks a proof on each JDK.
func prove(t *testing.T, p proof) {
	t.Helper()
	planted.OnEachJDK(t, p.check)
}

func (p proof) check(t *testing.T, jdk planted.JDK) {
	program := jdk.Compile(t, p.program)
	if p.flags == nil {
		p.flags = []string{"-Xbatch"}
	}
	opts, recording := findings.Options{All: true}, planted.Logged
	if p.sampled {
		recording = program.Sampled()
	}
	if p.withClasses {
		files, _ := filepath.Glob(filepath.Join(program.Classes, "*.class"))
		opts.Library = libraryOf(t, files...)
	}
	find := func(flags, args []string) []findings.Finding {
		return findings.Check(program.Run(t, slices.Concat(recording, flags), args...), opts).Findings
	}
	isPlanted := func(f findings.Finding) bool { return f.Kind == p.kind && strings.Contains(f.Title, p.title) }

	found := find(p.flags, p.args)
	all := titles(t, found)
	i := slices.IndexFunc(found, isPlanted)
	if i < 0 {
		t.Fatalf("no %s has %q among %q", p.kind, p.title, all)
	}
	f := found[i]
	for _, part := range slices.Concat(p.says, p.omits) {
		if want := slices.Contains(p.says, part); strings.Contains(f.Advice, part) != want {
			t.Errorf("%q is in the advice: want %t\n%s", part, want, f.Advice)
		}
	}
	if !slices.Equal(f.Try, p.try) {
		t.Errorf("try is %q, want %q", f.Try, p.try)
	}

	if len(f.Try) > 0 {
		// The same problem could come back under another title or kind.
		remains := func(g findings.Finding) bool {
			return isPlanted(g) || f.Method != nil && g.Method != nil && g.Method.String() == f.Method.String()
		}
		if after := find(slices.Concat(p.flags, f.Try), p.args); slices.ContainsFunc(after, remains) {
			t.Errorf("with %q there is still %q", f.Try, titles(t, after))
		}
	}

	switch {
	case p.twinFlags == nil && p.twinArgs == nil:
		p.args = []string{"twin"}
	case p.twinArgs != nil:
		p.args = p.twinArgs
	}
	if p.twinFlags != nil {
		p.flags = p.twinFlags
	}
	twin := slices.DeleteFunc(find(p.flags, p.args), func(f findings.Finding) bool { return p.sampled && f.Kind != p.kind })
	if len(twin) > 0 {
		t.Errorf("the twin gives %q", titles(t, twin))
	}
}
