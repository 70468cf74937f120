package jit

import (
	"time"

	"github.com/hotlens/hotlens/analysis/source"
)

// Flush is the collector, or up to JDK 19 the sweeper, taking code out of the code cache. Code needs no invalidation
// for that: it also goes with a class that it refers to, or when it has not run for a while.
type Flush struct {
	Time time.Duration
	// Cold is the JVM's verdict that the code was out of use, which it also passes on invalidated code. ColdKnown
	// is false for the lines that lack it, as JDK 21's do.
	Cold, ColdKnown bool
	// Aging is set where the log shows that code could have been found cold by then.
	Aging bool
	At    source.Pos
}

// EndedByFlush reports whether the code took calls until it was flushed. Up to JDK 19 the JVM logs such a flush as
// an invalidation, so the code has both.
func (c *Compilation) EndedByFlush() bool {
	return c.Flush != nil && (c.Invalidation == nil || c.Invalidation.At == c.Flush.At)
}

// End returns when the code stopped taking calls, and the line that says so. Without one, the time is Unknown and
// the position is not valid.
func (c *Compilation) End() (time.Duration, source.Pos) {
	switch {
	case c.Invalidation != nil:
		return c.Invalidation.Time, c.Invalidation.At
	case c.Flush != nil:
		return c.Flush.Time, c.Flush.At
	}
	return Unknown, source.Pos{}
}
