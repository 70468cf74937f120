package unpack

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
)

// ErrChanged says that a file no longer holds what was loaded from it.
var ErrChanged = errors.New("changed since it was opened")

// Changed returns ErrChanged with the file's name, since it comes up far from any word of the file.
func Changed(path string) error {
	return fmt.Errorf("%s has %w; reload it", filepath.Base(path), ErrChanged)
}

const (
	blockSize = 4 << 10
	// growthSamples is how many blocks are compared when a file has grown, which that of a running JVM does all the time.
	growthSamples = 16
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// checkedFile reads a file in place, and never gives two answers for one offset. Size and time can't tell a log that
// grew from a rerun's longer one, so it keeps a checksum of each block that it has read. One mismatch condemns the
// whole file.
type checkedFile struct {
	file    *os.File
	size    int64           // when it was opened
	sums    []atomic.Uint32 // 0 for a block that has not been read
	changed atomic.Bool

	mu     sync.Mutex
	vetted version
}

// version is a file's size and time.
type version struct{ size, modified int64 }

var blocks = sync.Pool{New: func() any { return new([blockSize]byte) }}

func newCheckedFile(file *os.File) (*checkedFile, error) {
	now, err := versionOf(file)
	if err != nil {
		return nil, err
	}
	c := &checkedFile{file: file, size: now.size, vetted: now}
	c.sums = make([]atomic.Uint32, (c.size+blockSize-1)/blockSize)
	return c, c.sample(2)
}

// close waits for versionOf, which uses the bare descriptor.
func (c *checkedFile) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	_ = c.file.Close()
}

// vet looks for an overwriting anywhere in the file, if that has been written to since the last look.
func (c *checkedFile) vet() error {
	if c.changed.Load() {
		return Changed(c.file.Name())
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	now, err := versionOf(c.file)
	if err != nil || now == c.vetted {
		return err
	}
	samples := len(c.sums)
	if now.size != c.size {
		samples = growthSamples
	}
	if err = c.sample(samples); err == nil {
		c.vetted = now
	}
	return err
}

// sample reads n blocks at even distances, from the last to the first.
func (c *checkedFile) sample(n int) error {
	n = min(n, len(c.sums))
	block := blocks.Get().(*[blockSize]byte)
	defer blocks.Put(block)
	for i := int64(n) - 1; i >= 0; i-- {
		start := i * int64(len(c.sums)-1) / int64(max(1, n-1)) * blockSize
		if err := c.readBlocks(block[:min(blockSize, c.size-start)], start); err != nil {
			return err
		}
	}
	return nil
}

// ReadAt must be asked only for what the file held when it was opened.
func (c *checkedFile) ReadAt(p []byte, off int64) (int, error) {
	if err := c.vet(); err != nil {
		return 0, err
	}
	block := blocks.Get().(*[blockSize]byte)
	defer blocks.Put(block)
	for rest := p; len(rest) > 0; {
		n, skip := len(rest)/blockSize*blockSize, off%blockSize
		var err error
		if skip == 0 && n > 0 {
			err = c.readBlocks(rest[:n], off)
		} else {
			err = c.readBlocks(block[:min(blockSize, c.size-off+skip)], off-skip)
			n = copy(rest, block[skip:])
		}
		if err != nil {
			return 0, err
		}
		rest, off = rest[n:], off+int64(n)
	}
	return len(p), nil
}

// readBlocks reads whole blocks, and compares each with what it was the first time.
func (c *checkedFile) readBlocks(p []byte, start int64) error {
	n, err := c.file.ReadAt(p, start)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	same := n == len(p)
	for at := 0; same && at < n; at += blockSize {
		sum := max(1, crc32.Checksum(p[at:min(n, at+blockSize)], castagnoli))
		known := &c.sums[(start+int64(at))/blockSize]
		same = known.CompareAndSwap(0, sum) || known.Load() == sum
	}
	if !same {
		c.changed.Store(true)
		return Changed(c.file.Name())
	}
	return nil
}
