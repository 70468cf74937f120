//go:build unix

package record

import (
	"os"
	"os/signal"
	"syscall"
)

// child is a running step. A detached one leads a process group, which holds the processes that it starts. Any other
// stays in the terminal's group, outside which it could not read from the terminal.
type child struct {
	process  *os.Process
	detached bool
}

func childAttributes(detached bool) *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setpgid: detached}
	dieWithParent(attributes)
	return attributes
}

func adopt(process *os.Process, detached bool) child { return child{process, detached} }

func (c child) interrupt() {
	// The background jobs of a script ignore SIGINT, and so do their children.
	if signal.Ignored(os.Interrupt) {
		c.send(syscall.SIGTERM)
	} else {
		c.send(syscall.SIGINT)
	}
}

func (c child) kill() { c.send(syscall.SIGKILL) }

// release ends what the step left running.
func (c child) release() { c.kill() }

// send fails only if there is no process left.
func (c child) send(sig syscall.Signal) {
	if c.detached {
		_ = syscall.Kill(-c.process.Pid, sig)
	} else {
		_ = c.process.Signal(sig)
	}
}
