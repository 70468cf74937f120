package record

import (
	"fmt"
	"os"
	"strings"
	"syscall"
)

// isOwnProcess reports whether the process is this user's, and has the JVM's counters mapped.
func (r Running) isOwnProcess() bool {
	folder := fmt.Sprintf("/proc/%d", r.PID)
	info, err := os.Stat(folder)
	if err != nil {
		return false
	}
	owner, ok := info.Sys().(*syscall.Stat_t)
	maps, _ := os.ReadFile(folder + "/maps")
	return ok && int(owner.Uid) == os.Geteuid() && strings.Contains(string(maps), strings.TrimPrefix(r.counters, jvmTempDir())+"\n")
}
