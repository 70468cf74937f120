package aotmap

import (
	"bytes"
	"sort"
)

// Memory is the metadata regions' bytes. Every read is checked, so a wild pointer is never followed.
type Memory struct {
	runs []hexRun // by address
}

// hexRun is the bytes of hex lines that follow one another without a gap.
type hexRun struct {
	address uint64
	bytes   []byte
}

// Bytes returns the n bytes at an address, or nil unless the hex gives them all. They must not be changed.
func (m *Memory) Bytes(address uint64, n int) []byte {
	i := sort.Search(len(m.runs), func(i int) bool { return m.runs[i].address > address }) - 1
	if i < 0 || n < 0 || address-m.runs[i].address > uint64(len(m.runs[i].bytes)) {
		return nil
	}
	first := m.runs[i].bytes[address-m.runs[i].address:]
	if n <= len(first) {
		return first[:n:n]
	}
	parts, have := [][]byte{first}, len(first)
	for _, next := range m.runs[i+1:] {
		if next.address != address+uint64(have) {
			break
		}
		parts = append(parts, next.bytes[:min(len(next.bytes), n-have)])
		if have += len(next.bytes); have >= n {
			return bytes.Join(parts, nil)
		}
	}
	return nil
}
