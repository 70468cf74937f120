package analysis

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/aotlog"
	"github.com/hotlens/hotlens/analysis/internal/read/aotmap"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/source"
)

// cacheRun is a run that is being put together from a map, from logs about a cache, or from both.
type cacheRun struct {
	*Run
	// home is the file of the map, or of the first log.
	home     *File
	training bool
	// resolveLog is the log that the run's links by name come from, or nil.
	resolveLog *cacheLog
}

// cacheLog is what one JVM said about a cache, in one snapshot.
type cacheLog struct {
	*aotlog.Log
	file *File
}

// cacheJoiner makes a snapshot's runs of the maps and the logs about caches.
type cacheJoiner struct {
	w    *Workspace
	runs []*cacheRun
}

// assembleCaches adds the caches to w.Runs, which holds the JIT runs, and puts all in order. known is the maps of
// the snapshot before.
func (w *Workspace) assembleCaches(ctx context.Context, known []*decodedMap) {
	j := &cacheJoiner{w: w}
	j.addMaps(ctx, known)
	var logs []*cacheLog
	for i, r := range w.logs {
		for _, log := range r.logs {
			if w.originals[w.Files[i]] == nil {
				logs = append(logs, &cacheLog{log, w.Files[i]})
			}
		}
	}
	// Where logs compete, their names decide and not the order in which they were given.
	slices.SortStableFunc(logs, func(a, b *cacheLog) int { return cmp.Compare(a.file.Path, b.file.Path) })
	j.addResolveLogs(ctx, logs)
	for _, log := range logs {
		j.addClassLists(log)
	}
	j.orderRuns()
}

func (j *cacheJoiner) addMaps(ctx context.Context, known []*decodedMap) {
	var pieces []*aotmap.Piece
	fileOf := map[*aotmap.Piece]*File{}
	for i, r := range j.w.readings {
		for _, piece := range r.pieces {
			if file := j.w.Files[i]; j.w.originals[file] == nil {
				pieces, fileOf[piece] = append(pieces, piece), file
			}
		}
	}
	for _, chain := range aotmap.Chain(pieces) {
		if ctx.Err() != nil {
			return
		}
		decoded, home := decodeMap(ctx, chain, known), fileOf[chain[0]]
		j.w.maps = append(j.w.maps, decoded)
		j.w.post(home, decoded.notices)
		if decoded.m == nil {
			continue
		}
		run := j.newRun(home, &aot.Cache{Map: decoded.m, Pools: decoded.pools})
		run.VM, run.training = decoded.vm, decoded.m.Kind == aot.TrainingArchive
		for _, piece := range chain {
			j.w.addFile(run.Run, fileOf[piece])
		}
	}
}

func (j *cacheJoiner) newRun(home *File, cache *aot.Cache) *cacheRun {
	run := &cacheRun{Run: &Run{JIT: new(jit.Log), AOT: cache}, home: home}
	j.runs = append(j.runs, run)
	return run
}

// addLog records that a log tells of a run. A log's process need not be the one that wrote the map, so only its
// version carries over.
func (j *cacheJoiner) addLog(run *Run, log *cacheLog) {
	run.VM.Version = run.VM.Version.Narrow(log.VM.Version)
	j.w.addFile(run, log.file)
}

// addFile lists a file and its copies in a run, in the workspace's order.
func (w *Workspace) addFile(run *Run, file *File) {
	run.Files = slices.DeleteFunc(slices.Clone(w.Files), func(f *File) bool {
		return f != file && w.originals[f] != file && !slices.Contains(run.Files, f)
	})
}

// post adds notices, once each, to the file that their evidence is in, or else to home.
func (w *Workspace) post(home *File, notices []source.Notice) {
	for _, notice := range notices {
		file := home
		if len(notice.Evidence) > 0 {
			at := notice.Evidence[0].Unjoined()
			if i := slices.IndexFunc(w.readings, func(r *reading) bool { return r.source == at.File }); i >= 0 {
				file = w.Files[i]
			}
		}
		file.add(notice)
	}
}

// orderRuns numbers the runs by the first file of their own, with a training map never before its finished cache.
func (j *cacheJoiner) orderRuns() {
	w, places := j.w, map[*Run]int{}
	for _, run := range w.Runs {
		places[run] = slices.Index(w.Files, run.Files[0])
	}
	for _, run := range j.runs {
		w.Runs, places[run.Run] = append(w.Runs, run.Run), slices.Index(w.Files, run.home)
	}
	slices.SortStableFunc(w.Runs, func(a, b *Run) int { return cmp.Compare(places[a], places[b]) })
	for _, run := range slices.Backward(j.runs) {
		if cache := j.finishedCacheOf(run); cache != nil {
			if from, to := slices.Index(w.Runs, run.Run), slices.Index(w.Runs, cache.Run); from < to {
				w.Runs = slices.Insert(slices.Delete(w.Runs, from, from+1), to, run.Run)
			}
		}
	}
	for i, run := range w.Runs {
		run.Index = i
	}
}

// finishedCacheOf returns the cache that a training run most likely led to, or nil.
func (j *cacheJoiner) finishedCacheOf(training *cacheRun) *cacheRun {
	if !training.training {
		return nil
	}
	var best *cacheRun
	bestRank := -1
	for _, run := range j.runs {
		if run.training || (run.AOT.Map == nil) != (training.AOT.Map == nil) {
			continue
		}
		rank := closeness(run.home, training.home)
		if m, of := run.AOT.Map, training.AOT.Map; m != nil && strings.HasPrefix(of.Archive, m.Archive) {
			rank++ // app.aot.config, or app.aotconf
		}
		if rank > bestRank {
			best, bestRank = run, rank
		}
	}
	return best
}

// How close two files are. The gaps leave room to break ties.
const (
	sameFolder = 2
	sameFile   = 4
)

func closeness(a, b *File) int {
	switch {
	case a == b:
		return sameFile
	case canonical(filepath.Dir(a.Path)) == canonical(filepath.Dir(b.Path)):
		return sameFolder
	}
	return 0
}
