//go:build linux || darwin

// Bench measures "hotlens summary" as a whole process beside reference programs, and says which targets are met.
// It then runs the window's benchmarks. Run it from the repository's root, as "make bench" does.
//
// HOTLENS_LARGE_LOG names the large LogCompilation file, which is otherwise generated. HOTLENS_CORPUS names the
// folder that the other inputs are made from. HOTLENS_BENCH_PEER is a shell command to time on the large log,
// with {} for the file.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const windowName = "window"

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	var names []string
	for _, w := range workloads {
		names = append(names, w.name)
	}
	names = append(names, windowName)
	only := flag.String("only", strings.Join(names, ","), "what to measure, separated by commas")
	hotlens := flag.String("hotlens", "./hotlens", "the program to measure")
	dir := flag.String("dir", ".tools/bench", "where inputs, about 2 GB of them, are kept between runs")
	prepare := flag.Bool("prepare", false, "make the inputs and measure nothing")
	flag.Parse()

	chosen := strings.Split(*only, ",")
	for _, name := range chosen {
		if !slices.Contains(names, name) {
			return fmt.Errorf("-only takes %s, not %q", strings.Join(names, ", "), name)
		}
	}
	selected := slices.DeleteFunc(slices.Clone(workloads), func(w workload) bool { return !slices.Contains(chosen, w.name) })
	folder, err := filepath.Abs(*dir)
	if err != nil {
		return err
	}
	store := inputs{dir: folder, largeLog: os.Getenv("HOTLENS_LARGE_LOG"), corpus: os.Getenv("HOTLENS_CORPUS")}
	if *prepare {
		return makeInputs(store, selected)
	}
	if err := prepareApart(); err != nil {
		return err
	}
	err = report(&bench{hotlens: *hotlens, peer: os.Getenv("HOTLENS_BENCH_PEER"), inputs: store}, selected)
	if slices.Contains(chosen, windowName) {
		err = errors.Join(err, benchmarkWindow(store))
	}
	return err
}

func benchmarkWindow(store inputs) error {
	log, err := store.large()
	if err != nil {
		return err
	}
	cmd := exec.Command("go", "test", "-run", "^$", "-bench", "Window", "./app/desktop")
	cmd.Env = append(os.Environ(), "HOTLENS_LARGE_LOG="+log.seed)
	return runVisibly(cmd)
}

// prepareApart makes the inputs in another process, as Linux counts a parent's peak memory in that of its children.
func prepareApart() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return runVisibly(exec.Command(self, append([]string{"-prepare"}, os.Args[1:]...)...))
}

func makeInputs(store inputs, selected []workload) error {
	for _, w := range selected {
		if _, err := w.input(store); err != nil && !isUnset(err) {
			return fmt.Errorf("making the input of %s: %w", w.name, err)
		}
	}
	return nil
}

// report prints what could be measured. A missed target is no error, since the machine may be busy; a failed read is.
func report(b *bench, selected []workload) error {
	var rows []row
	var failures error
	for _, w := range selected {
		in, err := w.input(b.inputs)
		if isUnset(err) {
			fmt.Printf("Skipped %s: %v.\n", w.name, err)
			continue
		}
		var figures []row
		if err == nil {
			fmt.Fprintf(os.Stderr, "Measuring %s\n", w.name)
			figures, err = w.measure(b, in)
		}
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", w.name, err))
		}
		for _, figure := range figures {
			figure.input = fmt.Sprintf("%s, %.0f MB", w.name, float64(in.size)/megabyte)
			rows = append(rows, figure)
		}
	}
	if len(rows) == 0 {
		return failures
	}
	fmt.Printf("\nhotlens summary on %s/%s, %d cores: median of %d after one warm-up\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), timedRuns)
	return errors.Join(failures, writeTable(os.Stdout, rows))
}

func runVisibly(cmd *exec.Cmd) error {
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(cmd.Path), err)
	}
	return nil
}
