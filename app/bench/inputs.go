//go:build linux || darwin

package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"
)

const (
	repeatedSize = 100 * megabyte
	growthFactor = 10
)

var errNoCorpus = errors.New("its input comes from the corpus, and HOTLENS_CORPUS is not set")

// input is files that together hold some copies of a seed file.
type input struct {
	paths  []string
	size   int64
	seed   string
	copies int
}

func newInput(seed string, copies int, paths ...string) (input, error) {
	in := input{paths: paths, seed: seed, copies: copies}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return input{}, err
		}
		in.size += info.Size()
	}
	return in, nil
}

// inputs makes files in dir and keeps them between runs.
type inputs struct {
	dir, corpus string
}

// derive returns the path of a file that write makes from another, and makes it anew only if that one has changed.
func (s inputs) derive(from, name string, write func(io.Writer) error) (string, error) {
	info, err := os.Stat(from)
	if err != nil {
		return "", err
	}
	version := sha256.Sum256(fmt.Append(nil, info.Name(), info.Size(), info.ModTime().UnixNano()))
	folder := filepath.Join(s.dir, name+".d")
	path := filepath.Join(folder, fmt.Sprintf("%x-%s", version[:4], name))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	fmt.Fprintln(os.Stderr, "Making", name)
	if err := errors.Join(os.RemoveAll(folder), os.MkdirAll(folder, 0o750)); err != nil {
		return "", err
	}
	file, err := os.Create(path + ".part")
	if err != nil {
		return "", err
	}
	// Sync keeps the disk's work out of the measurements.
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return "", err
	}
	return path, os.Rename(file.Name(), path)
}

// install returns a copy of a program. Of a file that the linker has just written, Linux maps 20 MiB that are never read.
func (s inputs) install(program string) (string, error) {
	path, err := s.derive(program, "hotlens", func(w io.Writer) error {
		file, err := os.Open(program)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(w, file)
		return err
	})
	if err != nil {
		return "", err
	}
	return path, os.Chmod(path, 0o700)
}

// unpacked is a compressed file of the corpus, uncompressed.
func unpacked(name string) func(inputs) (input, error) {
	return func(s inputs) (input, error) {
		if s.corpus == "" {
			return input{}, errNoCorpus
		}
		packed := filepath.Join(s.corpus, name)
		plainName := strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
		path, err := s.derive(packed, plainName, func(w io.Writer) error { return unpack(w, packed) })
		if err != nil {
			return input{}, err
		}
		return newInput(path, 1, path)
	}
}

func unpack(w io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var plain io.Reader
	if filepath.Ext(path) == ".zst" {
		plain, err = zstd.NewReader(file, zstd.WithDecoderConcurrency(1))
	} else {
		plain, err = gzip.NewReader(file)
	}
	if err != nil {
		return err
	}
	_, err = io.Copy(w, plain)
	return err
}

// repeated is a small text file of the corpus, written over and over up to repeatedSize.
func repeated(name string) func(inputs) (input, error) {
	return func(s inputs) (input, error) {
		one, err := unpacked(name)(s)
		if err != nil {
			return input{}, err
		}
		text, err := os.ReadFile(one.seed)
		if err != nil {
			return input{}, err
		}
		copies := repeatedSize / max(1, len(text))
		path, err := s.derive(one.seed, "repeated-"+strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)), func(w io.Writer) error {
			_, err := w.Write(bytes.Repeat(text, copies))
			return err
		})
		if err != nil {
			return input{}, err
		}
		return newInput(one.seed, copies, path)
	}
}

func (s inputs) large() (input, error) {
	return s.ofJavac("HOTLENS_LARGE_LOG", "javac.log", "-J-XX:+LogCompilation", "-J-XX:LogFile=javac.log", "-J-XX:CompileThresholdScaling=0.2")
}

func (s inputs) recording() (input, error) {
	return s.ofJavac("HOTLENS_LARGE_RECORDING", "javac.jfr", "-J-XX:+DebugNonSafepoints", "-J-XX:FlightRecorderOptions:stackdepth=256",
		"-J-XX:StartFlightRecording:filename=javac.jfr,settings=profile,"+
			"jdk.ExecutionSample#period=1ms,jdk.Compilation#threshold=0ms,jdk.CompilerInlining#enabled=true")
}

// ofJavac is the file that a variable names, or else the one that some flags make javac write.
func (s inputs) ofJavac(variable, name string, flags ...string) (input, error) {
	path := cmp.Or(os.Getenv(variable), filepath.Join(s.dir, name))
	if _, err := os.Stat(path); err != nil && os.Getenv(variable) == "" {
		if err := recordJavac(path, flags); err != nil {
			return input{}, fmt.Errorf("%w; or name a large file in %s", err, variable)
		}
	}
	return newInput(path, 1, path)
}

func (s inputs) tenFiles() (input, error) { return s.grown(1) }
func (s inputs) tenInOne() (input, error) { return s.grown(growthFactor) }

// grown is growthFactor copies of the large log, each made to look like a run of its own.
func (s inputs) grown(runsPerFile int) (input, error) {
	one, err := s.large()
	if err != nil {
		return input{}, err
	}
	var paths []string
	for first := 0; first < growthFactor; first += runsPerFile {
		name := fmt.Sprintf("runs-%d-to-%d.log", first, first+runsPerFile-1)
		path, err := s.derive(one.seed, name, func(w io.Writer) error { return writeRuns(w, one.seed, first, runsPerFile) })
		if err != nil {
			return input{}, err
		}
		paths = append(paths, path)
	}
	return newInput(one.seed, growthFactor, paths...)
}

var runIdentity = regexp.MustCompile(`process='(\d+)' time_ms='(\d+)'`)

// writeRuns copies a log count times, with process ids one apart and start times an hour apart.
func writeRuns(w io.Writer, path string, first, count int) error {
	log, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	at := runIdentity.FindSubmatchIndex(log)
	if at == nil {
		return fmt.Errorf("%s has no LogCompilation header", path)
	}
	pid, pidErr := strconv.Atoi(string(log[at[2]:at[3]]))
	start, startErr := strconv.Atoi(string(log[at[4]:at[5]]))
	if err := errors.Join(pidErr, startErr); err != nil {
		return err
	}
	const hour = 3_600_000
	for run := first; run < first+count; run++ {
		// Each compiler thread's log repeats the process id, in its name and in its first element.
		body := bytes.ReplaceAll(log[at[1]:], fmt.Appendf(nil, "_pid%d.log", pid), fmt.Appendf(nil, "_pid%d.log", pid+run))
		body = bytes.ReplaceAll(body, fmt.Appendf(nil, "process='%d'", pid), fmt.Appendf(nil, "process='%d'", pid+run))
		if _, err := fmt.Fprintf(w, "%sprocess='%d' time_ms='%d'%s", log[:at[0]], pid+run, start+run*hour, body); err != nil {
			return err
		}
	}
	return nil
}
