package aotlog

import (
	"bytes"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
)

const archiveSource = "shared objects file"

// knownSources tell a class load from a program's own "data source: …", where no tag does.
var knownSources = []string{archiveSource, "jrt:/", "__JVM_", "__dynamic_proxy__"}

func (r *Reader) load(line *scan.Line) bool {
	name, rest := cutWord(line.Text)
	from, ok := scan.CutPrefix(rest, "source: ")
	if !ok || len(name) == 0 || len(line.Tags) == 0 && !r.looksLikeLoad(name, from) {
		return false
	}
	if line.Last && len(from) < len(archiveSource) && strings.HasPrefix(archiveSource, string(from)) {
		r.unreadable(line)
		return true
	}
	load := aot.Load{
		Class: jvm.ClassName(name), Source: r.text(bytes.TrimRight(from, " ")),
		Hit: scan.HasPrefix(from, archiveSource), Time: line.Uptime, At: r.at(line),
	}
	if load.Class == objectClass {
		r.splitIfAfterLoads()
		r.settleStartUp(load.Hit)
	}
	r.log.Loads, r.startUp = append(r.log.Loads, load), startUp{}
	return true
}

func (r *Reader) looksLikeLoad(name, from []byte) bool {
	if scan.HasAnyPrefix(from, knownSources) || string(name) == objectClass {
		return true
	}
	likeClass := bytes.ContainsAny(name, ".$")
	if scan.HasPrefix(from, "file:") || scan.HasPrefix(from, "jar:") {
		return likeClass || len(r.log.Loads) > 0 || 'A' <= name[0] && name[0] <= 'Z' && bytes.HasSuffix(from, []byte(".jar"))
	}
	return len(r.log.Loads) > 0 && (likeClass || scan.HasPrefix(from, "instance of "))
}

// splitIfAfterLoads starts a new Log if the current one has class loads or pools. Call it for a line that a JVM
// writes only before its first load.
func (r *Reader) splitIfAfterLoads() {
	// In one-step creation, the training JVM loads a few more classes while its child starts.
	starting := r.log.Assembles && !r.log.dumps && !r.log.hasFirstLoad() && len(r.log.Pools) == 0
	if len(r.log.Loads)+len(r.log.Pools) > 0 && !starting {
		r.nextLog()
	}
}
