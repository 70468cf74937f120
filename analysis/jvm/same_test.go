package jvm_test

import (
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/jvm"
)

func TestRulesForTheSameMethod(t *testing.T) {
	parse := func(text string) jvm.Method {
		class, rest, _ := strings.Cut(text, "::")
		name, descriptor, _ := strings.Cut(rest, " ")
		return jvm.Method{Class: class, Name: name, Descriptor: descriptor}
	}
	rules := map[string]func(a, b jvm.Method) bool{
		"same":   jvm.Method.Same,
		"logs":   jvm.Method.SameAcrossLogs,
		"runs":   jvm.Method.SameAcrossRuns,
		"could":  func(a, b jvm.Method) bool { return jvm.CouldBe(&a, &b) },
		"key":    func(a, b jvm.Method) bool { return a.WithoutDescriptor() == b.WithoutDescriptor() },
		"stable": func(a, b jvm.Method) bool { return a.StableName() == b.StableName() },
	}
	for _, c := range []struct{ a, b, agreeing string }{
		{"p.A::f (I)V", "p.A::f (I)V", "same logs runs could key stable"},
		{"p.A::f (I)V", "p.A::f", "same logs runs could key stable"},
		{"p.A::f (I)V", "p.A::f (J)V", "logs could key stable"},
		{"p.A::f", "p.A::g", ""},
		{"p.A::f", "p.B::f", ""},
		{"p.A::f", "A::f", "could"},
		{"p.A::f", "", "could"},
		{"p.A$$Lambda$1/791452441::run", "p.A$$Lambda$1::run", "logs runs could stable"},
		{"p.A$$Lambda/0x01::run", "p.A$$Lambda/0x02::run", "runs could stable"},
		{"p.A$$Lambda$1/0x01::run", "p.A$$Lambda$2/0x02::run", "runs stable"},
	} {
		for name, rule := range rules {
			a, b := parse(c.a), parse(c.b)
			if want := strings.Contains(c.agreeing, name); rule(a, b) != want || rule(b, a) != want {
				t.Errorf("rule %q of %q and %q should be %t both ways", name, c.a, c.b, want)
			}
		}
	}
	if m := parse("p.A::f"); !jvm.CouldBe(nil, &m) || !jvm.CouldBe(&m, nil) {
		t.Error("a missing name rules a method out")
	}
}
