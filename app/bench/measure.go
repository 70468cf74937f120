//go:build linux || darwin

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

const timedRuns = 5

// cost is the wall time and peak resident memory of a process.
type cost struct {
	seconds, bytes float64
}

// medianCosts runs each thing once to warm up, and returns the median of each figure over the runs that follow. The
// things take turns, so that a change in the machine's load falls on them all.
func medianCosts(things ...func() (cost, error)) ([]cost, error) {
	times, peaks := make([][]float64, len(things)), make([][]float64, len(things))
	for range 1 + timedRuns {
		for i, run := range things {
			c, err := run()
			if err != nil {
				return nil, err
			}
			times[i], peaks[i] = append(times[i], c.seconds), append(peaks[i], c.bytes)
		}
	}
	medians := make([]cost, len(things))
	for i := range medians {
		medians[i] = cost{median(times[i][1:]), median(peaks[i][1:])}
	}
	return medians, nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// measure returns the costs of Hotlens and of its peer, with their output dropped. It first checks what Hotlens reads,
// so that a failed read can't look fast.
func (w workload) measure(hotlens string, in input) ([]cost, error) {
	seed, seedErr := summarize(hotlens, in.seed)
	all, err := summarize(hotlens, in.paths...)
	if err := cmp.Or(seedErr, err, all.check(seed, in.copies, w.counts)); err != nil {
		return nil, err
	}
	// As arguments of the shell, the paths are never parsed as part of the command.
	script := "HOTLENS=$2 SEED=$3; " + strings.ReplaceAll(w.beside.command, "{}", `"$1"`)
	return medianCosts(
		func() (cost, error) {
			return timeOnce(nil, slices.Concat([]string{hotlens}, strings.Fields(w.command), in.paths)...)
		},
		func() (cost, error) { return timeOnce(nil, "sh", "-c", script, "peer", in.paths[0], hotlens, in.seed) },
	)
}

// counts are those of "hotlens summary --json", by name.
type counts map[string]int

func summarize(hotlens string, paths ...string) (counts, error) {
	var out bytes.Buffer
	if _, err := timeOnce(&out, append([]string{hotlens, "summary", "--json"}, paths...)...); err != nil {
		return nil, err
	}
	var summary struct{ Counts counts }
	err := json.Unmarshal(out.Bytes(), &summary)
	return summary.Counts, err
}

// check requires each named count to be above zero, and that of the seed times the number of copies.
func (c counts) check(seed counts, copies int, names []string) error {
	for _, name := range names {
		if c[name] == 0 {
			return fmt.Errorf("the summary has no %s", name)
		}
		if c[name] != copies*seed[name] {
			return fmt.Errorf("the summary has %d %s, not %d times %d", c[name], name, copies, seed[name])
		}
	}
	return nil
}

func timeOnce(stdout io.Writer, command ...string) (cost, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%.500s", strings.Join(command, " "), err, &stderr)
	}
	c := cost{time.Since(start).Seconds(), float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)}
	if runtime.GOOS == "linux" { // which counts in KiB, where macOS counts in bytes
		c.bytes *= 1024
	}
	return c, nil
}
