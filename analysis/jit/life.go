package jit

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// Life is everything that the compilers did with one method.
type Life struct {
	// Method is nil for the one Life that gathers the events that name no method.
	Method *jvm.Method
	// Versions is sorted by compile id. It is empty for a method that was only ever declared not compilable.
	Versions      []*Version
	NotCompilable []NotCompilable
	// Deopts counts the endings that are not routine, and Traps the firings of uncommon traps.
	Deopts, Traps int
}

// Version is one compilation in a Life.
type Version struct {
	*Compilation
	// Ending is nil for code that was never invalidated, which may still have a Flush.
	Ending *Ending
	Life   *Life
	// FateUnknown is set for installed code with no Ending or Flush, where the log could well have left those out.
	FateUnknown bool
}

// Lives returns one Life a method, in order of first compilation. Overloads are told apart by descriptor or, where
// the log gives none, by the size of their bytecode. Each call works the result out anew.
func (l *Log) Lives() []*Life {
	index := lifeIndex{byName: map[jvm.Method][]*Life{}}
	versions := make([]Version, len(l.Compilations))
	for i, c := range l.Compilations {
		life := index.lifeOf(c.compiledMethod(), c.BytecodeSize)
		versions[i] = Version{Compilation: c, Life: life}
		life.Versions = append(life.Versions, &versions[i])
		life.Traps += len(c.Traps)
	}
	for _, event := range l.NotCompilable {
		life := index.lifeOf(event.Method, Unknown)
		life.NotCompilable = append(life.NotCompilable, event)
	}
	l.assignEndings(versions)
	covered := l.Coverage()
	missesEnds := covered.Snapshot || covered.Invalidations == Unreported
	for i := range versions {
		v := &versions[i]
		v.FateUnknown = (missesEnds || v.Recorded) && v.State == Installed && v.Ending == nil && v.Flush == nil
	}
	return index.lives
}

// What each kind of event adds to Trouble. A trap that invalidates nothing costs one call its compiled speed, a
// deoptimization costs a recompilation too, and a method that is not compilable stays slow.
const (
	trapWeight          = 1
	deoptWeight         = 10
	failureWeight       = 10
	notCompilableWeight = 50
)

// redefinedMeanwhile is in the failure of every compilation that is under way when a class is redefined, whatever its method.
const redefinedMeanwhile = "Jvmti state change"

// Trouble ranks methods by how much went wrong with them. It has no unit, and is 0 for a method with no fired trap,
// no failed compilation and only routine endings. What the Flight Recorder's start did to it doesn't count.
func (l *Life) Trouble() int {
	trouble := trapWeight*l.Traps + deoptWeight*l.Deopts
	if len(l.NotCompilable) > 0 {
		trouble += notCompilableWeight
	}
	for _, v := range l.Versions {
		switch {
		case v.Ending != nil && v.Ending.ByFlightRecorder():
			trouble -= deoptWeight
		case v.State == Failed && !strings.Contains(v.Failure, redefinedMeanwhile):
			trouble += failureWeight
		}
	}
	return trouble
}

// compiledMethod returns Method or, where the log lacks the compilation, the outermost frame of a trap.
func (c *Compilation) compiledMethod() *jvm.Method {
	if c.Method != nil || c.Recorded || len(c.Traps) == 0 || len(c.Traps[0].Frames) == 0 {
		return c.Method
	}
	frames := c.Traps[0].Frames
	return frames[len(frames)-1].Method
}

type lifeIndex struct {
	lives []*Life
	// byName has no descriptors in its keys.
	byName map[jvm.Method][]*Life
}

// lifeOf finds or starts the Life of a method with size bytes of bytecode.
func (x *lifeIndex) lifeOf(method *jvm.Method, size int) *Life {
	var name jvm.Method
	if method != nil {
		name = method.WithoutDescriptor()
	}
	overloads := x.byName[name]
	if i := slices.IndexFunc(overloads, func(l *Life) bool { return l.isOf(method, size) }); i >= 0 {
		life := overloads[i]
		if life.Method != nil && life.Method.Descriptor == "" && method != nil {
			life.Method = method
		}
		return life
	}
	life := &Life{Method: method}
	x.lives, x.byName[name] = append(x.lives, life), append(overloads, life)
	return life
}

// isOf reports whether a method of the same name is this overload.
func (l *Life) isOf(method *jvm.Method, size int) bool {
	if method == nil || l.Method == nil {
		return true
	}
	if method.Descriptor != "" && l.Method.Descriptor != "" {
		return method.Descriptor == l.Method.Descriptor
	}
	i := slices.IndexFunc(l.Versions, func(v *Version) bool { return v.BytecodeSize != Unknown })
	return size == Unknown || i < 0 || l.Versions[i].BytecodeSize == size
}
