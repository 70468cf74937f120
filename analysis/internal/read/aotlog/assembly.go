package aotlog

import (
	"regexp"
	"strconv"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
)

var classCount = regexp.MustCompile(`^ +(instance classes|app|unregistered) += +(\d{1,9}), aot-linked = +(\d{1,9}),`)

// assemblyLine reads what a JVM counts in the archive that it writes. A training run counts its configuration.
func (r *Reader) assemblyLine(line *scan.Line) bool {
	if r.log.Training {
		return false
	}
	a := &r.log.assembly
	if all, ok := scan.CutPrefix(line.Text, "Number of classes "); ok {
		*a = aot.Assembly{IsAOT: r.log.Assembles}
		a.All, _ = strconv.Atoi(string(all))
		return false
	}
	if scan.HasPrefix(line.Text, "Archived java heap is not supported") && a.At.Valid() {
		a.NoHeap = aot.Message{Text: jvm.DecodeName(line.Text), At: r.at(line)}
		return true
	}
	if a.All == 0 || line.Text[0] != ' ' {
		return false
	}
	match := classCount.FindSubmatch(line.Text)
	if match == nil {
		return false
	}
	classes, _ := strconv.Atoi(string(match[2]))
	switch string(match[1]) {
	case "instance classes":
		a.Classes, a.At, r.log.dumps = classes, r.at(line), true
		a.Linked, _ = strconv.Atoi(string(match[3]))
	case "app":
		a.Own += classes
	case "unregistered":
		a.Own, a.Unregistered, a.UnregisteredAt = a.Own+classes, classes, r.at(line)
	}
	return true
}

// Assembly returns what the JVM counted in the cache that it made, or nil.
func (l *Log) Assembly() *aot.Assembly {
	if l.Training || !l.assembly.At.Valid() || !l.assembly.UnregisteredAt.Valid() {
		return nil
	}
	return &l.assembly
}

// Unregistered returns the pools that the resolve log gives to a custom loader. It names the loader only of a class
// that has a class entry resolved.
func (l *Log) Unregistered() (pools []*aot.Pool) {
	for _, pool := range l.Pools {
		for _, b := range l.blocks[pool.Holder] {
			if b.Pool == pool && b.loader == "unreg" && len(pool.Slots) > 0 {
				pools = append(pools, pool)
			}
		}
	}
	return pools
}
