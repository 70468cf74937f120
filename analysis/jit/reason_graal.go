package jit

// GraalUndecided is the message that Graal's trace has for a call on which it records no later decision.
const GraalUndecided = "bytecode parser did not replace invoke"

const (
	graalOption = " Graal's options are set with -Dgraal.NAME=VALUE, or with -Djdk.graal.NAME=VALUE from JDK 22 on."
	manyTargets = "Fewer receiver classes at this call site would let Graal inline it."
)

// graalReasons holds the messages of Graal's community edition, without their figures. "relevance-based" is said both
// of calls that it inlines and of calls that it refuses.
var graalReasons = map[string]Explanation{
	"inline method": {Meaning: "Graal inlined the callee while it parsed the caller, as it does with tiny methods and those that must be inlined."},
	"inline accessor method (bytecode parsing)": {Meaning: "The callee only returns a field, so Graal put that load in place of the call."},
	"trivial":           {Meaning: "The callee's graph has fewer nodes than Graal's TrivialInliningSize."},
	"forced inlining":   {Meaning: "An inline command of this run, or an annotation in the JDK, demands it."},
	"inline everything": {Meaning: "This run has Graal's InlineEverything."},
	"relevance-based": {Meaning: "Graal compared the nodes of the callee's graph, its inlined calls included, with its MaximumInliningSize. " +
		"That limit shrinks in proportion where the call's relevance is below 1, as on a path that is seldom taken." + graalOption},
	"too large previous low-level graph": {
		Meaning: "Graal had compiled the callee alone, and its final graph had more nodes than SmallCompiledLowLevelGraphSize.",
		Advice:  "Split the callee, or force the call with -XX:CompileCommand=inline, which Graal obeys." + graalOption},
	"callee invoke probability is too high": {
		Meaning: "Each run of the callee would still make more calls than Graal's LimitInlinedInvokes, so saving this one would gain little."},
	"it exceeds the maximum recursive inlining depth": {Routine: true,
		Meaning: "The callee is already inlined into itself as often as Graal's MaximumRecursiveInlining allows."},
	"it is marked non-inlinable": {
		Meaning: "The JVM forbids inlining it: by a dontinline or exclude command, an annotation in the JDK, or a breakpoint."},
	"it is a non-intrinsic native method":   {Routine: true, Meaning: "The callee is native, and Graal has no code of its own for it."},
	"it is an abstract method":              {Meaning: "The callee has no body, and Graal didn't find the method that the call reaches."},
	"the method's class is not initialized": {Meaning: "The callee's class was not yet initialized."},
	"no type profile exists":                {Meaning: "The call is virtual, and the profile has no receivers for it."},
	"no types in profile":                   {Meaning: "The call is virtual, and the profile has no receivers for it."},
	"no methods remaining after filtering less frequent methods": {Advice: manyTargets,
		Meaning: "The call has more receiver classes than the profile holds, and no target has the share that Graal's MegamorphicInliningMinMethodProbability asks for."},
	"it is a polymorphic method call and at least one invoked method cannot be inlined": {
		Meaning: "Graal inlines all the frequent targets of a virtual call or none, and one of these can't be inlined."},
	"no decisions made": {Routine: true,
		Meaning: "Graal has a node of its own for this method, as for some intrinsics and method handles. The trace doesn't say whether a call remained."},
	GraalUndecided: {
		Meaning: "Graal's trace gives no reason. Beside inlined targets, this is the call for any other receiver. " +
			"Otherwise the call was optimized away and is not in the code, or the caller's graph was full, or the callee was too large.",
		Advice: "With -XX:+PrintInlining as well, Graal prints its refusals for size, and they are shown here."},
}
