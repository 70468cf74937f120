package join

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/aotlog"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/source"
)

// addClassLists gives a log's exclusions and class loads to the finished caches that they can be about. Nothing in
// such lines names a cache, so the nearest files that don't contradict them take them.
func (j *cacheJoiner) addClassLists(log *cacheLog) {
	if len(log.Exclusions) == 0 && !log.TellsOfUse() {
		return
	}
	writer := j.addTimedLoads(log)
	var takers []*Run
	var refuser *cacheRun
	objection, nearest := "", 0
	for _, run := range j.runs {
		if run.training && run.resolveLog != log {
			continue
		}
		if why := run.objectionTo(log); why != "" && run.resolveLog != log {
			if refuser == nil || run.home.Path < refuser.home.Path {
				refuser, objection = run, why
			}
			continue
		}
		near := closeness(run.home, log.file)
		if run.resolveLog == log || near > sameFolder {
			near = sameFolder // the other maps of this cache want the lines too
		}
		switch {
		case run.training:
			j.give(run.Run, log)
		case near > nearest:
			takers, nearest = []*Run{run.Run}, near
		case near == nearest:
			takers = append(takers, run.Run)
		}
	}
	if len(takers) == 0 && !slices.ContainsFunc(j.runs, func(run *cacheRun) bool { return run.resolveLog == log }) {
		takers = []*Run{j.ownRun(log, writer)}
		if refuser != nil {
			log.file.notify(source.Warning, "Not joined to %s, because %s.", filepath.Base(refuser.home.Path), objection)
		}
	}
	for _, run := range takers {
		j.give(run, log)
	}
}

func (j *cacheJoiner) give(run *Run, log *cacheLog) {
	run.AOT.Exclusions = aotlog.MergeExclusions(run.AOT.Exclusions, log.Exclusions)
	run.AOT.Loads = slices.Concat(run.AOT.Loads, log.ProductionLoads())
	run.AOT.Rejections = aotlog.MergeRejections(run.AOT.Rejections, log.Rejections)
	run.AOT.Accepted = cmp.Or(run.AOT.Accepted, log.Accepted)
	j.addLog(run, log)
}

// ownRun returns the run for a log that no cache takes: that of the compilations in the same file, that of its
// writer, which may be nil, or a new one.
func (j *cacheJoiner) ownRun(log *cacheLog, writer *Run) *Run {
	for _, run := range j.Runs {
		if run.AOT == nil && (run == writer || slices.Contains(run.Files, log.file.index)) {
			run.AOT = new(aot.Cache)
			return run
		}
	}
	return j.newRun(log.file, new(aot.Cache)).Run
}

// objectionTo says why a log's exclusions or loads can't be about the run's cache, or nothing.
func (r *cacheRun) objectionTo(log *cacheLog) string {
	if version := r.VM.Version; version.Stated && !log.VM.Version.Allows(version.Min) {
		return fmt.Sprintf("that is from %s and this log from %s", version, log.VM.Version)
	}
	if r.AOT.Map != nil && r.AOT.Map.Kind != aot.DynamicArchive {
		if why := contradiction(r.AOT.Map, log.Log); why != "" {
			return why
		}
	}
	if repeatsLoads(r.AOT.Loads, log.ProductionLoads()) {
		return "the class loads of another run are joined to it already"
	}
	return ""
}

// contradiction compares a log with the classes of a map. It allows for a few that two loaders define.
func contradiction(m *aot.Map, log *aotlog.Log) string {
	classes := map[string]bool{}
	for i := range m.Assets {
		if m.Assets[i].Type == aot.Class {
			classes[m.Assets[i].Name] = true
		}
	}
	var skipped, present, absent []string
	for _, x := range log.Exclusions {
		if !strings.Contains(x.Reason, "Duplicated") {
			if skipped = append(skipped, x.Class); classes[x.Class] {
				present = append(present, x.Class)
			}
		}
	}
	if 2*len(present) > len(skipped) {
		return fmt.Sprintf("its map lists classes that this log skips (%s)", contract.FirstFew(present))
	}
	for _, load := range log.ProductionLoads() {
		// A hidden class has another suffix in each process, and a dynamic archive on top has a map of its own.
		if load.Hit && !strings.HasSuffix(load.Source, "(top)") && !classes[load.Class] && !strings.Contains(load.Class, "/") {
			absent = append(absent, load.Class)
		}
	}
	// A map without Object has been filtered.
	spansClasses := classes["java.lang.Object"] && m.Kind == aot.StaticArchive &&
		slices.ContainsFunc(m.Regions, func(r aot.Region) bool { return r.Name == "ro" })
	if spansClasses && len(absent) > 0 {
		return fmt.Sprintf("its map lacks classes that this run loaded from an archive (%s)", contract.FirstFew(absent))
	}
	return ""
}

// repeatsLoads tells a second run's loads from a further piece of one run's.
func repeatsLoads(earlier, later []aot.Load) bool {
	seen := make(map[string]bool, len(earlier))
	for _, load := range earlier {
		seen[load.Class] = true
	}
	repeats := 0
	for _, load := range later {
		if seen[load.Class] {
			repeats++
		}
	}
	return 2*repeats > min(len(earlier), len(later))
}
