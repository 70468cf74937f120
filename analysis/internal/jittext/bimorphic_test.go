package jittext

import "testing"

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
	} {
		run := only(t, readText(t, "    100    1    b  4       T::go (8 bytes)\n"+test.lines+"\n"))
		expect(t, test.name, outline(run.JIT.ByID(1).Tree), test.want)
	}
}
