//go:build linux || darwin

package main

import (
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

const timedRuns = 3

// cost is the wall time and peak resident memory of a process.
type cost struct {
	seconds, bytes float64
}

// medianCost runs something once to warm up, and returns the median of each figure over the runs that follow.
func medianCost(run func() (cost, error)) (cost, error) {
	var times, peaks []float64
	for range 1 + timedRuns {
		c, err := run()
		if err != nil {
			return cost{}, err
		}
		times, peaks = append(times, c.seconds), append(peaks, c.bytes)
	}
	return cost{median(times[1:]), median(peaks[1:])}, nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// timeProgram measures a program and drops its output.
func timeProgram(command ...string) (cost, error) {
	return medianCost(func() (cost, error) { return timeOnce(nil, command...) })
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
