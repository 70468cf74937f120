//go:build !linux && !darwin && !windows

package record

// isOwnProcess is false where there is no way to tell.
func (r Running) isOwnProcess() bool { return false }
