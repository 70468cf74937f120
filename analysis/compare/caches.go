package compare

import (
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// A change of a package's size is noise unless it reaches both of these.
const (
	packageNoiseBytes   = 256
	packageNoisePercent = 1
)

// classIndex gives the places of the classes of each stable name. The lambdas of one class share a name.
type classIndex map[string][]source.Pos

func (x classIndex) add(class string, at source.Pos) {
	name := jvm.StableClass(class)
	x[name] = append(x[name], at)
}

func compareCaches(r *Report, before, after *aot.Cache) {
	var a, b classIndex
	switch {
	case r.bothHave("a cache map", before.Map != nil, after.Map != nil):
		a, b = mappedClasses(before.Map), mappedClasses(after.Map)
		comparePackages(r, before.Map, after.Map)
		compareTraining(r, before.Map, after.Map)
	case len(before.Loads) > 0 && len(after.Loads) > 0:
		a, b = servedClasses(before, after), servedClasses(after, before)
		r.caveat("Without two maps, only the classes that both runs loaded are compared.")
	}
	compareClasses(r, a, b, before, after)
	if r.bothHave("constant-pool links", len(before.Pools) > 0, len(after.Pools) > 0) {
		compareLinks(r, before, after, func(class string) bool { return (len(a[class]) > 0) == (len(b[class]) > 0) })
	}
}

func mappedClasses(m *aot.Map) classIndex {
	index := classIndex{}
	for i := range m.Assets {
		if asset := &m.Assets[i]; asset.Type == aot.Class {
			index.add(asset.Name, asset.At)
		}
	}
	return index
}

// servedClasses returns the classes that a run got from its cache, of those that the other run loaded too.
func servedClasses(cache, other *aot.Cache) classIndex {
	loaded, index := classIndex{}, classIndex{}
	for _, load := range other.Loads {
		loaded.add(load.Class, load.At)
	}
	for _, load := range cache.Loads {
		if load.Hit && loaded[jvm.StableClass(load.Class)] != nil {
			index.add(load.Class, load.At)
		}
	}
	return index
}

func compareClasses(r *Report, a, b classIndex, before, after *aot.Cache) {
	excludedBefore, excludedAfter := exclusions(before), exclusions(after)
	for _, name := range keysOfBoth(a, b) {
		r.Classes += min(len(a[name]), len(b[name]))
		change := Change{Kind: ClassGained, Effect: Better, Name: name, Delta: int64(len(b[name]) - len(a[name]))}
		if change.Delta == 0 {
			continue
		}
		if change.Delta < 0 {
			change.Kind, change.Effect = ClassLost, Worse
		}
		change.Before, change.Old = presence(a[name], excludedBefore[name])
		change.After, change.New = presence(b[name], excludedAfter[name])
		change.Minor = strings.HasPrefix(name, "[")
		r.Changes = append(r.Changes, change)
	}
}

func exclusions(cache *aot.Cache) map[string]*aot.Exclusion {
	index := map[string]*aot.Exclusion{}
	for i := range cache.Exclusions {
		index[jvm.StableClass(cache.Exclusions[i].Class)] = &cache.Exclusions[i]
	}
	return index
}

func presence(places []source.Pos, exclusion *aot.Exclusion) (string, Side) {
	switch {
	case len(places) == 1:
		return "cached", Side{At: places[0]}
	case len(places) > 1:
		return fmt.Sprintf("%d cached", len(places)), Side{At: places[0]}
	case exclusion != nil:
		return "not cached: " + exclusion.Reason, Side{At: exclusion.At}
	}
	return "not cached", Side{}
}

func comparePackages(r *Report, before, after *aot.Map) {
	if before.Production != after.Production {
		r.caveat("One map is from a production run and lists only part of its cache, so sizes are not compared.")
		return
	}
	if before.HasHex != after.HasHex || before.HasFields != after.HasFields {
		r.caveat("The maps were logged at different levels, which changes what can be charged to a class, so sizes are not compared.")
		return
	}
	a, b := map[string]int64{}, map[string]int64{}
	sumPackages(a, before.Usage())
	sumPackages(b, after.Usage())
	for _, name := range keysOfBoth(a, b) {
		if delta := b[name] - a[name]; abs(delta) >= packageNoiseBytes && abs(delta)*100 >= a[name]*packageNoisePercent {
			r.Changes = append(r.Changes, Change{
				Kind: PackageSizeChanged, Name: name, Before: bytesText(a[name]), After: bytesText(b[name]), Delta: delta,
				weight: float64(abs(delta)),
			})
		}
	}
}

// sumPackages adds up the bytes of each package's own classes, without the packages below it.
func sumPackages(sizes map[string]int64, usage *aot.Usage) {
	for _, child := range usage.Children {
		switch child.Kind {
		case aot.PackageUsage:
			sumPackages(sizes, child)
		case aot.ClassUsage:
			sizes[usage.FullName] += child.Bytes
		default:
		}
	}
}
