package layout

import (
	"syscall"

	"golang.org/x/sys/windows"
)

func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}
