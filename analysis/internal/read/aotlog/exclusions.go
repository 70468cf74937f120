package aotlog

import (
	"bytes"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
)

const (
	notLoaded = "Not in loaded state"
	notFound  = "Preload Warning: Cannot find"
)

// knownReasons tell the JVM's "Skipping" from a build tool's, where no tag does.
var knownReasons = []string{
	notLoaded, "JFR event class", "Unsupported location", "Duplicated unregistered class", "Signed JAR",
	"Failed verification", "In error state", "Has been redefined", "From ClassFileLoadHook", "Old class has been linked",
	"Unlinked class not supported", "dynamically generated", "used only when dumping", "Unreferenced hidden class",
	"Hidden class", "Not linked",
}

func (r *Reader) exclusion(line *scan.Line) bool {
	if scan.HasPrefix(line.Text, "Preload Warning: ") {
		r.preloadWarning(line)
		return true
	}
	text, ok := scan.CutPrefix(line.Text, "Skipping ")
	if !ok {
		return false
	}
	name, reason := cutWord(bytes.TrimRight(text, " "))
	if name, ok = bytes.CutSuffix(name, []byte(":")); !ok {
		reason, ok = scan.CutPrefix(reason, "because it is ")
	}
	if !ok || len(name) == 0 || len(reason) == 0 {
		return false
	}
	e := aot.Exclusion{Class: jvm.ClassName(name), Reason: jvm.DecodeName(reason), At: r.at(line)}
	e.Relation, e.Cause = causeIn(e.Reason)
	amongOthers := len(r.log.Exclusions) > 0 && bytes.ContainsAny(name, "/$") && !bytes.Contains(name, []byte("."))
	if len(line.Tags) == 0 && e.Cause == "" && !amongOthers && !scan.HasAnyPrefix(reason, knownReasons) {
		return false
	}
	r.log.Exclusions = append(r.log.Exclusions, e)
	r.log.dumps = r.log.dumps || len(r.log.Loads) > 0
	return true
}

func (r *Reader) preloadWarning(line *scan.Line) {
	for _, wording := range [...]struct{ prefix, reason string }{
		{notFound + " ", notFound},
		{"Preload Warning: Verification failed for ", "Preload Warning: Verification failed"},
	} {
		if rest, ok := scan.CutPrefix(line.Text, wording.prefix); ok {
			if name, _ := cutWord(rest); len(name) > 0 {
				r.log.Exclusions = append(r.log.Exclusions, aot.Exclusion{Class: jvm.ClassName(name), Reason: wording.reason, At: r.at(line)})
			}
		}
	}
}

// causeIn takes "super class X is excluded" apart.
func causeIn(reason string) (relation, cause string) {
	subject, ok := strings.CutSuffix(reason, " is excluded")
	space := strings.LastIndexByte(subject, ' ')
	if !ok || space <= 0 {
		return "", ""
	}
	if relation = strings.ReplaceAll(subject[:space], "_", " "); relation == "super" {
		relation = "super class"
	}
	return relation, jvm.ClassName([]byte(subject[space+1:]))
}

// MergeExclusions returns each class once, in order of first mention, with the reason that explains the most.
func MergeExclusions(lists ...[]aot.Exclusion) []aot.Exclusion {
	var merged []aot.Exclusion
	index := map[string]int{}
	for _, list := range lists {
		for _, e := range list {
			if i, ok := index[e.Class]; !ok {
				index[e.Class], merged = len(merged), append(merged, e)
			} else if reasonRank(e.Reason) > reasonRank(merged[i].Reason) {
				merged[i] = e
			}
		}
	}
	return merged
}

// reasonRank is lowest for the reasons that merely follow from another.
func reasonRank(reason string) int {
	switch reason {
	case notLoaded:
		return 0
	case notFound:
		return 1
	}
	return 2
}
