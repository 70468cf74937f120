//go:build unix

package wasmcache

import (
	"os"
	"syscall"
)

// isPrivate reports whether dir is a real folder that only this user can change. The cache holds code that will be run.
func isPrivate(dir string) bool {
	info, err := os.Lstat(dir)
	if err != nil || !info.IsDir() || info.Mode().Perm()&0o022 != 0 {
		return false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}
