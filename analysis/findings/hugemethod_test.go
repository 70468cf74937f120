package findings_test

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/testdata/planted"
)

func TestHugeMethodProof(t *testing.T) {
	prove(t, proof{
		program: "Huge", kind: findings.HugeMethod, title: "Huge::settle is too large to be compiled: 8,492 bytes",
		says: []string{"found a call of it hot"}, try: []string{"-XX:-DontCompileHugeMethods"},
	})
}

func libraryOf(t *testing.T, files ...string) *classes.Library {
	t.Helper()
	store := new(classes.Store)
	t.Cleanup(func() { _ = store.Close() })
	for _, file := range files {
		if err := store.Add(file); err != nil {
			t.Fatal(err)
		}
	}
	return classes.NewLibrary(store)
}

func TestHugeMethodInLogAndClassFile(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		program := jdk.Compile(t, "Huge")
		class := filepath.Join(program.Classes, "Huge.class")
		opts := findings.Options{Library: libraryOf(t, class)}
		for _, flags := range [][]string{planted.Logged, {"-XX:+UnlockDiagnosticVMOptions", "-XX:+PrintCompilation", "-XX:+PrintInlining"}} {
			run := program.Run(t, append([]string{"-Xbatch"}, flags...))
			found := findings.Check(run, opts).Findings
			if len(titles(t, found)) != 1 || found[0].Severity != findings.Serious || found[0].Evidence[1].ClassFile != class {
				t.Errorf("%q give %+v", flags, found)
			}
			if found := findings.Check(run, findings.Options{Library: opts.Library, To: time.Nanosecond}).Findings; len(found) > 0 {
				t.Errorf("before any code, %q give %+v", flags, found)
			}
		}
		// Without C1, JDK 17 to 25 compile it.
		run := program.Run(t, append([]string{"-Xbatch", "-XX:-TieredCompilation"}, planted.Logged...))
		if found := findings.Check(run, opts).Findings; jdk.Feature <= 25 && len(found) > 0 {
			t.Errorf("without tiers: %q", titles(t, found))
		}
	})
}

func TestHugeMethodInText(t *testing.T) {
	const caller = "    210   14    b  4       kiln.Kiln::fire (10 bytes)\n                              @ 1   kiln.Kiln::vast "
	for lines, want := range map[string]string{
		caller + "(8001 bytes)   hot method too big\n": "serious",
		caller + "(8001 bytes)   too big\n":            "minor",
		caller + "(8001 bytes)   virtual call\n":       "minor",
		caller + "(8000 bytes)   hot method too big\n": "",
		caller + "(8001 bytes)   hot method too big\n    220   15    b  3       kiln.Kiln::other (9000 bytes)\n": "",
	} {
		got := ""
		for _, f := range findings.Find(load(t, text(lines))) {
			if f.Kind == findings.HugeMethod {
				got += f.Severity.String()
			}
		}
		if got != want {
			t.Errorf("got %q, want %q for\n%s", got, want, lines)
		}
	}
}

// classWith returns a class file of T with one method, whose code is nops and then some last instructions.
func classWith(method string, size int, last string) string {
	u2 := func(n int) string { return string(binary.BigEndian.AppendUint16(nil, uint16(n))) }
	utf8 := func(s string) string { return "\x01" + u2(len(s)) + s }
	code := u2(0) + u2(0) + u2(0) + u2(size) + strings.Repeat("\x00", size-len(last)) + last + u2(0) + u2(0)
	return "\xca\xfe\xba\xbe" + u2(0) + u2(52) + u2(6) + utf8("T") + "\x07" + u2(1) + utf8(method) + utf8("()V") + utf8("Code") +
		u2(1) + u2(2) + u2(0) + u2(0) + u2(0) + u2(1) + u2(8) + u2(3) + u2(4) + u2(1) + u2(5) + u2(0) + u2(len(code)) + code + u2(0)
}

func TestHugeMethodInClassFile(t *testing.T) {
	const returns, loops = "\xb1", "\xa7\xff\xf0"
	for _, c := range []struct {
		name, class, says string
		unread            bool
	}{
		{name: "at the limit", class: classWith("m", 8000, returns)},
		{name: "over it", class: classWith("m", 8001, returns), says: "can't show whether it is hot"},
		{name: "initializer", class: classWith("<clinit>", 9000, returns)},
		{name: "initializer with a loop", class: classWith("<clinit>", 9000, loops), says: "has a loop"},
		{name: "cut", class: classWith("m", 9000, returns)[:8500], unread: true},
		{name: "bad opcode", class: classWith("m", 9000, "\xff"), unread: true},
	} {
		first, second := fixture.Write(t, "T.class", c.class), fixture.Write(t, "T.class", c.class)
		opts := findings.Options{Library: libraryOf(t, first, second)}
		findings.Check(nil, opts)
		if err := os.Remove(first); err != nil { // it must not be read again
			t.Fatal(err)
		}
		got := findings.Check(nil, opts)
		if slices.Contains(got.Checked, findings.HugeMethod) == c.unread || strings.Contains(got.Unchecked, "2 of 2") != c.unread {
			t.Errorf("%s: checked %q, and not %q", c.name, got.Checked, got.Unchecked)
		}
		if c.says == "" {
			if len(got.Findings) > 0 || got.Verdict != findings.Unknown {
				t.Errorf("%s: %+v", c.name, got)
			}
		} else if f := got.Findings; len(f) != 1 || len(f[0].Evidence) != 2 || f[0].Severity != findings.Minor || !strings.Contains(f[0].Advice, c.says) {
			t.Errorf("%s: %+v", c.name, got)
		}
	}
}
