package join

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/aotlog"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/recording"
	"github.com/hotlens/hotlens/analysis/source"
)

// classJoiner gives out the exclusions and class loads of the logs.
type classJoiner struct {
	*cacheJoiner
	writers jvmIndex
	// loaded finds the runs that have the load of a class, by cacheRun.index.
	loaded postings[string]
	// exclusions holds the lists that a run was given, to be merged at the end.
	exclusions map[*Run][][]aot.Exclusion
	// first is the finished cache whose path sorts first, which a notice names if all refuse a log.
	first *cacheRun
	// cacheOf holds the cache of each further production run, which is a run of its own.
	cacheOf map[*Run]*Run
}

// addClassLists gives each log's exclusions and class loads to the finished caches that they can be about. Nothing in
// such lines names a cache, so the nearest files that don't contradict them take them.
func (j *cacheJoiner) addClassLists(ctx context.Context, logs []*cacheLog) {
	c := &classJoiner{cacheJoiner: j, writers: newJVMIndex(j.Runs), loaded: postings[string]{}, exclusions: map[*Run][][]aot.Exclusion{}, cacheOf: map[*Run]*Run{}}
	for _, run := range j.runs {
		c.admit(run)
	}
	// A cache goes to the production run in its own folder before any other. The logs that made it come first, so that a
	// production run is held against all of them.
	rank := func(log *cacheLog) int {
		if log.MakesCache() {
			return 0
		}
		return 2 - min(1, len(j.inFolder[log.file.inFolder()]))
	}
	logs = slices.SortedStableFunc(slices.Values(logs), func(a, b *cacheLog) int { return rank(a) - rank(b) })
	for _, log := range logs {
		if log.TellsOfClasses() && ctx.Err() == nil {
			c.add(log)
		}
		for _, run := range log.resolves {
			run.AOT.Unregistered = log.Unregistered()
		}
	}
	c.shareMaking(logs)
	for run, lists := range c.exclusions {
		run.AOT.Exclusions = aotlog.MergeExclusions(lists...)
	}
	c.tellShortfalls(logs)
}

// shareMaking gives the further production runs of a cache the logs of its training and assembly.
func (j *classJoiner) shareMaking(logs []*cacheLog) {
	for _, log := range logs {
		if !log.MakesCache() || len(log.Rejections) > 0 {
			continue
		}
		for _, run := range j.runs {
			if cache := j.cacheOf[run.Run]; cache != nil && slices.Contains(log.takers, cache) && !slices.Contains(log.takers, run.Run) {
				j.give(run.Run, log)
			}
		}
	}
}

// tellShortfalls says what a log of training or assembly lacks, unless the other files of its run have that.
func (j *classJoiner) tellShortfalls(logs []*cacheLog) {
	for _, log := range logs {
		supplied := slices.ContainsFunc(log.takers, func(run *Run) bool {
			return len(run.Files) > 1 && len(run.AOT.Exclusions) > 0 || len(run.AOT.Loads) > 0 && len(log.Loads) > 0
		})
		if text := log.Shortfall(); text != "" && !supplied {
			log.file.add(source.Notice{Severity: source.Info, Text: text})
		}
	}
}

func (j *classJoiner) admit(run *cacheRun) {
	if !run.training && (j.first == nil || run.home.Path < j.first.home.Path) {
		j.first = run
	}
}

func (j *classJoiner) add(log *cacheLog) {
	writer := j.addTimedLoads(log)
	if recording.InExperiment(log.file.inFolder()) && len(j.inFolder[log.file.inFolder()]) == 0 && writer == nil {
		j.give(j.newRun(log.file, new(aot.Cache)).Run, log) // each side is a run, whichever caches are open
		return
	}
	takers := j.takersOf(log)
	if len(takers) == 0 {
		// Logs in folders of their own, with no map, are simply those of several runs.
		var cache *Run
		if j.first != nil && (j.first.AOT.Map != nil || j.first.home.inFolder() == log.file.inFolder()) {
			name := filepath.Base(j.first.home.Path)
			if why := j.first.objectionTo(log); why != hasLoads {
				log.file.notify(source.Warning, "Not joined to %s, because %s.", name, why)
			} else {
				cache = j.first.Run
				log.file.notify(source.Info, "Not joined to %s, because %s. This one is listed as a run of its own.", name, why)
			}
		}
		if own := j.ownRun(log, writer); own != nil {
			own.AOT = new(aot.Cache)
			j.give(own, log)
			return
		}
		takers = []*cacheRun{j.newRun(log.file, new(aot.Cache))}
		if j.cacheOf[takers[0].Run] = cache; cache == nil {
			j.admit(takers[0])
		}
	}
	for _, run := range takers {
		j.give(run.Run, log)
		for _, load := range log.ProductionLoads() {
			j.loaded.add(load.Class, run.index)
		}
	}
}

// takersOf returns the runs whose resolve log it is, and the finished caches that have no objection: those in its
// folder or, failing that, all.
func (j *classJoiner) takersOf(log *cacheLog) []*cacheRun {
	var takers []*cacheRun
	offer := func(run *cacheRun) {
		if !run.training && run.resolveLog != log && run.objectionTo(log) == "" {
			takers = append(takers, run)
		}
	}
	folder, open := log.file.inFolder(), j.lackingLoads(log)
	if near := j.inFolder[folder]; len(near) < open.count() {
		for _, run := range near {
			offer(run)
		}
	} else {
		for i := range open.all() {
			if j.runs[i].home.inFolder() == folder {
				offer(j.runs[i])
			}
		}
	}
	if len(takers) == 0 && !slices.ContainsFunc(log.resolves, func(run *cacheRun) bool { return !run.training }) {
		for i := range open.all() {
			if j.runs[i].home.inFolder() != folder {
				offer(j.runs[i])
			}
		}
	}
	return append(takers, log.resolves...)
}

// lackingLoads returns the runs, less those that have more than half of a log's loads and so are sure to object.
func (j *classJoiner) lackingLoads(log *cacheLog) bitset {
	all := firstItems(len(j.runs))
	return all.subtract(all.inMoreThan(len(log.ProductionLoads())/2, func(yield func(bitset) bool) {
		having := all.none()
		for _, load := range log.ProductionLoads() {
			if clear(having); !yield(having.add(j.loaded[load.Class])) {
				return
			}
		}
	}))
}

func (j *classJoiner) give(run *Run, log *cacheLog) {
	j.exclusions[run] = append(j.exclusions[run], log.Exclusions)
	run.AOT.Loads = append(run.AOT.Loads, log.ProductionLoads()...)
	run.AOT.Rejections = aotlog.MergeRejections(run.AOT.Rejections, log.Rejections)
	if log.Accepted.Valid() && !run.AOT.Accepted.Valid() {
		run.AOT.Accepted, run.AOT.AcceptedAs = log.Accepted, log.AcceptedAs
	}
	run.AOT.DefaultOnly = cmp.Or(run.AOT.DefaultOnly, log.DefaultOnly)
	run.AOT.Assembly = cmp.Or(run.AOT.Assembly, log.Assembly())
	run.AOT.TrainingLoads = append(run.AOT.TrainingLoads, log.TrainingLoads()...)
	log.takers = append(log.takers, run)
	j.addLog(run, log)
}

// ownRun returns the JVM's run for a log that no cache takes: that of the compilations in the same file, or that of
// its writer, which may be nil. It returns nil if there is none.
func (j *classJoiner) ownRun(log *cacheLog, writer *Run) *Run {
	places := slices.Clone(j.writers.byFile[log.file.index])
	if writer != nil {
		places = append(places, j.writers.places[writer])
	}
	if places = slices.DeleteFunc(places, func(i int) bool { return j.Runs[i].AOT != nil }); len(places) == 0 {
		return nil
	}
	return j.Runs[slices.Min(places)]
}

const hasLoads = "the class loads of another run are joined to it already"

// objectionTo says why a log's exclusions or loads can't be about the run's cache, or nothing.
func (r *cacheRun) objectionTo(log *cacheLog) string {
	if version := r.VM.Version; version.Stated && !log.VM.Version.Allows(version.Min) {
		return fmt.Sprintf("that is from %s and this log from %s", version, log.VM.Version)
	}
	if r.AOT.Map != nil && r.AOT.Map.Kind != aot.DynamicArchive {
		if why := r.contradiction(log.Log); why != "" {
			return why
		}
	}
	if ours, theirs := r.AOT.Assembly, log.Assembly(); ours != nil && theirs != nil && (ours.All != theirs.All || ours.Linked != theirs.Linked) {
		return "the log of another assembly is joined to it already"
	}
	if untrained := untrainedHits(r.AOT.TrainingLoads, log.ProductionLoads()); len(untrained) > 0 {
		return fmt.Sprintf("its training never loaded classes that this run took from an archive (%s)", contract.FirstFew(untrained))
	}
	if repeatsLoads(r.AOT.Loads, log.ProductionLoads()) {
		return hasLoads
	}
	return ""
}

// untrainedHits returns the program's classes that a run took from an archive and a training didn't load, if they are
// most of them. A few can come from the assembly, which loads classes to verify others.
func untrainedHits(training, loads []aot.Load) (untrained []string) {
	if len(training) == 0 {
		return nil
	}
	trained, hits := make(map[string]bool, len(training)), 0
	for _, load := range training {
		trained[load.Class] = true
	}
	for _, load := range loads {
		// A hidden class has another suffix in each process.
		if load.Hit && load.IsOwn() && !strings.Contains(load.Class, "/") {
			if hits++; !trained[load.Class] {
				untrained = append(untrained, load.Class)
			}
		}
	}
	if 2*len(untrained) <= hits {
		return nil
	}
	return untrained
}

// contradiction compares a log with the classes of the run's map. It allows for a few that two loaders define.
func (r *cacheRun) contradiction(log *aotlog.Log) string {
	m := r.AOT.Map
	if r.classes == nil {
		r.classes = map[string]bool{}
		for i := range m.Assets {
			if m.Assets[i].Type == aot.Class {
				r.classes[m.Assets[i].Name] = true
				r.classCount++
			}
		}
	}
	classes := r.classes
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
	if a := log.Assembly(); spansClasses && a != nil && !m.Production && a.All != r.classCount {
		return fmt.Sprintf("its map has %d classes, and this assembly made a cache of %d", r.classCount, a.All)
	}
	// A run of the same program that went without the cache has hits in the JDK's default archive.
	if spansClasses && len(absent) > 0 && !wentWithout(classes, log.ProductionLoads()) {
		return fmt.Sprintf("its map lacks classes that this run loaded from an archive (%s)", contract.FirstFew(absent))
	}
	return ""
}

// wentWithout reports whether a run took none of its program from an archive, though the cache has some of that.
func wentWithout(cached map[string]bool, loads []aot.Load) bool {
	return !slices.ContainsFunc(loads, func(l aot.Load) bool { return l.Hit && l.IsOwn() }) &&
		slices.ContainsFunc(loads, func(l aot.Load) bool { return l.IsOwn() && cached[l.Class] })
}

// repeatsLoads tells a second run's loads from a further piece of one run's.
func repeatsLoads(earlier, later []aot.Load) bool {
	if len(later) == 0 {
		return false
	}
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
