package bgv

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// The tags of values.
const (
	valueRef = iota
	valueInt
	valueLong
	valueDouble
	valueFloat
	valueTrue
	valueFalse
	valueArray
	valueGraph
)

// property is a named value: an entry of the pool, a number, a bool, a string or nil.
type property struct {
	name  string
	value any
}

type properties []property

func (all properties) value(name string) any {
	for _, p := range all {
		if p.name == name {
			return p.value
		}
	}
	return nil
}

// text returns a property's value in words, or "".
func (all properties) text(name string) string {
	if value := all.value(name); value != nil {
		return valueText(value)
	}
	return ""
}

// properties reads a list of properties, and returns it if keep is set.
func (d *decoder) properties(keep bool) (all properties) {
	n := d.u16()
	if n == math.MaxUint16 && d.dump.version >= 8 {
		n = d.count()
	}
	for ; n > 0 && d.ok(); n-- {
		if name, value := d.name(), d.value(d.u8(), keep); keep {
			all = append(all, property{clip(name), value})
		}
	}
	return all
}

// value reads a value. Without keep it spends nothing on the result.
func (d *decoder) value(tag byte, keep bool) any {
	switch tag {
	case valueRef:
		return d.ref()
	case valueInt:
		return boxed(int64(d.i32()), keep)
	case valueLong:
		return boxed(int64(d.u64()), keep)
	case valueDouble:
		return boxed(math.Float64frombits(d.u64()), keep)
	case valueFloat:
		return boxed(math.Float32frombits(uint32(d.i32())), keep)
	case valueTrue, valueFalse:
		return tag == valueTrue
	case valueArray:
		return boxed(d.array(keep), keep)
	case valueGraph:
		if !d.enter() {
			return nil
		}
		defer d.leave()
		d.properties(false)
		nodes := 0
		d.nodes(keepNone, func(*node) { nodes++ })
		d.blocks()
		return fmt.Sprintf("a graph of %d nodes", nodes)
	}
	d.damaged("a value is of the unknown kind %d", tag)
	return nil
}

func boxed[T any](value T, keep bool) any {
	if keep {
		return value
	}
	return nil
}

func (d *decoder) array(keep bool) string {
	tag := d.u8()
	if tag != valueRef && tag != valueInt && tag != valueDouble {
		d.damaged("an array is of the unknown kind %d", tag)
	}
	var items text
	for n, separator := d.count(), ""; n > 0 && d.ok(); n, separator = n-1, ", " {
		if item := d.value(tag, keep); keep {
			items.add(separator, valueText(item))
		}
	}
	if !keep {
		return ""
	}
	return "[" + items.String() + "]"
}

func valueText(value any) string {
	switch v := value.(type) {
	case nil:
		return "null"
	case string:
		return clip(v)
	case *class:
		return v.name
	case *method:
		return v.String()
	case *field:
		return clip(v.class) + "." + clip(v.name)
	case *nodeClass:
		return v.name
	case *position:
		if v.method == nil {
			return "@" + strconv.Itoa(v.bci)
		}
		return v.method.Short() + " @" + strconv.Itoa(v.bci)
	}
	return fmt.Sprint(value)
}

// packages matches the package of each class in a text.
var packages = regexp.MustCompile(`\b(?:[a-z][a-z0-9_]*\.)+([A-Z])`)

func withoutPackages(text string) string {
	if !strings.Contains(text, ".") {
		return text
	}
	return packages.ReplaceAllString(text, "$1")
}

// shortText is valueText without packages.
func shortText(value any) string {
	switch v := value.(type) {
	case *class:
		return jvm.SimpleName(v.name)
	case *method:
		return v.Short()
	}
	return withoutPackages(valueText(value))
}

// maxText bounds what is made of the pool's strings, which a few bytes can refer to again and again.
const maxText = 4 << 10

func clip(s string) string {
	if len(s) > maxText {
		return strings.ToValidUTF8(s[:maxText], "") + "…"
	}
	return s
}

// text joins strings, up to about maxText.
type text struct{ bytes []byte }

func (t *text) full() bool { return len(t.bytes) > maxText }

func (t *text) add(parts ...string) {
	for _, part := range parts {
		if !t.full() {
			t.bytes = append(t.bytes, clip(part)...)
		}
	}
}

func (t *text) String() string { return clip(string(t.bytes)) }
