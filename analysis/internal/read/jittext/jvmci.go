package jittext

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/source"
)

var (
	// vmBanner matches the lines of JMH and of java -version that name the JVM.
	vmBanner = regexp.MustCompile(`^(?:# VM version: |(?:OpenJDK|Java HotSpot|GraalVM).* \(build .*mode)`)
	// vmOptions matches the lines of JMH, of the launcher and of -XX:+PrintCommandLineFlags that list its options.
	vmOptions = regexp.MustCompile(`^(?:# VM options: |(?:NOTE: )?Picked up \w+: |-XX:)`)
)

// topTier follows what a console's headings say of the compiler at tier 4, for which PrintCompilation has no column.
type topTier struct {
	isJVMCI bool
	// byFlag is set if an option said so, which JMH prints after the JVM's name and the launcher before it.
	byFlag bool
	at     source.Pos
	// applied is the first heading that a compilation was read by.
	applied source.Pos
}

func (r *Reader) readHeading(line *scan.Line) {
	// The first letter spares most lines the patterns.
	if len(line.Text) == 0 || strings.IndexByte("#-GJNOP", line.Text[0]) < 0 {
		return
	}
	text, top := plainSpaces(line.Text), &r.topTier
	switch {
	case vmOptions.Match(text):
		if at := bytes.LastIndex(text, []byte("UseJVMCICompiler")); at > 0 {
			top.isJVMCI, top.byFlag, top.at = text[at-1] == '+', true, r.file.At(line.Offset)
		} else if bytes.Contains(text, []byte("-XX:+UseGraalJIT")) {
			top.isJVMCI, top.byFlag, top.at = true, true, r.file.At(line.Offset)
		}
	case vmBanner.Match(text) && (text[0] == '#' || !top.byFlag):
		top.isJVMCI = bytes.Contains(text, []byte("GraalVM")) || bytes.Contains(text, []byte("-jvmci-"))
		top.byFlag, top.at = false, r.file.At(line.Offset)
	}
}
