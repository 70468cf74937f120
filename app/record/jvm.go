// Package record runs a java command with the logging flags that suit its JDK, and gathers the logs in a folder. It
// is part of the Hotlens program, not of its public interface.
package record

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ErrNotJava is the error for a command that starts with something other than java, such as a build tool.
var ErrNotJava = errors.New("flags can only be added to java itself")

// JVM is a java executable, and what it says of itself.
type JVM struct {
	Path    string
	Feature int
	Debug   bool
	// GraalVM is set for that distribution, and Graal where that compiler takes C2's place, as it does there by default.
	GraalVM, Graal bool
	// NoRecorder is set if it lacks Flight Recorder, or has only the one of Oracle's JDK 8, whose files Hotlens can't read.
	NoRecorder bool
}

// String returns "JDK 25 (product build)".
func (j JVM) String() string {
	build := "product build"
	if j.Debug {
		build = "debug build"
	}
	if j.Graal {
		build += ", with Graal"
	}
	return fmt.Sprintf("JDK %d (%s)", j.Feature, build)
}

const toolTimeout = 60 * time.Second

var (
	versionLine     = regexp.MustCompile(`(?m)^\S+ version "(?:1\.)?(\d+)`)
	hotSpotLine     = regexp.MustCompile(`(?m)^.*(?:Server|Client) VM.*`)
	javaHome        = regexp.MustCompile(`(?m)^ +java\.home = ([^\r\n]+)`)
	settingsListing = regexp.MustCompile(`(?m)^(?:Property settings:|    ).*\n`)
	debugBuild      = regexp.MustCompile(`(?:fast|slow)debug|\(debug build|-debug\b`)
)

// FindJava returns the path of a java executable, on the PATH or from workDir. It runs nothing.
func FindJava(name, workDir string) (string, error) {
	if base := strings.TrimSuffix(strings.ToLower(filepath.Base(name)), ".exe"); base != "java" && base != "javaw" {
		if tool := filepath.Base(name); tool == "clojure" || tool == "clj" || tool == "lein" {
			return "", fmt.Errorf("%w, as in java -cp PATH clojure.main -m NAMESPACE, with the PATH from clojure -Spath or lein classpath", ErrNotJava)
		}
		return "", fmt.Errorf("the command starts with %q, and %w", name, ErrNotJava)
	}
	return find(name, workDir)
}

// Probe finds a java executable, and asks it for its version.
func Probe(ctx context.Context, name, workDir string) (JVM, error) {
	path, err := FindJava(name, workDir)
	if err != nil {
		return JVM{}, err
	}
	output, err := askTool(ctx, workDir, path, "-XshowSettings:properties", "-version")
	if ctx.Err() != nil {
		return JVM{}, ctx.Err()
	}
	if err != nil {
		return JVM{}, fmt.Errorf("%s -version failed (%w) %s", path, err, firstLine(output))
	}
	jvm, err := parseVersion(path, settingsListing.ReplaceAllString(output, ""))
	if home := javaHome.FindStringSubmatch(output); home != nil {
		// A home that can't be seen from here, as with a script that starts a container, says nothing.
		lib := filepath.Join(home[1], "lib")
		_, libErr := os.Stat(lib)
		_, settingsErr := os.Stat(filepath.Join(lib, "jfr"))
		jvm.NoRecorder = libErr == nil && settingsErr != nil || jvm.Feature < 11 && strings.Contains(output, "Java HotSpot(TM)")
	}
	return jvm, err
}

// askTool runs one of a JDK's programs for a moment, and returns what it printed.
func askTool(ctx context.Context, workDir, path string, args ...string) (string, error) {
	limited, cancel := context.WithTimeout(ctx, toolTimeout)
	defer cancel()
	cmd := exec.CommandContext(limited, path, args...)
	cmd.Dir, cmd.SysProcAttr, cmd.WaitDelay = workDir, childAttributes(true), time.Second
	// Options in the environment could start an agent or overwrite a log.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(setting string) bool {
		variable, _, _ := strings.Cut(setting, "=")
		return variable == "JAVA_TOOL_OPTIONS" || variable == "JDK_JAVA_OPTIONS" || variable == "_JAVA_OPTIONS"
	})
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func find(name, workDir string) (string, error) {
	if info, err := os.Stat(filepath.Clean(workDir)); err != nil || !info.IsDir() {
		return "", fmt.Errorf("the working folder %s does not exist", workDir)
	}
	if filepath.Base(name) != name {
		name = absolute(workDir, name)
	}
	path, err := exec.LookPath(name)
	switch {
	case errors.Is(err, fs.ErrNotExist), err != nil && filepath.IsAbs(name) && errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("there is no %s", name)
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("%s is not on the PATH; install a JDK, or give the whole path of its bin/java", name)
	}
	return path, err
}

func parseVersion(path, output string) (JVM, error) {
	version, vm := versionLine.FindStringSubmatch(output), hotSpotLine.FindString(output)
	if version == nil || vm == "" {
		return JVM{}, fmt.Errorf("%s is not a HotSpot JVM with a JIT compiler; -version says %q", path, strings.TrimSpace(output))
	}
	feature, err := strconv.Atoi(version[1])
	graalVM := strings.Contains(vm, "GraalVM")
	return JVM{Path: path, Feature: feature, Debug: debugBuild.MatchString(vm), GraalVM: graalVM, Graal: graalVM}, err
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}
