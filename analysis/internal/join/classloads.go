package join

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/source"
)

// loadLag is how soon after its load a class breaks dependencies, unless it is linked later.
const loadLag = 10 * time.Millisecond

// jvmIndex finds the runs of JVMs that can have written a log about a cache.
type jvmIndex struct {
	places map[*Run]int
	byFile map[int][]int // the places of the runs in a file
	// byPID has the runs with no process id under 0. broken has those with failed dependencies, and brokenByPID too.
	byPID, brokenByPID map[int][]*Run
	broken             []*Run
}

func newJVMIndex(runs []*Run) jvmIndex {
	x := jvmIndex{places: map[*Run]int{}, byFile: map[int][]int{}, byPID: map[int][]*Run{}, brokenByPID: map[int][]*Run{}}
	for i, run := range runs {
		pid := run.VM.PID
		x.places[run], x.byPID[pid] = i, append(x.byPID[pid], run)
		for _, file := range run.Files {
			x.byFile[file] = append(x.byFile[file], i)
		}
		if len(run.JIT.Dependencies) > 0 {
			x.broken, x.brokenByPID[pid] = append(x.broken, run), append(x.brokenByPID[pid], run)
		}
	}
	return x
}

// possibleWriters returns the runs that a process id either names or leaves to loadsFit.
func (x jvmIndex) possibleWriters(log *cacheLog) []*Run {
	switch pid := log.VM.PID; {
	case pid == 0 && log.LoneID > maxContainerPID: // which may as well be a thread's, and rules no run out
		unbroken := slices.DeleteFunc(slices.Clone(x.byPID[log.LoneID]), func(run *Run) bool { return len(run.JIT.Dependencies) > 0 })
		return append(unbroken, x.broken...)
	case pid == 0:
		return x.broken
	case pid <= maxContainerPID:
		return slices.Concat(x.brokenByPID[pid], x.brokenByPID[0])
	}
	return slices.Concat(x.byPID[log.VM.PID], x.brokenByPID[0])
}

// addTimedLoads gives a log's class loads to the JVM that wrote them, and returns that run, or nil.
func (j *classJoiner) addTimedLoads(log *cacheLog) *Run {
	var loads []jit.ClassLoad
	for _, load := range log.Loads {
		if load.Time != jit.Unknown {
			loads = append(loads, jit.ClassLoad{Time: load.Time, Class: load.Class, At: load.At})
		}
	}
	if len(loads) == 0 {
		return nil
	}
	slices.SortStableFunc(loads, func(a, b jit.ClassLoad) int { return cmp.Compare(a.Time, b.Time) })
	pid := cmp.Or(log.VM.PID, log.LoneID)
	samePID := func(run *Run) bool { return pid > maxContainerPID && pid == run.VM.PID }
	first := make(map[string]time.Duration, len(loads))
	for _, load := range slices.Backward(loads) {
		first[load.Class] = load.Time
	}
	var runs []*Run
	for _, run := range j.writers.possibleWriters(log) {
		if len(runs) < 2 && len(run.JIT.Loads) == 0 && (samePID(run) || loadsFit(loads, first, run.JIT)) {
			runs = append(runs, run)
		}
	}
	if len(runs) != 1 {
		return nil
	}
	run, withLoads := runs[0], *runs[0].JIT // the log itself is the file's, which snapshots share
	withLoads.Loads = loads
	run.JIT = &withLoads
	if !samePID(run) && !slices.Contains(run.Files, log.file.index) {
		log.file.notify(source.Info, "Taken to be from the same JVM run as %s, because its classes load just as that run's dependencies fail. "+
			"If it is not, open them separately. -Xlog's pid decorator removes the doubt.", filepath.Base(j.files[slices.Min(run.Files)].Path))
	}
	return run
}

// loadsFit reports whether a log has dependencies that class loads broke, and the loads agree with it: one comes
// just before most failures, and no class is compiled, or is a witness, before it is loaded.
// first has the time of each class's first load.
func loadsFit(loads []jit.ClassLoad, first map[string]time.Duration, log *jit.Log) bool {
	tooEarly := func(class string, at time.Duration) bool { return at != jit.Unknown && at+timeSlack < first[class] }
	failures, prompt := 0, 0
	for _, d := range log.Dependencies {
		if breach := d.Breach(); breach != jit.NewClass && breach != jit.NewImplementor {
			continue
		}
		i, _ := slices.BinarySearchFunc(loads, d.Time-loadLag, func(l jit.ClassLoad, t time.Duration) int { return cmp.Compare(l.Time, t) })
		if _, listed := first[d.Witness]; !listed || tooEarly(d.Witness, d.Time) {
			return false
		}
		if failures++; i < len(loads) && loads[i].Time <= d.Time+timeSlack {
			prompt++
		}
	}
	return 2*prompt > failures && !slices.ContainsFunc(log.Compilations, func(c *jit.Compilation) bool {
		return c.Method != nil && tooEarly(c.Method.Class, c.Started)
	})
}
