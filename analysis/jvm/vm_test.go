package jvm_test

import (
	"testing"

	"github.com/hotlens/hotlens/analysis/jvm"
)

func TestLastFlagWins(t *testing.T) {
	vm := jvm.VM{Args: []string{"-XX:+Inline", "-XX:MaxInlineSize=35", "-XX:-Inline", "-XX:MaxInlineSize=70", "-XX:+UseZGC"}}
	for name, want := range map[string]string{"Inline": "false", "MaxInlineSize": "70", "UseZGC": "true", "MaxInline": ""} {
		if got, ok := vm.Flag(name); got != want || ok != (want != "") {
			t.Errorf("Flag(%s) = %q, %v", name, got, ok)
		}
	}
}

func TestVersion(t *testing.T) {
	from21, to24 := jvm.Version{Min: 21}, jvm.Version{Max: 24}
	for want, version := range map[string]jvm.Version{
		"JDK 21 or later (inferred)":   from21.Narrow(jvm.Version{}),
		"JDK 24 or earlier (inferred)": to24,
		"JDK 21 to 24 (inferred)":      from21.Narrow(to24),
		"JDK 24 (inferred)":            to24.Narrow(jvm.Version{Min: 24}),
		"JDK 17":                       from21.Narrow(jvm.StatedVersion(17)),
		"JDK unknown":                  to24.Narrow(jvm.Version{Min: 25}),
	} {
		if got := version.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if both := from21.Narrow(to24); both.Allows(17) || !both.Allows(24) || both.Allows(25) || !from21.Allows(27) {
		t.Error("Allows should keep to the range")
	}
}
