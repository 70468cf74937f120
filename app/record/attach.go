package record

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/recording"
)

// The length of an attached recording, in seconds.
const (
	DefaultSeconds = 30
	maxSeconds     = 24 * 60 * 60
)

// Attachment is a recording of a running JVM that has yet to start. Making one touches neither the JVM nor the disk.
type Attachment struct {
	Target Running
	// Dir is the absolute path of the folder for the profile.
	Dir    string
	Length time.Duration

	jcmd string
	// name tells this recording from all others in the JVM.
	name string
}

// NewAttachment plans to record a JVM for some seconds. Of opts it uses the folders.
func NewAttachment(pid, seconds int, opts Options) (*Attachment, error) {
	if seconds < 1 || seconds > maxSeconds {
		return nil, fmt.Errorf("a recording takes from 1 to %d seconds", maxSeconds)
	}
	target, err := FindRunning(pid)
	if err != nil {
		return nil, err
	}
	a := &Attachment{Target: target, Length: time.Duration(seconds) * time.Second, name: "hotlens-" + rand.Text()}
	if a.jcmd, err = findJcmd(target.Home); err != nil {
		return nil, err
	}
	a.Dir, err = chooseFolder(opts, time.Now())
	return a, err
}

// findJcmd prefers the target's own JDK, whose home on JDK 8 is its jre folder.
func findJcmd(home string) (string, error) {
	var names []string
	for _, jdk := range []string{home, filepath.Dir(home), os.Getenv("JAVA_HOME")} {
		if filepath.IsAbs(jdk) {
			names = append(names, filepath.Join(jdk, "bin", "jcmd"))
		}
	}
	for _, name := range append(names, "jcmd") {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("attaching needs a JDK's jcmd, and there is none beside that JVM, in JAVA_HOME or on the PATH")
}

// AttachLimits says what a recording of a JVM that is already running can't show.
func AttachLimits(target Running) []string {
	limits := []string{
		"code that was compiled earlier has no inline tree, so its calls have no reasons",
		"unless the JVM was started with -XX:+DebugNonSafepoints, which can't be turned on later, samples in compiled code can land on the wrong method",
	}
	if feature := target.Feature(); feature >= 11 && feature < 25 {
		limits = append(limits, fmt.Sprintf("on JDK %d the recorder's first start invalidates compiled code, so the program can slow down for a moment", feature))
	}
	return limits
}

var errExited = errors.New("the JVM has exited")

// ask runs a diagnostic command. A cancelled ctx doesn't cut it short, since its effect would then be unknown.
func (a *Attachment) ask(ctx context.Context, command ...string) (string, error) {
	if !a.Target.isAlive() {
		return "", errExited
	}
	pid := strconv.Itoa(a.Target.PID)
	output, err := askTool(context.WithoutCancel(ctx), "", a.jcmd, append([]string{pid}, command...)...)
	output = strings.TrimSpace(strings.TrimPrefix(output, pid+":"))
	if err == nil {
		return output, nil
	}
	// A JVM that is on its way out drops the connection first.
	if time.Sleep(pollInterval); !a.Target.isAlive() {
		return "", errExited
	}
	return "", fmt.Errorf("jcmd could not run %s (%w): %s", command[0], err, firstLine(output))
}

// Run records, and calls progress from when the recorder has started. When ctx ends, it stops and keeps what there is.
// The JVM itself ends the recording on time, also if Hotlens is killed.
func (a *Attachment) Run(ctx context.Context, progress func(elapsed time.Duration)) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	stage := filepath.Join(a.Dir, recording.Folder)
	detour := recorderSpecial.MatchString(stage)
	if detour {
		stage = filepath.Join(os.TempDir(), a.name)
	}
	settings, file := filepath.Join(stage, settingsFile), filepath.Join(stage, profileFile)
	start := []string{"JFR.start", "name=" + a.name, recorderOption("settings", settings), recorderOption("filename", file),
		fmt.Sprintf("duration=%ds", a.Length/time.Second), "dumponexit=true"}
	if err := claimFolder(a.Dir, []Step{{Command: slices.Concat([]string{a.jcmd, strconv.Itoa(a.Target.PID)}, start)}}); err != nil {
		return Result{}, err
	}
	if err := errors.Join(os.MkdirAll(stage, 0o700), os.WriteFile(settings, []byte(Settings(a.Target.Feature())), 0o600)); err != nil {
		return Result{}, err
	}
	notices, err := a.record(ctx, start, progress)
	switch {
	case errors.Is(err, errExited) && hasContent(file):
		notices = append(notices, "the JVM exited during the recording, so the profile ends there")
	case errors.Is(err, errExited):
		return Result{}, errors.New("the JVM ended without writing the profile")
	case err != nil:
		return Result{}, err
	case !hasContent(file):
		return Result{}, errors.New("the JVM wrote no profile; its own output may say why")
	}
	exposed, err := publishProfile(a.Dir, profileFile, file)
	if err != nil {
		return Result{}, fmt.Errorf("the profile could not be moved from %s: %w", file, err)
	}
	if _ = os.Remove(file); detour {
		_ = os.RemoveAll(stage)
	}
	return Result{HasLogs: true, Notices: append(notices, exposed...)}, nil
}

// listedRecording matches a line of JFR.check, such as "Recording 1: name=mine maxsize=250.0MB (running)".
var listedRecording = regexp.MustCompile(`(?m)^Recording.* name=.*\((\w+)\)\s*$`)

// record starts the recording, and returns when the JVM has written it.
func (a *Attachment) record(ctx context.Context, start []string, progress func(time.Duration)) (notices []string, err error) {
	// jcmd's exit status is 0 when the JVM refuses a command.
	if answer, err := a.ask(ctx, start...); err != nil {
		return nil, err
	} else if !strings.Contains(answer, "Started recording") {
		return nil, fmt.Errorf("the JVM did not start a recording: %s", strings.Join(strings.Fields(answer), " "))
	}
	if !a.wait(ctx, progress) {
		if _, err := a.ask(ctx, "JFR.stop", "name="+a.name); err != nil {
			return nil, err
		}
	}
	// The JVM closes a recording, which takes it off the list, once its file is written.
	for deadline := time.Now().Add(toolTimeout); time.Now().Before(deadline); time.Sleep(pollInterval) {
		answer, err := a.ask(ctx, "JFR.check")
		if err != nil {
			return nil, err
		} else if strings.Contains(answer, a.name) {
			continue
		}
		if slices.ContainsFunc(listedRecording.FindAllStringSubmatch(answer, -1), func(line []string) bool { return line[1] == "running" }) {
			notices = []string{"the JVM has another recording, which goes on; Flight Recorder gives each recording the events of both"}
		}
		return notices, nil
	}
	return nil, fmt.Errorf("the JVM has not finished the recording %s; it may be paused", a.name)
}

const pollInterval = 200 * time.Millisecond

// wait reports whether the recording ran for its whole length.
func (a *Attachment) wait(ctx context.Context, progress func(time.Duration)) bool {
	for started := time.Now(); time.Since(started) < a.Length; {
		progress(time.Since(started))
		select {
		case <-ctx.Done():
			return false
		case <-time.After(pollInterval):
		}
		if !a.Target.isAlive() {
			return false
		}
	}
	return true
}
