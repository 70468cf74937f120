//go:build !linux && !windows

package layout

import "syscall"

func childAttributes() *syscall.SysProcAttr { return nil }
