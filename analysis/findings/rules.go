package findings

// rule looks for one kind of finding.
type rule struct {
	kind Kind
	// find returns the cases within the scope's time.
	find func(*scope) []candidate
	// needs is what the logs must show for a lack of cases to mean anything.
	needs need
	// more is the title of the finding that stands for a long tail of cases. It takes their number.
	more string
}

var rules = []rule{
	{DeoptLoop, deoptLoops, needsEvents, "%s more methods kept losing their optimized code"},
	{TrapStorm, trapStorms, needsTraps, "%s more traps keep firing"},
	{HotCallNotInlined, hotCalls, needsProfiles, "%s more cases of hot calls that are not inlined"},
	{MegamorphicCall, megamorphicCalls, needsProfiles, "%s more hot calls are megamorphic"},
	{CompileFailed, compileFailures, needsEvents, "%s more methods could not be compiled"},
	{CodeCacheFull, codeCacheFull, needsEvents, ""},
	{CodeCachePressure, codeCachePressure, needsFlushes, ""},
	{DependencyStorm, dependencyStorms, needsEvents, "%s more broken assumptions each invalidated much code"},
	{AOTExclusion, aotExclusions, needsExclusions, "%s more classes each keep others out of the cache"},
	{HugeMethod, hugeMethods, needsClasses, "%s more methods are too large to be compiled"},
	{CompilerBacklog, backlogs, needsTasks, "C2 fell behind %s more times"},
	{CacheNotUsed, cachesNotUsed, needsCacheUse, "A cache was rejected for %s more reasons"},
	{AOTNotLinked, aotNotLinked, needsLinking, ""},
	{AOTMisses, aotMisses, needsLoads, ""},
	{JVMCrash, jvmCrash, needsCrash, ""},
	{VectorFallback, vectorFallbacks, needsProfiles, "%s more cases of vector operations that fall back to scalar code"},
	// These come last, as they take over the cases of other rules that have the same cause.
	{EscapingAllocation, escapingAllocations, needsAllocations, "%s more hot allocations are handed to calls that are not inlined"},
	{NotOptimized, notOptimized, needsSamples, "%s more hot methods are not optimized"},
}
