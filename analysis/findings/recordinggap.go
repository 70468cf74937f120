package findings

import "github.com/hotlens/hotlens/analysis/jit"

// recordingGap is jitGap for a run that is only a Flight Recorder file.
func recordingGap(covered jit.Coverage, code codeSurvey) string {
	inlining := "A recording has no virtual calls and no call counts, so the JIT's profiles were not checked."
	if code.byJVMCI {
		inlining = jvmciGap
	} else if !code.sureTrees {
		inlining = "This recording has no inline trees from C2, so inlining was not checked. They need jdk.CompilerInlining#enabled=true, and code that is compiled while it runs."
	}
	var compilations, traps string
	if covered.Compilations != jit.Complete {
		compilations = "It lacks quick compilations, which need jdk.Compilation#threshold=0ms."
	}
	if covered.Traps != jit.Complete {
		traps = "A trap storm would go unseen without jdk.Deoptimization, which JDK 14 added."
	}
	return sentences(inlining, compilations, traps, "It has no invalidations, and nothing from before it began. For all of this, run with "+logCompilation+" as well.")
}
