package c2

import (
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// between returns the text after a mark, up to the first of some characters. It is "" if the mark is missing.
func between(text, mark, ends string) string {
	_, rest, _ := strings.Cut(text, mark)
	if end := strings.IndexAny(rest, ends); end >= 0 {
		return rest[:end]
	}
	return rest
}

// IsTrap reports whether a call's details are those of an uncommon trap.
func IsTrap(spec string) bool { return strings.Contains(spec, "uncommon_trap(") }

// Detail returns the part of a node's details that tells it from others of its name, or "".
func Detail(name, spec string, constant bool) string {
	switch {
	case spec == "":
		return ""
	case constant:
		return Literal(spec)
	case IsTrap(spec):
		return between(spec, "reason='", "'")
	case strings.HasPrefix(name, "Call"):
		return callTarget(spec)
	case strings.HasPrefix(name, "Allocate"):
		return ShortType(between(spec, "allocationKlass:", " "))
	case name == "ParsePredicate":
		return between(spec, "#", " ")
	case name == "Bool", name == "Parm":
		return between(spec, "", " :")
	case name == "LoadRange", name == "loadRange":
		return ".length"
	case strings.Contains(spec, ", name="):
		return "." + between(spec, ", name=", ", ")
	case strings.Contains(spec, "#tripcount"):
		return "tripcount"
	case strings.Contains(spec, "stride: "):
		return "stride " + between(spec, "stride: ", " ")
	case strings.HasPrefix(spec, "@"):
		if accessed := ShortType(between(spec, "@", ";")); strings.HasSuffix(accessed, "[]") && accessed != "bottom[]" {
			return accessed
		}
	case strings.HasPrefix(spec, "#") && IsMachine(name):
		return immediates(spec)
	}
	if p, stated := Probability(spec); stated {
		return "P=" + strconv.FormatFloat(p, 'g', -1, 64)
	}
	return ""
}

// Probability returns the P that a test's details state. Some locales print it with a comma.
func Probability(spec string) (p float64, stated bool) {
	if !strings.Contains(spec, "P=") {
		return 0, false
	}
	p, err := strconv.ParseFloat(strings.ReplaceAll(strings.TrimSuffix(between(spec, "P=", " "), ","), ",", "."), 64)
	return p, err == nil && p >= 0 && p <= 1
}

// callTarget reads "# Static  java.util.List::get int ( … )", and the same without the "#" after matching.
func callTarget(spec string) string {
	for word := range strings.FieldsSeq(spec) {
		switch word {
		case "#", "Static", "Dynamic", "wrapper", "for:", "C2", "Runtime":
			continue
		}
		if class, method, found := strings.Cut(word, "::"); found {
			return jvm.SimpleName(class) + "::" + method
		}
		return word
	}
	return ""
}

// immediates reads a machine node's operands: "#2/0x00000002#16/0x0000000000000010" gives "#2 #16".
func immediates(spec string) string {
	var values []string
	for operand := range strings.SplitSeq(between(spec, "#", " "), "#") {
		if value, _, found := strings.Cut(operand, "/0x"); found {
			values = append(values, "#"+value)
		}
	}
	return strings.Join(values, " ")
}

// Arguments returns the number of slots that the signature in a call's details takes, as in "void ( long, half )".
func Arguments(spec string) (count int, stated bool) {
	_, list, _ := strings.Cut(spec, " ( ")
	depth := 0
	for i, char := range list {
		switch {
		case char == '(' || char == '[' || char == '<' && !strings.HasPrefix(list[i:], "<="):
			depth++
		case char == ')' && depth == 0:
			if strings.TrimSpace(list[:i]) != "" {
				count++
			}
			return count, true
		case char == ')' || char == ']' || char == '>' && !strings.HasPrefix(list[i:], ">="):
			depth--
		case depth == 0 && strings.HasPrefix(list[i:], ", ") && !isTypeDetail(list[i+2:]):
			count++
		}
	}
	return 0, false
}

// isTypeDetail recognises what follows a comma within one integer type: "int:0..9, 0u..9u, widen: 3".
func isTypeDetail(text string) bool {
	return text != "" && (text[0] >= '0' && text[0] <= '9' || text[0] == '<' || text[0] == '>') ||
		strings.HasPrefix(text, "widen") || strings.HasPrefix(text, "bits") || strings.HasPrefix(text, "max")
}

// Comparison returns the symbol for a Bool's details, such as "<" for "[lt]", or "".
func Comparison(spec string, unsigned bool) string {
	symbol := comparisons[between(spec, "[", "]")]
	if unsigned && strings.ContainsAny(symbol, "<>") {
		return symbol + "u"
	}
	return symbol
}

var comparisons = map[string]string{"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}

// IsMachine reports whether a name is that of an instruction, most of which start in lower case.
func IsMachine(name string) bool { return name >= "a" }
