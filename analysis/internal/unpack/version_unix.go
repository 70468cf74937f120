//go:build unix

package unpack

import (
	"os"

	"golang.org/x/sys/unix"
)

// versionOf doesn't allocate, as Stat would for each line number.
func versionOf(file *os.File) (version, error) {
	var stat unix.Stat_t
	err := unix.Fstat(int(file.Fd()), &stat)
	return version{stat.Size, stat.Mtim.Nano()}, err
}
