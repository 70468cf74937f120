package scan

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// describeTags spells a line as "text" and kind:name[a|b] pieces, where a and b are the attributes of those names.
func describeTags(line string) string {
	var out strings.Builder
	var tag Tags
	tag.Reset([]byte(line))
	for more := true; more; {
		more = tag.Next()
		if text := tag.Text(); len(text) > 0 {
			fmt.Fprintf(&out, "%q ", text)
		}
		if more {
			kind := [...]string{"start", "empty", "end", "directive", "broken"}[tag.Kind()]
			fmt.Fprintf(&out, "%s:%s[%s|%s] ", kind, tag.Name(), tag.Attr("a"), tag.Attr("b"))
		}
	}
	return strings.TrimSpace(out.String())
}

func TestTags(t *testing.T) {
	for line, want := range map[string]string{
		``:                                ``,
		`<x a='1'  b="it's" >`:            `start:x[1|it's]`,
		`<x b='2'/> <y a=''/>`:            `empty:x[|2] " " empty:y[|]`,
		`-Xbatch </args>`:                 `"-Xbatch " end:args[|]`,
		`1 < 2 <3 <`:                      `"1 < 2 <3 <"`,
		`<x a='don't <init> it' b='/>'/>`: `empty:x[don't <init> it|/>]`,
		`<x a='the 'big' one' b='2'/>`:    `empty:x[the 'big' one|2]`,
		`<relocated nmethod a='7'/>`:      `empty:relocated[7|]`,
		`<?xml version='1.0'?><x>`:        `directive:[|] start:x[|]`,
		`<![CDATA[<x a='1'>]]>`:           `directive:[|] start:x[1|] "]]>"`,
		`<x a='1' b='2`:                   `broken:x[|]`,
		`<x a='1' us]]>`:                  `broken:x[|]`,
		`<x a=1/>`:                        `broken:x[|] "=1/>"`,
		`<nmethod compil<y a='1'/>`:       `broken:nmethod[|] empty:y[1|]`,
		`</par`:                           `broken:par[|]`,
	} {
		if got := describeTags(line); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

func TestTagsTellEmptyFromAbsent(t *testing.T) {
	var tag Tags
	tag.Reset([]byte(`<x a=''/>`))
	if !tag.Next() || tag.Attr("a") == nil || tag.Attr("b") != nil {
		t.Errorf("a = %#v, b = %#v", tag.Attr("a"), tag.Attr("b"))
	}
}

func TestTagsDoNotAllocate(t *testing.T) {
	var tag Tags
	line := []byte(`<call method='12' count=' 5119' stamp='1,5'/><bc bci='3'/>`)
	allocations := testing.AllocsPerRun(10, func() {
		for tag.Reset(line); tag.Next(); {
			tag.Attr("count").Int(0)
			tag.Attr("stamp").Seconds(0)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations a line", allocations)
	}
}

func TestValueNumbers(t *testing.T) {
	for text, want := range map[string]int{"12": 12, "    -3": -3, "": 99, "-": 99, "1.5": 99, "99999999999999999999": 99} {
		if got := Value(text).Int(99); got != want {
			t.Errorf("Int(%q) = %d, want %d", text, got, want)
		}
	}
	for text, want := range map[string]time.Duration{
		"1.160": 1160 * time.Millisecond, "    1,160": 1160 * time.Millisecond, "7": 7 * time.Second,
		"0.0000000019": 1, "": -1, "never": -1, "99999999999.0": -1,
	} {
		if got := Value(text).Seconds(-1); got != want {
			t.Errorf("Seconds(%q) = %v, want %v", text, got, want)
		}
	}
}

func TestAppendUnescaped(t *testing.T) {
	for text, want := range map[string]string{
		"&lt;init&gt; don&apos;t &quot;": `<init> don't "`,
		"&amp;lt; &#246;&#xDF;":          "&lt; öß",
		"a && b; &nbsp; &#x; &":          "a && b; &nbsp; &#x; &",
	} {
		if got := string(AppendUnescaped(nil, []byte(text))); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
