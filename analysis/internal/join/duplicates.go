package join

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"time"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
)

// splitDuplicates sets aside the members that tell of the very same events as an earlier one, as a log and its copy with
// another line of the program's output do. Each would be linked to all the others, and goes where the first goes.
func splitDuplicates(ctx context.Context, members []*member) (distinct []*member, duplicates []link) {
	stems, fingerprints := map[string]int{}, map[fingerprint]int{}
	for _, m := range members {
		stems[stemOf(m.file.Path)]++
		fingerprints[fingerprintOf(m.Records[0])]++
	}
	firsts := map[string]*member{}
	for _, m := range members {
		plain := len(m.file.Runs) == 1 && len(m.Records) == 1 && len(m.Graphs)+len(m.Listings) == 0 && m.Crash == nil && m.Profile == nil && !m.IsSideFile
		if r := m.Records[0]; plain && fingerprints[fingerprintOf(r)] > 2 && ctx.Err() == nil && relate(r, r) >= byTimes {
			sum := sha256.New()
			if stem := stemOf(m.file.Path); stems[stem] > 1 {
				_, _ = io.WriteString(sum, stem)
			}
			writeEvidence(sum, r)
			key := string(sum.Sum(nil))
			if first := firsts[key]; first != nil {
				duplicates = append(duplicates, link{earlier: first, later: m})
				continue
			}
			firsts[key] = m
		}
		distinct = append(distinct, m)
	}
	return distinct, duplicates
}

// fingerprint is what two records must share to be worth comparing in full.
type fingerprint struct {
	pid, compilations int
	start             int64
	from, to          time.Duration
}

func fingerprintOf(r *contract.Record) fingerprint {
	return fingerprint{r.VM.PID, len(r.JIT.Compilations), r.VM.Start.UnixMilli(), r.From, r.To}
}

// writeEvidence writes all that relateRuns reads of a record, except its path.
func writeEvidence(w io.Writer, r *contract.Record) {
	put := func(values ...any) { _, _ = fmt.Fprintln(w, values...) }
	put(fmt.Sprintf("%p", r.Clock), r.Rank, r.Sequential, r.Coverage, r.VM.Release, r.VM.PID, r.VM.Start)
	for _, sample := range r.JIT.CodeCache {
		put("cache", sample.Time, sample.Full)
	}
	for _, c := range r.JIT.Compilations {
		end, _ := c.End()
		put(c.ID, c.Method, c.Tier, c.Compiler, c.State, c.OSR, c.Native, c.Address, c.Started, end, fateOf(c), fatalTrapTime(c))
		if len(c.Traps) > 0 {
			put("trap", c.Traps[0].Time)
		}
		if c.Invalidation != nil {
			put("invalidation", c.Invalidation.Time)
		}
		if d := failedDependency(c); d != nil {
			put("dependency", d.Time)
		}
		if c.Tree != nil && c.Tree.Uncertain == "" {
			for i := range c.Tree.Calls {
				call := &c.Tree.Calls[i]
				put("call", call.BCI, call.Late, call.Outcome, call.Callee)
			}
		}
	}
}
