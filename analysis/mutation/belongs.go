package mutation

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// candidates returns the methods in the class files that a listing can be of.
func candidates(build classes.Build, l *asm.Listing) (fitting []classes.Member) {
	for _, file := range build[l.Method.Class] {
		o, err := file.Outline()
		if err != nil {
			continue
		}
		for _, m := range o.Methods {
			catches := m.Handlers != classes.Member{}.Handlers
			if l.Method.Same(jvm.Method{Class: file.Name, Name: m.Name, Descriptor: m.Descriptor}) &&
				(l.BytecodeSize == 0 || l.BytecodeSize == m.Size) && (l.Handlers == asm.HandlersUnknown || catches == (l.Handlers == asm.HasHandlers)) {
				fitting = append(fitting, m)
			}
		}
	}
	return fitting
}

// isPlatform reports whether a class is the JDK's, or was made as the program ran.
func isPlatform(build classes.Build, class string) bool {
	return build[class] == nil && (jvm.InJDK(class) || strings.Contains(class, "/"))
}

// misfit says how the class files contradict what the JVM printed, or returns "".
func (s *side) misfit() string {
	for _, l := range s.Listings {
		if l.Method == nil || s.Build[l.Method.Class] == nil || len(candidates(s.Build, l)) > 0 {
			continue
		}
		listed := l.Method.Short()
		if l.BytecodeSize > 0 {
			listed += fmt.Sprintf(" of %d bytes", l.BytecodeSize)
		}
		if l.Handlers == asm.HasHandlers {
			listed += " with exception handlers"
		}
		return fmt.Sprintf("the listing has a %s, and %s has none", listed, s.Build[l.Method.Class][0].Origin)
	}
	for _, printed := range s.printed.methods {
		if files := s.Build[printed.Class]; len(files) == 1 {
			method, err := files[0].Method(printed.Method)
			if err != nil {
				return fmt.Sprintf("the JVM had a %s%s, and %s has none", printed.Short(), printed.Descriptor, files[0].Origin)
			}
			if i := slices.IndexFunc(printed.code, func(b bytecode) bool { return !b.fits(method) }); i >= 0 {
				return printed.code[i].misfit(method, files[0].Origin)
			}
		}
	}
	return ""
}

// misfitIn is misfit for the bytecodes that the comments of a method's code name.
func (s *side) misfitIn(code *asm.Code, m jvm.Method) string {
	file := s.Build[m.Class][0]
	method, err := file.Method(m)
	if err != nil {
		return err.Error()
	}
	for _, in := range code.Instructions {
		if len(in.Scope) == 1 && in.Scope[0].BCI >= 0 && in.Bytecode != "" {
			mnemonic, _, _ := strings.Cut(in.Bytecode, " ")
			if b := (bytecode{bci: in.Scope[0].BCI, mnemonic: mnemonic}); !b.fits(method) {
				return b.misfit(method, file.Origin)
			}
		}
	}
	return ""
}

// bytecode is an instruction as the JVM printed it.
type bytecode struct {
	bci                int
	mnemonic, operands string
}

var (
	// rewritten matches the bytecodes that the interpreter puts in place of the class file's.
	rewritten = regexp.MustCompile(`^(?:(?:no)?fast_|invokehandle$|return_register_finalizer$|wide$)`)
	// integers matches the operands that the JVM and Hotlens spell alike: constants, locals and branch targets.
	integers    = regexp.MustCompile(`^-?\d+(?: -?\d+)?$`)
	punctuation = strings.NewReplacer("#", "", ",", "", "L", "")
	// memberName finds the name in "7 <a/B.size:I>", "7 <a/B.size/I>" and "7 <a/B.size()I>".
	memberName = regexp.MustCompile(`^\d+ <[^.]+\.([\w$<>]+)[:/(]`)
)

// fits goes by the mnemonic, and by the operands if they are integers or a member.
func (b bytecode) fits(method *classes.Method) bool {
	in := method.At(b.bci)
	if in == nil || !rewritten.MatchString(b.mnemonic) && strings.TrimSuffix(b.mnemonic, "_w") != strings.TrimSuffix(in.Mnemonic, "_w") {
		return false
	}
	if name := memberName.FindStringSubmatch(b.operands); name != nil && in.Descriptor != "" && in.Mnemonic != "invokedynamic" {
		head, _, _ := strings.Cut(in.Operands, "(")
		return strings.HasSuffix(head, "."+name[1])
	}
	theirs, ours := punctuation.Replace(b.operands), punctuation.Replace(in.Operands)
	return !integers.MatchString(theirs) || !integers.MatchString(ours) || theirs == ours
}

func (b bytecode) misfit(method *classes.Method, origin string) string {
	found := "no instruction"
	if in := method.At(b.bci); in != nil {
		found = "`" + strings.TrimSpace(in.Mnemonic+" "+in.Operands) + "`"
	}
	return fmt.Sprintf("at bci %d of %s the JVM had `%s`, and %s has %s",
		b.bci, method.Short(), strings.TrimSpace(b.mnemonic+" "+b.operands), origin, found)
}
