package jfr

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"time"

	"github.com/hotlens/hotlens/analysis/source"
)

// Magic starts every chunk.
const Magic = "FLR\x00"

// header is the start of a chunk.
type header struct {
	Magic                      [4]byte
	Major, Minor               uint16
	Size, Checkpoint, Metadata int64
	Start, Duration            int64 // nanoseconds
	StartTicks, TicksPerSecond int64
	// State is 0 once the chunk is finished.
	State uint8
	_     [3]byte
}

const headerSize = 68

// The type ids of the records that are no events.
const (
	metadataID   = 0
	checkpointID = 1
)

// chunk is a part of a recording that describes its own types and holds its own constants.
type chunk struct {
	header
	// offset is that of data in the file.
	offset  int64
	data    []byte
	classes map[int64]*class
	strings *class
	// async is set if async-profiler wrote it.
	async bool
	// end is where the whole records of data end.
	end         int
	checkpoints []record
	classNames  map[int]string
	// damaged is set if some constants could not be read.
	damaged bool
	// budget is how many more bytes may be decoded. Events share constants, so without it a small file could ask
	// for one huge constant over and over.
	budget int
}

const (
	// budgetPerByte is several times what real recordings take.
	budgetPerByte = 128
	// keptCost is that of a byte which is kept, as text or as a frame, and not only passed over.
	keptCost = 8
)

// spend takes some bytes off the budget, and reports whether there was enough.
func (c *chunk) spend(n int) bool {
	c.budget -= n
	return c.budget >= 0
}

var (
	errNoChunk    = errors.New("it has bytes that are no part of a recording")
	errCutHeader  = errors.New("it ends within a chunk's header")
	errNoHeader   = errors.New("a chunk was never finished, as when JDK 8 or 11 is killed")
	errNoMetadata = errors.New("a chunk ends before the description of its event types. JDK 8 and 11 write that last, and later ones after a second")
)

func readHeader(file *source.File, offset int64) (h header, err error) {
	switch err := binary.Read(io.NewSectionReader(file, offset, headerSize), binary.BigEndian, &h); {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return h, errCutHeader
	case err != nil:
		return h, err
	case string(h.Magic[:]) != Magic:
		return h, errNoChunk
	case h.Major != 2:
		return h, versionError(h)
	case h.TicksPerSecond <= 0:
		return h, errNoHeader
	}
	return h, nil
}

func versionError(h header) error {
	writer := map[uint16]string{0: "Oracle's JDK 7 or 8", 1: "Oracle's JDK 9 or 10"}[h.Major]
	return fmt.Errorf("it is in the Flight Recorder's format %d.%d, from %s, and Hotlens reads format 2, from OpenJDK 8u262 and later",
		h.Major, h.Minor, cmp.Or(writer, "a newer JDK"))
}

// readChunk reads a chunk and its types, but not its constants. It reuses a buffer, which may be nil, and returns the
// chunk even with an error.
func readChunk(file *source.File, offset int64, h header, buffer []byte) (*chunk, error) {
	size := file.Size() - offset
	if h.Size >= headerSize {
		size = min(size, h.Size)
	}
	if int64(cap(buffer)) < size {
		buffer = make([]byte, size, min(size+size/4, file.Size())) // the next is seldom much bigger
	}
	c := &chunk{header: h, offset: offset, data: buffer[:size], budget: int(size) * budgetPerByte, classNames: map[int]string{}}
	if _, err := file.ReadAt(c.data, offset); err != nil && !errors.Is(err, io.EOF) {
		return c, err
	}
	return c, c.readTypes()
}

// cut reports whether some of the chunk's records are missing.
func (c *chunk) cut() bool { return int64(c.end) < c.Size }

// record is the frame around an event, a checkpoint or metadata.
type record struct {
	id int64
	// start is that of the size, body that of the fields.
	start, body, end int
}

func (c *chunk) recordAt(start int) (record, bool) {
	in := cursor{data: c.data, at: start}
	size := in.integer()
	r := record{id: in.integer(), start: start, body: in.at, end: start + int(size)}
	return r, !in.failed && size >= int64(r.body-start) && size <= int64(len(c.data)-start)
}

// records goes forwards, and not by the header's offsets, so that it can read a chunk that is cut off.
func (c *chunk) records() iter.Seq[record] {
	return func(yield func(record) bool) {
		for r, ok := c.recordAt(headerSize); ok && yield(r); {
			r, ok = c.recordAt(r.end)
		}
	}
}

func (c *chunk) bodyOf(r record) cursor { return cursor{data: c.data[:r.end], at: r.body} }

// events yields the records that are events.
func (c *chunk) events() iter.Seq[record] {
	return func(yield func(record) bool) {
		for r := range c.records() {
			if r.isEvent() && !yield(r) {
				return
			}
		}
	}
}

func (r record) isEvent() bool { return r.id != metadataID && r.id != checkpointID }

// readTypes reads the last metadata, which includes all before it.
func (c *chunk) readTypes() (err error) {
	var metadata record
	for r := range c.records() {
		switch c.end = r.end; r.id {
		case metadataID:
			metadata = r
		case checkpointID:
			c.checkpoints = append(c.checkpoints, r)
		}
	}
	if metadata.end == 0 {
		return errNoMetadata
	}
	if c.classes, err = readMetadata(c.bodyOf(metadata)); err != nil {
		return err
	}
	for _, k := range c.classes {
		if k.name == stringClass {
			c.strings = k
		}
		c.async = c.async || k.name == "profiler.Log"
	}
	return nil
}

// findConstants fills the pools.
func (c *chunk) findConstants() {
	for _, r := range c.checkpoints {
		c.damaged = !c.indexCheckpoint(c.bodyOf(r)) || c.damaged
	}
}

func (c *chunk) indexCheckpoint(in cursor) bool {
	for range 3 { // time, duration and the distance to the one before
		in.integer()
	}
	in.byte()
	for pools := in.count(); pools > 0 && !in.failed; pools-- {
		k := c.classes[in.integer()]
		if k == nil {
			return false
		}
		if k.pool == nil {
			k.pool = map[int64]int{}
		}
		for n := in.count(); n > 0 && !in.failed; n-- {
			key, at := in.integer(), in.at
			if in.skipValue(k, 0); !in.failed {
				k.pool[key] = at
			}
		}
	}
	return !in.failed
}

// since returns how long after an origin the chunk's clock showed some ticks.
func (c *chunk) since(origin time.Time, ticks int64) time.Duration {
	return time.Duration(c.Start-origin.UnixNano()) + c.span(ticks-c.StartTicks)
}

func (h *header) span(ticks int64) time.Duration {
	return time.Duration(float64(ticks) / float64(h.TicksPerSecond) * float64(time.Second))
}
