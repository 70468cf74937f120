package jfr

import (
	"errors"
	"slices"
	"strconv"
)

// class is the type of an event or of a value. Ids and the order of fields vary, so both are found by name.
type class struct {
	name     string
	encoding encoding
	fields   []field
	// allIntegers is set if there are fields, and each is one integer.
	allIntegers bool
	// pool gives the offset in the chunk of each constant.
	pool map[int64]int
}

type field struct {
	name  string
	class *class
	// pooled is set if the field holds the key of a constant.
	pooled, array bool
}

func (f *field) holdsIntegers() bool { return f.pooled || f.class.encoding == asInteger }

// encoding is how a value is written.
type encoding uint8

const (
	asFields encoding = iota
	asInteger
	asByte
	asFloat
	asDouble
	asString
)

var primitives = map[string]encoding{
	"long": asInteger, "int": asInteger, "short": asInteger, "char": asInteger, "byte": asByte, "boolean": asByte,
	"float": asFloat, "double": asDouble, stringClass: asString,
}

const stringClass = "java.lang.String"

// maxNesting bounds the depth of elements and of values, which a damaged file could make endless.
const maxNesting = 16

// element is a node of the metadata's tree.
type element struct {
	name       string
	attributes map[string]string
	children   []element
}

var errMetadata = errors.New("its description of the event types is damaged")

// readMetadata returns the classes by id, given the body of a metadata record.
func readMetadata(c cursor) (map[int64]*class, error) {
	for range 3 { // time, duration and id
		c.integer()
	}
	var table []string
	for n := c.count(); n > 0 && !c.failed; n-- {
		text, _, _ := c.text()
		table = append(table, text)
	}
	root := readElement(&c, table, 0)
	if c.failed {
		return nil, errMetadata
	}
	classes := map[int64]*class{}
	byID := func(id string) *class {
		n, _ := strconv.ParseInt(id, 10, 64)
		if classes[n] == nil {
			classes[n] = new(class)
		}
		return classes[n]
	}
	for _, section := range root.children {
		for _, e := range section.children {
			if e.name != "class" {
				continue
			}
			k := byID(e.attributes["id"])
			k.name, k.encoding = e.attributes["name"], primitives[e.attributes["name"]]
			for _, f := range e.children {
				if f.name == "field" {
					k.fields = append(k.fields, field{name: f.attributes["name"], class: byID(f.attributes["class"]),
						pooled: f.attributes["constantPool"] == "true", array: f.attributes["dimension"] == "1"})
				}
			}
		}
	}
	for _, k := range classes {
		k.allIntegers = k.encoding == asFields && len(k.fields) > 0 && !slices.ContainsFunc(k.fields, func(f field) bool { return f.array || !f.holdsIntegers() })
	}
	return classes, nil
}

func readElement(c *cursor, table []string, depth int) element {
	text := func() string {
		i := c.integer()
		if i < 0 || i >= int64(len(table)) || depth > maxNesting {
			c.fail()
			return ""
		}
		return table[i]
	}
	e := element{name: text()}
	for n := c.count(); n > 0 && !c.failed; n-- {
		if name, value := text(), text(); e.name == "class" || e.name == "field" {
			if e.attributes == nil {
				e.attributes = map[string]string{}
			}
			e.attributes[name] = value
		}
	}
	for n := c.count(); n > 0 && !c.failed; n-- {
		if child := readElement(c, table, depth+1); child.attributes != nil || child.children != nil {
			e.children = append(e.children, child)
		}
	}
	return e
}

// skipValue passes over a value of a class. Every value takes at least a byte.
func (c *cursor) skipValue(k *class, depth int) {
	switch k.encoding {
	case asInteger:
		c.integer()
	case asByte:
		c.byte()
	case asFloat:
		c.bytes(4)
	case asDouble:
		c.bytes(8)
	case asString:
		c.skipText()
	case asFields:
		if k.allIntegers {
			c.skipIntegers(len(k.fields))
			return
		}
		if len(k.fields) == 0 || depth > maxNesting {
			c.fail()
		}
		for i := 0; i < len(k.fields) && !c.failed; i++ {
			c.skipField(&k.fields[i], depth+1)
		}
	}
}

func (c *cursor) skipField(f *field, depth int) {
	n := 1
	if f.array {
		n = c.count()
	}
	switch {
	case f.holdsIntegers():
		c.skipIntegers(n)
	case f.class.allIntegers:
		c.skipIntegers(n * len(f.class.fields))
	default:
		for ; n > 0 && !c.failed; n-- {
			c.skipValue(f.class, depth)
		}
	}
}
