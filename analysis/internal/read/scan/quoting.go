package scan

import (
	"bytes"
	"encoding/json"
)

// quoting is how a tool put each of the JVM's lines in quotes within a record of its own, as Surefire's dump files
// and JSON logs do. It is the text up to and with the opening quote, from the last word on: `Stream '` or `"log":"`.
type quoting []byte

// learnQuoting returns the quoting that nearly all samples share, or nil.
func learnQuoting(samples []sample) quoting {
	var best quoting
	counts, all := map[string]int{}, 0
	for _, s := range samples {
		q := quotingOf(s.visiblePrefix())
		// An error's cause can quote the line again.
		if quoted, ok := q.unquote(bytes.Clone(s.text)); ok && bytes.Contains(s.neighbours[0], quoted) &&
			!bytes.Contains(s.neighbours[0], q) {
			continue
		}
		all++
		if counts[string(q)]++; counts[string(q)] > counts[string(best)] {
			best = q
		}
	}
	if n := counts[string(best)]; n < 2 || 4*n < 3*all {
		return nil
	}
	return best
}

func quotingOf(visible []byte) quoting {
	if !bytes.HasSuffix(visible, []byte(`"`)) && !bytes.HasSuffix(visible, []byte("'")) {
		return nil
	}
	from := len(bytes.TrimRight(visible, `"':= `))
	for from > 0 && wordChars[visible[from-1]] {
		from--
	}
	if from > 0 && visible[from-1] == '"' {
		from--
	}
	if from > 0 && Spaces(visible) == from {
		return nil // a field of an indented document, or a string in source code
	}
	return visible[from:]
}

// unquote returns the JVM's line in a record, in place, or false for a line that is no such record.
func (q quoting) unquote(record []byte) ([]byte, bool) {
	at := bytes.Index(record, q)
	if at < 0 || len(q) == 0 {
		return nil, false
	}
	text := record[at+len(q):]
	if q[len(q)-1] == '\'' {
		if end := bytes.LastIndexByte(text, '\''); end >= 0 {
			text = text[:end]
		}
		return text, true
	}
	var decoded string
	if json.NewDecoder(bytes.NewReader(record[at+len(q)-1:])).Decode(&decoded) != nil {
		return bytes.TrimSuffix(text, []byte(`"`)), true // cut off, or not escaped
	}
	return stripColours(bytes.TrimRight(append(text[:0], decoded...), "\n")), true
}
