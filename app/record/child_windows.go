package record

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// child is a running step, in a job whose processes end when its handle is closed, at the latest with Hotlens.
type child struct {
	process  *os.Process
	job      windows.Handle
	detached bool
}

func childAttributes(detached bool) *syscall.SysProcAttr {
	if !detached {
		return nil // it shares the console that Hotlens runs in
	}
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

// adopt puts a process in a job. If that fails, the process itself can still be killed.
func adopt(process *os.Process, detached bool) child {
	job, err := windows.CreateJobObject(nil, nil)
	if err == nil {
		var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
		limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
		_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
			uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
		_ = process.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	}
	return child{process, job, detached}
}

// interrupt has nothing to send: Ctrl+C reaches all that share a console, and nothing reaches a process without one.
func (c child) interrupt() {
	if c.detached {
		c.kill()
	}
}

func (c child) kill() { _ = c.process.Kill() }

// release ends what the step left running.
func (c child) release() { _ = windows.CloseHandle(c.job) }
