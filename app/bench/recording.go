//go:build linux || darwin

package main

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"
)

// recording is the Flight Recorder file that HOTLENS_LARGE_RECORDING names.
func (inputs) recording() (input, error) {
	path := os.Getenv("HOTLENS_LARGE_RECORDING")
	if path == "" {
		return input{}, errNoRecording
	}
	return newInput(path, 1, path)
}

var errNoRecording = errors.New("HOTLENS_LARGE_RECORDING is not set")

// profile compares with the JDK's own tool, which has "view" from JDK 21, and with a recording ten times as long.
func (b *bench) profile(in input) ([]row, error) {
	home, err := javaHome()
	if err != nil {
		return nil, err
	}
	long, err := b.inputs.derive(in.seed, "long.jfr", func(w io.Writer) error { return writeLonger(w, in.seed) })
	if err != nil {
		return nil, err
	}
	_, seed, err := b.summarize(in.seed)
	if err != nil {
		return nil, err
	}
	_, grown, err := b.summarize(long)
	if err := errors.Join(err, grown.check(seed, growthFactor, []string{"samples"})); err != nil {
		return nil, err
	}
	own, ownErr := timeProgram(b.hotlens, "profile", in.seed)
	longer, longerErr := timeProgram(b.hotlens, "profile", long)
	peer, peerErr := timeProgram(filepath.Join(home, "bin", "jfr"), "view", "hot-methods", in.seed)
	return []row{
		timeRow(own, "jfr view", peer, atMost(1.0/3)), memoryRow(own, "jfr view", peer.bytes, atMost(1)), timeRow(longer, "a tenth", own, atMost(12)),
	}, errors.Join(ownErr, longerErr, peerErr)
}

// writeLonger repeats a recording growthFactor times, each a day later by its chunks' headers.
func writeLonger(w io.Writer, path string) error {
	const sizeAt, startAt, headerSize = 8, 32, 68
	data, err := os.ReadFile(path)
	for n := 0; n < growthFactor && err == nil; n++ {
		_, err = w.Write(data)
		for chunk := data; len(chunk) >= headerSize; {
			binary.BigEndian.PutUint64(chunk[startAt:], binary.BigEndian.Uint64(chunk[startAt:])+uint64(24*time.Hour))
			chunk = chunk[min(max(binary.BigEndian.Uint64(chunk[sizeAt:]), headerSize), uint64(len(chunk))):]
		}
	}
	return err
}

// isUnset reports whether a workload lacks only a setting, and can be skipped.
func isUnset(err error) bool { return errors.Is(err, errNoCorpus) || errors.Is(err, errNoRecording) }
