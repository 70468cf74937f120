//go:build linux || darwin

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// counts are those of "hotlens summary --json", by name.
type counts map[string]int

// timeSummary measures Hotlens and checks every run's answer, so that a failed read can't look fast.
func (b *bench) timeSummary(in input, names ...string) (cost, error) {
	_, seed, err := b.summarize(in.seed)
	if err != nil {
		return cost{}, err
	}
	return medianCost(func() (cost, error) {
		c, got, err := b.summarize(in.paths...)
		if err != nil {
			return cost{}, err
		}
		return c, got.check(seed, in.copies, names)
	})
}

func (b *bench) summarize(paths ...string) (cost, counts, error) {
	var out bytes.Buffer
	c, err := timeOnce(&out, append([]string{b.hotlens, "summary", "--json"}, paths...)...)
	if err != nil {
		return cost{}, nil, err
	}
	var summary struct{ Counts counts }
	if err := json.Unmarshal(out.Bytes(), &summary); err != nil {
		return cost{}, nil, fmt.Errorf("reading the summary: %w", err)
	}
	return c, summary.Counts, nil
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
