package jvm_test

import (
	"testing"

	"github.com/hotlens/hotlens/analysis/jvm"
)

func TestDecodeName(t *testing.T) {
	for raw, want := range map[string]string{
		"<init>":                       "<init>",
		`gr\u00f6\u00dfe`:              "größe",
		"größe":                        "größe",
		`\ud835\udcb3`:                 "𝒳",
		"a\xed\xa0\xb5\xed\xb2\xb3":    "a𝒳",
		"adds two numbers, then stops": "adds two numbers, then stops",
		`a\user\u00`:                   `a\user\u00`,
		"a\xffb":                       "a\ufffdb",
		`\ud835`:                       "\ufffd",
	} {
		if got := jvm.DecodeName([]byte(raw)); got != want {
			t.Errorf("DecodeName(%q) = %q, want %q", raw, got, want)
		}
	}
}

func TestClassSpellings(t *testing.T) {
	for _, test := range []struct{ raw, class, stable, simple, pkg string }{
		{"Kiln", "Kiln", "Kiln", "Kiln", ""},
		{"java/util/Map$Entry", "java.util.Map$Entry", "java.util.Map$Entry", "Map$Entry", "java.util"},
		{`a/Gr\u00f6\u00dfe`, "a.Größe", "a.Größe", "Größe", "a"},
		{"a/face", "a.face", "a.face", "face", "a"},
		{"a/B+1", "a.B+1", "a.B+1", "B+1", "a"},
		{"D$$Lambda$1/1418481495", "D$$Lambda$1/1418481495", "D$$Lambda", "D$$Lambda$1", ""},
		{"D$$Lambda$1", "D$$Lambda$1", "D$$Lambda", "D$$Lambda$1", ""},
		{"a.D$$Lambda$12/0x0000000800061c40", "a.D$$Lambda$12/0x0000000800061c40", "a.D$$Lambda", "D$$Lambda$12", "a"},
		{"a/D$$Lambda+0x800000029", "a.D$$Lambda/0x800000029", "a.D$$Lambda", "D$$Lambda", "a"},
		{"a/LambdaForm$MH/0x000000002c044000", "a.LambdaForm$MH/0x000000002c044000", "a.LambdaForm$MH", "LambdaForm$MH", "a"},
	} {
		class := jvm.ClassName([]byte(test.raw))
		got := [...]string{class, jvm.StableClass(class), jvm.SimpleName(class), jvm.Package(class)}
		if want := [...]string{test.class, test.stable, test.simple, test.pkg}; got != want {
			t.Errorf("%s: got %q, want %q", test.raw, got, want)
		}
	}
}

func TestMethod(t *testing.T) {
	bare := jvm.Method{Class: "java.util.HashMap", Name: "get"}
	ofInt, ofLong, other := bare, bare, bare
	ofInt.Descriptor, ofLong.Descriptor, other.Name = "(I)V", "(J)V", "put"
	if !bare.Same(ofInt) || !ofInt.Same(bare) || ofInt.Same(ofLong) || bare.Same(other) {
		t.Error("only a missing descriptor should agree with another")
	}
	if ofInt.String() != "java.util.HashMap::get" || ofInt.Short() != "HashMap::get" {
		t.Errorf("names are %q and %q", ofInt, ofInt.Short())
	}
	if !jvm.InJDK(bare.Class) || jvm.InJDK("javafoo.Bar") {
		t.Error("InJDK should go by whole package names")
	}
}
