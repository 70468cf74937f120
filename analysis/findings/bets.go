package findings

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// bet identifies a trap across compilations.
type bet struct {
	bytecode
	reason string
	// in and debugID are set in JVMCI code. Many of its guards share a bytecode, and nothing matches them across
	// compilations: a type check at one place is another bet once it admits another class.
	in      *jit.Compilation
	debugID int
}

func betOf(c *jit.Compilation, trap jit.TrapSite) bet {
	b := bet{bytecode: bytecodeOf(jit.Frame{Method: c.Method, BCI: jit.Unknown}), reason: trap.Reason}
	if len(trap.Frames) > 0 {
		b.bytecode = bytecodeOf(trap.Frames[0])
	}
	if trap.Resumed || trap.Guard != nil || len(trap.Frames) == 0 {
		b.in, b.debugID = c, trap.DebugID
	}
	return b
}

// siteOf returns a firing's site, without counts or times.
func siteOf(trap *jit.FiredTrap) jit.TrapSite {
	return jit.TrapSite{Reason: trap.Reason, Action: trap.Action, Frames: trap.Frames, Resumed: trap.Resumed, DebugID: trap.DebugID, Guard: trap.Guard}
}

// trapName returns "unstable_if at Storm::vent (Storm.java:14)".
func (s *scope) trapName(c *jit.Compilation, trap jit.TrapSite) string {
	switch {
	case len(trap.Frames) == 0:
		return trap.Reason
	case trap.Resumed:
		return trap.Reason + ", resumed at " + s.place(c, trap.Frames)
	}
	return trap.Reason + " at " + s.place(c, trap.Frames)
}

// plantedTrap returns what the compiler logged as it planted a trap. It is zero if the log lacks that, or if several
// traps fit and their causes differ.
func plantedTrap(c *jit.Compilation, trap jit.TrapSite) jit.Annotation {
	if c.Annotations == nil || len(trap.Frames) == 0 {
		return jit.Annotation{}
	}
	annotations, _ := c.Annotations() // without them, the cause is unknown
	fitting := slices.DeleteFunc(slices.Clone(annotations), func(a jit.Annotation) bool {
		return a.Kind != jit.PlantedTrap || a.Reason != trap.Reason || a.Action != trap.Action ||
			!slices.EqualFunc(a.Frames, trap.Frames, func(a, b jit.Frame) bool { return a.BCI == b.BCI && jvm.CouldBe(a.Method, b.Method) })
	})
	if len(fitting) == 0 || slices.ContainsFunc(fitting, func(a jit.Annotation) bool { return a.Kept != fitting[0].Kept }) {
		return jit.Annotation{}
	}
	return fitting[0]
}
