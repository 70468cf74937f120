package logcompilation

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// taskRange is where a task lies in its file. Its annotations are seldom wanted, so they are read from there on
// demand.
type taskRange struct {
	text     *scan.Text
	from, to int64
}

func (t taskRange) annotations() ([]jit.Annotation, error) {
	r := detailReader{taskReader: newTaskReader(t.text, &methodTable{}), unloadedAt: map[jit.Frame]string{}}
	switch err := r.readAgain(t, r.readTag); {
	case errors.Is(err, source.ErrChanged):
		return nil, err // which names the file
	case err != nil:
		return nil, fmt.Errorf("reading %s again: %w", t.text.File.Path, err)
	}
	return r.annotations, nil
}

// readAgain calls each at every tag of a task, once it has learnt any id that the tag defines.
func (r *taskReader) readAgain(t taskRange, each func()) error {
	r.ids.reset()
	lines := t.text.Lines(context.Background(), t.from, t.to)
	for lines.Scan() {
		for r.start(lines.Line()); r.tag.Next(); each() {
			switch string(r.tag.Name()) {
			case "type", "klass", "method":
				taskElement(r.tag.Name())(r)
			}
		}
	}
	return lines.Err()
}

// detailReader reads one task again. It borrows a taskReader for the meaning of ids.
type detailReader struct {
	*taskReader
	annotations []jit.Annotation

	root          *jvm.Method
	attemptFailed bool
	// parsing holds the open bodies, innermost last, and lateSite the chain of the call that they replace.
	parsing, lateSite []jit.Frame
	// chain takes the frames of <jvms> tags, if they are wanted.
	chain *[]jit.Frame
	// unloadedAt holds the classes that the type flow pass found missing.
	unloadedAt map[jit.Frame]string
	observed   observations
}

func (r *detailReader) readTag() {
	name := string(r.tag.Name())
	if name != "jvms" {
		r.chain = nil
	}
	switch kind := r.tag.Kind(); {
	case kind == scan.EndTag && name == "parse":
		r.parsing = r.parsing[:max(0, len(r.parsing)-1)]
	case kind == scan.StartTag, kind == scan.EmptyTag, kind == scan.BrokenTag && name == "parse":
		r.readElement(name)
	}
}

func (r *detailReader) readElement(name string) {
	switch name {
	case "parse":
		r.enter(r.lookUp("method").method)
	case "bc":
		if len(r.parsing) > 0 {
			r.parsing[len(r.parsing)-1].BCI = r.intAttr("bci")
		}
	case "failure":
		r.attemptFailed = true
	case "late_inline":
		r.lateSite, r.chain = nil, &r.lateSite
	case "jvms":
		if r.chain != nil {
			*r.chain = append(*r.chain, r.frame())
		}
	case "uncommon_trap":
		r.readPlantedTrap()
	case "observe":
		r.readObservation()
	case "hot_throw":
		r.readHotThrow()
	case "branch":
		a := r.add(jit.Branch, r.currentFrames())
		a.TargetBCI, a.Taken, a.NotTaken = r.intAttr("target_bci"), r.intAttr("taken"), r.intAttr("not_taken")
	case "eliminate_allocation", "eliminate_boxing", "eliminate_lock":
		if a, ok := r.elimination(); ok {
			r.annotations = append(r.annotations, a)
			r.chain = &r.annotations[len(r.annotations)-1].Frames
		}
	}
}

func (r *detailReader) enter(method *jvm.Method) {
	if r.root == nil || r.attemptFailed && method == r.root {
		r.root, r.attemptFailed = method, false
		r.annotations, r.parsing, r.lateSite = nil, nil, nil
	}
	r.parsing = append(r.parsing, jit.Frame{Method: method, BCI: jit.Unknown})
}

func (r *taskReader) definedClass(attr string) string {
	if class := r.lookUp(attr).typ; class != nil {
		return class.name
	}
	return ""
}

// currentFrames returns the chain of the bytecode that the compiler is at.
func (r *detailReader) currentFrames() []jit.Frame {
	frames := slices.Clone(r.parsing)
	slices.Reverse(frames)
	return append(frames, r.lateSite...)
}

func (r *detailReader) add(kind jit.AnnotationKind, frames []jit.Frame) *jit.Annotation {
	r.annotations = append(r.annotations, jit.Annotation{
		Kind: kind, Frames: frames, TargetBCI: jit.Unknown, Taken: jit.Unknown, NotTaken: jit.Unknown, At: r.pos(),
	})
	return &r.annotations[len(r.annotations)-1]
}

func (r *detailReader) readPlantedTrap() {
	class := r.definedClass("klass")
	if r.tag.Attr("method") != nil {
		// The type flow pass only foresees a trap, even in methods that are then not inlined. The parser logs it
		// again if it gets there, but without the class.
		r.unloadedAt[r.frame()] = class
		return
	}
	frames, bci := r.currentFrames(), r.intAttr("bci")
	switch {
	case len(r.parsing) > 0:
		frames[0].BCI = bci
	case len(frames) > 0 && frames[0].BCI != bci:
		frames = nil // an optimization's trap, which has nothing to do with the last late inline
	}
	a := r.add(jit.PlantedTrap, frames)
	a.Reason, a.Action, a.Class = r.trapReason(), r.textAttr("action"), class
	r.observed.explain(a)
	if class == "" && len(frames) > 0 && r.tag.Attr("index") != nil {
		a.Class = r.unloadedAt[frames[0]]
	}
}
