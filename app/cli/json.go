package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"reflect"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/terminal"
)

// writeJSON writes a small result, indented.
func (c *command) writeJSON(value any) error {
	text, err := encodeJSON(value, "  ")
	if err == nil {
		_, err = io.WriteString(c.env.Stdout, text+"\n")
	}
	return err
}

// dataList is a long list under a key, whose items are converted as they are written, so that it is never all in memory.
type dataList struct {
	key      string
	length   int
	item     func(int) any
	itemType reflect.Type
}

func newList[T, J any](key string, items []T, convert func(T) J) dataList {
	return dataList{key, len(items), func(i int) any { return convert(items[i]) }, reflect.TypeFor[J]()}
}

// asIs converts the items of a list that need no converting.
func asIs[T any](item T) T { return item }

// writeLists writes {key: [items], ...} with one item a line or, for --csv, the first list.
func (c *command) writeLists(all ...dataList) error {
	if c.asCSV {
		return c.writeCSV(all[0])
	}
	w := bufio.NewWriter(c.env.Stdout)
	opening := "{"
	for _, list := range all {
		_, _ = w.WriteString(opening + `"` + list.key + `": [`)
		if err := list.writeItems(c.Context(), w); err != nil {
			return err
		}
		opening = "],\n"
	}
	_, _ = w.WriteString("]}\n")
	return w.Flush()
}

func (l dataList) writeItems(ctx context.Context, w *bufio.Writer) error {
	separator := "\n"
	for i := range l.length {
		if err := ctx.Err(); err != nil {
			return err
		}
		text, err := encodeJSON(l.item(i), "")
		if err != nil {
			return err
		}
		if _, err := w.WriteString(separator + text); err != nil {
			return err
		}
		separator = ",\n"
	}
	return nil
}

func encodeJSON(value any, indent string) (string, error) {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false) // <init> is everywhere
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	// The encoder leaves some control characters as they are.
	lines := strings.Split(strings.TrimSuffix(buf.String(), "\n"), "\n")
	for i := range lines {
		lines[i] = terminal.Printable(lines[i])
	}
	return strings.Join(lines, "\n"), err
}

// nullIf returns nil, which JSON writes as null, for the value that stands for "the log doesn't say".
func nullIf[T comparable](value, unknown T) *T {
	if value == unknown {
		return nil
	}
	return &value
}

func numberOrNull[T int | int32](n T) *T { return nullIf(n, jit.Unknown) }

func textOrNull(text string) *string { return nullIf(text, "") }

// methodJSON is the two keys that name a method.
type methodJSON struct {
	Method     *string `json:"method"`
	Descriptor *string `json:"descriptor"`
}

func newMethodJSON(m *jvm.Method) methodJSON {
	if m == nil {
		return methodJSON{}
	}
	return methodJSON{textOrNull(m.String()), textOrNull(m.Descriptor)}
}

// evidenceJSON is the line that a fact comes from.
type evidenceJSON struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

func newEvidenceJSON(pos source.Pos) *evidenceJSON {
	if !pos.Valid() {
		return nil
	}
	return &evidenceJSON{pos.File.Path, pos.Line()}
}
