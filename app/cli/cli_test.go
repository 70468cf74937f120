package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/app/cli"
	"github.com/hotlens/hotlens/testdata/fixture"
)

type result struct {
	status         int
	stdout, stderr string
	window         []string // nil if none was opened
}

// run runs a command line in which a word that starts with "cases/" names a file of testdata.
func run(t *testing.T, stdin string, args ...string) result {
	t.Helper()
	for i, arg := range args {
		if strings.HasPrefix(arg, "cases/") {
			args[i] = fixture.Path(arg)
		}
	}
	var r result
	var stdout, stderr strings.Builder
	r.status = cli.Run(t.Context(), args, cli.Env{
		Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr, Version: "1.2.3",
		OpenWindow: func(inputs []analysis.Input) error {
			r.window = []string{}
			for _, input := range inputs {
				r.window = append(r.window, input.Path)
			}
			return nil
		},
	})
	r.stdout, r.stderr = stdout.String(), stderr.String()
	return r
}

// wantJSON checks that the output has every key of want with the same value. Lists must match in length.
func wantJSON(t *testing.T, r result, want string) {
	t.Helper()
	var got, wanted any
	if err := json.Unmarshal([]byte(r.stdout), &got); err != nil {
		t.Fatalf("%v in %+v", err, r)
	}
	if err := json.Unmarshal([]byte(want), &wanted); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(wanted, keepKeys(got, wanted)); diff != "" {
		t.Error(diff)
	}
}

func keepKeys(value, like any) any {
	switch like := like.(type) {
	case map[string]any:
		object, _ := value.(map[string]any)
		for key := range object {
			if _, ok := like[key]; ok {
				object[key] = keepKeys(object[key], like[key])
			} else {
				delete(object, key)
			}
		}
	case []any:
		list, _ := value.([]any)
		for i := range min(len(list), len(like)) {
			list[i] = keepKeys(list[i], like[i])
		}
	}
	return value
}

func TestWindow(t *testing.T) {
	if r := run(t, ""); r.status != 0 || r.window == nil {
		t.Errorf("without arguments: %+v", r)
	}
	if r := run(t, "", "a.log", "b"); !slices.Equal(r.window, []string{"a.log", "b"}) {
		t.Errorf("with files: %+v", r)
	}
	if r := run(t, "", "--version"); r.stdout != "hotlens 1.2.3\n" || r.window != nil {
		t.Errorf("--version: %+v", r)
	}
}

func TestErrors(t *testing.T) {
	svg := filepath.Join(t.TempDir(), "tree.svg")
	for want, args := range map[string][]string{
		`did you mean "summary"`:   {"summry", "cases/plain.txt"},
		`did you mean "inline"`:    {"inlin", "cases/plain.txt", "--json"},
		"name a file":              {"summary"},
		"unknown flag":             {"inline", "--frob", "cases/plain.txt"},
		"only once":                {"summary", "-", "-"},
		"no compilation with id 7": {"inline", "cases/plain.txt", "--id", "7"},
		"no run 2":                 {"inline", "cases/two-forks.txt", "--run", "2"},
		"standard input: error":    {"inline", "-"},
		".svg or .png":             {"inline", "cases/plain.txt", "-o", "tree.pdf"},
		"light or dark":            {"inline", "cases/plain.txt", "-o", svg, "--theme", "blue"},
		"nothing to draw: a JVMCI": {"inline", "cases/jvmci.log", "-o", svg},
	} {
		if r := run(t, "", args...); r.status != 2 || r.stdout != "" || r.window != nil || !strings.Contains(r.stderr, want) {
			t.Errorf("%v gave %+v, want an error with %q", args, r, want)
		}
	}
}

func TestSummaryJSON(t *testing.T) {
	r := run(t, "", "summary", "--json", "cases/two-forks.txt")
	wantJSON(t, r, `{"files": [{"format": "jit-text"}], "runs": [{"run": 0, "pid": null}, {"run": 1}],
		"counts": {"compilations": 4, "installed": 4, "callSites": 5, "invalidations": 2, "trapsFired": 0,
			"assets": 0, "links": 0, "graphs": 0, "listings": 0}}`)
	wantJSON(t, run(t, "", "summary", "--json", "--run", "1", "cases/two-forks.txt"), `{"runs": [{"run": 1}], "counts": {"callSites": 2}}`)
}

func TestBadFileFailsAfterTheOthersAreReported(t *testing.T) {
	r := run(t, "", "summary", "--json", "missing.log", "cases/lambda-jdk17.log")
	wantJSON(t, r, `{"files": [{"path": "missing.log", "format": "unknown"}, {"format": "logcompilation", "notices": []}], "runs": [{"pid": 23709}]}`)
	if r.status != 2 || !strings.Contains(r.stderr, "missing.log: error: ") {
		t.Errorf("got %+v", r)
	}
}

func TestSummaryText(t *testing.T) {
	r := run(t, "", "summary", "cases/killed-jvm/killed.log")
	for _, want := range []string{"LogCompilation XML", "Run 0: JDK 25.0.3+9-LTS, pid 24464, kiln.Kiln", "  Installed      19\n"} {
		if r.status != 0 || !strings.Contains(r.stdout, want) {
			t.Errorf("no %q in %+v", want, r)
		}
	}
}

func TestInlineJSON(t *testing.T) {
	wantJSON(t, run(t, "", "inline", "--json", "--id", "20", "cases/two-forks.txt"), `{"compilations": [
		{"run": 0, "id": 20, "method": "kiln.Kiln::fire", "descriptor": null, "tier": 4, "osr": false, "uncertain": false, "calls": [
			{"bci": 1, "method": "kiln.Kiln::bulky", "outcome": "inlined", "late": null, "reason": "inline (hot)", "size": 49,
				"decisions": [{"verdict": "accepted", "evidence": {"line": 6}}], "calls": [{"bci": 3, "calls": []}]}]},
		{"run": 1, "calls": [{"outcome": "failed"}]}]}`)
	wantJSON(t, run(t, "", "inline", "--json", "cases/excerpt.txt"), `{"compilations": [
		{"id": null, "method": null, "tier": null, "calls": [{"calls": [{"size": 410}, {"size": null}]}, {}]}]}`)
	wantJSON(t, run(t, "", "inline", "--json", "--method", "LATE::b*h", "cases/late-jdk25.log"), `{"compilations": [{"calls": [
		{"late": false, "calls": [{"method": "kiln.Late$Red::mass", "descriptor": "()I", "outcome": "devirtualized", "late": true}]},
		{"outcome": "intrinsic"}, {}, {}]}]}`)
	wantJSON(t, run(t, "", "inline", "--json", "--method", "coat", "cases/tiers-jdk25.txt"), `{"compilations": [{}, {}, {"calls": [
		{"profile": {"total": 5251, "receiver": "kiln.Kiln$Matte"}}, {"profile": {"receiver": "kiln.Kiln$Gloss"}}]}]}`)
}

func TestPatternWithoutMatch(t *testing.T) {
	r := run(t, "", "inline", "--json", "--method", "bulky", "cases/plain.txt")
	wantJSON(t, r, `{"compilations": []}`)
	if r.status != 0 || !strings.Contains(r.stderr, "no compiled method matches") {
		t.Errorf("got %+v", r)
	}
}

func TestInlineText(t *testing.T) {
	want := `#14 kiln.Kiln::fire (C1, tier 3, 10 bytes)
└─ @1 kiln.Kiln::bulky  49 B  failed  callee is too large

#20 kiln.Kiln::fire (C2, tier 4, 10 bytes)
└─ @1 kiln.Kiln::bulky   49 B  inlined  inline (hot)
   └─ @3 kiln.Kiln::mix   6 B  inlined  inline (hot)
`
	if diff := cmp.Diff(want, run(t, "", "inline", "cases/plain.txt").stdout); diff != "" {
		t.Error(diff)
	}
}

func TestNamesCannotControlTheTerminal(t *testing.T) {
	const log = `@ 9   A::x\u001b[2J\u009b\u202e\u000ay (22 bytes)   inline (hot)` + "\n"
	for _, args := range [][]string{{"inline", "-"}, {"inline", "--json", "-"}} {
		r := run(t, log, args...)
		if strings.ContainsAny(r.stdout+r.stderr, "\x1b\u009b\u202e") || !strings.Contains(r.stdout, `A::x\u001b[2J\u009b\u202e\`) {
			t.Errorf("%v gave %q", args, r.stdout)
		}
	}
}

func TestPicture(t *testing.T) {
	for name, want := range map[string]string{"tree.svg": "Gloss", "tree.PNG": "\x89PNG"} {
		path := filepath.Join(t.TempDir(), name)
		r := run(t, "", "inline", "cases/xlog-jdk17.txt", "--method", "coat", "-o", path, "--theme", "dark")
		picture, err := os.ReadFile(path)
		if err != nil || r.status != 0 || !strings.Contains(r.stderr, "drawing #19 ") || !strings.Contains(string(picture), want) {
			t.Errorf("%s: %v, %+v", name, err, r)
		}
	}
}

func TestPictureNeverReplacesAnInput(t *testing.T) {
	const log = "@ 9   A::f (22 bytes)   inline (hot)\n"
	path := fixture.Write(t, "log.svg", log)
	r := run(t, "", "inline", path, "-o", path)
	if text, _ := os.ReadFile(path); r.status != 2 || string(text) != log {
		t.Errorf("got %+v, and the input is now %.40q", r, text)
	}
}

func TestSizesAreWordedAsInTheWindow(t *testing.T) {
	line := "     31    1       3       java.lang.Object::<init> (1 bytes)\n"
	if r := run(t, line+strings.Repeat("\n", 5000-len(line)), "summary", "-"); !strings.Contains(r.stdout, " 5,000 B") {
		t.Errorf("%+v", r)
	}
}
