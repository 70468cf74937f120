package aot

import (
	"reflect"
	"testing"
)

func TestMissesByPackage(t *testing.T) {
	loads := []Load{
		{Class: "java.lang.Object", Hit: true}, {Class: "Main"}, {Class: "kiln.Oven", Hit: true},
		{Class: "kiln.Probe"}, {Class: "kiln.Oven$$Lambda/0x01"},
	}
	want := Misses{Hits: 2, Loads: 5, Packages: []PackageMisses{{Name: "kiln", Hits: 1, Missed: loads[3:]}, {Missed: loads[1:2]}}}
	if got := (&Cache{Loads: loads}).Misses(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
