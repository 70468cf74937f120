package record

import (
	"errors"
	"fmt"
	"html"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	loggedPID   = regexp.MustCompile(`<hotspot_log [^>]*process='(\d+)'`)
	failedStart = regexp.MustCompile(`Error occurred during initialization of (?:VM|boot layer)\s+([^<\r\n]*)`)
)

// examine says what became of the program's JVM, and rescues what it left in the temporary folder.
func (p *Plan) examine(end ending) Result {
	if !hasContent(p.file(flushLog)) {
		_ = os.Remove(p.file(flushLog)) // JDK 21 leaves it empty if nothing was flushed, and it would get a notice
	}
	files, _ := os.ReadDir(p.Dir)
	result := Result{Status: end.status, HasLogs: slices.ContainsFunc(files, func(f fs.DirEntry) bool { return hasContent(p.file(f.Name())) })}
	say := func(format string, args ...any) {
		result.Notices = append(result.Notices, fmt.Sprintf(format, args...))
	}
	head := readHead(p.file(jitLog))
	if match := loggedPID.FindStringSubmatch(head); match != nil {
		end.pid, _ = strconv.Atoi(match[1]) // java can be a script that starts the JVM
	}
	report, failure := p.crashReport(end), failedStart.FindStringSubmatch(head)
	switch {
	case report != "":
		say("the JVM crashed; its report is %s", report)
	case end.signal != 0 && !end.stopped:
		say("the JVM was ended by signal %d (%s)", int(end.signal), end.signal)
	case failure != nil && end.status != 0:
		// -XX:-DisplayVMOutput keeps this from the user.
		say("the JVM did not start: %s", html.UnescapeString(failure[1]))
		result.HasLogs = false
	case !result.HasLogs && end.status != 0 && !end.stopped:
		say("the JVM did not start, and wrote no log; its own message names the flag or file that it refused")
	case !result.HasLogs:
		say("the JVM ended without writing a log")
	}
	if rescued, err := p.rescueSideFiles(end); err != nil {
		say("the JVM left its log unfinished, and its inline trees could not be copied: %v", err)
	} else if rescued && result.HasLogs {
		say("the JVM left its log unfinished, so its hs_c files, which hold the inline trees, were copied beside it")
	}
	return result
}

func (p *Plan) crashReport(end ending) string {
	if end.status == 0 {
		return ""
	}
	name := fmt.Sprintf("hs_err_pid%d.log", end.pid)
	paths := []string{absolute(p.workDir, name), filepath.Join(jvmTempDir(), name)}
	for _, option := range p.launch.options {
		if path, ok := strings.CutPrefix(option, "-XX:ErrorFile="); ok {
			paths = append(paths, absolute(p.workDir, strings.ReplaceAll(path, "%p", strconv.Itoa(end.pid))))
		}
	}
	if i := slices.IndexFunc(paths, end.wrote); i >= 0 {
		return paths[i]
	}
	return ""
}

// wrote tells a process's file from one that an earlier process with the same id left.
func (e ending) wrote(path string) bool {
	const timestampGrain = 2 * time.Second
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && info.ModTime().After(e.started.Add(-timestampGrain))
}

// rescueSideFiles copies the compiler threads' files, which a JVM joins to its log only as it exits.
func (p *Plan) rescueSideFiles(end ending) (rescued bool, err error) {
	names, _ := fs.Glob(os.DirFS(jvmTempDir()), fmt.Sprintf("hs_c*_pid%d.log", end.pid))
	for _, name := range names {
		if path := filepath.Join(jvmTempDir(), name); end.wrote(path) {
			rescued, err = true, errors.Join(err, copyFile(path, p.file(name)))
		}
	}
	return rescued, err
}

// jvmTempDir is HotSpot's temporary folder, which on Linux heeds neither TMPDIR nor java.io.tmpdir.
func jvmTempDir() string {
	if runtime.GOOS == "linux" {
		return "/tmp"
	}
	return os.TempDir()
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// readHead returns the start of a file, or "" if it can't be read.
func readHead(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, 1<<20))
	return string(head)
}

func hasContent(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}
