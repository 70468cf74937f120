package jvm_test

import (
	"testing"

	"github.com/hotlens/hotlens/analysis/jvm"
)

func TestPattern(t *testing.T) {
	const text = "java.util.HashMap::get [Größe]"
	for pattern, want := range map[string]bool{
		"": true, "**": true, "hashmap": true, "UTIL*::g": true, "*get*": true, "[größe]": true,
		"get*util": false, "Hash.ap": false, "Map*ap::": false, "GRÖ": false, text + "x": false,
	} {
		if got := jvm.NewPattern(pattern).Match(text); got != want {
			t.Errorf("%q matches = %v", pattern, got)
		}
	}
	if !jvm.NewPattern("*").MatchesAll() || jvm.NewPattern("a*").MatchesAll() {
		t.Error("only stars should match all")
	}
}
