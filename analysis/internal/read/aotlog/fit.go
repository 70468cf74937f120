package aotlog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// Fit says whether a log and a map describe one cache.
type Fit struct {
	Belongs bool
	// Score is from 0 to 1, and picks the best of several maps.
	Score float64
	// Why is set if they don't belong together, in whole sentences.
	Why string
}

// classOverlap compares the classes of a log with those of a map.
type classOverlap struct {
	shared           int
	logOnly, mapOnly []string
}

func compareClasses(n *assetIndex, m *aot.Map) classOverlap {
	// Up to JDK 21, a class that was left out can leave its pool behind.
	pools := map[string]bool{}
	for i := range m.Assets {
		if m.Assets[i].Type == aot.ConstantPool {
			pools[m.Assets[i].Name] = true
		}
	}
	var c classOverlap
	for name := range n.log.blocks {
		if _, ok := n.classes[name]; ok || pools[name] {
			c.shared++
		} else {
			c.logOnly = append(c.logOnly, name)
		}
	}
	for name := range n.classes {
		if len(n.log.blocks[name]) == 0 && !strings.HasPrefix(name, "[") {
			c.mapOnly = append(c.mapOnly, name)
		}
	}
	return c
}

func (c classOverlap) score() float64 {
	return float64(c.shared) / float64(c.shared+len(c.logOnly)+len(c.mapOnly))
}

// mismatch says why a log can't be a map's, or nothing. Two programs share most of their classes, the JDK's, so
// what counts is not how much is missing but whether a cut can explain it.
func mismatch(n *assetIndex, m *aot.Map, c classOverlap) string {
	log, whole := n.log, isWhole(m)
	switch {
	case log.Training && m.Kind == aot.StaticArchive:
		return "The resolve log is the training run's, and the map is the finished cache's. " +
			"Use the resolve log that was written while the cache was assembled."
	case log.hasIndy && !log.Training && m.Kind == aot.TrainingArchive:
		return "The resolve log is the finished cache's, and the map is the training run's. " +
			"Use the map that was written while the cache was assembled."
	case len(c.logOnly) > 0 && (whole || len(c.mapOnly) > 0 && (log.listsEveryClass() || c.shared == 0)):
		return differentCaches(fmt.Sprintf("the map lacks %s of the log, such as %s",
			scan.Counted(len(c.logOnly), "class", "classes"), example(c.logOnly)))
	case whole && m.Kind != aot.DynamicArchive: // whose targets can be in its base archive
		if missing := missingTargets(n); len(missing) > 0 {
			return differentCaches(fmt.Sprintf("the log has %s to what the map lacks, such as %s",
				scan.Counted(len(missing), "link", "links"), example(missing)))
		}
	}
	return ""
}

func differentCaches(sign string) string {
	return "The resolve log and the map are from different caches: " + sign + ". Write both in one assembly run."
}

// missingTargets returns the archived entries' classes that the map lacks, and their methods that no class has.
func missingTargets(n *assetIndex) []string {
	var missing []string
	for _, pool := range n.log.Pools {
		for i := range pool.Slots {
			slot := &pool.Slots[i]
			if slot.State != aot.Archived || slot.At == n.log.lastPartialLine || slot.Class == methodHandleClass || slot.Class == varHandleClass {
				continue
			}
			if _, ok := n.classes[slot.Class]; !ok && slot.Class[0] != '[' {
				missing = append(missing, slot.Class)
			} else if slot.Kind == aot.MethodEntry && len(n.declarers[signature{slot.Name, slot.Descriptor}]) == 0 {
				missing = append(missing, slot.Class+"::"+slot.Name)
			}
		}
	}
	return missing
}

// example picks the name that the user is likeliest to know.
func example(names []string) string {
	if own := lists.Filter(names, func(name string) bool { return !jvm.InJDK(name) && !strings.Contains(name, "/") }); own != nil {
		return slices.Min(own)
	}
	return slices.Min(names)
}

// spansMethods reports whether a map has both ends of the rw region, where classes and methods are.
func spansMethods(m *aot.Map) bool {
	return len(m.Assets) > 0 && regionOf(m, &m.Assets[0]).Name == "rw" && regionOf(m, &m.Assets[len(m.Assets)-1]).Name != "rw"
}

// isWhole reports whether a map has all its classes and methods, being neither cut off nor filtered.
func isWhole(m *aot.Map) bool {
	if !spansMethods(m) {
		return false
	}
	var listed uint64
	for i := range m.Assets {
		if m.Assets[i].Region == m.Assets[0].Region {
			listed += uint64(m.Assets[i].Size)
		}
	}
	share := 0.98 // the rest is vtables and gaps
	if m.Production {
		share = 0.7 // it omits training data and adapters too
	}
	return float64(listed) >= share*float64(regionOf(m, &m.Assets[0]).Size)
}

func regionOf(m *aot.Map, asset *aot.Asset) aot.Region {
	if asset.Region < 0 {
		return aot.Region{}
	}
	return m.Regions[asset.Region]
}
