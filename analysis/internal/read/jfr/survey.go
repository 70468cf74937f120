package jfr

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/source"
)

// input is a file, and what a first pass over it has found.
type input struct {
	*contract.File
	parts   []*part
	notices []source.Notice
	// fault is the first reason why some of it could not be read, and unread how many bytes that is.
	fault  error
	unread int64
}

// part is what is known of a chunk before its events are read.
type part struct {
	header
	in     *input
	offset int64
	// length is that of its whole records.
	length int
	async  bool
	jvm    identity
	// feature is the JDK's release, or 0.
	feature int
}

// identity is what jdk.JVMInformation says of the process, or zero.
type identity struct{ pid, startMillis int64 }

// survey finds the chunks of a file and sets its events. It returns the buffer, for reuse.
func (in *input) survey(ctx context.Context, buffer []byte) []byte {
	index := &eventIndex{file: in.File.File}
	for offset := int64(0); offset < in.Size() && ctx.Err() == nil; {
		h, err := readHeader(in.File.File, offset)
		if err != nil {
			next := nextChunk(in.File.File, offset+1)
			in.lose(err, next-offset)
			offset = next
			continue
		}
		c, err := readChunk(in.File.File, offset, h, buffer)
		buffer = c.data
		if err != nil {
			in.lose(err, int64(len(c.data)))
		} else {
			in.add(c, index)
		}
		if offset += int64(len(c.data)); h.State != 0 { // what the JVM wrote after its last flush has no constants
			offset = nextChunk(in.File.File, offset)
		}
	}
	if in.fault != nil {
		in.warn("Of this file, %d bytes are left out: %v.", in.unread, in.fault)
	}
	in.SetEvents(index.blocks, index.starts, index.describe)
	return buffer
}

func (in *input) lose(why error, size int64) {
	in.fault, in.unread = cmp.Or(in.fault, why), in.unread+size
}

func (in *input) add(c *chunk, index *eventIndex) {
	p := &part{header: c.header, in: in, offset: c.offset, length: c.end, async: c.async}
	in.parts, index.parts = append(in.parts, p), append(index.parts, chunkAt{c.offset, c.header})
	information := int64(metadataID)
	for id, k := range c.classes {
		if k.name == "jdk.JVMInformation" {
			information = id
		}
	}
	for r := range c.events() {
		index.add(c.offset+int64(r.start), c.offset+int64(r.end))
		if r.id == information {
			e := value{c, c.classes[r.id], r.body}
			p.jvm = identity{e.integer("pid"), e.integer("jvmStartTime")}
			_, p.feature = releaseOf(e, c.async)
		}
	}
	index.closed = true
	switch {
	case int64(len(c.data)) < c.Size:
		in.warn("The recording is cut off. What came before is shown, but events are not written in the order of time, so earlier ones can be missing too.")
	case c.cut():
		in.warn("A chunk of the recording is damaged, and its events from there on are left out.")
	case c.State != 0:
		in.warn("The recording is unfinished: the JVM was killed, or is still running. It is read up to the JVM's last flush, which comes about once a second.")
	}
}

func (in *input) warn(format string, args ...any) {
	in.notices = notify(in.notices, source.Warning, format, args...)
}

// notify adds a notice, once.
func notify(notices []source.Notice, severity source.Severity, format string, args ...any) []source.Notice {
	text := fmt.Sprintf(format, args...)
	for _, n := range notices {
		if n.Text == text {
			return notices
		}
	}
	return append(notices, source.Notice{Severity: severity, Text: text})
}

// nextChunk returns the first offset from one on at which a chunk can start, or the file's size.
func nextChunk(file *source.File, offset int64) int64 {
	const start = Magic + "\x00\x02"
	in := bufio.NewReaderSize(io.NewSectionReader(file, offset, file.Size()-offset), 1<<10)
	for {
		window, err := in.Peek(in.Size())
		if i := bytes.Index(window, []byte(start)); i >= 0 {
			return offset + int64(i)
		} else if err != nil {
			return file.Size()
		}
		n, _ := in.Discard(len(window) - len(start))
		offset += int64(n)
	}
}
