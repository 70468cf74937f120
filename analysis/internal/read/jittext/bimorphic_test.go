package jittext

import (
	"strings"
	"testing"
)

func TestBimorphicSites(t *testing.T) {
	const (
		hot      = "   inline (hot)"
		changed  = "   callee changed to  "
		profile  = `    \-> TypeProfile (5/10 counts) = `
		inRoot   = changed + "T::go (8 bytes)" + profile
		bothHot  = "X::f (20 bytes)" + hot + changed + "Y::g (20 bytes)" + hot + inRoot + "Y" + inRoot + "X"
		hashCode = "»@ 2   java.lang.Object::hashCode (0 bytes)   "
	)
	for _, test := range []struct{ name, lines, want string }{
		{
			"both receivers share an intrinsic",
			hashCode + "native method\n" + hashCode + "native method\n" +
				"» \\-> TypeProfile (5/10 counts) = Y\n» \\-> TypeProfile (5/10 counts) = X\n" +
				hashCode + "(intrinsic)\n" + hashCode + "(intrinsic)",
			"2 hashCode intrinsic, 2 hashCode intrinsic",
		},
		{
			"a profile opens the line",
			"»@ 2   T::go (8 bytes)" + profile + "X" + changed + "X::get (5 bytes)   (intrinsic)",
			"2 get intrinsic",
		},
		{
			"a profile names its caller",
			"»@ 2   " + bothHot + "\n»  @ 5   X::p (4 bytes)" + hot + changed + "Y::g (20 bytes)" + profile + "X",
			"2 f inlined, 2 g inlined(5 p inlined)",
		},
		{
			"one target is inlined late",
			"»@ 2   " + bothHot + changed + "Y::g (20 bytes)   late inline succeeded\n" +
				"»  @ 5   T::p (4 bytes)" + hot + changed + "T::q (4 bytes)" + hot,
			"2 f inlined(5 p inlined), 2 g inlined late(5 q inlined)",
		},
		{
			"the first target is inlined late",
			"»@ 2   " + bothHot + "   late inline succeeded",
			"2 f inlined late, 2 g inlined",
		},
		{
			"the site is parsed twice",
			"»@ 2   " + bothHot + changed + bothHot + "\n»  @ 5   T::p (4 bytes)" +
				hot + changed + "X::f (20 bytes)" + profile + "T" + hot + changed + "X::f (20 bytes)" + profile + "T",
			"2 f inlined(5 p inlined), 2 g inlined, 2 f inlined(5 p inlined), 2 g inlined",
		},
		{
			"a virtual call is parsed twice",
			"»@ 2   " + bothHot + "\n»@ 5   S::p (0 bytes)   failed to inline: virtual call   failed to inline: virtual call",
			"2 f inlined, 2 g inlined, 5 p failed, 5 p failed",
		},
		{
			"both copies of a virtual call are bound late",
			"»@ 5   S::p (0 bytes)" + strings.Repeat("   failed to inline: virtual call", 2) +
				strings.Repeat(changed+"X::p (5 bytes)   accessor   late inline succeeded", 2),
			"5 p inlined late, 5 p inlined late",
		},
		{
			"one copy of a virtual call is bound late",
			"»@ 5   S::p (0 bytes)" + strings.Repeat("   failed to inline: virtual call", 2) +
				changed + "X::p (5 bytes)   failed to inline: late call devirtualization   late inline succeeded",
			"5 p failed, 5 p devirtualized late",
		},
		{
			"one copy of a virtual call is bound as it is parsed",
			"»@ 5   S::p (0 bytes)   failed to inline: virtual call" + changed + "X::p (5 bytes)" + hot + inRoot + "X",
			"5 p failed, 5 p inlined",
		},
		{
			"binding fails again and again",
			"»@ 5   S::p (0 bytes)" + strings.Repeat("   failed to inline: virtual call", 2) +
				strings.Repeat("   failed to inline: late call devirtualization failed (interface call)", 4),
			"5 p failed, 5 p failed",
		},
	} {
		run := only(t, readText(t, "    100    1    b  4       T::go (8 bytes)\n"+test.lines+"\n"))
		expect(t, test.name, outline(run.JIT.ByID(1).Tree), test.want)
	}
}

func TestACallPrintedTwiceMayBeOneTargetsLoop(t *testing.T) {
	const (
		inRoot = `   callee changed to  T::go (8 bytes)    \-> TypeProfile (5/10 counts) = `
		byC2   = "    100    3    b  4       T::go (8 bytes)\n" +
			"»@ 2   X::f (20 bytes)   inline (hot)   callee changed to  Y::g (20 bytes)   inline (hot)" + inRoot + "Y" + inRoot + "X\n" +
			"»  @ 5   T::p (4 bytes)   inline (hot)   inline (hot)\n"
		byC1 = "     90    1    b  3       X::f (20 bytes)\n»@ 5   T::p (4 bytes)   inline\n" +
			"     95    2    b  3       Y::g (20 bytes)\n»@ 9   T::q (4 bytes)   inline\n"
	)
	tree := only(t, readText(t, byC1+byC2)).JIT.ByID(3).Tree
	expect(t, "where C1 shows the bodies", outline(tree), "2 f inlined(5 p inlined, 5 p inlined), 2 g inlined")
	for _, target := range only(t, readText(t, byC2)).JIT.ByID(3).Tree.Calls {
		expect(t, "inferred without them", target.Calls[0].ParentInferred, true)
	}
}
