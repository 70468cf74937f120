package aot

import (
	"fmt"
	"strings"
	"testing"
)

func skippedWith(class, relation, cause string) Exclusion {
	return Exclusion{Class: class, Reason: relation + " " + cause + " is excluded", Relation: relation, Cause: cause}
}

var tangledExclusions = []Exclusion{
	{Class: "k.Probe", Reason: "Unsupported location"},
	skippedWith("k.Meter", "interface", "k.Probe"),
	skippedWith("k.BigOven", "super class", "k.Oven"),
	{Class: "k.Base", Reason: "Failed verification"},
	skippedWith("k.Oven", "super class", "k.Base"),
	skippedWith("k.Orphan", "super class", "k.Silent"),
	skippedWith("k.Hen", "verification constraint", "k.Egg"),
	skippedWith("k.Egg", "nest host class", "k.Hen"),
	{Class: "k.Twin", Reason: "Duplicated unregistered class"},
}

func TestWhy(t *testing.T) {
	classes := []Asset{{Type: Class, Name: "k.Twin"}, {Type: Class, Name: "k.Main$$Lambda/0x01"}}
	regions := []Region{{Name: "rw"}, {Name: "ro"}}
	whole := &Cache{Exclusions: tangledExclusions, Map: &Map{Kind: StaticArchive, Regions: regions, Assets: classes}}
	loads := []Load{{Class: "k.Hit", Hit: true}, {Class: "k.Miss", Source: "file:/app.jar"}}
	pools := []*Pool{{Holder: "k.Main", Slots: []Slot{{Class: "k.Used", State: Archived}, {Class: "k.Gone", State: Reverted}}}}
	for _, test := range []struct {
		name         string
		cache        *Cache
		class        string
		presence     Presence
		causes, says string
	}{
		{"chain", whole, "k/BigOven", NotCached, "k.BigOven k.Oven k.Base", "Failed verification"},
		{"cause without a line", whole, "k.Orphan", NotCached, "k.Orphan k.Silent", "no line"},
		{"only named as a cause", whole, "k.Silent", NotCached, "k.Silent", "no line"},
		{"cycle", whole, "k.Hen", NotCached, "k.Hen k.Egg", "no first one"},
		{"cached and excluded", whole, "k.Twin", Cached, "", "also skipped"},
		{"hidden class", whole, "k.Main$$Lambda", Cached, "", "lists it"},
		{"no line", whole, "k.Main", NotCached, "", "never loaded in training"},
		{"lambda", whole, "k.Twin$$Lambda/0x02", NotCached, "", "doesn't show that training"},
		{"default archive", &Cache{Loads: []Load{{Class: "java.util.Map", Hit: true}}}, "java.util.Map", PresenceUnknown, "", "default"},
		{"package left off", whole, "Twin", NotCached, "", "does list k.Twin"},
		{"cut map", &Cache{Map: &Map{Regions: regions[:1], Assets: classes}}, "k.Main", PresenceUnknown, "", "incomplete"},
		{"map=info", &Cache{Map: &Map{Regions: regions}}, "k.Main", PresenceUnknown, "", "map=debug"},
		{"dynamic", &Cache{Map: &Map{Kind: DynamicArchive, Regions: regions, Assets: classes}}, "k.Main", PresenceUnknown, "", "base archive"},
		{"only skips", &Cache{Exclusions: tangledExclusions}, "k.Main", PresenceUnknown, "", "map=debug"},
		{"hit", &Cache{Loads: loads}, "k.Hit", Cached, "", "from an archive"},
		{"hit in another archive", &Cache{Map: whole.Map, Loads: loads}, "k.Hit", NotCached, "", "another one"},
		{"miss", &Cache{Loads: loads}, "k.Miss", NotCached, "", "file:/app.jar"},
		{"rejected cache", &Cache{Loads: loads[1:]}, "k.Miss", PresenceUnknown, "", "file:/app.jar"},
		{"link", &Cache{Pools: pools}, "k.Used", Cached, "", "resolve log"},
		{"reverted link", &Cache{Pools: pools}, "k.Gone", PresenceUnknown, "", "map=debug"},
	} {
		t.Run(test.name, func(t *testing.T) {
			v := test.cache.Why(test.class)
			var causes []string
			for _, cause := range v.Causes {
				causes = append(causes, cause.Class)
			}
			if v.Presence != test.presence || strings.Join(causes, " ") != test.causes || !strings.Contains(v.Explanation, test.says) {
				t.Errorf("got %v, %v, %q", v.Presence, causes, v.Explanation)
			}
		})
	}
}

func outlineCasualties(casualties []*Casualty) string {
	var parts []string
	for _, c := range casualties {
		parts = append(parts, fmt.Sprintf("%s=%d(%s)", c.Class, c.Total, outlineCasualties(c.Taken)))
	}
	return strings.Join(parts, " ")
}

func TestRootCausesHoldEachClassOnce(t *testing.T) {
	const want = "k.Base=3(k.Oven=2(k.BigOven=1())) k.Probe=2(k.Meter=1()) k.Silent=2(k.Orphan=1()) k.Egg=2(k.Hen=1()) k.Twin=1()"
	if got := outlineCasualties((&Cache{Exclusions: tangledExclusions}).RootCauses()); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestExplainExclusion(t *testing.T) {
	for reason, want := range map[string]struct{ known, routine bool }{
		"JFR event class":                     {true, false},
		"super kiln/Base is excluded":         {true, false},
		"because it is dynamically generated": {true, true},
		"used only when dumping CDS archive":  {true, true},
		"a wording of a later JDK":            {false, false},
	} {
		if meaning, _, routine := ExplainExclusion(reason); (meaning != "") != want.known || routine != want.routine {
			t.Errorf("%q means %q, routine %v", reason, meaning, routine)
		}
	}
}
