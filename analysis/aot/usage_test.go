package aot

import (
	"fmt"
	"strings"
	"testing"
)

func outlineUsage(u *Usage) string {
	text := fmt.Sprintf("%s=%d", u.Name, u.Bytes)
	if len(u.Children) == 0 {
		return text
	}
	var children []string
	for _, child := range u.Children {
		children = append(children, outlineUsage(child))
	}
	return text + "{" + strings.Join(children, " ") + "}"
}

func TestUsageChargesAssetsToTheirClasses(t *testing.T) {
	m := &Map{Assets: []Asset{
		{Type: Class, Name: "com.acme.kiln.Oven", Size: 500, Owner: NoAsset},
		{Type: ConstantPool, Size: 300, Owner: 0},
		{Type: "TypeArrayU1", Size: 200, Owner: 1},
		{Type: Class, Name: "com.acme.kiln.Oven", Size: 90, Owner: NoAsset},
		{Type: Class, Name: "[[Lcom.sun.Probe;", Size: 80, Owner: NoAsset},
		{Type: Class, Name: "[B", Size: 70, Owner: NoAsset},
		{Type: Class, Name: "Main", Size: 60, Owner: NoAsset},
		{Type: Symbol, Name: "a", Size: 25, Owner: NoAsset},
		{Type: Symbol, Name: "b", Size: 25, Owner: NoAsset},
		{Type: Object, Name: "java.lang.String", Size: 24, Owner: NoAsset},
		{Type: Object, Name: "[B", Size: 16, Owner: NoAsset},
		{Type: "TypeArrayU8", Size: 8, Owner: NoAsset},
	}}
	root := m.Usage()
	const want = "all assets=1398{" +
		"com=1170{acme.kiln=1090{Oven=1000{Class=500 ConstantPool=300 TypeArrayU1=200} Oven=90{Class=90}} sun=80{Probe[][]=80{Class=80}}} " +
		"java.lang=70{byte[]=70{Class=70}} (unnamed package)=60{Main=60{Class=60}} " +
		"symbols=50 heap objects=40{String=24 byte[]=16} unowned arrays=8{TypeArrayU8=8}}"
	if got := outlineUsage(root); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if root.Assets != len(m.Assets) || root.AppBytes != 1090+60 {
		t.Errorf("%d assets, %d bytes of the application", root.Assets, root.AppBytes)
	}
	if oven := root.Find("class com.acme.kiln.Oven"); oven.Asset != 0 || oven.Parent != root.Find("package com.acme.kiln") {
		t.Errorf("Oven is %+v", oven)
	}
	var checkPaths func(*Usage)
	checkPaths = func(u *Usage) {
		if root.Find(u.Path) != u {
			t.Errorf("path %q is not unique", u.Path)
		}
		for _, child := range u.Children {
			checkPaths(child)
		}
	}
	checkPaths(root)
}

func BenchmarkUsage(b *testing.B) {
	m := &Map{}
	types := []Type{Method, ConstMethod, ConstantPool, "TypeArrayU1", "TypeArrayU2"}
	for class := range 1500 {
		owner := AssetID(len(m.Assets))
		m.Assets = append(m.Assets, Asset{Type: Class, Name: fmt.Sprintf("org.p%d.C%d", class%80, class), Size: 500, Owner: NoAsset})
		for i := range 33 {
			m.Assets = append(m.Assets, Asset{Type: types[i%len(types)], Size: 88, Owner: owner},
				Asset{Type: Symbol, Size: 24, Owner: NoAsset}, Asset{Type: Object, Name: "[B", Size: 32, Owner: NoAsset})
		}
	}
	for b.Loop() {
		m.Usage()
	}
}
