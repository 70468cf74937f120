package scan

import (
	"bytes"
	"time"
)

// Decorators is what -Xlog put before a line. The further lines of a message repeat those of its first.
type Decorators struct {
	// Decorated is set if there were any.
	Decorated bool
	// Uptime is the time since the JVM started, or -1.
	Uptime time.Duration
	// Wall is the wall-clock time, or zero.
	Wall time.Time
	// PID and Thread are 0 where absent. A lone number is given as Thread, although it may be the pid.
	PID, Thread int
	// Level and Tags ("jit,inlining") are unpadded, and valid as long as Text.
	Level, Tags []byte
}

var undecorated = Decorators{Uptime: -1}

// field is one decorator. They are in the order that HotSpot prints them, and of a pair that look alike a lone
// one takes the first place.
type field uint8

const (
	fieldTime field = iota
	fieldTime2
	fieldUptime
	fieldMillis
	fieldMillis2
	fieldNanos
	fieldNanos2
	fieldHost
	fieldID
	fieldID2
	fieldLevel
	fieldTags
	noField
)

// fieldSet has one bit for each field.
type fieldSet uint16

// decoratorRun is the decorators of one line.
type decoratorRun struct {
	size    int // with the space that follows
	fields  fieldSet
	spans   [noField]struct{ from, to uint16 }
	numbers [noField]int64
	ourTags bool // whether the tags start with one of HotSpot's
}

// maxRun is well above the length of all decorators together.
const maxRun = 1 << 10

func (r *decoratorRun) has(f field) bool { return r.fields&(1<<f) != 0 }

// parse reports whether text starts with something that has the form of decorators.
func (r *decoratorRun) parse(text []byte) bool {
	at, next := 0, fieldTime
	for at < len(text) && text[at] == '[' {
		size := bytes.IndexByte(text[at:min(len(text), maxRun)], ']')
		if size < 0 {
			return false
		}
		from, to := at+1, at+size
		at = to + 1
		for text[to-1] == ' ' {
			to--
		}
		f, number := classify(text[from:to], next, at == len(text) || text[at] != '[')
		if f < next || f == noField {
			return false
		}
		r.fields |= 1 << f
		r.spans[f].from, r.spans[f].to, r.numbers[f] = uint16(from), uint16(to), number
		r.ourTags = f == fieldTags && startsWithKnownTag(text[from:to])
		next = f + 1
	}
	r.size = min(at+1, len(text))
	return at > 0 && (at == len(text) || text[at] == ' ')
}

// classify tells which field a value is, given the first that can still come, and the number in it.
func classify(value []byte, next field, last bool) (field, int64) {
	ofPair := func(first field) field {
		if next > first {
			return first + 1
		}
		return first
	}
	if number, digits := leadingNumber(value); digits > 0 {
		switch unit := value[digits:]; {
		case len(unit) == 0:
			return ofPair(fieldID), number
		case string(unit) == "ms":
			return ofPair(fieldMillis), number
		case string(unit) == "ns":
			return ofPair(fieldNanos), number
		case hasForm(unit, ".000s"):
			millis, _ := leadingNumber(unit[1:])
			return fieldUptime, number*1000 + millis
		case hasForm(value, "0000-00-00T00:00:00.000+0000"):
			return ofPair(fieldTime), epochMillis(value)
		}
	}
	switch string(value) {
	case "":
		return noField, 0
	case "trace", "debug", "info", "warning", "error":
		return fieldLevel, 0
	}
	switch {
	case last && tagChars.holdsAll(value) && (next > fieldHost || bytes.IndexByte(value, ',') > 0 || startsWithKnownTag(value)):
		return fieldTags, 0
	case hostChars.holdsAll(value):
		return fieldHost, 0
	}
	return noField, 0
}

// startsWithKnownTag tells tags from a host's name or a program's own word in brackets.
func startsWithKnownTag(tags []byte) bool {
	first, _, _ := bytes.Cut(tags, []byte{','})
	switch string(first) {
	case "aot", "cds", "class", "codecache", "compilation", "deoptimization", "dependencies", "gc", "jit", "nmethod", "safepoint":
		return true
	}
	return false
}

// hasForm reports whether value is form, in which 0 stands for any digit, + for a sign and . for a decimal mark.
func hasForm(value []byte, form string) bool {
	if len(value) != len(form) {
		return false
	}
	for i, c := range value {
		if want := form[i]; c != want && (want != '0' || !digitChars[c]) && (want != '.' || c != ',') && (want != '+' || c != '-') {
			return false
		}
	}
	return true
}

func leadingNumber(text []byte) (number int64, digits int) {
	for ; digits < len(text) && digitChars[text[digits]]; digits++ {
		number = number*10 + int64(text[digits]-'0')
	}
	return number, digits
}

// epochMillis reads the time decorator, which time.Parse would allocate for.
func epochMillis(stamp []byte) int64 {
	at := func(i int) int {
		number, _ := leadingNumber(stamp[i:])
		return int(number)
	}
	zone := at(24)/100*60 + at(24)%100
	if stamp[23] == '-' {
		zone = -zone
	}
	return time.Date(at(0), time.Month(at(5)), at(8), at(11), at(14)-zone, at(17), at(20)*1e6, time.UTC).UnixMilli()
}

// leastEpochMillis lies in 2001 as a date, and is 31 years as an uptime.
const leastEpochMillis = 1e12

// decorators returns what the run that was parsed from text says.
func (r *decoratorRun) decorators(text []byte, style decoratorStyle) Decorators {
	d := Decorators{Decorated: true, Uptime: -1, Thread: int(r.numbers[fieldID])}
	if r.has(fieldID2) {
		d.PID, d.Thread = d.Thread, int(r.numbers[fieldID2])
	}
	millisAreEpoch := r.numbers[fieldMillis] >= leastEpochMillis
	switch {
	case r.has(fieldTime):
		d.Wall = time.UnixMilli(r.numbers[fieldTime]).UTC()
	case millisAreEpoch:
		d.Wall = time.UnixMilli(r.numbers[fieldMillis]).UTC()
	}
	switch {
	case r.has(fieldUptime):
		d.Uptime = time.Duration(r.numbers[fieldUptime]) * time.Millisecond
	case r.has(fieldMillis2):
		d.Uptime = time.Duration(r.numbers[fieldMillis2]) * time.Millisecond
	case r.has(fieldMillis) && !millisAreEpoch:
		d.Uptime = time.Duration(r.numbers[fieldMillis]) * time.Millisecond
	case r.has(fieldNanos2):
		d.Uptime = time.Duration(r.numbers[fieldNanos2])
	case r.has(fieldNanos) && style.nanosAreUptime:
		d.Uptime = time.Duration(r.numbers[fieldNanos])
	}
	if r.has(fieldLevel) {
		d.Level = text[r.spans[fieldLevel].from:r.spans[fieldLevel].to]
	}
	if r.has(fieldTags) {
		d.Tags = text[r.spans[fieldTags].from:r.spans[fieldTags].to]
	}
	return d
}

// continuationSize returns the length of the "[     ] " that stands for decorators on the further lines of a
// message, or 0. Text starts with "[".
func continuationSize(text []byte) int {
	end := 1 + Spaces(text[1:])
	if end < 3 || end == len(text) || text[end] != ']' || end+1 < len(text) && text[end+1] != ' ' {
		return 0
	}
	return min(end+2, len(text))
}
