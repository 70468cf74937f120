package source

import (
	"bytes"
	"io/fs"
	"sync/atomic"
)

// maxInMemory is the most text that a File keeps in memory in place of an open descriptor, of which a folder of
// mutants would need more than a process may have.
const maxInMemory = 512 << 10

// memoryText is the text of a small File.
type memoryText struct{ reader atomic.Pointer[bytes.Reader] }

func inMemory(text []byte) *memoryText {
	m := new(memoryText)
	m.reader.Store(bytes.NewReader(text))
	return m
}

func (m *memoryText) ReadAt(p []byte, off int64) (int, error) {
	if reader := m.reader.Load(); reader != nil {
		return reader.ReadAt(p, off)
	}
	return 0, fs.ErrClosed
}

func (m *memoryText) Close() error {
	m.reader.Store(nil)
	return nil
}
