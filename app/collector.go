package app

import (
	"os"
	"runtime"
	"runtime/debug"
)

// firstGCPercent puts the first collection at a heap of about firstHeap, in place of Go's 4 MB. A log of 100 MB loads in less.
const firstGCPercent, firstHeap = 1600, 64 << 20

// postponeFirstCollection spares a load the collections at each doubling of a small heap. They would free little,
// since a reader keeps most of what it allocates. Later collections come at the usual pace, and GOGC overrides this.
func postponeFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(-1)
	preferHugePages(firstHeap)
	debug.SetGCPercent(firstGCPercent)
	// The object has a pointer so that it shares its allocation with no other, and the first collection frees it.
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
