package jittext

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/source"
)

// runBuffers is the memory in which one goroutine builds one run after another. Reusing it saves a fifth of the CPU
// time, and a quarter of the memory, on a file of many short runs.
type runBuffers struct {
	// allTasks holds a task for each compile id of the run, and taskIndex indexes it by that id.
	allTasks  []*task
	taskIndex map[int32]int32
	// tasks holds the compilations that can own lines: those seen to start, and then the nameless ones.
	tasks     []*task
	newTasks  slab[task]
	sizeLists slab[int32]

	replacements table[replacement]
	seenMessages table[bool]
	known        knownCalls
	builders     []*treeBuilder

	// These hold values of the finished runs, and so are never reset.
	compilations  slab[jit.Compilation]
	invalidations slab[jit.Invalidation]
}

// reset prepares for a run in which about so many compilations start.
func (w *runBuffers) reset(starts int) {
	w.allTasks, w.tasks, w.taskIndex = slices.Grow(w.allTasks[:0], starts), slices.Grow(w.tasks[:0], starts), emptiedMap(w.taskIndex, starts)
	w.newTasks.reset()
	w.sizeLists.reset()
}

// table maps indexes of the nameTable to values. A file can have many short runs and many names, so it is
// emptied by starting a new round, without touching its entries. On such a file a map costs 10% more.
type table[T any] struct {
	entries []entry[T]
	round   int32
}

type entry[T any] struct {
	value T
	round int32
}

// reset empties the table, and makes it take the indexes below size.
func (t *table[T]) reset(size int) {
	t.round++
	t.entries = append(t.entries, make([]entry[T], max(0, size-len(t.entries)))...)
}

// get returns the value at an index, or the zero value.
func (t *table[T]) get(i int32) (value T) {
	if e := &t.entries[i]; e.round == t.round {
		return e.value
	}
	return value
}

func (t *table[T]) set(i int32, value T) { t.entries[i] = entry[T]{value, t.round} }

// slab hands out small slices of larger ones, which saves an allocation for each. A load takes about 15% less CPU
// time for the slab of nodes, as much for that of targets, and 4 to 8% for each of calls, decisions and tasks.
type slab[T any] struct {
	block []T
	used  int
}

func (s *slab[T]) take(n int) []T {
	if s.used+n > len(s.block) {
		s.grow(n)
	}
	s.used += n
	return s.block[s.used-n : s.used : s.used]
}

func (s *slab[T]) grow(n int) {
	const largestBlock = 2048
	s.block, s.used = make([]T, max(n, min(2*len(s.block)+16, largestBlock))), 0
}

// put returns a pointer to a copy of an item.
func (s *slab[T]) put(item T) *T {
	place := &s.take(1)[0]
	*place = item
	return place
}

// extend is append for a list that starts empty. It stays in the slab for as long as it is the last thing taken.
func (s *slab[T]) extend(list []T, item T) []T {
	switch n := len(list); {
	case n == 0:
		list = s.take(1)[:0]
	case s.used < len(s.block) && &list[n-1] == &s.block[s.used-1]:
		s.used++
		list = s.block[s.used-1-n : s.used-1 : s.used]
	}
	return append(list, item)
}

// reset lets the current block be handed out again, with what it holds.
func (s *slab[T]) reset() { s.used = 0 }

// emptiedMap returns an empty map for about n items. It reuses an old one unless that is so large that clearing it takes long.
func emptiedMap[K comparable, V any](m map[K]V, n int) map[K]V {
	if m == nil || len(m) > 8*n {
		return make(map[K]V, n)
	}
	clear(m)
	return m
}

// growForFile returns a list that can take one more item. A full list grows towards the length that it will have at
// the end of the file, going by the offset read so far. That copies less than append, and saves 5 to 10% of a load.
func growForFile[T any](list []T, file *source.File, offset int64) []T {
	if len(list) < cap(list) {
		return list
	}
	const least, margin, most = 1.25, 1.1, 16
	shareRead := float64(offset+1) / float64(file.Size()+1)
	growth := min(max(least, margin/shareRead), most)
	return append(make([]T, 0, int(growth*float64(len(list)))+64), list...)
}
