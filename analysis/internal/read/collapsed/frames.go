package collapsed

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
)

// A descriptor's classes end in ";", for which async-profiler writes "|".
const (
	fieldType  = `\[*(?:[BCDFIJSZ]|L[^;|() ]+[;|])`
	descriptor = `\((?:` + fieldType + `)*\)(?:V|` + fieldType + `)`
)

var leadingDescriptor = regexp.MustCompile(`^` + descriptor)

// appendNames splits a stack at its semicolons, except those in a descriptor or in perf's "Lp/C;::m".
func appendNames(names [][]byte, stack []byte) [][]byte {
	start := 0
	for i := 0; i <= len(stack); i++ {
		switch {
		case i < len(stack) && stack[i] == '(':
			i += max(len(leadingDescriptor.Find(stack[i:min(i+maxDescriptor, len(stack))]))-1, 0)
			if stack[i] == ';' && i+1 < len(stack) && stack[i+1] != ';' && stack[i+1] != ':' && !bytes.HasPrefix(stack[i+1:], []byte("_[")) {
				names, start = append(names, stack[start:i+1]), i+1 // one ";" ends both the descriptor and the frame
			}
		case i == len(stack) || stack[i] == ';' && !bytes.HasPrefix(stack[i+1:], []byte("::")):
			if i > start {
				names = append(names, stack[start:i])
			}
			start = i + 1
		}
	}
	return names
}

const maxDescriptor = 4 << 10

var suffixes = map[string]profile.Mode{
	"_[0]": profile.Interpreted, "_[1]": profile.CompiledByC1, "_[j]": profile.Compiled, "_[i]": profile.Inlined, "_[k]": profile.Kernel,
}

var (
	// javaFrame has a class, a method, a descriptor and a line.
	javaFrame = regexp.MustCompile(`^([\pL_$][^ :;()<>\[\]]*)(?:\.|[;:]?::)(<(?:cl)?init>|[\pL_$][^.:;/()<>\[\]]*)(` + descriptor + `)?(?::(\d+))?$`)
	// notJava matches a library, a clone of a C function, and C++.
	notJava = regexp.MustCompile(`\.(?:so|dylib|dll|cold)$|^[^/.]*::|^[a-z0-9_]+\.[^.]*$`)
)

func isJava(name []byte) bool {
	method, _, _ := parseFrame(string(name))
	return method.Class != ""
}

func parseFrame(name string) (method jvm.Method, line int32, mode profile.Mode) {
	if before := len(name) - len("_[j]"); before > 0 && suffixes[name[before:]] != profile.ModeUnknown {
		name, mode = name[:before], suffixes[name[before:]]
	}
	match := javaFrame.FindStringSubmatch(name)
	if match == nil || mode == profile.Kernel || mode == profile.ModeUnknown && notJava.MatchString(name) {
		if mode == profile.ModeUnknown {
			mode = profile.Native
		}
		return jvm.Method{Name: name}, jit.Unknown, mode
	}
	class := match[1]
	if strings.Contains(name, "::") && strings.Contains(class, "/") {
		class = strings.TrimPrefix(class, "L")
	}
	method = jvm.Method{Class: jvm.ClassName([]byte(strings.Replace(class, ".0x", "/0x", 1))), Name: match[2], Descriptor: strings.ReplaceAll(match[3], "|", ";")}
	if n, err := strconv.ParseInt(match[4], 10, 32); err == nil && n > 0 {
		return method, int32(n), mode
	}
	return method, jit.Unknown, mode
}
