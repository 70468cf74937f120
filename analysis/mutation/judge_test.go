package mutation_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/mutation"
	"github.com/hotlens/hotlens/analysis/recording"
)

// shift is an equivalent mutation. Beside another, it gives a changed method whose code is the same.
var shift = []string{"x * 2;", "x << 1;"}

func withShift(pairs ...string) []string { return append(pairs, shift...) }

func TestOnlyEquivalentMutantsAreTheSame(t *testing.T) {
	// Constants that are added early in the pool move all the others, and turn ldc into ldc_w.
	padding := "x * 2;"
	for i := range 300 {
		padding = fmt.Sprintf("x - x + (x & 0) * %d + %s", 100_001+i, padding)
	}
	mutants := map[string]struct {
		edits   []string
		verdict asm.Verdict
		why     string
	}{
		"shift":     {shift, asm.Same, ""},
		"lines":     {withShift("public class Host {", "\n\n\npublic class Host {"), asm.Same, ""},
		"pool":      {[]string{"x * 2;", padding}, asm.Same, ""},
		"two":       {withShift("(x & 255) % 256", "x & 255"), asm.Same, ""},
		"inlinedBy": {[]string{"helper(x) + 1", "1 + (x ^ 21)"}, asm.Same, ""},
		"lambda":    {[]string{"x * 16", "x << 4"}, asm.Same, ""},
		"compound":  {[]string{"i * 64", "i << 6"}, asm.Same, ""},
		"overload":  {[]string{"x * 32", "x << 5"}, asm.Same, ""},

		"triple":       {[]string{"x * 2;", "x * 3;"}, asm.Different, ""},
		"oneOfTwo":     {withShift("a + b", "a - b"), asm.Different, ""},
		"lambdaBody":   {withShift("x * 16", "x * 17"), asm.Different, ""},
		"synchronized": {withShift("static int plus", "static synchronized int plus"), asm.Different, "modifiers of the method Host::plus"},
		"inlined":      {withShift("x * 8", "x * 9"), asm.Different, ""},

		"comment":    {[]string{"Nothing loads", "No code loads"}, asm.Inconclusive, "the original's bytecode"},
		"uncalled":   {withShift("x * 4;", "x * 5;"), asm.Inconclusive, "no listing of Host::neverCalled"},
		"twin":       {[]string{"x + 2;", "x + 3;"}, asm.Inconclusive, "Host::twin"},
		"volatile":   {withShift("static int seed", "static volatile int seed"), asm.Inconclusive, "modifiers of the field Host.seed"},
		"finalClass": {withShift("public class Host", "public final class Host"), asm.Inconclusive, "modifiers of Host"},
		"constant":   {withShift("LIMIT = 7", "LIMIT = 8"), asm.Inconclusive, "constant value"},
		"clinit":     {withShift("seed = 3", "seed = 4"), asm.Inconclusive, "static initializer of Host"},
		"annotation": {withShift(`since = "1"`, `since = "2"`), asm.Inconclusive, "annotations"},
		"method":     {withShift("int area()", "public int hashCode() { return 1; } int area()"), asm.Inconclusive, "adds the method Host::hashCode"},
		"removed":    {withShift("@Override int edges() { return 3; }", ""), asm.Inconclusive, "lacks the method Open::edges"},
		"field":      {withShift("static int seed = 3;", "static int seed = 3, more;"), asm.Inconclusive, "adds the field Host.more"},
		"class":      {withShift("/** Nothing", "class Extra {} /** Nothing"), asm.Inconclusive, "no class file of Extra"},
		"supertype":  {withShift("public class Host", "public class Host implements Cloneable"), asm.Inconclusive, "supertypes of Host"},
		"order": {[]string{"width = 4, height = 5", "height = 4, width = 5", "return width", "return height"},
			asm.Inconclusive, "another order"},
		"recipe":   {withShift(`"a" + x`, `"b" + x`), asm.Inconclusive, "string concatenation"},
		"catch":    {withShift("ArithmeticException e", "RuntimeException e"), asm.Inconclusive, "exception table"},
		"error":    {[]string{"return -3", "return -4"}, asm.Inconclusive, "catches LinkageError"},
		"property": {[]string{"x * SCALE", "x * 2"}, asm.Inconclusive, "reads Host.SCALE"},
		"assert":   {[]string{"x > -5", "x < -5"}, asm.Inconclusive, "-ea"},
		"letter":   {[]string{`"left"`, `"lef\u0174"`}, asm.Inconclusive, "not ASCII"},
		"noInit":   {[]string{"Registry.touch();", ""}, asm.Inconclusive, "static initializer of Host$Registry"},
		"widened":  {[]string{"mark = 1; return first + v[1];", "int next = v[1]; mark = 1; return first + next;"}, asm.Inconclusive, "one range check"},
		"fence":    {[]string{"VarHandle.acquireFence();", ""}, asm.Inconclusive, "a fence"},
		"subclass": {[]string{"getHead", "getTail"}, asm.Inconclusive, "a class of the JDK"},
		"unloaded": {[]string{"s.corners()", "s.edges()"}, asm.Inconclusive, "The code matches, but"},
	}
	onOneJVM(t, func(l lab) {
		edits := map[string][]string{}
		for name, m := range mutants {
			edits[name] = m.edits
		}
		l.compile(edits)
		l.list("original", printBytecode...)
		names := slices.Sorted(maps.Keys(mutants))
		for _, name := range names {
			l.list(name, printBytecode...)
		}
		judged := l.judge("original", names...)
		for i, name := range names {
			l.check(name, judged.Mutants[i], mutants[name].verdict, mutants[name].why)
		}

		// With --method, a match of the code is no more than the class files allow.
		i := slices.Index(names, "fence")
		byCode := judged.Mutants[i].Results[0]
		byCode.Verdict = asm.Same
		results := []asm.Result{byCode, {Other: i, Listing: new(asm.Listing), Comparison: byCode.Comparison}}
		if judged.Temper(results); results[0].Verdict != asm.Inconclusive || results[1].Verdict != asm.Same {
			l.Errorf("the changed method is %s, and another %s", results[0].Verdict, results[1].Verdict)
		}
	})
}

func TestClassFilesMustBeThoseThatRan(t *testing.T) {
	onEachJVM(t, func(l lab) {
		l.compile(map[string][]string{
			"shift": shift, "triple": {"x * 2;", "x * 3;"}, "longer": {"x * 2;", "x * 200;"}, "minus": {"a + b", "a - b"},
			"right": {`"left"`, `"right"`}, "before": {"int s = 10", "int s = 11"}, "getter": {"return width", "return height"},
		})
		for _, name := range []string{"original", "shift", "minus"} {
			l.list(name, printBytecode...)
		}
		l.copyClasses("original", "rerun")
		l.list("rerun", printBytecode...)
		mix := func(classes, listing string) string {
			name := classes + "-with-" + listing
			l.copyClasses(classes, name)
			l.copy(listing+"/listing.txt", name+"/listing.txt")
			return name
		}
		l.want("original", mix("longer", "rerun"), asm.Inconclusive, "twice of 4 bytes")
		l.want("original", mix("triple", "rerun"), asm.Inconclusive, "the JVM had `iconst_2`")
		l.want("original", mix("triple", "shift"), asm.Inconclusive, "the JVM had `iconst_1`")
		l.want("original", mix("right", "rerun"), asm.Inconclusive, "the same bytecode")
		l.want("original", mix("getter", "rerun"), asm.Inconclusive, "Neither JVM printed")
		l.want("original", mix("right", "original"), asm.Inconclusive, "a copy")
		l.want("original", mix("original", "shift"), asm.Inconclusive, "not those that ran")
		l.want("original", mix("shift", "minus"), asm.Different, "not those that ran")
		l.want(mix("triple", "original"), "shift", asm.Inconclusive, "The original's class files")

		// Before JDK 25, only the other method's code gives this away.
		l.list("original")
		l.list("minus")
		if got := l.judge("original", mix("shift", "minus")).Mutants[0]; got.Verdict == asm.Same {
			l.Errorf("swapped listings are the same: %s", got.Why)
		}

		for _, name := range []string{"original", "before"} {
			l.write(name+"/listing.txt", l.run("-Xbatch", "-XX:-TieredCompilation", "-XX:PerMethodTrapLimit=0", "-Xmx256m",
				"-XX:CompileCommand=print,Host::looped", "-cp", name, "Host", "long"))
		}
		onlyOSR := func(name string) mutation.Side {
			s := l.side(name)
			s.Listings = slices.DeleteFunc(s.Listings, func(l *asm.Listing) bool { return !l.OSR })
			return s
		}
		judged, err := mutation.Judge(l.Context(), onlyOSR("original"), []mutation.Side{onlyOSR("before")})
		if l.must(err); judged.Mutants[0].Verdict != asm.Inconclusive || !strings.Contains(judged.Mutants[0].Why, "only for OSR") {
			l.Errorf("a change before a loop: %+v", judged)
		}
	})
}

func TestWhereClassFilesAreFound(t *testing.T) {
	onOneJVM(t, func(l lab) {
		l.compile(map[string][]string{"shift": shift})
		l.list("original", printBytecode...)
		l.list("shift", printBytecode...)

		l.copy("original/listing.txt", "flat/original.txt")
		l.copy("shift/listing.txt", "flat/a.txt")
		if judged := l.judge("flat/original.txt", "flat/a.txt"); judged.Mutants != nil || judged.Note != "" {
			l.Errorf("without class files: %+v", judged)
		}
		l.copyClasses("shift", "flat/a")
		if judged := l.judge("flat/original.txt", "flat/a.txt"); judged.Mutants != nil || !strings.Contains(judged.Note, "none of the original") {
			l.Errorf("without the original's: %+v", judged)
		}
		var jar bytes.Buffer
		archive := zip.NewWriter(&jar)
		l.must(archive.AddFS(os.DirFS(l.path("original"))))
		l.must(archive.Close())
		l.write("flat/original.jar", jar.Bytes())
		l.want("flat/original.txt", "flat/a.txt", asm.Same, "")
		l.copy("shift/listing.txt", "flat/b.txt")
		if got := l.judge("flat/original.txt", "flat/a.txt", "flat/b.txt").Mutants; got[0].Verdict != asm.Same || got[1].Verdict != asm.Inconclusive {
			l.Errorf("b.txt has no class files: %+v", got)
		}

		// The original's folder holds the mutants'.
		l.copy("original/listing.txt", "top/original.txt")
		l.copyClasses("original", "top/target/classes")
		l.copyClasses("shift", "top/mutants/1/classes")
		l.copy("shift/listing.txt", "top/mutants/1/listing.txt")
		l.want("top/original.txt", "top/mutants/1", asm.Same, "")
		l.copy("original/Host.class", "top/mutants/1/old/Host.class")
		l.want("top/original.txt", "top/mutants/1", asm.Inconclusive, "either can be the one that ran")

		l.copy("shift/listing.txt", "part/listing.txt")
		l.copy("shift/Host.class", "part/Host.class")
		l.want("original", "part", asm.Inconclusive, "The mutant has no class file of Host$Registry")
		l.copy("original/listing.txt", "originalPart/listing.txt")
		l.copy("original/Host.class", "originalPart/Host.class")
		l.want("originalPart", "part", asm.Inconclusive, "Neither side has the class file of Host$")
		l.write("part/details.txt", []byte("MutationDetails [id=MutationIdentifier []]\n"))
		l.want("original", "part", asm.Same, "")

		l.copyClasses("shift", "damaged")
		l.copy("shift/listing.txt", "damaged/listing.txt")
		l.write("damaged/Open.class", l.read(l.path("shift/Open.class"))[:40])
		l.want("original", "damaged", asm.Inconclusive, "Open.class can't be read")

		record := func(name, listing string, classPath ...string) {
			l.copy(listing+"/listing.txt", name+"/listing.txt")
			l.write(recording.ClassPath.In(name), []byte(strings.Join(classPath, "\n")))
		}
		record("first", "original", l.path("original"))
		record("second", "shift", l.path("part"), l.path("original"))
		record("again", "shift", l.path("original"))
		l.want("first", "second", asm.Same, "")
		if judged := l.judge("first", "again"); judged.Mutants != nil || !strings.Contains(judged.Note, "one class path") {
			l.Errorf("one class path for both: %+v", judged)
		}
		l.must(os.Chtimes(l.path("part/Host.class"), time.Time{}, time.Now().Add(time.Hour)))
		l.want("first", "second", asm.Inconclusive, "built again")
	})
}
