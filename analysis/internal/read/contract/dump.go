package contract

import (
	"context"
	"time"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jit"
)

// Dump describes the graphs that a JVMCI compiler wrote for one compilation. A run can have thousands.
type Dump struct {
	// Own is the one of the run's Graphs that has the compile id, or nil. The others are of callees and the like.
	Own *ir.Compilation
	// Truffle is set if a language's runtime asked for the compilation. The JVM's own top tier can then be C2.
	Truffle bool
	// Date is a second in which the compilation ran, or zero. Unless Zoned is set, it is local time taken for UTC.
	Date  time.Time
	Zoned bool
	// FindGuard returns the node at which a trap fired, or nil. The reason is as a JVMCI compiler means it. The
	// result is shared, its Graph indexes the Phases of Own, and it has no ResumedAt.
	FindGuard func(ctx context.Context, debugID int, reason string) *jit.Guard
}
