package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
)

var aotSample = fixture.Path("demo/aot")

type link struct {
	Run, CPIndex        int
	Holder, Kind, Basis string
	Target              struct{ Type, Name, Address string }
}

func linksOf(t *testing.T, args ...string) []link {
	t.Helper()
	r := run(t, "", append([]string{"aot", "links", "--json"}, args...)...)
	var got struct{ Links []link }
	if err := json.Unmarshal([]byte(r.stdout), &got); err != nil || r.status != 0 {
		t.Fatalf("%v, status %d: %s", err, r.status, r.stderr)
	}
	return got.Links
}

func TestAOTListShowsTheCacheBeforeItsTrainingMap(t *testing.T) {
	for _, files := range [][]string{
		{"cases/two-maps.map"}, {"cases/aot-one-step"}, {"cases/aot-one-step/aot.map.0", "cases/aot-one-step/aot.map"},
	} {
		r := run(t, "", append([]string{"aot", "list", "--json", "--type", "cLASS", "--name", "KILN.*"}, files...)...)
		wantJSON(t, r, `{"assets": [{"run": 0, "type": "Class", "name": "kiln.Kiln", "address": "0x80027a6d8", "size": 528},
			{"run": 0}, {"run": 0}, {"run": 0}, {"run": 0}, {"run": 1}, {"run": 1}, {"run": 1}, {"run": 1}]}`)
	}
	wantJSON(t, run(t, "", "aot", "list", "--json", "--run", "0", "--type", "method", "--name", "::größe", "cases/two-maps.map"),
		`{"assets": [{"name": "kiln.Kiln::größe", "descriptor": "(I)I", "class": "kiln.Kiln", "region": "rw"}]}`)
}

func TestAOTLinksByName(t *testing.T) {
	want := map[int]string{7: "Method 0x8002b0928", 28: "Method 0x8002b75a8", 8: "Class 0x80027a9a8", 52: "Method "}
	for _, l := range linksOf(t, "cases/aot-one-step", "--class", "kiln/Kiln") {
		if target, ok := want[l.CPIndex]; ok && l.Run == 0 && l.Basis == "name" && l.Target.Type+" "+l.Target.Address == target {
			delete(want, l.CPIndex)
		}
	}
	if len(want) > 0 {
		t.Errorf("missing links: %v", want)
	}
	wantJSON(t, run(t, "", "aot", "links", "--json", "cases/aot-one-step/train.log", "--class", "kiln.Kiln$Matte"), `{"links": [
		{"cpIndex": 1, "kind": "method", "rawIndex": null,
			"target": {"type": "Method", "name": "java.lang.Object::<init>", "descriptor": "()V", "address": null}},
		{"cpIndex": 2, "kind": "class", "mirror": null, "target": {"type": "Class", "name": "java.lang.Object", "address": null}}],
		"reverted": []}`)
}

func TestAOTWhy(t *testing.T) {
	for _, c := range []struct{ input, class, want string }{
		{"cases/skip-chain.log", "kiln/legacy/BigOven", `{"class": "kiln.legacy.BigOven", "cached": false, "causes": [
			{"class": "kiln.legacy.BigOven"}, {"class": "kiln.legacy.Oven"}, {"class": "kiln.legacy.Base", "reason": "Failed verification"}]}`},
		{"cases/skip-chain.log", "kiln.legacy.Meter", `{"causes": [{}, {"class": "kiln.legacy.Probe", "reason": "Unsupported location"}]}`},
		{"cases/skip-chain.log", "kiln.Kiln", `{"cached": null, "causes": []}`},
		{"cases/plain.txt", "kiln.Kiln", `{"run": null, "cached": null, "causes": []}`},
		{"cases/two-maps.map", "kiln.Kiln", `{"run": 0, "cached": true, "addresses": ["0x80027a6d8"], "causes": []}`},
		{aotSample, "AotDemo$NeedsExcluded", `{"cached": false, "causes": [{}, {"class": "AotDemo$Excluded", "reason": "JFR event class"}]}`},
		{aotSample, "AotDemo$ProductionOnly", `{"cached": false, "causes": []}`},
	} {
		wantJSON(t, run(t, "", "aot", "why", "--json", c.input, "--class", c.class), c.want)
	}
}

func TestAOTText(t *testing.T) {
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{"summary", "cases/skip-chain.log"}, "Classes left out: 5, by root cause kiln.legacy.Base 3 Failed verification kiln.legacy.Probe 2"},
		{[]string{"summary", aotSample}, "Hit rate 98%"},
		{[]string{"aot", "list", aotSample, "--name", "AotDemo$Circle"}, "AotDemo$Circle::<init>"},
		{[]string{"aot", "links", aotSample, "--class", "AotDemo$Circle"}, "AotDemo$Circle::id:I"},
		{[]string{"aot", "links", aotSample, "--class", "AotDemo"}, "reverted"},
		{[]string{"aot", "why", aotSample, "--class", "AotDemo$Excluded"}, "AotDemo$Excluded: not cached"},
	} {
		r := run(t, "", c.args...)
		if r.status != 0 || strings.Contains(r.stderr, "warning:") || !strings.Contains(strings.Join(strings.Fields(r.stdout), " "), c.want) {
			t.Errorf("%v lacks %q: %+v", c.args, c.want, r)
		}
	}
}

func TestAOTPictures(t *testing.T) {
	for want, args := range map[string][]string{
		"symbols":         {"list"},
		"Circle":          {"links", "--class", "AotDemo$Circle"},
		"JFR event class": {"why", "--class", "AotDemo$NeedsExcluded"},
	} {
		path := filepath.Join(t.TempDir(), "out.svg")
		r := run(t, "", slices.Concat([]string{"aot"}, args, []string{aotSample, "-o", path})...)
		if svg, _ := os.ReadFile(path); r.status != 0 || !strings.Contains(string(svg), want) {
			t.Errorf("%v draws no %q: %+v", args, want, r)
		}
	}
}

func TestAOTSaysWhatIsMissing(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.svg")
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{nil, 2, "aot needs one of list, links"},
		{[]string{"lsit"}, 2, "lsit"},
		{[]string{"list", "cases/skip-chain.log"}, 0, "aot+map=debug"},
		{[]string{"list", "cases/plain.txt", "-o", out}, 2, "nothing to draw"},
		{[]string{"list", "cases/two-maps.map", "--type", "Klass"}, 0, "the types here are Class,"},
		{[]string{"list", "cases/two-maps.map", "--run", "2"}, 2, "no run 2"},
		{[]string{"links", "cases/two-maps.map"}, 0, "aot+resolve=trace"},
		{[]string{"links", "cases/aot-one-step", "--class", "Kiln"}, 0, "whole name"},
		{[]string{"links", "cases/aot-one-step", "-o", out}, 2, "--class"},
		{[]string{"why", "cases/skip-chain.log"}, 2, "--class"},
		{[]string{"why", "cases/absent.log", "--class", "A"}, 2, "can't be read"},
	} {
		if r := run(t, "", append([]string{"aot"}, c.args...)...); r.status != c.status || !strings.Contains(r.stderr, c.want) {
			t.Errorf("%v: want status %d and %q, got %+v", c.args, c.status, c.want, r)
		}
	}
}

func TestAOTLinksByPointer(t *testing.T) {
	links := linksOf(t, fixture.Corpus(t, "aot/jdk25/trace.map.zst"), "--class", "AotDemo$Circle")
	i := slices.IndexFunc(links, func(l link) bool { return l.CPIndex == 17 })
	if i < 0 || links[i].Kind != "field" || links[i].Basis != "pointer" || links[i].Target.Name != "AotDemo$Base" {
		t.Errorf("entry 17 is not the field that AotDemo$Base declares: %+v", links)
	}
}
