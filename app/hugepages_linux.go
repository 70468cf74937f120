package app

import (
	"runtime"
	"syscall"
)

// preferHugePages asks for the heap's next bytes in pages of 2 MB, which many systems give only on request. Go has no
// setting for that, so the request is made for slices that are freed unused, and whose place is then used again.
// The collector must be off.
func preferHugePages(size int) {
	// Go clears all of a slice that starts on used memory, so one large slice would now and then become resident.
	const piece = 2 << 20
	for range size / piece {
		_ = syscall.Madvise(make([]byte, piece), syscall.MADV_HUGEPAGE) // fails where there are none
	}
	runtime.GC()
}
