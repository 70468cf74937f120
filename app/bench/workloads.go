//go:build linux || darwin

package main

import (
	"runtime"
	"strings"
)

const (
	memoryLimit = 150 * mebibyte
	leastSpeed  = 150 * megabyte // a second
)

// workload is an input and the targets that are measured on it.
type workload struct {
	name    string
	input   func(inputs) (input, error)
	measure func(*bench, input) ([]row, error)
}

var workloads = []workload{
	{"logcompilation", inputs.large, (*bench).logCompilation},
	{"aot", unpacked("aot/jdk25/trace.map.zst"), (*bench).aotMap},
	{"inlining", repeated("jit/jdk25/batch.txt.gz"), throughput("compilations", "callSites")},
	{"assembly", repeated("code/listings/jdk25-c2.att.txt.gz"), throughput("listings")},
	{"igv", unpacked("graph/large.xml.gz"), (*bench).igv},
	{"profile", inputs.recording, (*bench).profile},
	{"ten-files", inputs.tenFiles, (*bench).growth},
	{"ten-in-one", inputs.tenInOne, (*bench).growth},
}

var jitCounts = []string{"compilations", "installed", "callSites", "invalidations"}

type bench struct {
	hotlens, peer string
	inputs        inputs
}

func (b *bench) logCompilation(in input) ([]row, error) {
	own, err := b.timeSummary(in, jitCounts...)
	if err != nil {
		return nil, err
	}
	xmllint, err := timeXmllint(in.seed)
	if err != nil {
		return nil, err
	}
	checksum := "md5sum"
	if runtime.GOOS == "darwin" {
		checksum = "md5"
	}
	floor, err := timeProgram(checksum, in.seed)
	if err != nil {
		return nil, err
	}
	rows := []row{
		timeRow(own, "xmllint", xmllint, atMost(0.5)),
		timeRow(own, checksum, floor, stretch(2)),
		memoryRow(own, "limit", memoryLimit, atMost(1)),
	}
	if b.peer == "" {
		return rows, nil
	}
	// As an argument of the shell, the path is never parsed as part of the command.
	peer, err := timeProgram("sh", "-c", strings.ReplaceAll(b.peer, "{}", `"$1"`), "peer", in.seed)
	if err != nil {
		return rows, err
	}
	return append(rows, timeRow(own, "peer", peer, atMost(0.1)), memoryRow(own, "peer", peer.bytes, atMost(0.1))), nil
}

func (b *bench) aotMap(in input) ([]row, error) {
	own, err := b.timeSummary(in, "assets", "links")
	if err != nil {
		return nil, err
	}
	gzip, err := timeProgram("gzip", "-1", "-c", in.seed)
	if err != nil {
		return nil, err
	}
	return []row{timeRow(own, "gzip -1", gzip, atMost(0.6)), memoryRow(own, "limit", memoryLimit, atMost(1))}, nil
}

func throughput(names ...string) func(*bench, input) ([]row, error) {
	return func(b *bench, in input) ([]row, error) {
		own, err := b.timeSummary(in, names...)
		if err != nil {
			return nil, err
		}
		return []row{speedRow(own, in.size), memoryRow(own, "input", float64(in.size), target{})}, nil
	}
}

func (b *bench) igv(in input) ([]row, error) {
	own, err := b.timeSummary(in, "graphs")
	if err != nil {
		return nil, err
	}
	xmllint, err := timeXmllint(in.seed)
	if err != nil {
		return nil, err
	}
	return []row{
		speedRow(own, in.size),
		timeRow(own, "xmllint", xmllint, atMost(0.7)),
		memoryRow(own, "input", float64(in.size), target{}),
	}, nil
}

func (b *bench) growth(in input) ([]row, error) {
	single, err := b.timeSummary(input{paths: []string{in.seed}, seed: in.seed, copies: 1}, jitCounts...)
	if err != nil {
		return nil, err
	}
	own, err := b.timeSummary(in, jitCounts...)
	if err != nil {
		return nil, err
	}
	return []row{timeRow(own, "one log", single, atMost(12)), memoryRow(own, "input", float64(in.size), atMost(1))}, nil
}

func timeXmllint(path string) (cost, error) {
	return timeProgram("xmllint", "--stream", "--noout", "--huge", path)
}
