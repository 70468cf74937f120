package mutation

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

const finalFlag = 0x10

// walkFrom goes through a method and all that it can have inlined. It stops with a clause at what the compiler may have
// taken from the one run, and not from the bytecode. Such code has no trap, and still holds for that run only.
func walkFrom(build classes.Build, root jvm.Method) (w *walk, folded string) {
	w = &walk{build: build, initialized: []string{root.Class}, reached: []jvm.Method{root}}
	for class := root.Class; len(build[class]) > 0 && len(build[class][0].Supers) > 0; w.initialized = append(w.initialized, class) {
		if class = build[class][0].Supers[0]; slices.Contains(w.initialized, class) {
			break
		}
	}
	for i := 0; i < len(w.reached); i++ {
		method := w.reached[i]
		if why := w.visit(declared(build, method.Class, method.Name, method.Descriptor)); why != "" {
			return w, method.Short() + " " + why
		}
	}
	return w, ""
}

type walk struct {
	build classes.Build
	// initialized holds the classes whose initializers have started whenever the method runs.
	initialized []string
	reached     []jvm.Method
	// uses holds what those methods refer to, in order, and jdkUses the part that leads into the JDK.
	uses, jdkUses []classes.Use
	// orders is set if one of them orders accesses to memory.
	orders bool
}

func (w *walk) visit(m *classes.Member) string {
	if m.NonASCII {
		return "has a string that is not ASCII, which a listing doesn't print exactly"
	}
	for _, caught := range m.Catches {
		if strings.HasSuffix(caught, "Error") || caught == "java.lang.Throwable" {
			return "catches " + jvm.SimpleName(caught) + ", which the JVM can throw where compiled code can't"
		}
	}
	for _, use := range m.Uses {
		if why := w.follow(use); why != "" {
			return why
		}
	}
	return ""
}

func (w *walk) follow(use classes.Use) string {
	if strings.HasPrefix(use.Class, "[") {
		if _, element, ok := strings.Cut(strings.TrimSuffix(use.Class, ";"), "[L"); ok && use.Name == "" {
			return w.follow(classes.Use{Mnemonic: use.Mnemonic, Class: element})
		}
		return ""
	}
	var member *classes.Member
	for _, class := range w.lineage(use.Class) {
		if outline(w.build, class) == nil && !jvm.InJDK(class) {
			return "uses " + class + ", of which there is no one class file to look into"
		}
		// Which of several inherited methods is the one that runs is not worked out, so all of them are followed.
		if found := declared(w.build, class, use.Name, use.Descriptor); found != nil {
			if member == nil {
				member = found
			}
			method := jvm.Method{Class: class, Name: use.Name, Descriptor: use.Descriptor}
			if found.Size > 0 && (found == member || use.Name != "<init>") && !slices.Contains(w.reached, method) {
				w.reached = append(w.reached, method)
			}
		}
	}
	w.note(use, member)
	switch use.Mnemonic {
	case "getstatic":
		if use.Name == "$assertionsDisabled" {
			return "has an assert, whose code is there only in a run with -ea"
		} else if member == nil || member.Flags&finalFlag != 0 && !member.Constant {
			return fmt.Sprintf("reads %s.%s, and the value that a static final field has in one run is compiled in", jvm.SimpleName(use.Class), use.Name)
		}
		return w.initializes(use.Class)
	case "putstatic", "invokestatic", "new":
		return w.initializes(use.Class)
	case "invokevirtual", "invokeinterface":
		return w.overridden(use)
	case "instanceof", "checkcast", "ldc":
		return w.testsType(use.Class)
	}
	return ""
}

// lineage returns a class and its supertypes, as far as the class files tell.
func (w *walk) lineage(class string) []string {
	all := []string{class}
	for i := 0; i < len(all); i++ {
		for _, file := range w.build[all[i]] {
			for _, super := range file.Supers {
				if !slices.Contains(all, super) {
					all = append(all, super)
				}
			}
		}
	}
	return all
}

func (w *walk) subtypes(class string) []string {
	return lists.Filter(slices.Sorted(maps.Keys(w.build)), func(other string) bool { return slices.Contains(w.lineage(other)[1:], class) })
}

func (w *walk) initializes(class string) string {
	for _, class := range w.lineage(class) {
		if declared(w.build, class, initializer, "()V") != nil && !slices.Contains(w.initialized, class) {
			return "can start the static initializer of " + class + ", of which compiled code has no trace"
		}
	}
	return ""
}

func (w *walk) overridden(use classes.Use) string {
	above := w.lineage(use.Class)
	for _, subtype := range w.subtypes(use.Class) {
		for _, class := range w.lineage(subtype) {
			if !slices.Contains(above, class) && declared(w.build, class, use.Name, use.Descriptor) != nil {
				return fmt.Sprintf("calls %s, which %s overrides, and the code holds only for the classes that the run had loaded", use.Name, class)
			}
		}
	}
	return ""
}

func (w *walk) testsType(class string) string {
	isOwn := func(name string) bool { return w.build[name] != nil }
	if isOwn(class) && (slices.ContainsFunc(w.lineage(class)[1:], isOwn) || len(w.subtypes(class)) > 0) {
		return "tests for " + class + ", and the code holds only for the classes of its hierarchy that the run had loaded"
	}
	return ""
}
