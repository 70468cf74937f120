package c2

import "testing"

func TestDetails(t *testing.T) {
	const interfaces = " (java/lang/Cloneable,java/io/Serializable)"
	for _, c := range [][3]string{
		{"CallStaticJava", "# Static  java.util.HashMap::resize void ( int ) C=0.0001", "HashMap::resize"},
		{"CallStaticJavaDirect", "Static  GraphDemo::fib # int ( int ) GraphDemo::fib @ bci:18", "GraphDemo::fib"},
		{"CallStaticJavaDirect", "Static wrapper for: uncommon_trap(reason='unstable_if' action='reinterpret') # void ( int )", "unstable_if"},
		{"CallLeafNoFP", "# jint_arraycopy void ( ptr:NotNull+bot )", "jint_arraycopy"},
		{"AllocateArray", "rawptr:NotNull ( int:>=0 ) allocationKlass:[B A::b @ bci:84", "byte[]"},
		{"AllocateArray", "rawptr:NotNull ( int:>=0 ) allocationKlass:[[Ljava/lang/String; A::b @ bci:84", "String[][]"},
		{"LoadI", "@aryptr:int[int:>=0]" + interfaces + ":BotPTR:exact+any,iid=bot, idx=5; #int", "int[]"},
		{"StoreI", "@java/lang/Class:exact+116 *, name=y, idx=5;", ".y"},
		{"storeImmI", "#12/0x000000000000000c#1/0x00000001memory  Memory: @rawptr:BotPTR, idx=Raw;", "#12 #1"},
		{"If", "P=0,984252, C=48768,000000", "P=0.984252"},
		{"ConL", "#long:-1", "-1"},
		{"loadConI", "#-187/0xffffff45", "-187"},
		{"ConP", "#NULL", "null"},
		{"ConN", "#narrowoop: ptr:null+0", "null"},
		{"ConP", "#aryklassptr:[byte" + interfaces + ":Constant+0", "klass byte[]"},
		{"ConP", "#precise klass java/lang/String: 0x00007f:Constant:exact *", "klass String"},
		{"ConP", "#instptr:java/math/BigInteger (java/io/Serializable):Constant:exact+0,iid=bot  Oop:instptr:java/math/BigInteger", "const BigInteger"},
	} {
		if got := Detail(c[0], c[1], IsConstant(c[0])); got != c[2] {
			t.Errorf("%s %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestArguments(t *testing.T) {
	for spec, want := range map[string]int{
		"# Static A::b void (  ) A::c @ bci:1":                                                               0,
		"# Static A::b int ( int:0..9, 0u..9u, widen: 3, long, half )":                                       3,
		"A::b # int ( int, aryptr:byte[int:>=0] (java/lang/Cloneable,java/io/Serializable):BotPTR,iid=bot )": 2,
	} {
		if got, stated := Arguments(spec); got != want || !stated {
			t.Errorf("%s: %d slots, want %d", spec, got, want)
		}
	}
}
