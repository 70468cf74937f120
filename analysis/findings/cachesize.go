package findings

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// Sizes of the code cache, in megabytes.
const (
	tieredCache, untieredCache = 240, 48 // the defaults
	largestCache               = 2048
	// nonMethodHeap holds the interpreter, the stubs and the buffers of many compiler threads.
	nonMethodHeap = 16
	// cachePerCode is the room to give a byte of instructions: its metadata takes about twice as much, and the JVM
	// starts to flush long before the cache is full.
	cachePerCode = 8
)

// largerCache returns advice on the code cache's size, and flags for one that has room for all that the run compiled.
func largerCache(run *analysis.Run) (advice string, try []string) {
	size, advice := cacheSize(run.VM)
	code := sumOf(run.JIT.Compilations, func(c *jit.Compilation) int { return max(c.CodeSize, 0) })
	want := min(max(tieredCache, 2*size, cachePerCode*code>>20), largestCache)
	nonMethod, setA := megabytes(run.VM, "NonNMethodCodeHeapSize")
	profiled, setB := megabytes(run.VM, "ProfiledCodeHeapSize")
	nonProfiled, setC := megabytes(run.VM, "NonProfiledCodeHeapSize")
	var heaps []string
	if setA || setB || setC {
		// A heap that was sized by hand would not grow, and the JVM refuses to start if the sizes don't add up.
		nonMethod, profiled, nonProfiled = max(nonMethodHeap, 2*nonMethod), max(want/2, 2*profiled), max(want/2, 2*nonProfiled)
		if over := nonMethod + profiled + nonProfiled - largestCache; over > 0 {
			profiled, nonProfiled = (largestCache-nonMethod)/2, (largestCache-nonMethod)/2
		}
		want = nonMethod + profiled + nonProfiled
		heaps = []string{sizeFlag("NonNMethodCodeHeapSize", nonMethod), sizeFlag("ProfiledCodeHeapSize", profiled), sizeFlag("NonProfiledCodeHeapSize", nonProfiled)}
		advice += " It also sizes code heaps by hand, so raise those with it: the three must add up to the whole."
	}
	if size >= largestCache || nonMethod >= largestCache/2 {
		return "The code cache is as large as the JVM allows, so the program has to generate less code.", nil
	}
	return advice, append([]string{sizeFlag("ReservedCodeCacheSize", want)}, heaps...)
}

// cacheSize returns the run's ReservedCodeCacheSize in megabytes, and the advice to raise it.
func cacheSize(vm jvm.VM) (size int, advice string) {
	const raise = "Raise -XX:ReservedCodeCacheSize"
	if size, set := megabytes(vm, "ReservedCodeCacheSize"); set {
		value, _ := vm.Flag("ReservedCodeCacheSize")
		return size, raise + ", which this run sets to " + value + "."
	}
	switch {
	case len(vm.Args) == 0:
		return tieredCache, raise + ". The log doesn't show the JVM's options, so the size to try is twice the default."
	case hasFlag(vm, "TieredCompilation", "false") || hasFlag(vm, "TieredStopAtLevel", "1"):
		return untieredCache, raise + "."
	}
	return tieredCache, raise + "."
}

// megabytes returns the value of a size option such as 2496k, rounded up.
func megabytes(vm jvm.VM, flag string) (size int, set bool) {
	value, _ := vm.Flag(flag)
	digits := strings.TrimRight(value, "kKmMgG")
	base := 10
	if hex, ok := strings.CutPrefix(strings.ToLower(digits), "0x"); ok {
		digits, base = hex, 16
	}
	n, err := strconv.ParseUint(digits, base, 32)
	if err != nil {
		return 0, false
	}
	n <<= 10 * (1 + strings.Index("kmg", strings.ToLower(value[len(value)-1:])))
	return int(min((n+1<<20-1)>>20, largestCache)), true
}

func sizeFlag(name string, megabytes int) string { return fmt.Sprintf("-XX:%s=%dm", name, megabytes) }
