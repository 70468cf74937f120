package findings

import (
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/analysis/source"
)

// Verdict sums a run up. The values appear in JSON.
type Verdict string

// The verdicts.
const (
	// Problems means that there is a finding.
	Problems Verdict = "problems"
	// Clear means that there is none, and that the logs are whole and would have shown one.
	Clear Verdict = "clear"
	// Unknown means that there is none, but that there could be a problem which the logs don't show.
	Unknown Verdict = "unknown"
)

const logCompilation = "-XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation"

// need is something that the logs must show.
type need uint8

const (
	needsEvents      need = iota // every compilation and invalidation
	needsTraps                   // every fired trap
	needsProfiles                // C2's inline trees, with call counts
	needsTasks                   // C1's and C2's tasks, with the times at which they were queued
	needsFlushes                 // every compilation, and the flushing of cold code
	needsExclusions              // the classes that were left out of a cache
	needsClasses                 // the program's class files
	needsCacheUse                // that the JVM used its cache, or that it didn't
	needsLinking                 // which cached classes are linked
	needsLoads                   // every class that a run with the cache loaded
	needsCrash                   // the report of a crash
	needsSamples                 // enough CPU samples, over more time than a warm-up takes
	needsAllocations             // allocation samples, and C2's inline trees
)

// judge sets the verdict, and says what it rests on.
func (r *Result) judge(s *scope, hasProblems bool) {
	code, covered := surveyCode(s), s.JIT.Coverage()
	everyEvent := covered.Compilations == jit.Complete && covered.Invalidations == jit.Complete
	met := map[need]bool{
		needsEvents:      everyEvent,
		needsTraps:       covered.Traps == jit.Complete,
		needsProfiles:    covered.CallCounts && code.sureTrees,
		needsTasks:       everyEvent && covered.CallCounts && !usesJVMCI(s),
		needsFlushes:     everyEvent && showsFlushes(s),
		needsExclusions:  s.AOT != nil && len(s.AOT.Exclusions) > 0,
		needsCrash:       s.Crash != nil,
		needsClasses:     isWhole(s.Library.Scan()),
		needsCacheUse:    cacheWasUsed(s) || len(cachesNotUsed(s)) > 0,
		needsLinking:     knowsLinking(s),
		needsLoads:       cacheWasUsed(s) && s.AOT != nil && s.AOT.HasAllLoads(),
		needsSamples:     showsWarmCode(s),
		needsAllocations: code.sureTrees && s.Profile != nil && len(s.Profile.Allocations.Samples) >= profile.MinSamples,
	}
	for _, rule := range rules {
		if met[rule.needs] && (rule.needs == needsClasses || !s.Wrapped()) {
			r.Checked = append(r.Checked, rule.kind)
		}
	}
	r.Unchecked = sentences(damageGap(s.Files), lostGap(s), jitGap(s, code), flushGap(s), endGap(s), cacheGap(s), classGap(s.Library.Scan()))
	switch {
	case hasProblems:
		r.Verdict = Problems
	case r.Unchecked == "" && (s.Profile == nil || s.samples.areEnough()):
		r.Verdict = Clear
	default:
		r.Verdict = Unknown
	}
}

// codeSurvey says what kinds of compiled code a run has.
type codeSurvey struct {
	optimized, ownOptimized   bool
	sureTrees, uncertainTrees bool // of C2
	byJVMCI                   bool
}

func surveyCode(s *scope) (code codeSurvey) {
	code.byJVMCI = usesJVMCI(s)
	for _, c := range s.JIT.Compilations {
		if c.State == jit.Installed && c.Optimized() {
			code.optimized = true
			code.ownOptimized = code.ownOptimized || c.Method != nil && s.isOwn(c.Method.Class)
			if c.Compiler == jit.JVMCI {
				continue // the rules about calls go by C2's reasons, and advise its flags
			}
			code.sureTrees = code.sureTrees || hasSureTree(c)
			code.uncertainTrees = code.uncertainTrees || c.Tree != nil && !hasSureTree(c)
		}
	}
	return code
}

func damageGap(files []*analysis.File) string {
	if slices.ContainsFunc(files, func(file *analysis.File) bool { return file.Wrapped }) {
		return "The lines of a log look wrapped, so no finding rests on the names in it."
	}
	for _, file := range files {
		// No check rests on a dump, and a JVM that exits leaves one unfinished.
		if file.Format != analysis.FormatBGV && slices.ContainsFunc(file.Notices, func(n source.Notice) bool { return n.Severity > source.Info }) {
			return "There are warnings about these logs."
		}
	}
	return ""
}

func lostGap(s *scope) string {
	if s.LostInput {
		return "Some of the input could not be read, or joined no run, so what it holds was not checked."
	}
	return ""
}

const jvmciGap = "The rules about inlining and megamorphic calls are for C2, so this JVMCI code's calls were not checked."

func jitGap(s *scope, code codeSurvey) string {
	covered := s.JIT.Coverage()
	switch {
	case covered.Recording:
		return recordingGap(covered, code)
	case len(s.JIT.Compilations) == 0 && s.AOT != nil:
		return ""
	case len(s.JIT.Compilations) == 0:
		return "These files record no compilations, so deoptimization and inlining were not checked. For that, run with " + logCompilation + "."
	case !slices.ContainsFunc(s.Files, func(f *analysis.File) bool {
		return f.Format != analysis.FormatCrash && f.Format != analysis.FormatCodeList
	}):
		return "A crash file has only the last events, and a code list only one moment, so deoptimization and inlining were not checked. " +
			"For that, run with " + logCompilation + "."
	case namesNoCode(s):
		return "This text names no compiled method, so only what its lines say outright was checked. Run with " + logCompilation + "."
	case !covered.CallCounts:
		return textGap(covered, code)
	case covered.Compilations != jit.Complete || covered.Invalidations != jit.Complete || covered.Traps != jit.Complete:
		return "These logs lack some of the JVM's events, so deoptimization was not fully checked. Record a whole run with " + logCompilation + "."
	case code.optimized && !code.sureTrees:
		if code.byJVMCI {
			return jvmciGap
		}
		return "The log has no inline trees from C2, so inlining and megamorphic calls were not checked."
	case covered.End != jit.Cut && hasHoles(s.JIT):
		return "The log lacks some compilations, or parts of them, so it was damaged or edited. Record it again."
	case !code.ownOptimized:
		return "No method of the program was optimized, so the rules had nothing of it to check. " +
			"Record a run that gets to the program's real work, with " + optimizer(s) + " turned on."
	}
	return ""
}

// hasHoles reports whether a log that should have every task doesn't. The JVM skips no compile id, and logs each
// task both as it is queued and as it is compiled.
func hasHoles(log *jit.Log) bool {
	for i, c := range log.Compilations {
		if c.ID != i+1 || !c.Native && (c.Queued == jit.Unknown || c.State == jit.Installed && c.Started == jit.Unknown) {
			return true
		}
	}
	return false
}

func textGap(covered jit.Coverage, code codeSurvey) string {
	inlining := "Text has no call counts, so megamorphic calls were not checked, nor refusals that don't say that the call is hot."
	switch {
	case code.byJVMCI:
		inlining = jvmciGap
	case !code.sureTrees && !code.uncertainTrees:
		inlining = "This text has no inline trees from C2, so inlining and megamorphic calls were not checked."
	case code.uncertainTrees:
		inlining += " Trees that may belong to another compilation were passed over."
	}
	traps := ""
	switch {
	case covered.Traps == jit.Unreported:
		traps = "It shows no traps, so a trap storm would go unseen."
	case covered.RecordedTrapsOnly:
		traps = "Traps are known only for the time of the recording."
	case covered.LastTrapsOnly:
		traps = "Only the last traps are known, so a trap storm could go unseen."
	}
	return sentences(inlining, traps, "For all of this, run with "+logCompilation+".")
}

func endGap(s *scope) string {
	if s.Crash != nil || s.JIT.Coverage().Recording {
		return ""
	}
	switch s.JIT.Coverage().End {
	case jit.Cut:
		return "The log stops before the JVM's end, so the rest of the run was not checked. Let the JVM exit by itself."
	case jit.Closed:
		return "The program did not return from main. The log looks the same after System.exit, a signal and a crash: " +
			"its exit status, or an hs_err file, tells which."
	case jit.EndUnknown, jit.CleanExit:
	}
	return ""
}

func isWhole(scan classes.Scan) bool { return scan.Classes > 0 && scan.Unread == 0 }

func classGap(scan classes.Scan) string {
	if scan.Unread == 0 {
		return ""
	}
	return "A huge method could be among the class files that are damaged or too large to read: " + number(scan.Unread) + " of " + number(scan.Classes) + "."
}

func noLogGap(scan classes.Scan) string {
	if scan.Classes == 0 {
		return "No rule applies to sources. Open the class files, or a log of a run with " + logCompilation + "."
	}
	return "Class files show only which methods are too large to be compiled. The other rules need a log of a run with " + logCompilation + "."
}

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
