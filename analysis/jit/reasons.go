package jit

import "github.com/hotlens/hotlens/analysis/jvm"

// Wording is what an inlining message tells by itself.
type Wording struct {
	Verdict Verdict
	// Compiler is the one compiler that uses the message, or NoCompiler if both do.
	Compiler Compiler
	// Version holds the releases that can print the message.
	Version jvm.Version
	// Late is set if the message shows that the call was taken up again after its caller had been parsed.
	Late bool
	// Sequel says how a refusal relates to other decisions about its site.
	Sequel Sequel
}

// Sequel says what can become of a refusal.
type Sequel uint8

// The sequels.
const (
	Settled      Sequel = iota // nothing more is to come
	MayBindLate                // a virtual call, whose target may yet become known
	MayResolve                 // a method handle, which may yet become a constant
	FallsBack                  // an intrinsic did not apply, and an ordinary decision follows
	BoundLate                  // a virtual call has become a direct one
	ResolvedLate               // a call through a method handle has become a direct one
)

// Classify looks up an inlining message, given without "failed to inline: ".
func Classify(message string) (Wording, bool) {
	r, ok := reasonOf[message]
	if !ok {
		return Wording{}, false
	}
	return r.Wording, true
}

// Explanation says what lies behind an inlining message.
type Explanation struct {
	Meaning string
	// Advice says what the user can do. It may be empty.
	Advice string
	// Limits holds the flags behind the decision, the deciding one first.
	Limits []Limit
	// Routine is set for a refusal that seldom matters, such as C1's for size, which C2 decides afresh.
	Routine bool
}

// Explain explains an inlining message, given without "failed to inline: ", for the compiler and the JVM that
// printed it. The compiler may be NoCompiler. It reports false for a message that it doesn't know.
func Explain(message string, compiler Compiler, vm jvm.VM) (Explanation, bool) {
	r, ok := reasonOf[message]
	if !ok || compiler == JVMCI {
		e, ok := graalReasons[message]
		if printed, _ := vm.Flag("PrintInlining"); printed == "true" && message == GraalUndecided {
			e.Advice = ""
		}
		return e, ok
	}
	if r.Compiler != NoCompiler {
		compiler = r.Compiler
	}
	e := Explanation{Meaning: r.meaning, Advice: r.advice, Routine: r.routine}
	if compiler == C1 && r.Verdict == Refused && r.advice == "" && ReachesC2(vm) {
		e.Routine = true
		e.Advice = "This seldom matters: the optimizing compiler decides afresh once the caller is hot. Look at its tier 4 compilation."
	}
	for _, f := range r.flags {
		if f.compiler == NoCompiler || compiler == NoCompiler || f.compiler == compiler {
			if limit, exists := f.limit(vm); exists {
				e.Limits = append(e.Limits, limit)
			}
		}
	}
	return e, true
}

// ReachesC2 reports whether the command line lets hot code go on to C2.
func ReachesC2(vm jvm.VM) bool {
	level, set := vm.Flag("TieredStopAtLevel")
	mode, _ := vm.Flag("CompilationMode")
	// Without a word on which compilers to use, a JVM that acts as a client has only C1.
	client, _ := vm.Flag("NeverActAsServerClassMachine")
	_, chosen := vm.Flag("TieredCompilation")
	if client == "true" && !set && !chosen && mode == "" && vm.Version.Min > 8 {
		return false
	}
	return (!set || level == "4" || skipsC1(vm)) && mode != "quick-only"
}

// skipsC1 reports whether the command line sends code straight from the interpreter to C2.
func skipsC1(vm jvm.VM) bool {
	tiered, _ := vm.Flag("TieredCompilation")
	mode, _ := vm.Flag("CompilationMode")
	return tiered == "false" || mode == "high-only"
}
