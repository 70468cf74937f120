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

// attribute is name='value'. Its name ends two bytes before its value.
type attribute struct {
	key   uint32
	value span
}

// keyOf tells most names apart in one comparison, by their length and first byte.
func keyOf(size int, first byte) uint32 { return uint32(size)<<8 | uint32(first) }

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

// Attr returns the value of one of the current tag's attributes, or nil if it has none of that name, which isn't empty.
func (t *Tags) Attr(name string) Value {
	if t.unread {
		t.readAttributes()
	}
	key, attrs := keyOf(len(name), name[0]), t.attrs
	for i := range attrs {
		if a := &attrs[i]; a.key == key {
			if to := a.value.from - len("='"); sameName(t.line[to-len(name):to], name) {
				return t.line[a.value.from:a.value.to]
			}
		}
	}
	return nil
}

// sameName compares two names of one length in place, since most are too short to repay the call that == makes.
func sameName(text []byte, name string) bool {
	if n := len(name); n >= 4 && n <= 8 {
		return string(text[:4]) == name[:4] && string(text[n-4:][:4]) == name[n-4:][:4]
	}
	return string(text) == name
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
	line, i := t.line, t.readRegularAttributes()
	if i == len(line)-len("/>") && string(line[i:]) == "/>" {
		t.kind, t.next = EmptyTag, len(line)
		return
	}
	for i = t.skipSpaces(i); i < len(line); i = t.skipSpaces(i) {
		name := t.nameAt(i)
		switch quote := t.at(name.to + 1); {
		case name.to > i && (quote == '\'' || quote == '"') && line[name.to] == '=':
			i = indexFrom(line, name.to+2, quote)
			t.attrs = append(t.attrs, attribute{keyOf(name.to-name.from, line[name.from]), span{name.to + 2, i}})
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

// readRegularAttributes reads attributes for as long as they have the usual form, and returns where that ends. It is the
// innermost loop of a load.
func (t *Tags) readRegularAttributes() int {
	line, i := t.line, t.name.to
	for i+1 < len(line) && line[i] == ' ' {
		to := skipLowerCase(line, i+1)
		if to == i+1 || to+2 > len(line) || string(line[to:to+2]) != "='" {
			break
		}
		end := indexFrom(line, to+2, '\'')
		t.attrs = append(t.attrs, attribute{keyOf(to-i-1, line[i+1]), span{to + 2, end}})
		i = end + 1
	}
	return i
}

func (t *Tags) nameAt(i int) span {
	to := skipLowerCase(t.line, i)
	return span{i, to + nameChars.span(t.line[to:])}
}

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
