package scan

import "bytes"

// Tags walks the XML tags in one line without allocating. It takes XML as HotSpot writes it, which a strict parser
// refuses: any bytes, values that were never escaped, and tags that stop half way. What it returns points into the
// line. The zero Tags is ready for Reset.
type Tags struct {
	line []byte
	// The current tag has its text in [text, start), its name in name, and ends before next.
	text, start, next int
	name              span
	kind              TagKind
	attrs             []attribute
	// unread is set until the tag's kind, attributes or end are needed, so that skipping a tag costs little.
	unread bool
}

type span struct{ from, to int }

type attribute struct{ name, value span }

// TagKind is the form of a tag.
type TagKind uint8

// The forms of a tag.
const (
	StartTag  TagKind = iota // <name …>
	EmptyTag                 // <name …/>
	EndTag                   // </name>
	Directive                // <?…?>, <!…> or <![CDATA[, whose content is scanned like the rest; it has no name
	BrokenTag                // cut or malformed; it has no attributes, and its name may be cut too
)

var nameChars = newCharSet("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:")

// Reset starts on a line.
func (t *Tags) Reset(line []byte) { t.line, t.next, t.unread = line, 0, false }

// Next moves to the line's next tag and reports whether there is one.
func (t *Tags) Next() bool {
	if t.unread {
		if bytes.IndexByte(t.line[t.name.to:], '<') < 0 {
			t.start = len(t.line)
			return false
		}
		t.readAttributes()
	}
	t.text, t.attrs = t.next, t.attrs[:0]
	for t.start = t.next; t.start < len(t.line); t.start++ {
		if t.line[t.start] != '<' {
			skip := bytes.IndexByte(t.line[t.start:], '<')
			if skip < 0 {
				break
			}
			t.start += skip
		}
		if t.readTag(t.start + 1) {
			return true
		}
	}
	t.start, t.next = len(t.line), len(t.line)
	return false
}

// Text returns the text before the current tag or, once Next has returned false, after the last. It is still
// escaped.
func (t *Tags) Text() []byte {
	if t.unread && t.start == len(t.line) {
		t.readAttributes()
		t.text = t.next
	}
	return t.line[t.text:t.start]
}

// Name returns the current tag's name.
func (t *Tags) Name() []byte { return t.line[t.name.from:t.name.to] }

// Kind returns the current tag's form.
func (t *Tags) Kind() TagKind {
	if t.unread {
		t.readAttributes()
	}
	return t.kind
}

// Attr returns the value of one of the current tag's attributes, or nil if it has none of that name.
func (t *Tags) Attr(name string) Value {
	if t.unread {
		t.readAttributes()
	}
	for i := range t.attrs {
		if a := &t.attrs[i]; a.name.to-a.name.from == len(name) && startsWithName(t.line[a.name.from:], name) {
			return t.line[a.value.from:a.value.to]
		}
	}
	return nil
}

// startsWithName compares in place, since a name is too short to repay the call that == makes.
func startsWithName(text []byte, name string) bool {
	for i, c := range text[:len(name)] {
		if c != name[i] {
			return false
		}
	}
	return true
}

// readTag reads what follows a "<", and reports whether that is a tag rather than text.
func (t *Tags) readTag(i int) bool {
	switch c := t.at(i); {
	case c == '?' || c == '!':
		t.readDirective(i)
	case c == '/':
		t.name = t.nameAt(i + 1)
		t.kind, t.next = BrokenTag, t.skipSpaces(t.name.to)
		if t.at(t.next) == '>' {
			t.kind, t.next = EndTag, t.next+1
		}
	case nameChars[c] && c > '9':
		t.name, t.unread = t.nameAt(i), true
	default:
		return false
	}
	return true
}

func (t *Tags) readDirective(i int) {
	const cdata = "![CDATA["
	t.kind, t.name, t.next = Directive, span{}, len(t.line)
	if bytes.HasPrefix(t.line[i:], []byte(cdata)) {
		t.next = i + len(cdata)
	} else if end := bytes.IndexByte(t.line[i:], '>'); end >= 0 {
		t.next = i + end + 1
	}
}

// readAttributes reads the rest of the current tag.
func (t *Tags) readAttributes() {
	t.unread = false
	line := t.line
	for i := t.skipSpaces(t.name.to); i < len(line); i = t.skipSpaces(i) {
		name := t.nameAt(i)
		switch quote := t.at(name.to + 1); {
		case name.to > i && (quote == '\'' || quote == '"') && line[name.to] == '=':
			i = indexFrom(line, name.to+2, quote)
			t.attrs = append(t.attrs, attribute{name, span{name.to + 2, i}})
			i++
		case line[i] == '>':
			t.kind, t.next = StartTag, i+1
			return
		case line[i] == '/' && t.at(i+1) == '>':
			t.kind, t.next = EmptyTag, i+2
			return
		case len(t.attrs) > 0:
			// Where no attribute follows a value, the quote that seemed to end it was part of it.
			value := &t.attrs[len(t.attrs)-1].value
			value.to = indexFrom(line, i, line[value.from-1])
			i = value.to + 1
		case name.to > i: // a bare word, as in <relocated nmethod …>
			i = name.to
		default:
			t.kind, t.next = BrokenTag, i
			return
		}
	}
	t.kind, t.next, t.attrs = BrokenTag, len(line), t.attrs[:0]
}

func (t *Tags) nameAt(i int) span { return span{i, i + nameChars.span(t.line[i:])} }

func (t *Tags) skipSpaces(i int) int {
	for t.at(i) == ' ' || t.at(i) == '\t' {
		i++
	}
	return i
}

// at returns a byte of the line, or 0 past its end.
func (t *Tags) at(i int) byte {
	if i < len(t.line) {
		return t.line[i]
	}
	return 0
}
