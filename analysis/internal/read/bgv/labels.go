package bgv

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// placeholder matches {p#name} for a property, {p#name/s} for its short form, and {i#name} for the ids at an input.
var placeholder = regexp.MustCompile(`\{([pi])#(\w+)(/\w)?\}`)

// label fills in the template of the node's class.
func (n *node) label() string {
	var label text
	rest := n.class.template
	for strings.Contains(rest, "{") && !label.full() {
		at := placeholder.FindStringSubmatchIndex(rest)
		if at == nil {
			break
		}
		label.add(rest[:at[0]])
		switch name := rest[at[4]:at[5]]; {
		case rest[at[2]] == 'i':
			separator := ""
			for _, l := range n.links {
				if l.port.name == name {
					label.add(separator, strconv.Itoa(int(l.to)))
					separator = ", "
				}
			}
		case at[6] >= 0:
			label.add(shortText(n.properties.value(name)))
		default:
			label.add(n.properties.text(name))
		}
		rest = rest[at[1]:]
	}
	label.add(rest)
	return label.String()
}

// shortStamp returns "i32:0..9" for "i32 [0 - 9] ⇈000000000000000f", and "String" for "a!# java.lang.String".
func shortStamp(stamp string) string {
	kind, rest, _ := strings.Cut(stamp, " ")
	switch {
	case strings.HasPrefix(kind, "a") || strings.HasPrefix(kind, "n"):
		return withoutPackages(cmp.Or(strings.TrimPrefix(rest, "- "), "Object"))
	case strings.HasPrefix(rest, "["):
		bounds, _, _ := strings.Cut(rest[1:], "]")
		return kind + ":" + strings.Replace(bounds, " - ", "..", 1)
	}
	return kind
}

var (
	objectConstant = regexp.MustCompile(`^(?:Narrow)?(?:Object|Oop)\[(?:Instance<(.*?)>?|(null))\]?$`)
	classConstant  = regexp.MustCompile(`^meta\{HotSpotType<(\[*)L([^;]*);`)
)

// constant returns a constant's value in few letters: "7", "null", "a String" or "class HashMap".
func (n *node) constant() string {
	value := cmp.Or(n.properties.text("toString"), n.properties.text("rawvalue"), n.properties.text("value"))
	if match := objectConstant.FindStringSubmatch(value); match != nil {
		return cmp.Or(match[2], "a "+jvm.SimpleName(match[1]))
	}
	if match := classConstant.FindStringSubmatch(value); match != nil {
		return "class " + jvm.SimpleName(jvm.ClassName([]byte(strings.Replace(match[2], ".0x", "/0x", 1)))) + strings.Repeat("[]", len(match[1]))
	}
	return withoutPackages(value)
}

// addressSymbol returns what stands between the base and the index of an x86 address, as "+ 16 + 4 *", or behind the
// only one of them.
func (n *node) addressSymbol() string {
	scale := strings.TrimLeft(cmp.Or(n.properties.text("stride"), n.properties.text("scale")), "STimes") // "S4" or "Times4"
	var terms []string
	if displacement := n.properties.text("displacement"); displacement != "0" {
		terms = append(terms, "+", displacement)
	}
	switch {
	case len(n.links) == 2 && scale == "1":
		terms = append(terms, "+")
	case len(n.links) == 2:
		terms = append(terms, "+", scale, "*")
	case len(n.links) == 1 && n.links[0].port.name == "index":
		terms = append([]string{"*", scale}, terms...)
	}
	return cmp.Or(strings.Join(terms, " "), "+ 0")
}
