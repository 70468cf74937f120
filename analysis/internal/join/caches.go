package join

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/internal/read/aotlink"
	"github.com/hotlens/hotlens/analysis/internal/read/aotlog"
	"github.com/hotlens/hotlens/analysis/internal/read/aotmap"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// cacheRun is a run that is being put together from a map, from logs about a cache, or from both.
type cacheRun struct {
	*Run
	// home is the file of the map, or of the first log.
	home     *entry
	training bool
	// resolveLog is the log that the run's links by name come from, or nil.
	resolveLog *cacheLog
	// index is its place in cacheJoiner.runs.
	index int
	// classes holds the names of the classes in its map, once they are needed, and classCount counts them with repeats.
	classes    map[string]bool
	classCount int
}

// cacheLog is what one JVM said about a cache, and the file that holds it.
type cacheLog struct {
	*aotlog.Log
	file *entry
	// resolves holds the runs whose resolveLog it is.
	resolves []*cacheRun
	// takers holds the runs that were given its classes.
	takers []*Run
}

// cacheJoiner makes runs of the maps and the logs about caches.
type cacheJoiner struct {
	*joiner
	runs     []*cacheRun
	inFolder map[string][]*cacheRun
	bySource map[*source.File]*entry
}

// joinCaches adds the caches to the runs of JVMs, and puts all in order.
func (j *joiner) joinCaches(ctx context.Context) {
	caches := &cacheJoiner{joiner: j, inFolder: map[string][]*cacheRun{}, bySource: map[*source.File]*entry{}}
	for _, file := range slices.Backward(j.files) {
		caches.bySource[file.read.Source] = file
	}
	caches.addMaps(ctx)
	var logs []*cacheLog
	for _, file := range j.files {
		for _, log := range file.CacheLogs {
			logs = append(logs, &cacheLog{Log: log, file: file})
		}
	}
	// Where logs compete, their names decide and not the order in which they were given.
	slices.SortStableFunc(logs, func(a, b *cacheLog) int { return cmp.Compare(a.file.Path, b.file.Path) })
	caches.addResolveLogs(ctx, logs)
	caches.addClassLists(ctx, logs)
	caches.orderRuns(ctx)
}

func (j *cacheJoiner) addMaps(ctx context.Context) {
	var pieces []*aotmap.Piece
	fileOf := map[*aotmap.Piece]*entry{}
	for _, file := range j.files {
		for _, piece := range file.MapPieces {
			pieces, fileOf[piece] = append(pieces, piece), file
		}
	}
	for _, chain := range aotmap.Chain(pieces) {
		if ctx.Err() != nil {
			return
		}
		home := fileOf[chain[0]]
		decoded := j.Cache.maps.get(j.known.maps, chain, func() *decodedMap { return decodeMap(ctx, chain) })
		j.post(home, decoded.notices)
		if decoded.m == nil {
			continue
		}
		run := j.newRun(home, &aot.Cache{Map: decoded.m, Pools: decoded.pools})
		run.VM, run.training = decoded.vm, decoded.m.Kind == aot.TrainingArchive
		for _, piece := range chain {
			run.addFile(fileOf[piece])
		}
	}
}

func (j *cacheJoiner) newRun(home *entry, cache *aot.Cache) *cacheRun {
	run := &cacheRun{Run: &Run{JIT: new(jit.Log), AOT: cache}, home: home, index: len(j.runs)}
	j.runs = append(j.runs, run)
	j.inFolder[home.inFolder()] = append(j.inFolder[home.inFolder()], run)
	return run
}

// addLog records that a log tells of a run. A log's process need not be the one that wrote the map, so only its
// version carries over.
func (j *cacheJoiner) addLog(run *Run, log *cacheLog) {
	run.VM.Version = run.VM.Version.Narrow(log.VM.Version)
	run.addFile(log.file)
}

// post adds notices, once each, to the file that their evidence is in, or else to home.
func (j *cacheJoiner) post(home *entry, notices []source.Notice) {
	for _, notice := range notices {
		file := home
		if len(notice.Evidence) > 0 {
			file = cmp.Or(j.bySource[notice.Evidence[0].Unjoined().File], home)
		}
		file.add(notice)
	}
}

// orderRuns sorts the runs by the first file of their own, with a training map never before its finished cache.
func (j *cacheJoiner) orderRuns(ctx context.Context) {
	places := map[*Run]int{}
	for _, run := range j.Runs {
		places[run] = slices.Min(run.Files)
	}
	for _, run := range j.runs {
		j.Runs, places[run.Run] = append(j.Runs, run.Run), run.home.index
	}
	slices.SortStableFunc(j.Runs, func(a, b *Run) int { return cmp.Compare(places[a], places[b]) })
	type place struct {
		folder string // empty for any
		hasMap bool
	}
	finished := map[place][]*cacheRun{}
	for _, run := range j.runs {
		for _, at := range []place{{run.home.inFolder(), run.AOT.Map != nil}, {"", run.AOT.Map != nil}} {
			if !run.training {
				finished[at] = append(finished[at], run)
			}
		}
	}
	for _, run := range slices.Backward(j.runs) {
		if !run.training || ctx.Err() != nil {
			continue
		}
		cache := finishedCacheOf(run, finished[place{run.home.inFolder(), run.AOT.Map != nil}])
		if cache == nil {
			cache = finishedCacheOf(run, finished[place{"", run.AOT.Map != nil}])
		}
		if cache != nil {
			if from, to := slices.Index(j.Runs, run.Run), slices.Index(j.Runs, cache.Run); from < to {
				j.Runs = slices.Insert(slices.Delete(j.Runs, from, from+1), to, run.Run)
			}
		}
	}
}

// finishedCacheOf returns the cache that a training run most likely led to, or nil.
func finishedCacheOf(training *cacheRun, among []*cacheRun) *cacheRun {
	var best *cacheRun
	bestRank := -1
	for _, run := range among {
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

func (e *entry) inFolder() string {
	if e.folder == "" {
		e.folder = Canonical(filepath.Dir(e.Path))
	}
	return e.folder
}

func closeness(a, b *entry) int {
	switch {
	case a == b:
		return sameFile
	case a.inFolder() == b.inFolder():
		return sameFolder
	}
	return 0
}

// decodedMap is a whole map with its pointers decoded. Snapshots share it for as long as its pieces are the same.
type decodedMap struct {
	m       *aot.Map
	pools   []*aot.Pool
	vm      jvm.VM
	notices []source.Notice
}

func decodeMap(ctx context.Context, pieces []*aotmap.Piece) (d *decodedMap) {
	defer func() {
		if crash := recover(); crash != nil {
			d = &decodedMap{notices: []source.Notice{{Severity: source.Error, Text: fault.Report(crash)}}}
		}
	}()
	joined := aotmap.Join(pieces)
	result := aotlink.Decode(ctx, joined)
	return &decodedMap{result.Map, result.Pools, joined.VM, slices.Concat(joined.Notices, result.Notices)}
}
