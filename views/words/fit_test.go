package words

import (
	"strings"
	"testing"

	"github.com/hotlens/hotlens/views/diagram"
)

func TestFit(t *testing.T) {
	const term = "com.sun.tools.javac.parser.JavacParser::term(int, List)"
	for _, c := range []struct {
		text  string
		limit int
		want  string
	}{
		{term, 99, term},
		{term, 40, "JavacParser::term(int, List)"},
		{term, 22, "JavacParser::term(…)"},
		{term, 18, "JavacParser::term"},
		{term, 12, "Javac…::term"},
		{term, 8, "term"},
		{term, 3, "te…"},
		{term, 0, ""},
		{"of Default::getValue(int)", 18, "of Defa…::getValue"},
		{"HashMap$TreeNode::find @12", 21, "…$TreeNode::find @12"},
		{"Resolve$12::doLookup", 16, "Resol…::doLookup"},
		{"Größe::länge", 11, "Grö…::länge"},
		{"java.util.HashMap$TreeNode", 14, "Hash…$TreeNode"},
		{"has a megamorphic call at Writer.java:733, of Serializer::serialize", 23, "has a megamorphic call…"},
		{"my-app.core/valid-line?(Object)", 26, "my-app.core/valid-line?(…)"},
		{"#7 my-app.core/sum/fn--12::invoke @3", 30, "#7 my-a…/sum/fn--12::invoke @3"},
		{"my-app.core/valid-line?", 12, "valid-line?"},
		{"recordings/first/jit.log", 15, diagram.Shorten("recordings/first/jit.log", 15)},
		{"hot method too big", 12, "hot method …"},
	} {
		if got := Fit(c.text, c.limit); got != c.want {
			t.Errorf("%q in %d: got %q, want %q", c.text, c.limit, got, c.want)
		}
	}
}

func TestFitKeepsTheMethodWhileItFits(t *testing.T) {
	const method = "parseSimpleStatement"
	for _, text := range []string{"a.b.JavacParser::" + method, "#12 C2 Outer$Inner::" + method + "(int) @3, line 4"} {
		for limit := range len(text) {
			got := Fit(text, limit)
			if length(got) > limit || strings.Contains(got, method) != (limit >= len(method)) {
				t.Errorf("%q in %d: got %q", text, limit, got)
			}
		}
	}
}
