package record

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/lists"
)

var (
	logStart    = regexp.MustCompile(`<hotspot_log [^>]*time_ms='(\d+)'`)
	logCommand  = regexp.MustCompile(`<command>\s*([^<\s]+)`)
	failedStart = regexp.MustCompile(`Error occurred during initialization of (?:VM|boot layer)\s+([^<\r\n]*)`)
)

// loggedJVM is a JVM that had the recording's flags: the program's, or one that it started.
type loggedJVM struct {
	pid   int
	start int64
	// isHelper is set if it was only asked about itself.
	isFork, isHelper bool
}

// fileNames are those of one JVM's files in the logs' folder.
type fileNames struct{ log, flushes, profile string }

// ownNames returns the names with the process id, as HotSpot spells them.
func (j loggedJVM) ownNames() fileNames {
	return fileNames{fmt.Sprintf("jit-pid%d.log", j.pid), fmt.Sprintf("codecache-%d.txt", j.pid), fmt.Sprintf("profile-%d.jfr", j.pid)}
}

// loggedJVMs returns the JVMs whose logs still have their own names, in the order of their starts.
func (p *Plan) loggedJVMs() (jvms []loggedJVM) {
	for _, path := range glob(p.Dir, "jit-pid*.log") {
		j, head := loggedJVM{start: math.MaxInt64}, readHead(path)
		if _, err := fmt.Sscanf(filepath.Base(path), "jit-pid%d.log", &j.pid); err != nil {
			continue
		}
		if match := logStart.FindStringSubmatch(head); match != nil {
			j.start, _ = strconv.ParseInt(match[1], 10, 64)
		}
		match := logCommand.FindStringSubmatch(head)
		j.isFork = match != nil && match[1] == "org.openjdk.jmh.runner.ForkedMain"
		j.isHelper = match == nil || match[1] == "org.openjdk.jmh.runner.PrintPropertiesMain"
		jvms = append(jvms, j)
	}
	slices.SortStableFunc(jvms, func(a, b loggedJVM) int { return cmp.Compare(a.start, b.start) })
	return jvms
}

// rename gives a JVM's logs their lasting names. A file that can't be renamed is as good under its own.
func (p *Plan) rename(j loggedJVM, to fileNames) {
	from := j.ownNames()
	if !hasContent(p.file(from.flushes)) {
		_ = os.Remove(p.file(from.flushes)) // JDK 21 leaves it empty if nothing was flushed, and it would get a notice
	}
	if !p.followed {
		_ = os.Rename(p.file(from.flushes), p.file(to.flushes))
		_ = os.Rename(p.file(from.log), p.file(to.log))
	}
}

// linkLog lets a program's log be read by its lasting name while the step runs, where the system allows links.
func (p *Plan) linkLog(step Step, pid int) (unlink func()) {
	logs := slices.Contains(step.Command, "-XX:LogFile="+p.file(perProcess(jitLog)))
	if !logs || p.harness != nil || p.followed || os.Symlink(loggedJVM{pid: pid}.ownNames().log, p.file(jitLog)) != nil {
		return func() {}
	}
	return func() { _ = os.Remove(p.file(jitLog)) }
}

// discard removes the files of a JVM that ran none of the user's code.
func (p *Plan) discard(j loggedJVM) {
	if !p.followed {
		_ = os.Remove(p.file(j.ownNames().log))
		_ = os.Remove(p.file(j.ownNames().flushes))
	}
	p.removeStagedProfile(j.pid)
}

func (p *Plan) hasLogs() bool { return slices.ContainsFunc(glob(p.Dir, "*"), hasContent) }

// gather puts the files of all JVMs in order, and says what became of them.
func (p *Plan) gather(end ending, printed *transcript) Result {
	jvms := p.loggedJVMs()
	if p.harness != nil {
		return p.gatherForks(jvms, end, printed)
	}
	main := loggedJVM{pid: end.pid}
	if len(jvms) > 0 {
		main, jvms = jvms[0], jvms[1:] // java can be a script that starts the JVM
	}
	end.pid = main.pid
	head := readHead(p.file(main.ownNames().log))
	p.rename(main, fileNames{log: jitLog, flushes: flushLog})
	result := p.examine(end, head)
	if p.profiles && result.HasLogs {
		result.Notices = append(result.Notices, p.collectProfile(main.pid, profileFile)...)
	}
	for _, j := range jvms {
		p.gatherOther(j, j.ownNames(), end, &result)
	}
	return result
}

// gatherOther is gather for a JVM that the program started.
func (p *Plan) gatherOther(j loggedJVM, names fileNames, end ending, result *Result) {
	p.rename(j, names)
	end.pid = j.pid
	if report := p.crashReport(end); report != "" {
		result.say("the JVM of %s crashed; its report is %s", names.log, report)
	}
	notices := p.rescue(end)
	if p.profiles {
		notices = append(notices, p.collectProfile(j.pid, names.profile)...)
	}
	for _, notice := range notices {
		result.say("%s", strings.Replace(notice, "the JVM ", "the JVM of "+names.log+" ", 1))
	}
}

// examine says what became of the program's JVM, whose log starts with head, and rescues what it left in the temporary folder.
func (p *Plan) examine(end ending, head string) Result {
	result := Result{Status: end.status, Elapsed: end.elapsed, HasLogs: p.hasLogs()}
	report, failure := p.crashReport(end), failedStart.FindStringSubmatch(head)
	switch {
	case report != "" && end.status != 0:
		result.say("the JVM crashed; its report is %s", report)
	case end.signal != 0 && !end.stopped:
		result.say("the JVM was ended by signal %d (%s)", int(end.signal), end.signal)
	case failure != nil && end.status != 0:
		// -XX:-DisplayVMOutput keeps this from the user.
		result.say("the JVM did not start: %s", html.UnescapeString(failure[1]))
		result.HasLogs = false
	case !result.HasLogs && end.status != 0 && !end.stopped:
		result.say("the JVM did not start, and wrote no log; its own message names the flag or file that it refused")
	case !result.HasLogs:
		result.say("the JVM ended without writing a log")
	}
	if result.HasLogs {
		result.Notices = append(result.Notices, p.rescue(end)...)
	}
	return result
}

// rescue copies the compiler threads' files, which a JVM joins to its log only as it exits.
func (p *Plan) rescue(end ending) (notices []string) {
	sideFiles := lists.Filter(glob(jvmTempDir(), fmt.Sprintf("hs_c*_pid%d.log", end.pid)), end.wrote)
	if err := copyFiles(sideFiles, p.Dir); err != nil {
		return []string{fmt.Sprintf("the JVM left its log unfinished, and its inline trees could not be copied: %v", err)}
	} else if len(sideFiles) > 0 {
		return []string{"the JVM left its log unfinished, so its hs_c files, which hold the inline trees, were copied beside it"}
	}
	return nil
}

func (p *Plan) crashReport(end ending) string {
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
