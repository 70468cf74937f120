package cli_test

import (
	"fmt"
	"html"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
)

// writeReport returns the path and the text of a report on some files.
func writeReport(t *testing.T, args ...string) (path, page string, r result) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "report.html")
	r = run(t, "", append([]string{"report", "-o", path}, args...)...)
	text, err := os.ReadFile(path)
	if err != nil || r.status != 0 || r.stdout != "" {
		t.Fatalf("%v, %+v", err, r)
	}
	return path, string(text), r
}

func wantTexts(t *testing.T, page string, texts ...string) {
	t.Helper()
	page = html.UnescapeString(regexp.MustCompile(`</?span[^>]*>`).ReplaceAllString(page, ""))
	for _, text := range texts {
		if !strings.Contains(page, text) {
			t.Errorf("the page lacks %q", text)
		}
	}
}

func TestGoldenReport(t *testing.T) {
	_, page, _ := writeReport(t, fixture.Path("../"+demoLog), "cases/skip-chain.log")
	// The figures have golden files of their own.
	wantGolden(t, "report.html", regexp.MustCompile(`(?s)<svg.*?<text[^>]*>(.*?)</text>.*?</svg>`).ReplaceAllString(page, "$1"))
}

func TestReportQuotesEachLineThatFindingsCites(t *testing.T) {
	for _, path := range []string{"../" + demoLog, "cases/trap-storm.log", "crash/compiled-17.log.gz", "../analysis/findings/testdata/full-cache.log"} {
		path = fixture.Path(path)
		lines := strings.Split(readText(t, path), "\n")
		_, page, _ := writeReport(t, path, "--all")
		rows := readCSV(t, run(t, "", "findings", path, "--all", "--csv"))
		if figures := strings.Count(page, "<svg"); len(rows) == 0 || figures < len(rows) {
			t.Errorf("%s: %d figures for %d findings", path, figures, len(rows))
		}
		for _, row := range rows {
			var n int
			_, _ = fmt.Sscan(row["evidence.line"], &n)
			wantTexts(t, page, row["title"], strings.TrimPrefix(row["try"], "'"), fmt.Sprintf("%s:%d", filepath.Base(path), n), strings.TrimSpace(lines[n-1])+"</pre>")
		}
	}
}

const hostile = `"><script>document.title='x'</script><img src=x onerror=alert(1)></svg></pre>`

// hostileLog writes a log with markup in its method names, flags, lines and file name, and with secrets.
func hostileLog(t *testing.T) string {
	t.Helper()
	log := readText(t, fixture.Path("../"+demoLog))
	inXML := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "'", "&apos;", `"`, "&quot;").Replace(hostile)
	name := strings.ReplaceAll(inXML, " ", "_") + "\u202e" + strings.Repeat("long", 60)
	return fixture.Write(t, "&lt;b onclick='x'#.log", strings.NewReplacer(
		"flipFlop", "flip"+name, "huge", "huge"+name,
		"<args>\n", "<args>\n-Dpassword=hunter2 too -XX:ErrorFile=/home/alice/err.log -XX:Flags="+inXML+" ",
		"<command>\nJitDemo", "<command>\n/home/alice/app.jar --token hunter2",
		"<uncommon_trap thread=", "<uncommon_trap line='java -cp /home/alice/app.jar -Dkey=two hunter2' thread=",
	).Replace(log))
}

func TestReportKeepsSecretsAndFolders(t *testing.T) {
	log := hostileLog(t)
	_, page, _ := writeReport(t, log)
	for _, private := range []string{"hunter2", "alice", filepath.Dir(log), "\u202e", "<script", "<img"} {
		if strings.Contains(page, private) {
			t.Errorf("the page holds %q", private)
		}
	}
	wantTexts(t, page, "-Dpassword=<omitted> -XX:ErrorFile=…/err.log", "java -cp …/app.jar -Dkey=<omitted></pre>", filepath.Base(log))
}

// deoptLoops returns a log in which so many methods each lose their code again and again.
func deoptLoops(methods int, name string) string {
	var log strings.Builder
	for id := range 4 * methods {
		line := fmt.Sprintf("%7d %4d       4       kiln.Kiln::%s%d (10 bytes)", 100+id, id+1, name, id/4)
		log.WriteString(line + "\n" + line + "   made not entrant: uncommon trap\n")
	}
	return log.String()
}

func TestReportStaysSmallAndSaysWhatItLeftOut(t *testing.T) {
	for name, c := range map[string]struct{ log, want string }{
		"many findings": {deoptLoops(550, "fire"), "leaves out the 50 lowest-ranked findings"},
		"long names":    {deoptLoops(200, strings.Repeat("&", 1500)), "lowest-ranked findings"},
		"many runs":     {strings.Repeat("# Fork: 1 of 1\n"+deoptLoops(2, "fire"), 120), "leaves out the details of the 70 least troubled runs"},
	} {
		t.Run(name, func(t *testing.T) {
			_, page, r := writeReport(t, fixture.Write(t, "jit.txt", c.log), "--all")
			if wantTexts(t, page, c.want, "lost its optimized code"); len(page) >= 5_000_000 || !strings.Contains(r.stderr, c.want) {
				t.Errorf("%d bytes, and %s", len(page), r.stderr)
			}
		})
	}
}

func TestReportOnACrashDrawsTheCodeAndNoHistory(t *testing.T) {
	_, page, _ := writeReport(t, fixture.Path("crash/compiled-17.log.gz"))
	if wantTexts(t, page, "<svg", "dword ptr"); strings.Contains(page, "not invalidated") {
		t.Error("the page claims what a crash file can't show")
	}
}

func TestReportOnAProfileHasItsFlameGraphAndHotCalls(t *testing.T) {
	_, page, _ := writeReport(t, "../../testdata/jfr/jdk25/profile.jfr.gz", "../../testdata/jfr/jdk25/jit.log.gz")
	wantTexts(t, page, "Where the time goes", "call from C2", "Hot methods", "ProfileDemo::fold (line 73)")
}

func TestReportSaysWhatNarrowsItAndWhatWentUnchecked(t *testing.T) {
	_, page, _ := writeReport(t, "cases/trap-storm.log", "--own", "--from", "900")
	wantTexts(t, page, "only in the program's own code, and from 900 s", "none in the code or time that was asked for")
	_, page, _ = writeReport(t, "cases/plain.txt")
	wantTexts(t, page, "Unknown: no findings", "no call counts")
}

func TestReportOnOneRunNamesNoOther(t *testing.T) {
	_, page, _ := writeReport(t, "cases/plain.txt", "cases/trap-storm.log", "--run", "1")
	if wantTexts(t, page, "trap-storm.log"); strings.Contains(page, "plain.txt") {
		t.Error("the page names the other run's file")
	}
}

func TestReportAmongTheLogsIsNoLog(t *testing.T) {
	folder := filepath.Dir(fixture.Write(t, "jit.txt", readText(t, fixture.Path("../analysis/findings/testdata/knot.txt"))))
	for range 2 {
		if r := run(t, "", "report", folder, "-o", filepath.Join(folder, "report.html")); r.status != 0 {
			t.Fatalf("%+v", r)
		}
	}
	if runs := readCSV(t, run(t, "", "summary", folder, "--csv")); len(runs) != 1 || strings.Contains(runs[0]["files"], "report.html") {
		t.Errorf("the folder holds %q", runs)
	}
}

func TestFailedReportLeavesThePathAlone(t *testing.T) {
	log := readText(t, fixture.Path("cases/plain.txt"))
	old := fixture.Write(t, "old.html", log)
	for want, args := range map[string][]string{
		"one of the inputs":    {old, "-o", old},
		"nothing to report on": {fixture.Write(t, "empty.log", ""), "-o", old},
		"there is no run 3":    {"cases/plain.txt", "--run", "3", "-o", old},
		"--to must be later":   {"cases/plain.txt", "--from", "2", "--to", "1", "-o", old},
		"cannot write":         {"cases/plain.txt", "-o", filepath.Join(old, "new.html")},
		"ends in .html":        {"cases/plain.txt", "-o", old + ".pdf"},
		"-o NAME.html":         {"cases/plain.txt"},
	} {
		r := run(t, "", append([]string{"report"}, args...)...)
		if files, _ := os.ReadDir(filepath.Dir(old)); r.status != 2 || !strings.Contains(r.stderr, want) || readText(t, old) != log || len(files) != 1 {
			t.Errorf("want %q, got %+v and the files %v", want, r, files)
		}
	}
}

// readText returns a file's text, decompressed.
func readText(t *testing.T, path string) string {
	t.Helper()
	file := fixture.Open(t, path)
	text, err := io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
