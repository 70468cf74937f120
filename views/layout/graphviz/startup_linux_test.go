package graphviz

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"testing"
)

// machine is a home and a temporary folder in which the test binary is started as a program.
type machine struct {
	t                   *testing.T
	program, home, temp string
	// user is who runs the program when the tests run as root, whom no permission would stop.
	user *syscall.Credential
}

func newMachine(t *testing.T) *machine {
	root, err := os.MkdirTemp("", "hotlens-test-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	must(t, os.Chmod(root, 0o755))
	m := &machine{t: t, program: root + "/program", home: root + "/home", temp: root + "/temp"}
	binary, err := os.ReadFile(os.Args[0])
	must(t, err)
	must(t, os.WriteFile(m.program, binary, 0o755))
	for _, dir := range []string{m.home, m.temp} {
		must(t, os.Mkdir(dir, 0o777))
		must(t, os.Chmod(dir, 0o777))
	}
	if os.Geteuid() == 0 {
		const nobody = 65534
		m.user = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return m
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start runs the program, after any wrapper, and checks that it lays a graph out and has its own TMPDIR back.
func (m *machine) start(wrapper ...string) {
	m.t.Helper()
	args := slices.Concat(wrapper, []string{m.program})
	program := exec.Command(args[0], args[1:]...)
	program.Dir = m.home
	program.Env = []string{roleVariable + "=start", "HOME=" + m.home}
	if m.temp != "" {
		program.Env = append(program.Env, "TMPDIR="+m.temp)
	}
	program.SysProcAttr = &syscall.SysProcAttr{Credential: m.user}
	output, err := program.CombinedOutput()
	if want := fmt.Sprintln(3, nil, m.temp, m.temp != ""); err != nil || string(output) != want {
		m.t.Errorf("the program ended with %v and wrote %.500q, want %q", err, output, want)
	}
}

// compiled lists the files of machine code in the caches that match a pattern.
func (m *machine) compiled(pattern string) []string {
	files, err := filepath.Glob(pattern + "/graphviz-*/*/go-graphviz/wazero-*/*")
	must(m.t, err)
	return files
}

func (m *machine) onlyCompiled(pattern string) string {
	m.t.Helper()
	files := m.compiled(pattern)
	if len(files) != 1 {
		m.t.Fatalf("want one cache in %s, got %q", pattern, files)
	}
	return files[0]
}

func (m *machine) homeCache() string { return m.home + "/.cache/hotlens" }
func (m *machine) tempCache() string { return m.temp + "/hotlens-cache-*" }

func TestCacheIsReusedAndRepaired(t *testing.T) {
	m := newMachine(t)
	m.start()
	first := m.onlyCompiled(m.homeCache())
	m.temp = ""
	m.start()
	if second := m.onlyCompiled(m.homeCache()); second != first {
		t.Errorf("the second start replaced %s with %s", first, second)
	}
	for name, damage := range map[string]func(string) error{
		"truncated":  func(file string) error { return os.Truncate(file, 100_000) },
		"unreadable": func(file string) error { return os.Chmod(file, 0) },
		"changed": func(file string) error {
			code, err := os.ReadFile(file)
			must(t, err)
			code[len(code)/2]++
			return os.WriteFile(file, code, 0o600)
		},
	} {
		damaged := m.onlyCompiled(m.homeCache())
		must(t, damage(damaged))
		m.start()
		if m.onlyCompiled(m.homeCache()) == damaged {
			t.Errorf("the %s cache was kept", name)
		}
	}
}

func TestSecondUser(t *testing.T) {
	m := newMachine(t)
	if m.user == nil {
		t.Skip("only root can act as two users")
	}
	// Even the home is shared, as under sudo.
	first := *m
	first.user = nil
	first.start()
	m.start()
	m.onlyCompiled(m.homeCache())
	m.onlyCompiled(m.tempCache())
}

func TestCacheThatOthersCanChangeIsNotUsed(t *testing.T) {
	m := newMachine(t)
	m.start()
	must(t, os.Chmod(m.homeCache(), 0o777))
	m.start()
	m.onlyCompiled(m.tempCache())
}

func TestNothingIsWritable(t *testing.T) {
	m := newMachine(t)
	must(t, os.Chmod(m.home, 0o555))
	must(t, os.Chmod(m.temp, 0o555))
	m.start()
}

func TestNoRoomForTheCache(t *testing.T) {
	m := newMachine(t)
	m.start("/bin/sh", "-c", `ulimit -f 1000 && exec "$0"`)
	if files := append(m.compiled(m.homeCache()), m.compiled(m.tempCache())...); len(files) > 0 {
		t.Errorf("left behind: %q", files)
	}
}

func TestFirstStartsAtOnce(t *testing.T) {
	m := newMachine(t)
	var starts sync.WaitGroup
	for range 3 {
		starts.Go(func() { m.start() })
	}
	starts.Wait()
	if len(m.compiled(m.homeCache())) == 0 {
		t.Error("no cache was saved")
	}
}
