package record

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// isOwnProcess reports whether the process is this user's, and is old enough to have written the JVM's counters.
func (r Running) isOwnProcess() bool {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", r.PID)
	return err == nil && int(info.Eproc.Ucred.Uid) == os.Geteuid() && !time.Unix(info.Proc.P_starttime.Unix()).After(r.Started)
}
