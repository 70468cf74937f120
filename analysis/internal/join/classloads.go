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

// addTimedLoads gives a log's class loads to the JVM that wrote them, and returns that run, or nil.
func (j *cacheJoiner) addTimedLoads(log *cacheLog) *Run {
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
	runs := slices.DeleteFunc(slices.Clone(j.Runs), func(run *Run) bool {
		otherPID := log.VM.PID != 0 && run.VM.PID != 0 && log.VM.PID != run.VM.PID
		return otherPID || len(run.JIT.Loads) > 0 || !samePID(run) && !loadsFit(loads, run.JIT)
	})
	if len(runs) != 1 {
		return nil
	}
	run, withLoads := runs[0], *runs[0].JIT // the log itself is the file's, which snapshots share
	withLoads.Loads = loads
	run.JIT = &withLoads
	if !samePID(run) && !slices.Contains(run.Files, log.file.index) {
		log.file.notify(source.Info, "Taken to be from the same JVM run as %s, because its classes load just as that run's dependencies fail. "+
			"If it is not, open them separately. -Xlog's pid decorator removes the doubt.", filepath.Base(j.files[run.Files[0]].Path))
	}
	return run
}

// loadsFit reports whether a log has dependencies that class loads broke, and the loads agree with it: one comes
// just before most failures, and no class is compiled, or is a witness, before it is loaded.
func loadsFit(loads []jit.ClassLoad, log *jit.Log) bool {
	if len(log.Dependencies) == 0 {
		return false
	}
	first := make(map[string]time.Duration, len(loads))
	for _, load := range slices.Backward(loads) {
		first[load.Class] = load.Time
	}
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
