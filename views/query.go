package views

import (
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// maxHitsPerKind bounds what a search lists. Typing more narrows it.
const maxHitsPerKind = 25

// Query is a text typed into Search Everything, and what one view has found for it.
type Query struct {
	jvm.Pattern
	Hits []Hit

	id     int
	counts map[string]int
}

// Hit is something that a Query found.
type Hit struct {
	Label, Kind string
	// Subject is for the view's Reveal.
	Subject any
	// Recency is the position in the log, from 1, of the compilation that the hit is about, or else 0. The hits of
	// all views are listed by it, highest first.
	Recency int
}

// NewQuery returns a query for a name, or for a compile id with or without its "#".
func NewQuery(text string) *Query {
	q := &Query{Pattern: jvm.NewPattern(text), id: jit.Unknown, counts: map[string]int{}}
	if id, err := strconv.Atoi(strings.TrimPrefix(text, "#")); err == nil && id >= 0 {
		q.id = id
	}
	return q
}

// MatchesCompilation reports whether the text is a compile id, or matches a method. Either may be unknown.
func (q *Query) MatchesCompilation(id int, method *jvm.Method) bool {
	return id != jit.Unknown && id == q.id || method != nil && q.Match(method.String())
}

// Add adds a hit, unless there are enough of its kind.
func (q *Query) Add(hit Hit) {
	if q.counts[hit.Kind]++; q.counts[hit.Kind] <= maxHitsPerKind {
		q.Hits = append(q.Hits, hit)
	}
}

// ShownSearcher is a pane that can also search what it has on show, such as a graph that is parsed on demand.
type ShownSearcher interface{ SearchShown(*Query) }
