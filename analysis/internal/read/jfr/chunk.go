package jfr

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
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
	// end is where the whole records of data end.
	end int
	// damaged is set if some constants could not be read.
	damaged bool
}

var errNoMetadata = errors.New("it ends before the description of its event types, which JDK 8 and 11 write last")

// readChunk reads the chunk at an offset. It reuses a buffer, which may be nil.
func readChunk(file *source.File, offset int64, buffer []byte) (*chunk, error) {
	c := &chunk{offset: offset}
	if err := binary.Read(io.NewSectionReader(file, offset, headerSize), binary.BigEndian, &c.header); err != nil {
		return nil, fmt.Errorf("it ends within a chunk's header: %w", err)
	}
	switch {
	case string(c.header.Magic[:]) != Magic:
		return nil, errors.New("what follows is no chunk")
	case c.Major < 2:
		return nil, fmt.Errorf("it is in format %d.%d, from Oracle's JDK 7 to 10, and only format 2 is read", c.Major, c.Minor)
	case c.Major > 2:
		return nil, fmt.Errorf("it is in format %d.%d, and only format 2 is read", c.Major, c.Minor)
	case c.TicksPerSecond <= 0:
		return nil, errors.New("a chunk's header was never filled in, as when JDK 8 or 11 is killed")
	}
	size := file.Size() - offset
	if c.Size > headerSize {
		size = min(size, c.Size)
	}
	c.data = slices.Grow(buffer[:0], int(size))[:size]
	if _, err := file.ReadAt(c.data, offset); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return c, c.index()
}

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

// index reads the last metadata, which includes all before it, and finds the constants.
func (c *chunk) index() (err error) {
	var metadata record
	var checkpoints []record
	for r := range c.records() {
		switch c.end = r.end; r.id {
		case metadataID:
			metadata = r
		case checkpointID:
			checkpoints = append(checkpoints, r)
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
	}
	for _, r := range checkpoints {
		c.damaged = !c.indexCheckpoint(c.bodyOf(r)) || c.damaged
	}
	return nil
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

func (c *chunk) span(ticks int64) time.Duration {
	return time.Duration(float64(ticks) / float64(c.TicksPerSecond) * float64(time.Second))
}
