//go:build unix && !linux

package record

import "syscall"

// dieWithParent does nothing, since macOS has no parent-death signal.
func dieWithParent(*syscall.SysProcAttr) {}
