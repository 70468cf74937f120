package nmethod

import (
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// What the wording of a listing tells of the JDK. Where the release that changed it is unknown, both sides allow
// the releases in between.
var (
	plainOopMap     = jvm.Version{Max: 8}
	tightOopMap     = jvm.Version{Min: 9, Max: 12}
	markedCode      = jvm.Version{Min: 13}
	paddedTime      = jvm.Version{Max: 20}
	noImmutableData = jvm.Version{Max: 22}
	immutableData   = jvm.Version{Min: 23}
	noMutableData   = jvm.Version{Max: 24}
	mutableData     = jvm.Version{Min: 25}
	deoptCode       = jvm.Version{Max: 25}
	deoptEntryPoint = jvm.Version{Min: 26}
)

func (l *listing) hint(v jvm.Version) {
	if overlap(l.Version, v) {
		l.Version = l.Version.Narrow(v)
	}
}

// hintFromOopMap looks at a comment, or at a line of the oop maps after the code.
func (l *listing) hintFromOopMap(text []byte) {
	for len(text) > 0 && (text[0] == ';' || text[0] == ' ') {
		text = text[1:]
	}
	switch {
	case scan.HasPrefix(text, "OopMap{"), scan.HasPrefix(text, "OopMapSet "):
		l.hint(plainOopMap)
	case scan.HasPrefix(text, "ImmutableOopMap{"):
		l.hint(tightOopMap)
	case scan.HasPrefix(text, "ImmutableOopMap {"):
		l.hint(markedCode)
	}
}

func overlap(a, b jvm.Version) bool {
	return (a.Max == 0 || b.Min <= a.Max) && (b.Max == 0 || a.Min <= b.Max)
}

// shareVersion tells each listing what the others show, unless they can't all be from one JDK.
func shareVersion(listings []*asm.Listing) {
	var shared jvm.Version
	for _, l := range listings {
		if !overlap(shared, l.Version) {
			return
		}
		shared = shared.Narrow(l.Version)
	}
	for _, l := range listings {
		l.Version = shared
	}
}
