//go:build cgo

package app

import (
	"bufio"
	"context"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/testdata/fixture"
)

// display is a virtual X server, and the programs on it.
type display struct {
	t   testing.TB
	ctx context.Context
	env []string
}

func newDisplay(t testing.TB, home string) *display {
	for _, tool := range []string{"Xvfb", "xdotool", "/usr/bin/python3"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") == "" {
			t.Skipf("%s is missing; make test installs it", tool)
		}
	}
	// The deadline only ends a test that hangs.
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	d := &display{t: t, ctx: ctx}
	server := exec.CommandContext(ctx, "Xvfb", "-displayfd", "1", "-screen", "0", "1800x1000x24", "-nolisten", "tcp", "-fbdir", home)
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) } // lets it remove its socket
	out, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	d.start(server)
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal("Xvfb did not start: ", err)
	}
	d.env = []string{"DISPLAY=:" + strings.TrimSpace(number), "HOME=" + home, "PATH=" + os.Getenv("PATH"), "NO_AT_BRIDGE=1", "LANG=C.UTF-8", "FYNE_SCALE=1"}
	return d
}

func (d *display) start(program *exec.Cmd) {
	program.Env = d.env
	if err := program.Start(); err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(func() { _ = program.Wait() })
}

func (d *display) do(args ...string) string {
	d.t.Helper()
	tool := exec.CommandContext(d.ctx, "xdotool", args...)
	tool.Env = d.env
	out, err := tool.CombinedOutput()
	if err != nil {
		d.t.Fatalf("xdotool %v: %v: %s", args, err, out)
	}
	first, _, _ := strings.Cut(string(out), "\n")
	return first
}

// repeat acts until done reports true. A busy machine can lose a gesture, but can't make a wrong result right.
func (d *display) repeat(what string, act func(), done func() bool) {
	d.t.Helper()
	for d.ctx.Err() == nil {
		act()
		for range 25 {
			if done() {
				return
			}
			time.Sleep(200 * time.Millisecond)
		}
	}
	d.t.Fatal("gave up waiting for ", what)
}

func buildProgram(t testing.TB, dir string) string {
	binary := filepath.Join(dir, "hotlens")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "..").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return binary
}

func (d *display) openWindow(binary string) (program *exec.Cmd, window string) {
	program = exec.CommandContext(d.ctx, binary)
	d.start(program)
	window = d.do("search", "--sync", "--onlyvisible", "--pid", strconv.Itoa(program.Process.Pid))
	d.do("windowmove", window, "0", "0")
	return program, window
}

func (d *display) offer(file string) {
	d.start(exec.CommandContext(d.ctx, "/usr/bin/python3", fixture.Path("dragsource.py"), file))
	d.do("search", "--sync", "--onlyvisible", "--name", "^dragsource$")
}

// drag takes the file on offer to the window, and holds it there.
func (d *display) drag() {
	d.do("mousemove", "1650", "50", "sleep", "0.5", "mousedown", "1")
	for _, x := range []string{"1635", "1610", "1200", "800", "700"} {
		d.do("mousemove", x, "60", "sleep", "0.2")
	}
}

// BenchmarkRealWindowDrop drops the large log on programs that have just started. It reports the median time from
// letting go of the button to the last change on the screen, which is the Overview with its findings.
func BenchmarkRealWindowDrop(b *testing.B) {
	const drops, still = 11, 2 * time.Second
	log, home := fixture.Large(b), b.TempDir()
	binary, d := buildProgram(b, home), newDisplay(b, home)
	d.offer(log)
	screen, err := os.Open(filepath.Join(home, "Xvfb_screen0"))
	if err != nil {
		b.Fatal(err)
	}
	defer screen.Close()
	row := make([]byte, 4*1800)
	look := func() (sum uint32) {
		for y := int64(100); y < 800; y += 8 { // no line of text fits between these
			_, _ = screen.ReadAt(row, y*int64(len(row)))
			sum = crc32.Update(sum, crc32.IEEETable, row)
		}
		return sum
	}
	var times []time.Duration
	for range drops {
		program, window := d.openWindow(binary)
		time.Sleep(still)
		d.drag()
		seen, start := look(), time.Now()
		d.do("mouseup", "1")
		changed := start
		for loaded := false; !loaded; {
			loaded = strings.HasPrefix(d.do("getwindowname", window), filepath.Base(log))
			for until := time.Now().Add(still); time.Now().Before(until); time.Sleep(10 * time.Millisecond) {
				if now := look(); now != seen {
					seen, changed, until = now, time.Now(), time.Now().Add(still)
				}
			}
		}
		times = append(times, changed.Sub(start))
		_ = program.Process.Kill()
		_ = program.Wait()
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[drops/2].Seconds(), "median-s")
	b.ReportMetric(times[drops-1].Seconds(), "longest-s")
}

func TestDropOnTheRealWindowAndExport(t *testing.T) {
	home := t.TempDir()
	binary := buildProgram(t, home)
	text, err := os.ReadFile(fixture.Path("cases/plain.txt"))
	if err != nil {
		t.Fatal(err)
	}
	log := fixture.Write(t, "a kiln é#1%.log", string(text))

	d := newDisplay(t, home)
	program, window := d.openWindow(binary)
	d.offer(log)
	d.repeat("the drop", func() {
		d.drag()
		d.do("mouseup", "1")
	}, func() bool { return strings.HasPrefix(d.do("getwindowname", window), filepath.Base(log)) })

	var svg []byte
	d.repeat("the export", func() {
		d.do("windowsize", window, "1300", "800", "windowfocus", window, "sleep", "0.5", "key", "ctrl+e", "sleep", "1", "key", "ctrl+a", "type", "tree.svg")
		d.do("key", "Return")
	}, func() bool {
		svg, err = os.ReadFile(filepath.Join(home, "tree.svg"))
		return err == nil
	})
	for _, want := range []string{"Inlining in kiln.Kiln::fire", "Kiln::bulky", "Kiln::mix", "2 inlined"} {
		if !strings.Contains(string(svg), want) {
			t.Errorf("the exported tree lacks %q", want)
		}
	}

	if err := program.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	_ = program.Wait()
	stored, _ := os.ReadFile(filepath.Join(home, ".config", "hotlens", "window.json"))
	for _, want := range []string{`"width":1300`, "a kiln"} {
		if !strings.Contains(string(stored), want) {
			t.Errorf("%q is not remembered in %s", want, stored)
		}
	}
}
