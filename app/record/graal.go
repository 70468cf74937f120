package record

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/lists"
)

// graalDumps is the folder, among the logs, in which Graal writes a file for each compilation.
const graalDumps = "graphs"

// withOptions returns the JVM as some options leave it: with Graal as its optimizing compiler, or with C2.
func (j JVM) withOptions(options []string) JVM {
	for _, option := range options {
		if name := optionName(option); name == "UseJVMCICompiler" || name == "UseGraalJIT" {
			j.Graal = strings.HasPrefix(option, "-XX:+")
		}
	}
	return j
}

// graalOptions returns settings such as "Dump=:2" as the JVM's Graal spells them.
func (j JVM) graalOptions(settings ...string) []string {
	prefix := "-Dgraal."
	if j.Feature >= 22 {
		prefix = "-Djdk.graal."
	}
	return lists.Map(settings, func(setting string) string { return prefix + setting })
}

// graalInliningFlags makes Graal write its inlining to the log. Only PrintInlining has its refusals for size.
func graalInliningFlags(jvm JVM) []string {
	return append(jvm.graalOptions("TraceInlining=true"), "-XX:+PrintInlining", hideOutput)
}

// graalDumpFlags makes Graal dump each phase of the methods that match some of CompileCommand's patterns. Unless told
// to write files, some versions connect to a port.
func graalDumpFlags(jvm JVM, methods []string, dir string) []string {
	filter := strings.ReplaceAll(strings.Join(methods, ","), "::", ".")
	toFiles := "PrintGraph=File"
	if jvm.Feature <= 11 && !jvm.GraalVM {
		toFiles = "PrintGraphFile=true"
	}
	return jvm.graalOptions("Dump=:2", "MethodFilter="+filter, "TrackNodeSourcePosition=true", toFiles, "PrintBackendCFG=false", "DumpPath="+dir)
}
