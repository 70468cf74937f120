package aot

import (
	"reflect"
	"strings"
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

func TestMissGroups(t *testing.T) {
	loads := []Load{
		{Class: "java.lang.Object", Hit: true}, {Class: "k.Main", Hit: true},
		{Class: "java.lang.invoke.LambdaForm$MH/0x01", Source: "__JVM_LookupDefineClass__"},
		{Class: "java.lang.invoke.LambdaForm$MH/0x02", Source: "__JVM_LookupDefineClass__"},
		{Class: "jdk.proxy1.$Proxy0", Source: "__dynamic_proxy__"},
		{Class: "k.Main$$Lambda/0x03", Source: "k.Main"},
		{Class: "javax.sql.DataSource", Source: "jrt:/java.sql"},
		{Class: "k.Probe", Source: "file:/srv/app.jar"},
		{Class: "k.Late", Source: "jar:nested:/srv/boot.jar/!BOOT-INF/lib/late.jar!/"},
		{Class: "com.sun.jna.Native", Source: "file:/srv/jna.jar"},
	}
	excluded := []Exclusion{{Class: "k.Probe", Reason: "JFR event class"}, {Class: "jdk.proxy1.$Proxy0", Reason: "Unsupported location"}}
	const generated = "; lambdas: generated at run time; method handles: generated at run time; proxies: generated at run time"
	for want, cache := range map[string]*Cache{
		"app.jar: cause unknown; jna.jar: cause unknown; late.jar: cause unknown; java.sql: cause unknown": {Loads: loads},
		"app.jar: excluded; jna.jar: probably not seen in training; late.jar: probably not seen in training; java.sql: probably not seen in training": {
			Loads: loads, Exclusions: excluded},
		"app.jar: excluded; jna.jar: cause unknown; late.jar: cached, but not taken; java.sql: not seen in training": {
			Loads: loads, Exclusions: excluded, TrainingLoads: loads[7:], Map: &Map{Assets: []Asset{{Type: Class, Name: "k.Late"}}}},
		"app.jar: cache not used; jna.jar: cache not used; late.jar: cache not used; java.sql: cache not used": {
			Loads: loads, Rejections: []*Rejection{{}}},
	} {
		var got []string
		for _, g := range cache.MissGroups() {
			got = append(got, g.Origin+": "+g.Label())
		}
		if strings.Join(got, "; ") != want+generated {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}
