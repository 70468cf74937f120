package record

import "os"

// isOwnProcess reports whether the process exists. The temporary folder is the user's own, and Windows deletes a JVM's
// counters however it ends.
func (r Running) isOwnProcess() bool {
	process, err := os.FindProcess(r.PID)
	return err == nil && process.Release() == nil
}
