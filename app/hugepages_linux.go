package app

import (
	"runtime"
	"syscall"
)

// preferHugePages asks for the heap's next bytes in pages of 2 MB, which many systems give only on request. Go has no
// setting for that, so the request is made for a slice that is freed untouched, and whose place is then used again.
func preferHugePages(size int) {
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // fails where there are none
	runtime.GC()
}
