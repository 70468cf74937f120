package cli_test

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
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

func TestAttachRefusesWhatIsNoJVM(t *testing.T) {
	for args, want := range map[string]string{
		"0": "not a process id", "Main": "not a process id", strconv.Itoa(os.Getpid()): "not a running JVM",
		"--seconds 5": "give the process id", "--seconds 0 " + strconv.Itoa(os.Getpid()): "from 1 to",
	} {
		if r := run(t, "", append([]string{"attach"}, strings.Fields(args)...)...); r.status != 2 || !strings.Contains(r.stderr, want) {
			t.Errorf("%s: %+v", args, r)
		}
	}
	if r := run(t, "", "attach", "--csv"); r.status != 0 || !strings.HasPrefix(r.stdout, "pid,release,started,attachable,command\n") {
		t.Errorf("%+v", r)
	}
}
