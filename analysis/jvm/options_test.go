package jvm

import (
	"slices"
	"testing"
)

func TestSplitOptions(t *testing.T) {
	got := SplitOptions(" -Xbatch  -Dname=two words -XX:+UseG1GC ")
	if want := []string{"-Xbatch", "-Dname=two words", "-XX:+UseG1GC"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
