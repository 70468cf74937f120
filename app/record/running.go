package record

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Running is one of the user's running JVMs, as its hsperfdata file describes it. Reading that file doesn't touch the JVM.
type Running struct {
	PID int
	// Command is the main class or jar, with the program's arguments.
	Command string
	// Release is the JDK's version, such as 25.0.3, and Home its folder.
	Release, Home string
	Started       time.Time
	// Attachable is false if the JVM was started with -XX:+DisableAttachMechanism.
	Attachable bool

	// counters is the path of the hsperfdata file.
	counters string
}

// Feature returns the JDK's feature release, such as 8 or 25.
func (r Running) Feature() int {
	var feature int
	_, _ = fmt.Sscanf(strings.TrimPrefix(r.Release, "1."), "%d", &feature)
	return feature
}

// NoneRunning is what to say of an empty list.
const NoneRunning = "no JVM of this user is running; one in a container, or with -XX:-UsePerfData, is not listed"

// ListRunning returns the user's own JVMs, the newest first.
func ListRunning() []Running {
	list := readRunning("*")
	slices.SortFunc(list, func(a, b Running) int { return cmp.Or(b.Started.Compare(a.Started), a.PID-b.PID) })
	return list
}

// FindRunning returns the JVM with a process id, if it is the user's own and can be attached to.
func FindRunning(pid int) (Running, error) {
	found := readRunning(strconv.Itoa(pid))
	switch {
	case len(found) == 0:
		return Running{}, fmt.Errorf("%d is not a running JVM of this user; one in a container, or with -XX:-UsePerfData or "+
			"-XX:+PerfDisableSharedMem, can't be seen", pid)
	case !found[0].Attachable:
		return Running{}, fmt.Errorf("JVM %d was started with -XX:+DisableAttachMechanism, so it can't be attached to", pid)
	}
	return found[0], nil
}

// isAlive reports whether the process id still stands for this very JVM.
func (r Running) isAlive() bool {
	now, err := FindRunning(r.PID)
	return err == nil && now.Started.Equal(r.Started)
}

// readRunning returns the live JVMs whose process ids match a pattern. A killed JVM leaves its file behind, and the
// id can then go to a program that the attach mechanism's SIGQUIT would end, so a file alone proves nothing.
func readRunning(pattern string) []Running {
	var list []Running
	for _, path := range glob(jvmTempDir(), "hsperfdata_*/"+pattern) {
		pid, err := strconv.Atoi(filepath.Base(path))
		if err != nil || pid <= 0 || !isFile(path) {
			continue
		}
		counters := parseCounters([]byte(readHead(path)))
		begun, _ := strconv.ParseInt(counters["sun.rt.createVmBeginTime"], 10, 64)
		r := Running{
			PID: pid, Command: counters["sun.rt.javaCommand"], Started: time.UnixMilli(begun), counters: path,
			Release: counters["java.property.java.version"], Home: counters["java.property.java.home"],
			Attachable: strings.HasPrefix(counters["sun.rt.jvmCapabilities"], "1"),
		}
		if hasStarted(counters) && r.isOwnProcess() {
			list = append(list, r)
		}
	}
	return list
}

// hasStarted reports whether a JVM catches SIGQUIT, and has filled in its counters, which it does some time later.
func hasStarted(counters map[string]string) bool {
	return cmp.Or(counters["sun.rt.vmInitDoneTime"], "0") != "0" && cmp.Or(counters["sun.rt.createVmBeginTime"], "0") != "0"
}

// parseCounters returns the strings and numbers in an hsperfdata file of version 2, as far as it is sound.
func parseCounters(data []byte) map[string]string {
	const prologue, entryHeader = 32, 20
	counters := map[string]string{}
	if len(data) < prologue || !bytes.HasPrefix(data, []byte{0xca, 0xfe, 0xc0, 0xc0}) || data[5] != 2 {
		return counters
	}
	order := binary.NativeEndian
	from := func(data []byte, offset []byte) []byte {
		return data[min(uint64(order.Uint32(offset)), uint64(len(data))):]
	}
	text := func(data []byte) string {
		before, _, _ := bytes.Cut(data, []byte{0})
		return string(before)
	}
	// An entry starts with its length, and has the offsets of its name and its value at 4 and 16, and its type at 12.
	for rest := from(data, data[24:]); len(rest) >= entryHeader && order.Uint32(rest) >= entryHeader; rest = from(rest, rest) {
		entry := rest[:len(rest)-len(from(rest, rest))]
		name, value := text(from(entry, entry[4:])), from(entry, entry[16:])
		if entry[12] == 'B' {
			counters[name] = text(value)
		} else if len(value) >= 8 {
			counters[name] = strconv.FormatUint(order.Uint64(value), 10)
		}
	}
	return counters
}
