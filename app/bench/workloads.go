//go:build linux || darwin

package main

import (
	"os"
	"os/exec"
	"path/filepath"
)

// workload is a row of the table.
type workload struct {
	name, title string
	input       func(inputs) (input, error)
	command     string
	// counts are those of "hotlens summary --json" that show that the input was read whole.
	counts []string
	beside peer
	// The aims are at most this ratio to the peer's time, and this many MiB for each 100 MB. With 0 there is none.
	ratio, memory float64
}

// peer is a shell command, with {} for the input, $SEED for the file that it is made from, and $HOTLENS for Hotlens.
type peer struct{ title, command string }

func workloads() []workload {
	var (
		jit      = []string{"compilations", "installed", "callSites", "invalidations"}
		xmllint  = peer{"`xmllint --stream`", "xmllint --stream --noout --huge {}"}
		gzip     = peer{"`gzip -1`", "gzip -1 -c {}"}
		loading  = peer{"`hotlens summary` of one log", `"$HOTLENS" summary "$SEED"`}
		jfr      = jfrPeer()
		dump     = unpacked("recordings/graal/wrap/HotSpotCompilation-195[Wide.mix(int)int].bgv.zst")
		logPeer  = peer{"`HOTLENS_BENCH_PEER`", os.Getenv("HOTLENS_BENCH_PEER")}
		dumpPeer = peer{"`HOTLENS_BENCH_BGV_PEER`", os.Getenv("HOTLENS_BENCH_BGV_PEER")}
	)
	return []workload{
		{"logcompilation", "LogCompilation", inputs.large, "summary", jit, xmllint, 0.3, 100},
		{"peer", "LogCompilation", inputs.large, "summary", jit, logPeer, 0.1, 0},
		{"json", "LogCompilation", inputs.large, "inline --json", jit, loading, 2, 0},
		{"ten-files", "Ten such runs in ten files", inputs.tenFiles, "summary", jit, loading, 12, 100},
		{"ten-in-one", "Ten such runs in one file", inputs.tenInOne, "summary", jit, loading, 12, 100},
		{"jfr", "Flight Recorder", inputs.recording, "profile", []string{"samples"}, jfr, 0.5, 0},
		{"jfr", "Flight Recorder", inputs.recording, "profile --calls", []string{"callSites"}, jfr, 1, 0},
		{"bgv", "Graal dump", dump, "graph list", []string{"graphs"}, gzip, 0, 0},
		{"bgv", "Graal dump", dump, "graph list", []string{"graphs"}, dumpPeer, 0.1, 0},
		{"igv", "IGV XML", unpacked("corpus/graph/large.xml.gz"), "summary", []string{"graphs"}, xmllint, 0.7, 0},
		{"aot", "AOT trace map", unpacked("corpus/aot/jdk25/trace.map.zst"), "summary", []string{"assets", "links"}, gzip, 0.6, 200},
		{"assembly", "Assembly listings", repeated("corpus/code/listings/jdk25-c2.att.txt.gz"), "summary", []string{"listings"}, gzip, 0, 0},
		{"inlining", "PrintInlining text", repeated("corpus/jit/jdk25/batch.txt.gz"), "summary", []string{"compilations", "callSites"}, gzip, 0, 0},
	}
}

// jfrPeer is the JDK's own tool, which has "view" from JDK 21.
func jfrPeer() peer {
	home, _ := javaHome() // without one, the tool on the path may do
	tool := "jfr"
	if home != "" {
		tool = filepath.Join(home, "bin", tool)
	}
	args := "view hot-methods"
	if exec.Command(tool, "help", "view").Run() != nil {
		args = "print --events jdk.ExecutionSample"
	}
	return peer{"`jfr " + args + "`", "'" + tool + "' " + args + " {}"}
}
