//go:build linux || darwin

package main

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// compiledPackages keep javac busy for long enough to log about 100 MB.
var compiledPackages = []string{"io", "lang", "nio", "text", "time", "util"}

// recordJavac saves the file that some flags make javac write, under the name of log, as it compiles part of its own JDK.
func recordJavac(log string, flags []string) error {
	home, err := javaHome()
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Recording javac from", home)
	work := log + ".work"
	if err := os.RemoveAll(work); err != nil {
		return err
	}
	defer os.RemoveAll(work)
	if err := extractSources(filepath.Join(home, "lib", "src.zip"), work); err != nil {
		return fmt.Errorf("%w: install the JDK's sources (on Debian, openjdk-VERSION-source)", err)
	}
	javac := exec.Command(filepath.Join(home, "bin", "javac"), slices.Concat([]string{"-J-XX:+UnlockDiagnosticVMOptions"}, flags,
		[]string{"-nowarn", "-d", "out", "--patch-module", "java.base=java.base", "@files"})...)
	javac.Dir = work
	if out, err := javac.CombinedOutput(); err != nil {
		return fmt.Errorf("javac: %w\n%.500s", err, out)
	}
	return os.Rename(filepath.Join(work, filepath.Base(log)), log)
}

var homeSetting = regexp.MustCompile(`java\.home = (.+)`)

// javaHome asks the JVM if JAVA_HOME is not set, as the javac on the path may be only a launcher.
func javaHome() (string, error) {
	if home := os.Getenv("JAVA_HOME"); home != "" {
		return home, nil
	}
	out, err := exec.Command("javac", "-J-XshowSettings:properties", "-version").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("finding a JDK: %w", err)
	}
	match := homeSetting.FindSubmatch(out)
	if match == nil {
		return "", errors.New("javac did not say where its JDK is: set JAVA_HOME")
	}
	return string(match[1]), nil
}

// extractSources unpacks compiledPackages into dir, and lists their files in dir/files.
func extractSources(archive, dir string) error {
	sources, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer sources.Close()
	var files []string
	for _, name := range compiledPackages {
		root := "java.base/java/" + name
		tree, err := fs.Sub(sources, root)
		if err != nil {
			return err
		}
		if err := os.CopyFS(filepath.Join(dir, root), tree); err != nil {
			return err
		}
		for _, file := range sources.File {
			if strings.HasPrefix(file.Name, root+"/") && strings.HasSuffix(file.Name, ".java") {
				files = append(files, file.Name)
			}
		}
	}
	return os.WriteFile(filepath.Join(dir, "files"), []byte(strings.Join(files, "\n")), 0o600)
}
