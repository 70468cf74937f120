package jfr

import (
	"cmp"
	"errors"
	"fmt"
	"sort"
	"strconv"
	"strings"
	"sync"
	"time"
	"weak"

	"github.com/hotlens/hotlens/analysis/source"
)

// eventIndex finds and words the events of a file after it has been loaded.
type eventIndex struct {
	file   *source.File
	parts  []chunkAt
	blocks []source.EventBlock
	count  int
	// closed is set if the next event starts a block.
	closed bool

	mu sync.Mutex
	// last is the chunk that was described last, for as long as its memory isn't needed.
	last weak.Pointer[chunk]
}

type chunkAt struct {
	offset int64
	header header
}

// blockSize is how much is read to find an event's number.
const blockSize = 16 << 10

func (x *eventIndex) add(start, end int64) {
	if last := len(x.blocks) - 1; last < 0 || x.closed || end-x.blocks[last].Start > blockSize {
		x.blocks, x.closed = append(x.blocks, source.EventBlock{Start: start, Before: x.count}), false
	}
	x.blocks[len(x.blocks)-1].End = end
	x.count++
}

func (x *eventIndex) starts(block source.EventBlock) (starts []int64, err error) {
	c := &chunk{data: make([]byte, block.End-block.Start)}
	if n, err := x.file.ReadAt(c.data, block.Start); n < len(c.data) {
		return nil, err
	}
	for r, ok := c.recordAt(0); ok; r, ok = c.recordAt(r.end) {
		if r.isEvent() {
			starts = append(starts, block.Start+int64(r.start))
		}
	}
	return starts, nil
}

// The bounds on what is said of one event.
const (
	maxLine, maxValue = 2000, 400 // characters
	shownFrames       = 5
	shownLevels       = 2
	describeBudget    = 4 << 20
)

// describe words the event at an offset, on one line.
func (x *eventIndex) describe(start int64) (string, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	at := x.parts[sort.Search(len(x.parts), func(i int) bool { return x.parts[i].offset > start })-1]
	c := x.last.Value()
	if c == nil || c.offset != at.offset {
		var err error
		if c, err = readChunk(x.file, at.offset, at.header, nil); err != nil {
			return "", err
		}
		c.findConstants()
		x.last = weak.Make(c)
	}
	r, ok := c.recordAt(int(start - c.offset))
	k := c.classes[r.id]
	switch c.budget = describeBudget; {
	case !ok:
		return "", errors.New("the event can no longer be read")
	case k == nil:
		return fmt.Sprintf("an event of the unknown type %d", r.id), nil
	}
	return shorten(k.name+" "+describeFields(value{c, k, r.body}, 0), maxLine), nil
}

func describeFields(v value, level int) string {
	var words []string
	length := 0
	for i := 0; i < len(v.class.fields) && length < maxLine && v.chunk.budget >= 0; i++ {
		if text := describeField(v, &v.class.fields[i], level); text != "" {
			words, length = append(words, v.class.fields[i].name+"="+text), length+len(text)
		}
	}
	return strings.Join(words, " ")
}

func describeField(v value, f *field, level int) string {
	own := v.get(f.name)
	if f.array {
		_, in := v.find(f.name)
		return fmt.Sprintf("[%d items]", in.count())
	} else if own.class == nil {
		return ""
	}
	in := cursor{data: v.chunk.data, at: own.at}
	switch k := own.class; {
	case f.name == "startTime" && level == 0:
		return time.Unix(0, v.chunk.Start).Add(v.chunk.span(in.integer() - v.chunk.StartTicks)).UTC().Format("15:04:05.000Z")
	case f.name == "duration" && level == 0:
		return v.chunk.span(in.integer()).Round(time.Microsecond).String()
	case k.name == "boolean":
		return strconv.FormatBool(in.byte() != 0)
	case k.encoding == asInteger || k.encoding == asByte:
		return strconv.FormatInt(v.integer(f.name), 10)
	case k.encoding == asFloat:
		return fmt.Sprint(in.float32())
	case k.encoding == asDouble:
		return fmt.Sprint(in.float64())
	case k.encoding == asString || len(k.fields) == 1:
		return quote(own.asText())
	case k.name == "java.lang.Thread":
		return quote(threadName(own))
	case k.name == "java.lang.Class":
		return shorten(className(own.text("name")), maxValue)
	case k.name == "jdk.types.Method":
		m := methodOf(own)
		return shorten(m.Class+"::"+m.Name+m.Descriptor, maxValue)
	case k.name == "jdk.types.StackTrace":
		return describeStack(own)
	case level < shownLevels:
		return "{" + describeFields(own, level+1) + "}"
	}
	return "{…}"
}

func describeStack(trace value) string {
	var frames []string
	for frame := range trace.items("frames") {
		if len(frames) == shownFrames {
			frames = append(frames, "…")
			break
		}
		m := methodOf(frame.get("method"))
		text := strings.TrimPrefix(m.Class+"::"+m.Name, "::")
		if line := frame.integer("lineNumber"); line > 0 {
			text += fmt.Sprintf(":%d", line)
		}
		frames = append(frames, shorten(fmt.Sprintf("%s (%s)", text, cmp.Or(frame.text("type"), "unknown")), maxValue))
	}
	return "[" + strings.Join(frames, " ← ") + "]"
}

func quote(text string) string { return strconv.Quote(shorten(text, maxValue)) }

func shorten(text string, most int) string {
	if short := fmt.Sprintf("%.*s", most, text); len(short) < len(text) {
		return short + "…"
	}
	return text
}
