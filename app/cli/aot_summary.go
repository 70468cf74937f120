package cli

import (
	"cmp"
	"fmt"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/words"
)

// summaryRows is the most rows that a summary gives to one ranking.
const summaryRows = 5

// printCache adds to a run's summary what takes the space, what was left out, and how production fared.
func printCache(p *printer, cache *aot.Cache) {
	if m := cache.Map; m != nil && len(m.Assets) > 0 {
		printRanking(p, "Bytes by type", listOf(m.Totals(nil), func(t aot.TypeTotal) []cell {
			return []cell{{text: string(t.Type)}, {text: words.Bytes(t.Bytes), alignRight: true}, {text: plural(t.Assets, "asset"), alignRight: true}}
		}))
	}
	if len(cache.Exclusions) > 0 {
		printRanking(p, fmt.Sprintf("Classes left out: %d, by root cause", len(cache.Exclusions)),
			listOf(cache.RootCauses(), func(root *aot.Casualty) []cell {
				return []cell{{text: root.Class}, numberCell(root.Total), {text: root.Reason}}
			}))
	}
	if misses := cache.Misses(); misses.Loads > 0 {
		title := fmt.Sprintf("Classes loaded from an archive: %d of %d (%s)", misses.Hits, misses.Loads, words.Percent(misses.Hits, misses.Loads))
		printRanking(p, title, listOf(misses.Packages, func(pkg aot.PackageMisses) []cell {
			return []cell{{text: cmp.Or(pkg.Name, aot.UnnamedPackage)}, {text: fmt.Sprintf("%d missed", len(pkg.Missed)), alignRight: true}}
		}))
	}
}

func printRanking(p *printer, title string, rows [][]cell) {
	p.line(plain, "  "+title)
	shown := rows[:min(len(rows), summaryRows)]
	for _, row := range shown {
		row[0].text = "    " + row[0].text
	}
	p.table(shown)
	if len(rows) > len(shown) {
		p.line(routine, fmt.Sprintf("    and %d more", len(rows)-len(shown)))
	}
}
