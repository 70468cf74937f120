//go:build linux || darwin

package main

import (
	"fmt"
	"io"
	"text/tabwriter"
)

const (
	megabyte = 1e6
	mebibyte = 1 << 20
)

// quantity is what a row measures, and how to print it.
type quantity struct {
	name, format string
	unit         float64
}

var (
	wallTime   = quantity{"time", "%.3f s", 1}
	peakMemory = quantity{"peak memory", "%.0f MiB", mebibyte}
	speed      = quantity{"speed", "%.0f MB/s", megabyte}
)

func (q quantity) text(value float64) string { return fmt.Sprintf(q.format, value/q.unit) }

// target bounds the ratio of a figure to its reference. The zero value sets no bound.
type target struct {
	wording string
	ratio   float64
	isFloor bool
}

func atMost(ratio float64) target  { return target{"at most", ratio, false} }
func atLeast(ratio float64) target { return target{"at least", ratio, true} }

// stretch is a ratio to work toward once the other targets are met.
func stretch(ratio float64) target { return target{"toward", ratio, false} }

func (t target) judge(ratio float64) (wording, result string) {
	if t == (target{}) {
		return "-", "-"
	}
	result = "missed"
	if t.isFloor && ratio >= t.ratio || !t.isFloor && ratio <= t.ratio {
		result = "met"
	}
	return fmt.Sprintf("%s %g", t.wording, t.ratio), result
}

type row struct {
	input     string
	quantity  quantity
	figure    float64
	against   string
	reference float64
	target    target
}

func timeRow(own cost, against string, other cost, t target) row {
	return row{quantity: wallTime, figure: own.seconds, against: against, reference: other.seconds, target: t}
}

func memoryRow(own cost, against string, bytes float64, t target) row {
	return row{quantity: peakMemory, figure: own.bytes, against: against, reference: bytes, target: t}
}

func speedRow(own cost, size int64) row {
	return row{quantity: speed, figure: float64(size) / own.seconds, against: "floor", reference: leastSpeed, target: atLeast(1)}
}

func writeTable(w io.Writer, rows []row) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Input\tMeasure\tHotlens\tReference\tRatio\tTarget\tResult")
	for _, r := range rows {
		ratio := r.figure / r.reference
		wording, result := r.target.judge(ratio)
		fmt.Fprintf(table, "%s\t%s\t%s\t%s: %s\t%.3f\t%s\t%s\n",
			r.input, r.quantity.name, r.quantity.text(r.figure), r.against, r.quantity.text(r.reference), ratio, wording, result)
	}
	return table.Flush()
}
