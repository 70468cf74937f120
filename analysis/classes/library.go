package classes

import (
	"slices"
	"strings"
	"sync"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// cacheSize bounds the bytes of the files whose parsed forms a Library keeps.
const cacheSize = 8 << 20

// Library finds methods and sources in some stores. A nil *Library is empty. It is safe for concurrent use.
type Library struct {
	stores []*Store

	mu     sync.Mutex
	cache  map[*entry]any
	cached int
	// lines holds a lineTable for each sizedMethod that was asked about.
	lines sync.Map
	// mapping holds the mappingClass of each name that was asked about.
	mapping sync.Map
}

// NewLibrary returns a library of stores, or nil if they hold nothing. Where they have a file in common, the later
// store is preferred. The caller closes them.
func NewLibrary(stores ...*Store) *Library {
	stores = slices.DeleteFunc(slices.Clone(stores), (*Store).Empty)
	if len(stores) == 0 {
		return nil
	}
	slices.Reverse(stores)
	return &Library{stores: stores, cache: map[*entry]any{}}
}

// Empty reports whether there are neither classes nor sources.
func (l *Library) Empty() bool { return l == nil || len(l.stores) == 0 }

// Has reports whether a class's class file or its source seems to be there. It goes by paths where it can.
func (l *Library) Has(class string) bool {
	return len(l.classFiles(class)) > 0 || len(l.findSources(class, sourceNames(class))) > 0
}

func (l *Library) classFiles(class string) []*entry {
	return l.find(class, jvm.SimpleName(class)+classExtension)
}

// find returns the files of those names that may be in a class's package.
func (l *Library) find(class string, names ...string) []*entry {
	if l.Empty() || isGenerated(class) {
		return nil
	}
	var found []*entry
	for _, name := range names {
		for _, store := range l.stores {
			found = append(found, lists.Filter(store.byName[name], func(e *entry) bool { return e.mayBeIn(jvm.Package(class)) })...)
		}
	}
	return found
}

// isGenerated reports whether the JVM made a class as it ran, or jlink did. No file describes such a class, even
// if it has the name.
func isGenerated(class string) bool {
	return strings.Contains(class, "/") || jvm.Package(class) == "java.lang.invoke" && strings.HasSuffix(class, "$Holder")
}

// load returns an entry's parsed form, from the cache if it is there.
func load[T any](l *Library, e *entry, parse func([]byte) (T, error)) (T, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	parsed, ok := l.cache[e].(T)
	if ok {
		return parsed, nil
	}
	data, err := e.read()
	if err == nil {
		parsed, err = parse(data)
	}
	if err != nil {
		return parsed, e.unreadable(err)
	}
	if l.cached += len(data); l.cached > cacheSize {
		clear(l.cache)
		l.cached = len(data)
	}
	l.cache[e] = parsed
	return parsed, nil
}

// Header returns the major version of a class's file, and its superclass and then its interfaces. The version is 0
// if no file has the class, or if its copies differ in these.
func (l *Library) Header(class string) (version int, supers []string) {
	for _, e := range l.classFiles(class) {
		switch parsed, err := load(l, e, parseClass); {
		case err != nil || parsed.Name != class:
		case version == 0:
			version, supers = parsed.Major(), parsed.Supers
		case version != parsed.Major() || !slices.Equal(supers, parsed.Supers):
			return 0, nil
		}
	}
	return version, supers
}
