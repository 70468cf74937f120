package aotlog

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// mapOf makes a whole map of classes, "p.A", and methods, "p.A m ()V".
func mapOf(assets ...string) *aot.Map {
	m := &aot.Map{Kind: aot.StaticArchive, Regions: []aot.Region{{Name: "rw"}, {Name: "ro"}}}
	for _, name := range assets {
		asset := aot.Asset{Type: aot.Class, Name: name}
		if parts := strings.Fields(name); len(parts) == 3 {
			asset.Type, asset.Method = aot.Method, &jvm.Method{Class: parts[0], Name: parts[1], Descriptor: parts[2]}
		}
		m.Assets = append(m.Assets, asset)
	}
	m.Assets = append(m.Assets, aot.Asset{Type: aot.Symbol, Region: 1})
	return m
}

const familyLog = `Archiving CP entries for C
archived klass  CP entry [  1]: C app => B app
archived klass  CP entry [  2]: C app => I app
archived klass  CP entry [  3]: C app => J app
archived klass  CP entry [  4]: C app => Twin app (not supertype)
archived field  CP entry [  5]: C => C.id:I
archived field  CP entry [  6]: C => C.own:I
archived method CP entry [  7]: C C.get:()LB; => C
archived method CP entry [  8]: C C.run:()V => C
archived method CP entry [  9]: C C.both:()V => C
archived method CP entry [ 10]: C C.hashCode:()I => C
reverted method CP entry [ 11]: C C.get:()LA; (why not)
Archiving CP entries for B
archived klass  CP entry [  1]: B app => A app
archived field  CP entry [  2]: B => A.id:I
`

func familyMap() *aot.Map {
	return mapOf("A", "B", "C", "I", "J", "Twin", "Twin", objectClass, "A <init> ()V", "B <init> ()V", "C <init> ()V",
		objectClass+" <init> ()V", objectClass+" hashCode ()I", "C get ()LA;", "C get ()LB;",
		"A run ()V", "B run ()V", "I run ()V", "I both ()V", "J both ()V")
}

func TestTargetsByName(t *testing.T) {
	m := familyMap()
	pools, fit, _ := Link(logOf(t, familyLog), m, nil)
	if !fit.Belongs {
		t.Fatal(fit.Why)
	}
	var got []string
	for _, slot := range pools[0].Slots {
		if got = append(got, "none"); slot.Target != aot.NoAsset {
			got[len(got)-1] = m.Assets[slot.Target].Name
		}
	}
	expect(t, got, "B", "I", "J", "none", "A", "C", "C get ()LB;", "B run ()V", "none", objectClass+" hashCode ()I", "none")
}

func TestLogOverPointers(t *testing.T) {
	pointers := func() []*aot.Pool {
		return []*aot.Pool{{Holder: "C", Class: 2, Slots: []aot.Slot{
			{Index: 1, Class: "B", State: aot.Archived, Basis: aot.ByPointer},
			{Index: 2, Class: "I", Basis: aot.ByPointer},
			{Index: 3, Kind: aot.MethodEntry, Class: "C", Name: "get", Descriptor: "()LA;", Basis: aot.ByPointer},
		}}}
	}
	log := logOf(t, `Archiving CP entries for C
archived klass  CP entry [  1]: C app => B app
archived klass  CP entry [  2]: C app => I app
reverted method CP entry [  3]: C C.get:()LA; (why not)
archived field  CP entry [  4]: C => C.id:I
`)
	given := pointers()
	pools, _, notices := Link(log, familyMap(), given)
	var got []string
	for _, s := range pools[0].Slots {
		got = append(got, fmt.Sprint(s.State, " ", s.Basis, " ", s.At.Line(), " ", s.Reason))
	}
	expect(t, got, "archived pointer 2 ", "unresolved pointer 0 ", "reverted pointer 4 why not", "archived name 5 ")
	if len(notices) != 1 || len(notices[0].Evidence) != 1 || notices[0].Evidence[0].Line() != 3 {
		t.Errorf("got notices %+v", notices)
	}
	if !reflect.DeepEqual(given, pointers()) || log.Pools[0].Slots[3].Target != aot.NoAsset {
		t.Error("Link changed its arguments")
	}
}

func TestOtherCaches(t *testing.T) {
	for text, want := range map[string]string{
		familyLog + "Archiving CP entries for Other\n":                   "such as Other",
		familyLog + "archived method CP entry [  9]: B A.new:()V => A\n": "such as A::new",
		trainingLog: "training run's",
	} {
		if _, fit, _ := Link(logOf(t, text), familyMap(), nil); fit.Belongs || !strings.Contains(fit.Why, want) {
			t.Errorf("got %+v, want a refusal with %q", fit, want)
		}
	}
}
