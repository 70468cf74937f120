package app

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/testdata/planted"
)

var (
	// tutorialStep matches a command, and what the page shows of its output.
	tutorialStep = regexp.MustCompile("(?s)```console\n\\$ (.*?)\n(.*?)```")
	// timedLine matches a cut, and the lines whose words depend on timing: the verdict, the times, and compiled methods' rows.
	timedLine = regexp.MustCompile(`(?m)^(…|Faster: .*|(before|after) +median .*|.*% +t\d .*)$`)
	// A number can depend on timing, unless it is a rank, a size or the program's result.
	anyNumber   = regexp.MustCompile(`^1\. |[\d,]+ bytes|\d+ of \d+ payments|\d([\d,.]*\d)?`)
	timedNumber = regexp.MustCompile(`^[\d,.]+$`)
)

func TestTheTutorialHolds(t *testing.T) {
	steps := tutorialStep.FindAllStringSubmatch(strings.ReplaceAll(readText(t, "../docs/tutorial.md"), "\r", ""), -1)
	if len(steps) != 6 {
		t.Fatalf("the page has %d commands", len(steps))
	}
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		t.Parallel()
		dir := filepath.Dir(fixture.Write(t, "Fraud.java", readText(t, fixture.Path("programs/Fraud.java"))))
		for _, step := range steps {
			output, shown := runStep(t, jdk, dir, strings.Fields(step[1])), step[2]
			if strings.Contains(shown, "[not-optimized") && strings.Contains(output, "[huge-method") {
				// On a fast machine, the program ends before a method's second of warm-up does.
				shown = "1. Model::score is too large to be compiled\n…\nTry: -XX:-DontCompileHugeMethods"
			}
			for _, passage := range timedLine.Split(shown, -1) {
				if !withAnyTimes(passage).MatchString(oneLine(output)) {
					t.Errorf("%s doesn't print\n%s\nbut\n%s", step[1], passage, output)
				}
			}
		}
		if !strings.Contains(readText(t, filepath.Join(dir, "report.html")), "-XX:-DontCompileHugeMethods") {
			t.Error("the report lacks the flag to try")
		}
	})
}

func runStep(t *testing.T, jdk planted.JDK, dir string, args []string) string {
	for i, arg := range args {
		if arg == "java" || arg == "javac" {
			args[i] = filepath.Join(jdk.Bin, arg)
		}
	}
	if args[0] == "hotlens" {
		args[0], _ = os.Executable()
	}
	if args[1] == "try" {
		args = slices.Insert(args, 2, "--runs", "2") // enough for all but the verdict
	}
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), args[0], args[1:]...)
	command.Dir, command.Stderr = dir, &stderr
	command.Env = append(os.Environ(), programVariable+"=1", metadataVariable+"="+fixture.Path("../FyneApp.toml"))
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%s", args, err, &stderr)
	}
	return string(output)
}

// withAnyTimes returns a pattern for a passage on one line, in which what depends on timing can be anything.
func withAnyTimes(passage string) *regexp.Regexp {
	// With no profile, severity goes by the counts at the moment of a compilation, and other findings can be fixed by chance.
	loose := strings.NewReplacer("\x00", `[\d,.]+`, "serious huge-method", `\w+ huge-method`, "Fixed ", "Fixed .*")
	passage = anyNumber.ReplaceAllStringFunc(oneLine(passage), func(n string) string { return timedNumber.ReplaceAllString(n, "\x00") })
	return regexp.MustCompile(loose.Replace(regexp.QuoteMeta(passage)))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
