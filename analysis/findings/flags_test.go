package findings

import (
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/jvm"
)

func TestMethodPattern(t *testing.T) {
	for m, want := range map[jvm.Method]string{
		{Class: "a.B$C", Name: "<init>", Descriptor: "([La/B;I)V"}: "a.B$C::<init>([La/B;I)V",
		{Class: "a.Größe", Name: "lambda$maß$0"}:                   "a.Größe::lambda$maß$0",
		{Class: "a.B$$Lambda$12/0x0000000800061c40", Name: "run"}:  "a.B$$Lambda*::run",
		{Class: "a.B", Name: "print", Descriptor: "(I)V"}:          "a.B::print",
		{Class: "a.B", Name: "m", Descriptor: "(La/two words;)V"}:  "a.B::m",
		{Class: "a.B", Name: "adds two"}:                           "",
		{Class: "a.B", Name: "a,b"}:                                "",
		{Class: "a.B", Name: "a*"}:                                 "",
		{Class: "a.B", Name: "<lambda>"}:                           "",
		{Class: "a.B", Name: "𝒳"}:                                  "",
		{Class: "[I", Name: "clone"}:                               "",
		{Class: strings.Repeat("a", 300), Name: "m"}:               "",
	} {
		if got, ok := methodPattern(m, true); got != want || ok != (want != "") {
			t.Errorf("%v: got %q, want %q", m, got, want)
		}
	}
}

func TestKotlinInlineIsForAParameter(t *testing.T) {
	invoke := &jvm.Method{Class: "kotlin.jvm.functions.Function1", Name: "invoke"}
	for caller, want := range map[jvm.Method]bool{
		{Class: "a.UtilKt", Descriptor: "(Lkotlin/jvm/functions/Function1;)I"}:              true,
		{Class: "a.UtilKt", Descriptor: "()Lkotlin/jvm/functions/Function1;"}:               false,
		{Class: "kotlin.text.StringsKt", Descriptor: "(Lkotlin/jvm/functions/Function1;)I"}: false,
	} {
		if got := kotlinInline(&caller, invoke); (got != "") != want {
			t.Errorf("%v%s: got %q", caller, caller.Descriptor, got)
		}
	}
}
