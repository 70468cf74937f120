package jvm_test

import (
	"testing"

	"github.com/hotlens/hotlens/analysis/jvm"
)

func method(text string) jvm.Method { return *jvm.ParseMethod([]byte(text)) }

func TestClojureNames(t *testing.T) {
	const object = "Ljava/lang/Object;"
	for text, want := range map[string][2]string{
		"my_app.core$valid_line_QMARK_.invokeStatic()" + object:      {"my-app.core/valid-line?", "valid-line?"},
		"my_app.text$parse.invoke(" + object + ")" + object:          {"text/parse::invoke", "parse::invoke"},
		"a.b.core$sum.invokePrim(J)J":                                {"b.core/sum::invokePrim", "sum::invokePrim"},
		"app.rules$eval12$__GT_Flat__34.invoke()" + object:           {"rules/eval12/->Flat--34::invoke", "eval12/->Flat--34::invoke"},
		"user$run$reify__7.price_of()" + object:                      {"user/run/reify--7::price_of", "run/reify--7::price_of"},
		"clojure.core$_.invokeStatic(" + object + ")" + object:       {"clojure.core/-", "-"},
		"clojure.core$_SLASH_.invokeStatic(" + object + ")" + object: {"clojure.core//", "/"},
	} {
		if m := method(text); m.Short() != want[0] || m.Brief() != want[1] {
			t.Errorf("%s is %s, and briefly %s", text, m.Short(), m.Brief())
		}
	}
	for _, text := range []string{
		"clojure.lang.AFunction$1.doInvoke()" + object, "app.rules.Flat.price_of()" + object, "app.core__init.load()V",
		"app.MainKt$run$1.invoke()" + object, "app.utils$run$1.invoke()" + object, "app.utils$runner.invoke(I)V", // Kotlin
		"scala.package$less.invoke()" + object, "cats.syntax$all$.invoke()" + object, "app.json$Parser.invoke()" + object, // Scala
		"c.stdio_h$printf.apply()V", "a.b$c.invoke()" + object, "app.main$$Lambda/0x01.invoke()" + object, // jextract, ProGuard, javac
	} {
		if m := method(text); m.IsClojure() || m.Long() != m.String() || jvm.ShortClass(m.Class) != jvm.SimpleName(m.Class) {
			t.Errorf("%s is taken for Clojure's %s", text, m.Long())
		}
	}
}

func TestClojureNumbersDifferBetweenRuns(t *testing.T) {
	a, b := method("app.rules$eval12$fn__13$G__4__15.invoke()V"), method("app.rules$eval20$fn__21$G__12__23.invoke()V")
	if a.Same(b) || a.SameAcrossLogs(b) || !a.SameAcrossRuns(b) || a.StableName().Short() != "rules/evalN/fn--N/G--N::invoke" {
		t.Errorf("%s and %s have the stable names %s and %s", a, b, a.StableName(), b.StableName())
	}
	if java := method("app.Table__2.invoke()V"); java.Numbered() {
		t.Errorf("%s counts as numbered", java)
	}
}

func TestPatternsTakeBothSpellings(t *testing.T) {
	m := method("my_app.core$line__GT_order_BANG_.invokeStatic()V")
	for pattern, want := range map[string]bool{
		"my-app.core/line->order!": true, "core/*order!::invoke": true, m.String(): true, "line-order": false, "order?": false,
	} {
		if p := jvm.NewPattern(pattern); p.Match(m.String()) != want || p.Match(m.Long()) != want {
			t.Errorf("%q matches %s: %v, and %s: %v", pattern, m, p.Match(m.String()), m.Long(), p.Match(m.Long()))
		}
	}
}

func TestJavaPatternsAreNotRespelt(t *testing.T) {
	const hidden, symbol = "java.util.Comparator$$Lambda/0x0000000054075c50::compare", "java/util/Map"
	for pattern, text := range map[string]string{
		"lambda$": hidden, "lambda$0": hidden, "java.util.*lambda$": hidden, "$Map": symbol, "$map": symbol, "util$Map": symbol,
		"/Entry": "java.util.Map$Entry", "-8": "UTF_8",
	} {
		if jvm.NewPattern(pattern).Match(text) {
			t.Errorf("%q matches %s", pattern, text)
		}
	}
	for pattern, text := range map[string]string{"app.lambda/handle": "app.lambda$handle::invoke", "$fn__12": "app.core/sum/fn--12::invoke"} {
		if !jvm.NewPattern(pattern).Match(text) {
			t.Errorf("%q doesn't match %s", pattern, text)
		}
	}
}
