package jit

import "strings"

// The reasons that can be inferred.
const (
	notUsed         = "not used"
	osrOfLowerLevel = "OSR invalidation of lower level"
	osrBackBranch   = "OSR invalidation back branch"
	uncommonTrap    = "uncommon trap"
)

// The reasons for a flush, for which the JVM has no wording.
const (
	ColdReason     = "flushed as cold"
	UnloadedReason = "unloaded by the collector"
	FlushedReason  = "flushed" // where it can be either
)

var invalidationReasons = map[string]struct {
	routine bool
	meaning string
}{
	notUsed:                        {true, "Newer code for the method took its place, as a rule from a higher tier. It does not mean that the method went cold."},
	osrOfLowerLevel:                {true, "The same loop got OSR code from a higher tier."},
	osrBackBranch:                  {true, "This code had inlined a method whose loop has OSR code from tier 4, and is discarded so that the loop can use that. It need not be OSR code itself."},
	"set native function":          {true, "The native method was bound to another function, so it needs a new wrapper."},
	"relocated":                    {true, "The code moved to another place in the code cache, and runs on from there."},
	"JVMCI replaced with new code": {true, "The JVMCI compiler installed a newer version."},

	ColdReason:     {true, "The JVM had not seen the code run for a while, and removed it to make room. The less room the code cache has, the sooner it does. If the method gets hot again, it is compiled again."},
	FlushedReason:  {true, "The collector removed the code. This JDK doesn't say whether it had gone cold, or referred to a class or an object that is no longer reachable."},
	UnloadedReason: {true, "The collector removed the code, as it does when a class or an object that the code refers to is no longer reachable."},

	uncommonTrap:                {false, "The code met a case that the compiler had left out, by a bet or because a class was not ready. A few are part of warming up; many in one method are trouble."},
	MarkedReason:                {false, "The code was discarded from outside, as a rule because something that it assumed stopped being true: a class was loaded, linked or redefined, or a call site got a new target. A debugger or an agent can cause it too. It matters if it continues after start-up."},
	"missing exception handler": {false, "An exception reached a call for which the JVMCI compiler had left out the handling."},

	"C1 code patch":              {false, "A field or class was resolved after compilation, and the result does not fit the C1 code. It belongs to warming up."},
	"C1 deoptimize for patching": {false, "C1 code reached something unresolved on a CPU, such as AArch64, where it is compiled again instead of patched. It belongs to warming up."},
	"C1 deoptimized":             {false, "The C1 code itself asked to be discarded."},
	"C1 predicate failed trap":   {false, "A test failed that C1 had put in the place of several range checks, such as those of a loop."},

	"OSR invalidation for compiling with C1": {false, "Tier 4 is not allowed or not able to compile this method for OSR, so the loop's profiling code makes way for tier 1."},

	"JVMCI invalidate":                 {false, "A JVMCI client, such as Graal or Truffle, asked for the code to be discarded."},
	"JVMCI materialize virtual object": {false, "Something inspected the stack and needed objects that the compiler had optimized away."},
	"JVMCI reprofile":                  {false, "The JVMCI compiler discarded the code to collect a new profile."},

	"CI replay":               {false, "A compilation is being replayed for debugging, which removes the method's present code."},
	"whitebox deoptimization": {false, "A test asked for it through the JVM's WhiteBox API."},
	"zombie":                  {false, `One of the JVM's stress-testing options discarded it. This is not the "made zombie" step of older logs.`},
}

// ExplainInvalidation says what the JVM's reason for an invalidation means, and whether it is routine. A reason that
// is not known is its own meaning, and is not routine.
func ExplainInvalidation(reason string) (meaning string, routine, known bool) {
	entry, known := invalidationReasons[reason]
	if !known {
		return reason, false, false
	}
	return entry.meaning, entry.routine, true
}

var dependencyKinds = map[string]string{
	"leaf_type":                             "The code assumed that the class has no subclass, or the interface no implementor.",
	"unique_concrete_method":                "The code assumed that a call on this type can reach only one implementation of the method, and bound the call to that.",
	"abstract_with_unique_concrete_subtype": "The code assumed that the abstract type has only one concrete subclass.",
	"unique_implementor":                    "The code assumed that only one class implements the interface.",
	"no_finalizable_subclasses":             "The code assumed that neither the class nor a subclass has a finalizer.",
	"call_site_target_value":                "The code assumed that the call site keeps its target.",
	"evol_method":                           "The code assumed that the method is not redefined and gets no breakpoint.",
}

// ExplainDependency says what compiled code assumed, given a FailedDependency's Type. It is empty for an unknown one.
func ExplainDependency(kind string) string {
	// Some JDKs add the number of arguments: unique_concrete_method_4.
	return dependencyKinds[strings.TrimRight(kind, "_0123456789")]
}
