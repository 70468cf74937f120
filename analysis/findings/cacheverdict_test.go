package findings_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/testdata/planted"
)

// wantCache checks the verdict on a cache, and the starts of the findings' titles.
func wantCache(t *testing.T, paths []string, state findings.CacheState, want ...string) findings.Result {
	t.Helper()
	result := findings.Check(planted.Load(t, paths...), findings.Options{})
	got := titles(t, result.Findings)
	if result.Cache == nil || result.Cache.State != state || !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Fatalf("got %+v with %q, want %s with %q", result.Cache, got, state, want)
	}
	if isClear := result.Verdict == findings.Clear; isClear != (state == findings.CacheWorking) {
		t.Errorf("%s goes with %s: %s", state, result.Verdict, result.Unchecked)
	}
	return result
}

func TestCacheVerdicts(t *testing.T) {
	const (
		object      = "[info][class,load] java.lang.Object source: shared objects file\n"
		hit         = "[info][class,load] kiln.Kiln source: shared objects file\n"
		miss        = "[info][class,load] kiln.Kiln source: file:/srv/kiln.jar\n"
		opened      = "[info][aot] trying to map app.aot\n[info][aot] Opened AOT cache app.aot.\n"
		linked      = opened + "[info][aot] Using AOT-linked classes: true (static archive: has aot-linked classes)\n"
		notLinked   = "[info][aot] Using AOT-linked classes: false (static archive: no aot-linked classes)\n"
		onlyDefault = "[info][cds] trying to map /opt/jdk/lib/server/classes.jsa\n" + notLinked
	)
	counts := func(linked, unregistered int) string {
		return fmt.Sprintf("[info][aot] Number of classes 993\n[info][aot]     instance classes   =   845, aot-linked = %5d, inited =   147\n"+
			"[info][aot]       app              =     1, aot-linked =     1, inited =     0\n"+
			"[info][aot]       unregistered     = %5d, aot-linked =     0, inited =     0\n", linked, unregistered)
	}
	assembly := func(linked, unregistered int) string {
		return "[info][aot] trying to map AOTConfiguration file app.aotconf\n[info][aot] Opened AOT configuration file app.aotconf.\n" +
			notLinked + counts(linked, unregistered)
	}
	misses := func(n int, line string) (lines string) {
		for i := range n {
			lines += fmt.Sprintf("[info][class,load] "+line+"\n", i)
		}
		return lines
	}
	const noProgram = "cache-not-used: None of the program's classes"
	for name, c := range map[string]struct {
		made, production string
		state            findings.CacheState
		finding          string
	}{
		"working":            {assembly(845, 0), linked + object + hit, findings.CacheWorking, ""},
		"generated misses":   {assembly(845, 0), linked + object + hit + misses(99, "kiln.Kiln$$Lambda/0x%d source: kiln.Kiln"), findings.CacheWorking, ""},
		"parent's loads":     {strings.Replace(assembly(845, 0), notLinked, miss+notLinked+miss+object, 1) + linked + object + hit, "", findings.CacheWorking, ""},
		"no assembly":        {"", linked + object + hit, findings.CacheUsed, ""},
		"no loads":           {assembly(845, 0), linked, findings.CacheUsed, ""},
		"no production":      {assembly(845, 0), "", findings.CacheUnknown, ""},
		"only JDK classes":   {"", object, findings.CacheUnknown, ""},
		"training's counts":  {"[info][aot] Writing binary AOTConfiguration file: a\n" + counts(0, 0), linked + object + hit, findings.CacheUsed, ""},
		"CDS archive":        {counts(0, 20), "[info][cds] trying to map app.jsa\n" + notLinked + object + hit, findings.CacheWorking, ""},
		"never given":        {assembly(845, 0), onlyDefault + object + miss, findings.CacheUnused, "cache-not-used: The JVM was not given"},
		"loads alone":        {"", object + miss, findings.CacheUnused, noProgram},
		"loads and assembly": {assembly(845, 0), object + miss, findings.CacheUnused, noProgram},
		"unlinked, by run":   {"", opened + notLinked + object + hit, findings.CacheImpaired, "aot-not-linked: The cache has no AOT-linked classes"},
		"ZGC": {assembly(0, 0) + "[info][aot] Archived java heap is not supported: ZGC is not supported\n", "",
			findings.CacheUnknown, "aot-not-linked: The cache has no AOT-linked classes and no heap objects"},
		"misses": {assembly(845, 0), linked + object + hit + misses(20, "java.sql.C%d source: jrt:/java.sql"),
			findings.CacheImpaired, "aot-misses: 20 classes miss the cache and come from class files, none of them"},
	} {
		t.Run(name, func(t *testing.T) {
			var paths, want []string
			for file, lines := range map[string]string{"made.log": c.made, "production.log": c.production} {
				if lines != "" {
					paths = append(paths, fixture.Write(t, file, lines))
				}
			}
			if c.finding != "" {
				want = []string{c.finding}
			}
			wantCache(t, paths, c.state, want...)
		})
	}
}

// loaderMap returns a trace map of 20 arrays, 20 classes of the JDK, one on the class path and some of a custom loader.
func loaderMap(t *testing.T, custom int) string {
	t.Helper()
	var assets strings.Builder
	address := 0x800001000
	add := func(count int, name string, pathIndex int16) {
		for i := range count {
			fmt.Fprintf(&assets, "0x%016[1]x: @@ Class 16 %[2]s\n0x%016[1]x:   0000000000000707 07070707%04[3]x0707   ................\n",
				address, fmt.Sprintf(name, i), uint16(pathIndex))
			address += 16
		}
	}
	add(20, "java.lang.C%d", 0)
	add(20, "[Ljava.lang.C%d;", -1)
	add(1, "kiln.Main%d", 1)
	add(custom, "kiln.plugin.P%d", -9999)
	return fixture.Write(t, "aot.map", fmt.Sprintf("AOT cache map for app.aot\n[header 0x%016x - 0x%016x 1032 bytes]\n"+
		"- magic: 0xf00baba2\n- has_aot_linked_classes 1\n[rw region 0x%016x - 0x%016x %d bytes]\n%s[End of AOT cache map]\n",
		0, 1032, 0x800001000, address, address-0x800001000, &assets))
}

func TestATraceMapShowsCustomLoaders(t *testing.T) {
	result := wantCache(t, []string{loaderMap(t, 12)}, findings.CacheUnknown, "aot-not-linked: 12 of the 33 cached classes")
	if evidence := result.Findings[0].Evidence; len(evidence) != 1 || evidence[0].Label != "12 in kiln.plugin" {
		t.Errorf("%+v", evidence)
	}
	wantCache(t, []string{loaderMap(t, 0)}, findings.CacheUnknown)
}

func TestARunWithoutTheCacheJoinsItsMap(t *testing.T) {
	loads := fixture.Write(t, "load.log", "[info][class,load] java.lang.Object source: shared objects file\n"+
		"[info][class,load] java.util.OnlyInTheDefault source: shared objects file\n[info][class,load] AotDemo source: file:/app.jar\n")
	result := wantCache(t, []string{fixture.Path("demo/aot/app.map.gz"), loads}, findings.CacheUnused, "cache-not-used")
	if result.Findings[0].Severity != findings.Serious || !strings.Contains(result.Cache.Detail, "default") {
		t.Errorf("%+v, %+v", result.Cache, result.Findings)
	}
}

func TestClassLoadsBesideCompilationsAreAboutNoCache(t *testing.T) {
	console, err := os.ReadFile(fixture.Path("cases/plain.txt"))
	if err != nil {
		t.Fatal(err)
	}
	result := findings.Check(load(t, text("[info][cds] trying to map /opt/jdk/lib/server/classes.jsa\n"+
		"[info][class,load] java.lang.Object source: shared objects file\n[info][class,load] kiln.Kiln source: file:/kiln.jar\n"+string(console))), findings.Options{})
	if result.Cache != nil || len(result.Findings) > 0 || strings.Contains(result.Unchecked, "cache") {
		t.Errorf("%+v", result)
	}
}

// The messages are JDK 25's.
func TestAdviceFitsTheRejection(t *testing.T) {
	const modules = "\n[error][aot] AOT cache has aot-linked classes. It cannot be used when archived full module graph is not used."
	for message, want := range map[string]string{
		"Specified AOT cache not found (none.aot)":                                                                "working folder",
		"Not a valid AOT cache (app.aotconf)":                                                                     "configuration",
		"app classpath has fewer elements than expected":                                                          "at its end",
		"The AOT cache has been truncated.":                                                                       "Copy it again",
		"The AOT cache has a bad magic number: 0x4034b50":                                                         "no cache",
		"The AOT cache was created by a different version or build of HotSpot":                                    "very build",
		"This file is not the one used while building the AOT cache: 'app.jar', timestamp has changed":            "time stamp",
		"The name of app classpath [1] does not match: expected 'a.jar', got 'b.jar'":                             "at its end",
		"The AOT cache's ObjectAlignmentInBytes of 8 does not equal the current ObjectAlignmentInBytes of 16.":    "ObjectAlignmentInBytes must",
		"The saved state of UseCompressedOops and UseCompressedClassPointers is different from runtime":           "-Xmx",
		"AOT cache is disabled when the --patch-module option is specified.":                                      "with --patch-module,",
		"AOT cache has aot-linked classes. It cannot be used with JDWP agent":                                     "-XX:-AOTClassLinking",
		"Mismatched values for property jdk.module.addmods: jdk.jfr specified during runtime but not" + modules:   "--add-modules jdk.jfr,",
		"Mismatched values for property jdk.module.addmods: jdk.jfr specified during dump time but not" + modules: "same module options",
		"optimized module handling: disabled because extra module path(s) are specified" + modules:                "module path",
		"Disabling something" + modules:                                                                           "ZGC",
	} {
		found := findings.Find(load(t, text("[error][aot] "+message+"\n[error][aot] Unable to map shared spaces\n")))
		if len(found) != 1 || !strings.Contains(found[0].Advice, want) {
			t.Errorf("%s: got %+v, want %q", message, found, want)
		}
	}
}

// trainAndRun makes a cache from a program's jar, runs with it, and returns the logs of the three JVMs.
func trainAndRun(t *testing.T, program planted.Program) []string {
	t.Helper()
	work := t.TempDir()
	configuration, cache := "-XX:AOTConfiguration="+filepath.Join(work, "app.aotconf"), "-XX:AOTCache="+filepath.Join(work, "app.aot")
	var logs []string
	for _, flags := range [][]string{{"-XX:AOTMode=record", configuration}, {"-XX:AOTMode=create", configuration, cache}, {cache}} {
		dir, err := program.Exec(t, append(flags, "-Xlog:class+load,aot,cds:file=jvm.log"))
		if err != nil {
			t.Fatal(err)
		}
		logs = append(logs, filepath.Join(dir, "jvm.log"))
	}
	return logs
}

func TestCacheVerdictProof(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		if jdk.Feature != 25 {
			t.Skip("these are the logs and the exclusions of JDK 25")
		}
		own := jdk.Compile(t, "OwnLoader")
		own.Classes = jarOf(t, own.Classes)
		wantCache(t, trainAndRun(t, own), findings.CacheImpaired, "aot-not-linked: 20 of the ")

		old := jdk.Compile(t, "OldSuper")
		provider := filepath.Join(old.Classes, "OldSuper$Provider.class")
		data, err := os.ReadFile(provider)
		if err != nil {
			t.Fatal(err)
		}
		data[7] = 49
		if err := os.WriteFile(provider, data, 0o600); err != nil {
			t.Fatal(err)
		}
		old.Classes = jarOf(t, old.Classes)
		logs := trainAndRun(t, old)
		const missed = "aot-misses: 5 classes miss the cache"
		if advice := wantCache(t, logs, findings.CacheImpaired, missed).Findings[0].Advice; !strings.Contains(advice, "one of its supertypes") {
			t.Error(advice)
		}
		wantCache(t, append(logs, old.Classes), findings.CacheImpaired, "aot-exclusion: OldSuper$Provider is left out of the cache, and takes 4", missed)
	})
}
