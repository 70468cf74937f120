package jfr

import "iter"

// value is an event, a constant or a field of one, decoded only as far as it is asked for. What is missing, null
// or damaged is the zero value, which has no fields and reads as 0 or "".
type value struct {
	chunk *chunk
	class *class
	at    int
}

// find returns a field, and a cursor at its bytes.
func (v value) find(name string) (*field, cursor) {
	if v.class == nil || v.chunk.budget < 0 {
		return nil, cursor{}
	}
	in := cursor{data: v.chunk.data, at: v.at}
	for i := 0; i < len(v.class.fields) && !in.failed; i++ {
		f := &v.class.fields[i]
		if f.name == name {
			v.chunk.spend(in.at - v.at)
			return f, in
		}
		in.skipField(f, 0)
	}
	v.chunk.spend(in.at - v.at)
	return nil, cursor{}
}

// get returns a field, or the constant that it names.
func (v value) get(name string) value {
	f, in := v.find(name)
	if f == nil || f.array {
		return value{}
	}
	return v.chunk.valueOf(f, in)
}

func (c *chunk) valueOf(f *field, in cursor) value {
	if f.pooled {
		return c.constant(f.class, in.integer())
	}
	return value{c, f.class, in.at}
}

func (c *chunk) constant(k *class, key int64) value {
	if k != nil {
		if at, ok := k.pool[key]; ok {
			return value{c, k, at}
		}
	}
	return value{}
}

// items yields the values of a field that is an array.
func (v value) items(name string) iter.Seq[value] {
	return func(yield func(value) bool) {
		f, in := v.find(name)
		if f == nil || !f.array {
			return
		}
		item := field{class: f.class, pooled: f.pooled}
		for n := in.count(); n > 0 && !in.failed && yield(v.chunk.valueOf(&item, in)); n-- {
			from := in.at
			if in.skipField(&item, 0); !v.chunk.spend(in.at - from) {
				return
			}
		}
	}
}

// integer returns a field that is a whole number or a boolean, or the key that it holds.
func (v value) integer(name string) int64 {
	f, in := v.find(name)
	switch {
	case f == nil || f.array:
		return 0
	case f.pooled || f.class.name == "long":
		return in.integer()
	case f.class.encoding == asInteger:
		return int64(int32(in.integer()))
	case f.class.encoding == asByte:
		return int64(in.byte())
	}
	return 0
}

// text returns a field that is a string, or that wraps one, as a symbol or the name of a reason does.
func (v value) text(name string) string { return v.get(name).asText() }

func (v value) asText() string {
	for range maxNesting {
		switch {
		case v.class == nil || v.chunk.budget < 0:
			return ""
		case v.class.encoding == asString:
			in := cursor{data: v.chunk.data, at: v.at}
			text, key, pooled := in.text()
			if v.chunk.spend(keptCost * (in.at - v.at)); !pooled {
				return text
			}
			v = v.chunk.constant(v.chunk.strings, key)
		case len(v.class.fields) == 1:
			v = v.get(v.class.fields[0].name)
		default:
			return ""
		}
	}
	return ""
}
