package aot

import (
	"cmp"
	"slices"
	"strings"
)

// Misses says how well an archive served a production run.
type Misses struct {
	// Hits is how many of the Loads came from an archive.
	Hits, Loads int
	// Packages holds those with a miss, the most misses first.
	Packages []PackageMisses
}

// PackageMisses is one package's classes that came from somewhere else than an archive.
type PackageMisses struct {
	// Name is empty for the unnamed package.
	Name string
	Hits int
	// Missed is in the order of loading.
	Missed []Load
}

// Misses groups the loads of a production run by package.
func (c *Cache) Misses() Misses {
	misses := Misses{Loads: len(c.Loads)}
	hits, missed := map[string]int{}, map[string][]Load{}
	for _, load := range c.Loads {
		if name := homePackage(load.Class); load.Hit {
			misses.Hits++
			hits[name]++
		} else {
			missed[name] = append(missed[name], load)
		}
	}
	for name, loads := range missed {
		misses.Packages = append(misses.Packages, PackageMisses{Name: name, Hits: hits[name], Missed: loads})
	}
	slices.SortFunc(misses.Packages, func(a, b PackageMisses) int {
		return cmp.Or(len(b.Missed)-len(a.Missed), strings.Compare(a.Name, b.Name))
	})
	return misses
}
