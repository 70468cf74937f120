package jit

import (
	"cmp"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// ClassLoad is a line of -Xlog:class+load that has a time.
type ClassLoad struct {
	Time  time.Duration
	Class string
	At    source.Pos
}

// Breach is the sort of event that made a dependency fail.
type Breach uint8

// The breaches.
const (
	UnknownBreach  Breach = iota
	NewClass              // the Witness was loaded or linked
	NewImplementor        // a class that the log doesn't name implements the Witness, which is an interface
	NewTarget             // a call site, of which the Witness is the class, got another target
	Redefinition          // the Witness was redefined, or got a breakpoint
)

// Breach says what happened, and so what the Witness stands for.
func (d *FailedDependency) Breach() Breach {
	switch {
	case d.Type == "call_site_target_value":
		return NewTarget
	case d.Type == "evol_method":
		return Redefinition
	case d.Witness == "":
		return UnknownBreach
	case d.Witness == d.Context:
		// HotSpot keeps only one implementor of an interface. With more, it gives up and names the interface.
		return NewImplementor
	}
	return NewClass
}

// A class breaks dependencies as it is loaded or linked. That follows its line within promptLoad as a rule, and
// within slowLoad on a busy machine.
const promptLoad, slowLoad = 5 * time.Millisecond, 250 * time.Millisecond

// implementorBehind returns the load that led to a NewImplementor, or nil. The lines don't say what a class
// implements, so it must be the only one that can have.
func implementorBehind(d *FailedDependency, loads []ClassLoad) *ClassLoad {
	if d == nil || d.Breach() != NewImplementor || d.Time == Unknown {
		return nil
	}
	for _, lag := range [...]time.Duration{promptLoad, slowLoad} {
		var found *ClassLoad
		i, _ := slices.BinarySearchFunc(loads, d.Time-lag, func(l ClassLoad, t time.Duration) int { return cmp.Compare(l.Time, t) })
		for ; i < len(loads) && loads[i].Time <= d.Time+tick; i++ {
			class := loads[i].Class
			if class == d.Witness || d.Method != nil && class == d.Method.Class || jvm.InJDK(class) && !jvm.InJDK(d.Witness) {
				continue
			}
			if found != nil {
				return nil
			}
			found = &loads[i]
		}
		if found != nil {
			return found
		}
	}
	return nil
}
