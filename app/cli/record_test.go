package cli_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestRecord(t *testing.T) {
	if _, err := exec.LookPath("javac"); err != nil {
		t.Skip("there is no JDK")
	}
	dir := t.TempDir()
	source := fixture.Write(t, "Echo.java", `class Echo { public static void main(String[] a) throws Exception {
		System.out.print((char) System.in.read() + a[0]); System.exit(5); } }`)
	r := run(t, "x", "record", "--dir", dir, "--open", "--", "java", source, "$HOME *")
	if r.status != 5 || r.stdout != "x$HOME *" || !strings.Contains(r.stderr, "-XX:+LogCompilation") || !slices.Equal(r.window, []string{dir, source}) {
		t.Errorf("%+v", r)
	}
	if r := run(t, "", "record", "--", "mvn", "test"); r.status != 2 || !strings.Contains(r.stderr, "-DargLine=-XX:+Unlock") {
		t.Errorf("%+v", r)
	}
}
