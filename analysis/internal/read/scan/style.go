package scan

import (
	"bytes"
	"iter"
	"time"
)

// decoratorStyle is what a file's samples show about decorators that one line alone leaves in doubt.
type decoratorStyle struct {
	decorated bool
	// hasReaderTags is set if some messages may be for a reader, which makes it worth looking for decorators in mid-line.
	hasReaderTags bool
	// ambiguous is a set such as a lone "[4711]" or "[debug]" that was seen right before the JVM's text. Programs
	// print the like, so in other files it stays.
	ambiguous fieldSet
	// nanosAreUptime is set if a lone "[…ns]" starts low; otherwise it may be the clock that counts from boot.
	nanosAreUptime bool
}

func (s decoratorStyle) accepts(r *decoratorRun) bool { return r.certain() || r.fields == s.ambiguous }

// certain reports whether only -Xlog is likely to have written the run.
func (r *decoratorRun) certain() bool {
	several := r.fields&(r.fields-1) != 0
	return r.has(fieldTime) || r.has(fieldUptime) || r.ourTags ||
		several && r.fields&(1<<fieldLevel|1<<fieldMillis|1<<fieldNanos) != 0
}

func learnStyle(samples []sample) decoratorStyle {
	var style decoratorStyle
	seen := map[fieldSet]int{}
	for _, s := range samples {
		for at, r := range decoratorRunsIn(s.text) {
			if at > s.start {
				break
			}
			// One word in brackets, "[info]" included, is how build tools mark lines.
			marker := r.fields == 1<<fieldHost || bytes.HasPrefix(s.text[at:], []byte("[info] ")) || bytes.HasPrefix(s.text[at:], []byte("[error] "))
			if end := at + r.size; !r.certain() && (marker || end+Spaces(s.text[end:]) != s.start) {
				continue
			}
			if !r.certain() {
				if seen[r.fields]++; seen[r.fields] > max(seen[style.ambiguous], len(samples)/4) {
					style.ambiguous = r.fields
				}
			}
			style.decorated = style.decorated || style.accepts(r)
			style.hasReaderTags = style.hasReaderTags || r.certain() && r.mayBeRead(s.text[at:])
			style.nanosAreUptime = style.nanosAreUptime || r.has(fieldNanos) && time.Duration(r.numbers[fieldNanos]) < time.Minute
			break
		}
	}
	return style
}

// decoratorRunsIn yields all that has the form of decorators in a line, with where it starts.
func decoratorRunsIn(text []byte) iter.Seq2[int, *decoratorRun] {
	return func(yield func(int, *decoratorRun) bool) {
		var r decoratorRun
		for at, c := range text {
			if c != '[' || at > 0 && (wordChars[text[at-1]] && text[at-1] != '+' || text[at-1] == ']') {
				continue
			}
			if r = (decoratorRun{}); r.parse(text[at:]) && !yield(at, &r) {
				return
			}
		}
	}
}
