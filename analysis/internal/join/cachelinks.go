package join

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/aotlog"
	"github.com/hotlens/hotlens/analysis/source"
)

// scoreSlack lets a log belong equally well to two maps of one cache, although only one has pointers to disagree with.
const scoreSlack = 0.0005

// pairing is a resolve log tried against a map.
type pairing struct {
	log     *cacheLog
	run     *cacheRun
	pools   []*aot.Pool
	fit     aotlog.Fit
	notices []source.Notice
}

// addResolveLogs joins each log to the maps that it fits best. A map takes one log, and a log that is left over
// becomes a run.
func (j *cacheJoiner) addResolveLogs(ctx context.Context, logs []*cacheLog) {
	logs = slices.DeleteFunc(slices.Clone(logs), func(log *cacheLog) bool { return len(log.Pools) == 0 })
	pairings := j.tryPairings(ctx, logs)
	best := map[*cacheLog]*pairing{}
	for _, p := range pairings {
		best[p.log] = cmp.Or(best[p.log], p)
		if p.fit.Belongs && p.run.resolveLog == nil && p.fit.Score >= best[p.log].fit.Score-scoreSlack {
			p.run.resolveLog, p.run.AOT.Pools = p.log, p.pools
			p.log.resolves = append(p.log.resolves, p.run)
			j.addLog(p.run.Run, p.log)
			j.post(p.log.file, p.notices)
		}
	}
	for _, log := range logs {
		if len(log.resolves) > 0 {
			continue
		}
		run := j.newRun(log.file, &aot.Cache{Pools: log.Pools})
		run.VM, run.training, run.resolveLog = log.VM, log.Training, log
		log.resolves = []*cacheRun{run}
		j.addLog(run.Run, log)
		if p := best[log]; p != nil {
			p.noteRefusal()
		}
	}
}

// tryPairings links logs to maps, and returns the best fits first. It tries them in the order that breaks ties, so
// a log that has had a perfect fit need not be tried against a map that has had one.
func (j *cacheJoiner) tryPairings(ctx context.Context, logs []*cacheLog) []*pairing {
	byPath := func(a, b *cacheRun) int { return cmp.Compare(a.home.Path, b.home.Path) }
	all, inFolder, inFile := slices.SortedStableFunc(slices.Values(j.runs), byPath), map[string][]*cacheRun{}, map[*entry][]*cacheRun{}
	for _, run := range all {
		inFolder[run.home.inFolder()], inFile[run.home] = append(inFolder[run.home.inFolder()], run), append(inFile[run.home], run)
	}
	var pairings []*pairing
	fitted, taken := map[*cacheLog]bool{}, map[*cacheRun]bool{}
	for _, near := range []int{sameFile, sameFolder, 0} {
		for _, log := range logs {
			for _, run := range [...][]*cacheRun{sameFile: inFile[log.file], sameFolder: inFolder[log.file.inFolder()], 0: all}[near] {
				if ctx.Err() != nil {
					return nil
				}
				if fitted[log] && len(taken) == len(all) {
					break
				}
				if closeness(log.file, run.home) != near || fitted[log] && taken[run] {
					continue
				}
				p := &pairing{log: log, run: run}
				p.pools, p.fit, p.notices = aotlog.Link(log.Log, run.AOT.Map, run.AOT.Pools)
				if !p.fit.Belongs {
					p.fit.Score = -1
				} else if p.fit.Score == 1 {
					fitted[log], taken[run] = true, true
				}
				pairings = append(pairings, p)
			}
		}
	}
	slices.SortStableFunc(pairings, func(a, b *pairing) int {
		return cmp.Or(cmp.Compare(b.fit.Score, a.fit.Score),
			cmp.Compare(closeness(b.log.file, b.run.home), closeness(a.log.file, a.run.home)),
			cmp.Compare(a.log.file.Path, b.log.file.Path), cmp.Compare(a.run.home.Path, b.run.home.Path))
	})
	return pairings
}

// noteRefusal says why a log was not joined to the map that came nearest.
func (p *pairing) noteRefusal() {
	why := p.fit.Why
	if p.fit.Belongs {
		why = "That map already has the resolve log in " + filepath.Base(p.run.resolveLog.file.Path) + "."
	}
	p.log.file.notify(source.Warning, "Not joined to %s, so its links are listed as a run of their own, without addresses. %s",
		filepath.Base(p.run.home.Path), why)
}
