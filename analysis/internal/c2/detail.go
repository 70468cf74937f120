package c2

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	trapReason  = regexp.MustCompile(`uncommon_trap\(reason='([^']*)'`)
	callTarget  = regexp.MustCompile(`^#\s*(?:Static|Dynamic)?\s*(?:\S*[./])?(\S+)`)
	probability = regexp.MustCompile(`P=([\d.,]+)`)
	fieldName   = regexp.MustCompile(`name=([^,\s]+)`)
)

// Detail returns the part of a node's details that tells it from others of its name, or "".
func Detail(name, spec string, constant bool) string {
	first := func(pattern *regexp.Regexp) string {
		if match := pattern.FindStringSubmatch(spec); match != nil {
			return match[1]
		}
		return ""
	}
	switch {
	case strings.Contains(spec, "uncommon_trap("):
		return "trap " + first(trapReason)
	case strings.HasPrefix(name, "Call"):
		return first(callTarget)
	case strings.Contains(spec, "P="):
		p, _ := strconv.ParseFloat(strings.ReplaceAll(strings.TrimSuffix(first(probability), ","), ",", "."), 64)
		return "P=" + strconv.FormatFloat(p, 'g', -1, 64)
	case strings.Contains(spec, "name="):
		return "." + first(fieldName)
	case name == "Bool", name == "Parm":
		word, _, _ := strings.Cut(spec, " ")
		return strings.TrimSuffix(word, ":")
	case constant:
		value, _, _ := strings.Cut(strings.TrimLeft(spec, "# "), " ")
		return value[strings.LastIndexByte(value, '/')+1:]
	case strings.Contains(spec, "#tripcount"):
		return "tripcount"
	}
	return ""
}
