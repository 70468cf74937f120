package record

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestLauncherSyntax(t *testing.T) {
	t.Setenv(lastOptions, "")
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	manifest, _ := archive.Create("META-INF/MANIFEST.MF")
	_, _ = io.WriteString(manifest, "Main-Class: org.springframework.boot.loader.JarLauncher\r\nStart-Class: com.sh\r\n op.App\r\n")
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	dir := writeFiles(t, map[string]string{"boot.jar": jar.String(), "args": "-ea # no.Main\n-cp 'a b' app.Main first", "options": "-ea", "log": "-XX:LogFile=x"})
	for args, want := range map[string]string{
		"-ea -jar boot.jar x":         "print,com.shop.*::* -ea -Dflag -jar boot.jar x",
		"-jar -Xmx1g boot.jar -ea":    "print,com.shop.*::* -jar -Xmx1g -Dflag boot.jar -ea",
		"-jar -XX:LogFile=x boot.jar": "would undo",
		"@log app.Main":               "would undo",
		"app.Main @log":               "-Dflag app.Main @log",
		"@options @args input.txt":    "print,app.*::* @options -ea -cp a b -Dflag app.Main first input.txt",
		"-p . -m mod/app.Main x":      "print,app.*::* -p . -Dflag -m mod/app.Main x",
	} {
		plan, err := NewPlan(JVM{Feature: 11}, strings.Fields(args), Options{Presets: []Preset{Code}, WorkDir: dir, Flags: []string{"-Dflag"}})
		got := fmt.Sprint(err)
		if err == nil {
			got = strings.Join(plan.program.Command, " ")
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: %s, want %s", args, got, want)
		}
	}
	for _, flag := range []string{"-XX:LogFile=x", "-XX:-LogCompilation", "other.Main", "@args", "-cp", "-jar", "--add-opens"} {
		if _, err := NewPlan(JVM{Feature: 25}, []string{"Main"}, Options{Presets: []Preset{JIT}, WorkDir: dir, Flags: []string{flag}}); err == nil {
			t.Errorf("%s was accepted as a flag", flag)
		}
	}
}

// testArgumentFile holds our reading of a file against the launcher's.
func (g guest) testArgumentFile(t *testing.T) {
	const text = "Guest print\r\n a\\b \"c\\td\\\\\" 'e \"f'g \"\" # no\n\"h \\\n   i\" lost#no\n\"open\n'#' @j\f\"k\"#no\nl m"
	cmd := exec.CommandContext(t.Context(), g.jvm.Path, "-cp", filepath.Join(g.dir, "classes"), "@args")
	cmd.Dir = writeFiles(t, map[string]string{"args": text})
	output, err := cmd.Output()
	if want := strings.Join(splitArgumentFile(text)[1:], "|"); err != nil || !strings.Contains(string(output), "<"+want+">") {
		t.Errorf("%q, %v; we read %q", output, err, want)
	}
}

func (g guest) testChild(t *testing.T) {
	o := g.record(t, Options{Presets: []Preset{JIT, Profile}}, "-jar guest.jar fork", nil)
	if len(o.runs) != 2 || len(o.Notices) > 0 || o.Elapsed <= 0 {
		t.Fatalf("%+v", o)
	}
	for _, run := range o.runs {
		if isMain := strings.HasSuffix(run.VM.Command, "fork"); len(run.Files) < 2 || isMain != (filepath.Base(run.Files[0].Path) == jitLog) {
			t.Errorf("%s has %d files, first %s", run.VM.Command, len(run.Files), run.Files[0].Path)
		}
	}
}
