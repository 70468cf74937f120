package jit

import "github.com/hotlens/hotlens/analysis/jvm"

// reason is all that is known about the inlining messages that mean one thing.
type reason struct {
	Wording
	messages        []string
	meaning, advice string
	flags           []*flag
	routine         bool
}

var reasonOf = func() map[string]*reason {
	index := map[string]*reason{}
	for i := range reasons {
		for _, message := range reasons[i].messages {
			index[message] = &reasons[i]
		}
	}
	return index
}()

// reasons holds every inlining message of C1 and C2. JDK 8's C1 prints the empty one for a success.
var reasons = []reason{
	// Inlined.
	{messages: []string{"inline (hot)"}, Wording: Wording{Verdict: Accepted, Compiler: C2},
		meaning: `C2 found nothing against inlining this call. It says "hot" of every such call, however often it runs.`},
	{messages: []string{"inline", "receiver is statically known", ""}, Wording: Wording{Verdict: Accepted, Compiler: C1},
		meaning: "C1 knew the one method that this call reaches, and that method is within its limits."},
	{messages: []string{"accessor"}, Wording: Wording{Verdict: Accepted, Compiler: C2},
		meaning: "The callee only returns a field, so it costs less than the call would."},
	{messages: []string{"force inline by annotation"}, Wording: Wording{Verdict: Accepted},
		meaning: "The callee is JDK code that must be inlined whatever its size: it has @ForceInline, or is part of a method handle."},
	{messages: []string{"force inline by CompileCommand"}, Wording: Wording{Verdict: Accepted},
		meaning: "An inline command or a compiler directive of this run demands it."},
	{messages: []string{"force inline by CompilerOracle"}, Wording: Wording{Verdict: Accepted, Version: jvm.Version{Max: 10}},
		meaning: "An inline command of this run demands it."},
	{messages: []string{"force inline by ciReplay", "force (incremental) inline by ciReplay"}, Wording: Wording{Verdict: Accepted},
		meaning: "The replay file of this run demands it."},
	{messages: []string{"many throws"}, Wording: Wording{Verdict: Accepted, Compiler: C2}, flags: []*flag{throwCount, throwSize},
		meaning: "The callee often ends in an exception. Inlining it lets C2 turn the throw into a jump."},

	// Intrinsics.
	{messages: []string{"intrinsic"}, Wording: Wording{Verdict: Replaced, Compiler: C1},
		meaning: "C1 has its own code for this method and uses that in place of the call."},
	{messages: []string{"(intrinsic)"}, Wording: Wording{Verdict: Replaced, Compiler: C2},
		meaning: "C2 has its own code for this method and uses that in place of the call."},
	{messages: []string{"(intrinsic, virtual)"}, Wording: Wording{Verdict: Replaced, Compiler: C2},
		meaning: "C2 uses its own code for this method, behind a check that the receiver does not override it."},
	{messages: []string{"(intrinsic, predicate)", "(intrinsic, virtual, predicate)"}, Wording: Wording{Verdict: Replaced, Compiler: C2},
		meaning: "C2 uses its own code for this method where a check at run time allows, and the Java code otherwise."},
	{messages: []string{"failed to inline (intrinsic)", "failed to inline (intrinsic, virtual)", "failed to generate predicate for intrinsic"}, Wording: Wording{Verdict: Refused, Compiler: C2, Sequel: FallsBack}, routine: true,
		meaning: "C2 has its own code for this method but could not use it here, so it treats the call like any other."},
	{messages: []string{"failed to inline (intrinsic), method not annotated", "failed to inline (intrinsic, virtual), method not annotated"}, Wording: Wording{Verdict: Refused, Compiler: C2, Sequel: FallsBack}, routine: true,
		meaning: "C2 has its own code for this method, but the class library does not mark the method as a candidate for it."},

	// Calls that C2 takes up again.
	{messages: []string{"late inline succeeded"}, Wording: Wording{Verdict: Note, Compiler: C2, Version: jvm.Version{Min: 25}, Late: true},
		meaning: "C2 came back to this call after parsing and replaced it. The decision before this one says whether it was inlined or only bound to its target."},
	{messages: []string{"late inline succeeded (method handle)"}, Wording: Wording{Verdict: Note, Compiler: C2, Version: jvm.Version{Min: 25}, Late: true},
		meaning: "The method handle became a constant during optimization, so C2 came back to this call."},
	{messages: []string{"late inline succeeded (string method)"}, Wording: Wording{Verdict: Note, Compiler: C2, Version: jvm.Version{Min: 25}, Late: true},
		meaning: "C2 held this call back in the hope of fusing a whole string concatenation, and dealt with it afterwards."},
	{messages: []string{"late inline succeeded (boxing method)", "late inline succeeded (vector reboxing method)"}, Wording: Wording{Verdict: Note, Compiler: C2, Version: jvm.Version{Min: 25}, Late: true},
		meaning: "C2 held this call back in the hope of removing the box altogether, and dealt with it afterwards."},
	{messages: []string{"static call node changed: trying again", "dynamic call node changed: trying again"}, Wording: Wording{Verdict: Note, Compiler: C2, Version: jvm.Version{Min: 25}},
		meaning: "Optimization changed what is known about this call, so C2 queued it for another look. This is not a refusal."},
	{messages: []string{"late call devirtualization"}, Wording: Wording{Verdict: Refused, Compiler: C2, Version: jvm.Version{Min: 16}, Late: true, Sequel: BoundLate},
		meaning: "The target became known only when inlining was over. The call is now direct, which saves the dispatch but not the call.",
		advice:  "Make the receiver's class evident earlier, for instance through a static final field or a final class."},
	{messages: []string{"late method handle call resolution"}, Wording: Wording{Verdict: Refused, Compiler: C2, Version: jvm.Version{Min: 22}, Late: true, Sequel: ResolvedLate},
		meaning: "The method handle became a constant only when inlining was over. The call now goes straight to its target.",
		advice:  "Keep the handle in a static final field."},
	{messages: []string{"late call devirtualization failed (receiver may be null)"}, Wording: Wording{Verdict: Refused, Compiler: C2, Version: jvm.Version{Min: 16}, Sequel: MayBindLate},
		meaning: "C2 tried again to bind this virtual call, and could not rule out a null receiver."},
	{messages: []string{"late call devirtualization failed (interface call)"}, Wording: Wording{Verdict: Refused, Compiler: C2, Version: jvm.Version{Min: 16}, Sequel: MayBindLate},
		meaning: "C2 tried again to bind this interface call, and could not do without the check of the receiver."},

	// Size and depth.
	{messages: []string{"too big"}, Wording: Wording{Verdict: Refused, Compiler: C2}, flags: []*flag{maxInlineSize, hotRatio, hotCount},
		meaning: "The call is not frequent enough to count as hot, and the callee exceeds the size allowed for such calls.",
		advice:  "If the call matters, move rare paths out of the callee."},
	{messages: []string{"hot method too big"}, Wording: Wording{Verdict: Refused, Compiler: C2}, flags: []*flag{freqInlineSize},
		meaning: "The callee has more bytecode than C2 inlines at a call that it counts as hot. It counts constructors, boxing methods and methods that return an Iterator as hot however seldom they run.",
		advice:  "Split the callee so that its common path is a small method."},
	{messages: []string{"already compiled into a big method"}, Wording: Wording{Verdict: Refused, Compiler: C2}, flags: []*flag{smallCode},
		meaning: "C2 has compiled the callee before, and the machine code was too large to copy into a caller. This depends on which was compiled first, so it can differ from run to run.",
		advice:  "Look at what the callee itself inlines and keep rare paths out of it."},
	{messages: []string{"already compiled into a medium method"}, Wording: Wording{Verdict: Refused, Compiler: C2}, flags: []*flag{mediumCode}, routine: true,
		meaning: "The call is not hot, and the callee's existing machine code exceeds a quarter of the limit."},
	{messages: []string{"callee is too large"}, Wording: Wording{Verdict: Refused, Compiler: C1}, flags: []*flag{c1InlineSize, c1TrivialSize},
		meaning: "The callee exceeds C1's size limit, which loses a tenth at each level of inlining until it reaches the size of a trivial method."},
	{messages: []string{"callee uses too much stack"}, Wording: Wording{Verdict: Refused, Compiler: C1, Version: jvm.Version{Min: 12}}, flags: []*flag{c1StackLimit},
		meaning: "The callee's locals and operands would enlarge the caller's frame by more than C1 allows."},
	{messages: []string{"inlining too deep"}, Wording: Wording{Verdict: Refused}, flags: []*flag{maxLevel, c1MaxLevel},
		meaning: "The chain of inlined callers above this call is as long as the compiler allows."},
	{messages: []string{"recursive inlining is too deep"}, Wording: Wording{Verdict: Refused, Compiler: C2}, flags: []*flag{maxRecursion}, routine: true,
		meaning: "The callee is among its own inlined callers, and C2 unrolls recursion no further."},
	{messages: []string{"recursive inlining too deep"}, Wording: Wording{Verdict: Refused, Compiler: C1}, flags: []*flag{c1MaxRecursion},
		meaning: "The callee is among its own inlined callers, and C1 unrolls recursion no further."},
	{messages: []string{"MaxForceInlineLevel"}, Wording: Wording{Verdict: Refused}, flags: []*flag{maxForceLevel},
		meaning: "The chain of inlined callers is so long that even forced inlining stops."},
	{messages: []string{"size > DesiredMethodLimit"}, Wording: Wording{Verdict: Refused, Compiler: C2}, flags: []*flag{methodLimit, clipInlining},
		meaning: "The caller, with all that is inlined into it and this callee, would have more bytecode than C2 allows. The callee need not be at fault.",
		advice:  "Split the caller, or keep large and rare callees out of it."},
	{messages: []string{"total inlining greater than DesiredMethodLimit"}, Wording: Wording{Verdict: Refused, Compiler: C1}, flags: []*flag{methodLimit},
		meaning: "This compilation has taken in as much bytecode as it may. The callee need not be at fault."},
	{messages: []string{"NodeCountInliningCutoff"}, Wording: Wording{Verdict: Refused, Compiler: C2}, flags: []*flag{nodeCutoff},
		meaning: "C2's graph for this compilation has grown too large to take more. The callee need not be at fault.",
		advice:  "Split the compiled method, or keep large and rare callees out of it."},
	{messages: []string{"live nodes > LiveNodeCountInliningCutoff"}, Wording: Wording{Verdict: Refused, Compiler: C2}, flags: []*flag{liveCutoff},
		meaning: "By the time C2 came back to this call, its graph had grown too large to take more.",
		advice:  "Split the compiled method, or raise the limit."},

	// Rare calls.
	{messages: []string{"never executed"}, Wording: Wording{Verdict: Refused, Compiler: C2}, routine: true,
		meaning: "The profile shows no run of the callee."},
	{messages: []string{"call site not reached"}, Wording: Wording{Verdict: Refused, Compiler: C2}, routine: true,
		meaning: "The profile shows no run of this call."},
	{messages: []string{"executed < MinInliningThreshold times"}, Wording: Wording{Verdict: Refused, Compiler: C2, Version: jvm.Version{Max: 17}}, flags: []*flag{minRuns}, routine: true,
		meaning: "The callee had run too few times when its caller was compiled."},
	{messages: []string{"low call site frequency"}, Wording: Wording{Verdict: Refused, Compiler: C2, Version: jvm.Version{Min: 18}}, flags: []*flag{coldRatio}, routine: true,
		meaning: "Only a tiny share of the runs of the caller reach this call."},
	{messages: []string{"too cold to inline"}, Wording: Wording{Verdict: Refused, Compiler: C2}, routine: true,
		meaning: "C2 judged the call not worth inlining and gave no closer reason."},
	{messages: []string{"exception method"}, Wording: Wording{Verdict: Refused, Compiler: C2}, routine: true,
		meaning: "The callee belongs to an exception class and the caller is itself inlined. C2 takes such code to be off the common path."},
	{messages: []string{"don't inline Throwable constructors"}, Wording: Wording{Verdict: Refused, Compiler: C1},
		meaning: "The call constructs an exception, which C1 takes to be off the common path."},

	// No single target.
	{messages: []string{"virtual call"}, Wording: Wording{Verdict: Refused, Compiler: C2, Version: jvm.Version{Min: 9}, Sequel: MayBindLate}, flags: []*flag{majorReceiver, profileWidth},
		meaning: "The profile gave C2 no class to bet on: it was empty, or it met three classes or more and none of the first ones, which are all that it keeps, dominates. The target is looked up at each call.",
		advice:  "All callers of a method share its profile. Give the hot caller a copy of the call site, or test for the common class first."},
	{messages: []string{"no static binding"}, Wording: Wording{Verdict: Refused, Compiler: C1},
		meaning: "More than one method could answer this call, and C1 does not bet on a receiver."},
	{messages: []string{"receiver not constant", "member_name not constant"}, Wording: Wording{Verdict: Refused, Sequel: MayResolve},
		meaning: "The compiler does not know which method handle is invoked here, so it cannot see the target.",
		advice:  "Keep the handle in a static final field."},
	{messages: []string{"MemberName not constant"}, Wording: Wording{Verdict: Refused, Compiler: C1},
		meaning: "C1 does not know which method the handle points to."},
	{messages: []string{"not static or statically bindable"}, Wording: Wording{Verdict: Refused, Compiler: C1},
		meaning: "The method handle points to a method that can be overridden."},
	{messages: []string{"NativeEntryPoint not constant"}, Wording: Wording{Verdict: Refused, Compiler: C2, Version: jvm.Version{Min: 16}, Sequel: MayResolve},
		meaning: "C2 does not know which foreign function is called here.",
		advice:  "Keep the downcall handle in a static final field."},
	{messages: []string{"receiver is always null"}, Wording: Wording{Verdict: Refused, Version: jvm.Version{Min: 9}},
		meaning: "The call through this method handle has a null receiver and can only throw."},
	{messages: []string{"signatures mismatch", "argument types mismatch"}, Wording: Wording{Verdict: Refused, Version: jvm.Version{Min: 9}}, routine: true,
		meaning: "The arguments do not suit the method handle's target, which usually means that the path is dead."},

	// Nothing to inline yet, or ever.
	{messages: []string{"native method"}, Wording: Wording{Verdict: Refused}, routine: true,
		meaning: "The callee is implemented outside Java, so it has no bytecode to inline."},
	{messages: []string{"native call"}, Wording: Wording{Verdict: Refused, Version: jvm.Version{Min: 16}}, routine: true,
		meaning: "The call goes to a foreign function, which has no bytecode to inline."},
	{messages: []string{"abstract method"}, Wording: Wording{Verdict: Refused},
		meaning: "The callee is abstract, and the compiler has no implementation to use in its place."},
	{messages: []string{"not inlineable"}, Wording: Wording{Verdict: Refused, Compiler: C1},
		meaning: "C1 could not look into the callee, most often because the call had never run and its class was not loaded or linked."},
	{messages: []string{"callee's klass not linked yet"}, Wording: Wording{Verdict: Refused, Compiler: C1, Version: jvm.Version{Min: 9}},
		meaning: "The JVM had not linked the callee's class when the caller was compiled."},
	{messages: []string{"callee's klass not initialized yet"}, Wording: Wording{Verdict: Refused, Compiler: C1},
		meaning: "The static initializer of the callee's class had not finished when the caller was compiled."},
	{messages: []string{"method holder not initialized"}, Wording: Wording{Verdict: Refused, Compiler: C2},
		meaning: "The static initializer of the callee's class had not finished when the caller was compiled.",
		advice:  "Keep long-running work out of static initializers."},
	{messages: []string{"failed initial checks"}, Wording: Wording{Verdict: Refused, Compiler: C2},
		meaning: "The callee's class was not loaded or not initialized when the caller was compiled, or under -Xcomp the call had not been resolved."},
	{messages: []string{"unloaded signature classes"}, Wording: Wording{Verdict: Refused, Compiler: C2},
		meaning: "A class in the callee's signature had not been loaded when the caller was compiled.",
		advice:  "Load the class before the code gets hot. A parameter that is always null is a common cause."},

	// Forbidden.
	{messages: []string{"don't inline by annotation"}, Wording: Wording{Verdict: Refused}, routine: true,
		meaning: "The callee is JDK code that asks to stay a call, with @DontInline."},
	{messages: []string{"disallowed by CompileCommand"}, Wording: Wording{Verdict: Refused},
		meaning: "A dontinline or exclude command, or a compiler directive, of this run forbids it.",
		advice:  "Check the -XX:CompileCommand options. JMH adds some of its own."},
	{messages: []string{"disallowed by CompilerOracle", "excluded by CompilerOracle"}, Wording: Wording{Verdict: Refused, Version: jvm.Version{Max: 10}},
		meaning: "A dontinline or exclude command of this run forbids it.",
		advice:  "Check the -XX:CompileCommand options. JMH adds some of its own."},
	{messages: []string{"disallowed by ciReplay"}, Wording: Wording{Verdict: Refused}, routine: true,
		meaning: "The replay file of this run does not inline this call."},
	{messages: []string{"not an accessor"}, Wording: Wording{Verdict: Refused, Compiler: C2}, flags: []*flag{inlineSwitch},
		meaning: "Inlining is turned off in this run, for everything but getters.",
		advice:  "Remove -XX:-Inline."},
	{messages: []string{"method changes current thread"}, Wording: Wording{Verdict: Refused, Compiler: C2, Version: jvm.Version{Min: 19}}, routine: true,
		meaning: "The callee switches between a virtual thread and its carrier, which the code around it must not miss."},
	{messages: []string{"inlining prohibited by policy"}, Wording: Wording{Verdict: Refused, Compiler: C1},
		meaning: "C2 has already compiled a loop of the callee, so calling it beats a profiled copy."},
	{messages: []string{"callee is synchronized"}, Wording: Wording{Verdict: Refused, Compiler: C1}, flags: []*flag{c1Synchronized},
		meaning: "This run does not let C1 inline synchronized methods."},
	{messages: []string{"callee has exception handlers"}, Wording: Wording{Verdict: Refused, Compiler: C1}, flags: []*flag{c1Handlers},
		meaning: "This run does not let C1 inline methods that catch exceptions."},
	{messages: []string{"intrinsic method inlining disabled"}, Wording: Wording{Verdict: Refused, Compiler: C1, Sequel: FallsBack},
		meaning: "This run has turned off C1's own code for the method."},

	// Bytecode that a compiler cannot handle.
	{messages: []string{"not compilable (unbalanced monitors)"}, Wording: Wording{Verdict: Refused, Compiler: C2},
		meaning: "C2 cannot pair each lock in the callee with an unlock.",
		advice:  "Check the tool that generated or rewrote the callee."},
	{messages: []string{"callee's monitors do not match"}, Wording: Wording{Verdict: Refused, Compiler: C1},
		meaning: "C1 cannot pair each lock in the callee with an unlock.",
		advice:  "Check the tool that generated or rewrote the callee."},
	{messages: []string{"not compilable (flow analysis failed)"}, Wording: Wording{Verdict: Refused, Compiler: C2},
		meaning: "C2 could not work out the types along the callee's paths."},
	{messages: []string{"not compilable (disabled)"}, Wording: Wording{Verdict: Refused, Compiler: C2},
		meaning: "The callee is marked as not to be compiled, by a command or after a failure."},
	{messages: []string{"cannot be parsed"}, Wording: Wording{Verdict: Refused, Version: jvm.Version{Min: 9}},
		meaning: "The compiler may not read the callee's bytecode, because it has a breakpoint or its class has been redefined."},
	{messages: []string{"jsrs not handled properly by inliner yet"}, Wording: Wording{Verdict: Refused, Compiler: C1},
		meaning: "The callee uses the jsr bytecode, which old compilers wrote for finally blocks."},
	{messages: []string{"mdo allocation failed"}, Wording: Wording{Verdict: Refused, Compiler: C1},
		meaning: "There was no metaspace for the callee's profile.",
		advice:  "Check -XX:MaxMetaspaceSize."},
}
