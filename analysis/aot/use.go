package aot

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// Use says whether a production run used the cache.
type Use uint8

// The answers. Hits alone settle nothing, since the JDK's default archive gives them in the same words.
const (
	UseUnknown Use = iota
	Used
	Rejected // the JVM said so
	NotGiven // the JVM opened only the JDK's default archive
	Bypassed // inferred: the program's classes were all loaded from elsewhere
)

// IsNo reports whether the run evidently went without the cache.
func (u Use) IsNo() bool { return u > Used }

// Use tells whether a production run used the cache.
func (c *Cache) Use() Use {
	switch {
	case len(c.Rejections) > 0:
		return Rejected
	case c.Accepted.Valid(), slices.ContainsFunc(c.Loads, Load.isBeyondDefault):
		return Used
	case c.DefaultOnly.Valid():
		return NotGiven
	case len(c.LoadedAnyway()) > 0:
		return Bypassed
	}
	return UseUnknown
}

// isBeyondDefault reports whether a class came from an archive that is not the JDK's default one.
func (l Load) isBeyondDefault() bool {
	return l.isFromTop() || l.Hit && !jvm.InJDK(l.Class)
}

// isFromTop reports whether a class came from a dynamic archive.
func (l Load) isFromTop() bool { return l.Hit && strings.HasSuffix(l.Source, "(top)") }

// LoadedAnyway returns the loads of classes that the cache holds, but that came from elsewhere, the program's first.
// With no list of the cache's classes, they are the program's that no Skipping line names, unless the
// assembly stored none of those.
func (c *Cache) LoadedAnyway() []Load {
	cached, excluded := c.cachedClasses(), c.exclusionsByClass()
	presumed := len(cached) == 0 && c.HasAllLoads() && (c.Assembly == nil || c.Assembly.Own > 0)
	var own, others []Load
	for _, load := range c.Loads {
		_, skipped := excluded[load.Class]
		switch {
		case load.Hit, skipped, load.IsGenerated():
		case load.IsOwn() && (cached[load.Class] || presumed):
			own = append(own, load)
		case cached[load.Class]:
			others = append(others, load)
		}
	}
	return append(own, others...)
}

// cachedClasses returns the classes of the map or, without one, those of the resolve log.
func (c *Cache) cachedClasses() map[string]bool {
	cached := map[string]bool{}
	if c.Map == nil {
		for _, pool := range c.Pools {
			cached[pool.Holder] = true
		}
		return cached
	}
	for i := range c.Map.Assets {
		if asset := &c.Map.Assets[i]; asset.Type == Class {
			cached[asset.Name] = true
		}
	}
	return cached
}

// HasAllLoads reports whether the Loads go back to the JVM's start.
func (c *Cache) HasAllLoads() bool { return len(c.Loads) > 0 && c.Loads[0].Class == "java.lang.Object" }

// IsDescribed reports whether the files show that a cache was made, and are not only those of a run.
func (c *Cache) IsDescribed() bool {
	return c.Map != nil || c.Assembly != nil || len(c.Pools)+len(c.Exclusions)+len(c.TrainingLoads) > 0
}
