package aotmap

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

var (
	headerField   = regexp.MustCompile(`^ *- ([\w.\[\]]+):? *(.*?) *$`)
	headerSection = regexp.MustCompile(`^=+ (?:end \w+|\w+) =+ *(?:\d+ "(.*)")?`)
	// paddedField is strict enough to tell a header that lacks its first lines from a program's list.
	paddedField = regexp.MustCompile(`^ *- [a-z_.]+:? {2,}\S`)
	jvmIdent    = regexp.MustCompile(`^(.+?) \(((\d+)[^)]*)\)`)
)

var archiveKinds = map[string]aot.ArchiveKind{
	"0xf00baba2": aot.StaticArchive, "0xf00baba8": aot.DynamicArchive, "0xcafea07c": aot.TrainingArchive,
}

// headerLine is a field or, without a key, the start of the section that value names.
type headerLine struct {
	key, value string
	at         source.Pos
}

func startsInHeader(text []byte) bool {
	return paddedField.Match(text) || scan.HasPrefix(text, "============ ")
}

func parseHeaderLine(text []byte) (headerLine, bool) {
	if match := headerField.FindSubmatch(text); match != nil {
		return headerLine{key: string(match[1]), value: jvm.DecodeName(match[2])}, true
	}
	if match := headerSection.FindSubmatch(text); match != nil {
		return headerLine{value: jvm.DecodeName(match[1])}, true
	}
	return headerLine{}, false
}

func (j *joiner) addHeader(lines []headerLine) {
	for _, line := range lines {
		if line.key == "" {
			j.headerSection = line.value
			continue
		}
		j.Map.Header = append(j.Map.Header, aot.HeaderField{Section: j.headerSection, Key: line.key, Value: line.value})
		switch {
		case line.key == "magic":
			j.Map.Kind = archiveKinds[strings.ToLower(line.value)]
		case line.key == "jvm_ident":
			j.identify(line.value)
		case line.key == "used" && j.headerSection == "ac":
			j.code.Size, _ = strconv.ParseUint(line.value, 10, 63)
			j.code.At = line.at
		case line.key == "roots_offset":
			j.streamEnd, _ = strconv.ParseUint(line.value, 0, 63)
		}
	}
}

func (j *joiner) identify(ident string) {
	match := jvmIdent.FindStringSubmatch(ident)
	if match == nil {
		return
	}
	j.VM.Name, j.VM.Release = match[1], match[2]
	if feature, err := strconv.Atoi(match[3]); err == nil {
		j.VM.Version = jvm.StatedVersion(feature)
	}
}
