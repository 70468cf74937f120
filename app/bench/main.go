//go:build linux || darwin

// Bench measures Hotlens as a whole process beside other programs, prints the first table of docs/performance.md, and
// says which aims are missed. It then runs the window's benchmarks. Run it from the repository's root, as "make bench"
// does. That page lists the variables that it reads.
package main

import (
	"cmp"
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

const (
	windowName = "window"
	megabyte   = 1e6
	mebibyte   = 1 << 20
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	var names []string
	all := workloads()
	for _, w := range all {
		names = append(names, w.name)
	}
	names = append(slices.Compact(names), windowName)
	only := flag.String("only", strings.Join(names, ","), "what to measure, separated by commas")
	hotlens := flag.String("hotlens", "./hotlens", "the program, of which a copy is measured")
	dir := flag.String("dir", ".tools/bench", "where inputs, about 2 GB of them, are kept between runs")
	prepare := flag.Bool("prepare", false, "make the inputs and measure nothing")
	flag.Parse()

	chosen := strings.Split(*only, ",")
	for _, name := range chosen {
		if !slices.Contains(names, name) {
			return fmt.Errorf("-only takes %s, not %q", strings.Join(names, ", "), name)
		}
	}
	selected := slices.DeleteFunc(all, func(w workload) bool { return !slices.Contains(chosen, w.name) || w.beside.command == "" })
	folder, err := filepath.Abs(*dir)
	if err != nil {
		return err
	}
	store := inputs{dir: folder, corpus: os.Getenv("HOTLENS_CORPUS")}
	if *prepare {
		return makeInputs(store, selected)
	}
	if err := prepareApart(); err != nil {
		return err
	}
	installed, err := store.install(*hotlens)
	if err != nil {
		return err
	}
	err = report(installed, store, selected)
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
	cmd := exec.Command("go", "test", "-run", "^$", "-bench", "Window", "-p", "1", "./app", "./app/desktop")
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
		if _, err := w.input(store); err != nil && !errors.Is(err, errNoCorpus) {
			return fmt.Errorf("making the input of %s: %w", w.name, err)
		}
	}
	return nil
}

// report prints what could be measured. A missed aim is no error, since the machine may be busy; a failed read is.
func report(hotlens string, store inputs, selected []workload) (failures error) {
	fmt.Printf("\n%s/%s, %d cores: the median of %d runs after a warm-up\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), timedRuns)
	fmt.Println("| Input | Command | Time | Peak memory | Beside it | Its time | Its memory | Ratio of times |\n|---|---|---|---|---|---|---|---|")
	var notes []string
	for _, w := range selected {
		var costs []cost
		in, err := w.input(store)
		if err == nil {
			costs, err = w.measure(hotlens, in)
		}
		switch {
		case errors.Is(err, errNoCorpus):
			notes = append(notes, fmt.Sprintf("Skipped %s: %v.", w.name, err))
		case err != nil:
			failures = errors.Join(failures, fmt.Errorf("%s: %w", w.name, err))
		default:
			fmt.Println(w.row(in.size, costs[0], costs[1]))
			notes = append(notes, w.missedAims(in.size, costs[0], costs[1])...)
		}
	}
	fmt.Printf("\n%s\n\n", cmp.Or(strings.Join(notes, "\n"), "No aim is missed."))
	return failures
}

func (w workload) row(size int64, own, other cost) string {
	return fmt.Sprintf("| %s, %.0f MB | `%s` | %.2f s | %.0f MiB | %s | %.2f s | %.0f MiB | %.2f |", w.title, float64(size)/megabyte, w.command,
		own.seconds, own.bytes/mebibyte, w.beside.title, other.seconds, other.bytes/mebibyte, own.seconds/other.seconds)
}

func (w workload) missedAims(size int64, own, other cost) (missed []string) {
	check := func(figure, aim float64, what string) {
		if aim > 0 && figure > aim {
			missed = append(missed, fmt.Sprintf("Missed by %s: %.3g %s, where the aim is %g.", w.name, figure, what, aim))
		}
	}
	check(own.seconds/other.seconds, w.ratio, "times "+w.beside.title)
	check(own.bytes/mebibyte/(float64(size)/(100*megabyte)), w.memory, "MiB for each 100 MB")
	return missed
}

func runVisibly(cmd *exec.Cmd) error {
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(cmd.Path), err)
	}
	return nil
}
