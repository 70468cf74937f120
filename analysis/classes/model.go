// Package classes finds bytecode and source text in the user's jars, class files and source folders. Nothing in
// them is ever loaded or run.
package classes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/jvm"
)

var (
	// ErrNotFound says that nothing in the library has the class, or its source.
	ErrNotFound = errors.New("not among the classes and sources that were opened")
	// ErrAmbiguous says that the log gives too little to tell a method from its overloads, or from another copy.
	ErrAmbiguous = errors.New("the log doesn't say which is meant")
)

// Mismatch is the error for a class file that is not the one that the JVM ran.
type Mismatch struct {
	Method jvm.Method
	Origin string
	// Logged is the size of the method's bytecode in the log, or -1 if it gives none.
	Logged int
	// Found is its size in the class file, or -1 if the class lacks the method.
	Found int
}

func (m *Mismatch) Error() string {
	if m.Found < 0 {
		return fmt.Sprintf("%s doesn't match the log: it has no method %s%s", m.Origin, m.Method.Name, m.Method.Descriptor)
	}
	return fmt.Sprintf("%s doesn't match the log: %s has %d bytes of bytecode there, and %d in the log",
		m.Origin, m.Method.Short(), m.Found, m.Logged)
}

// Method is a method as its class file has it. Its Descriptor is always set.
type Method struct {
	jvm.Method
	// Origin names the class file: "app.jar!/a/B.class".
	Origin string
	// Size is the length of the bytecode, which is 0 for a native or abstract method.
	Size int
	Code []Instruction
	// FirstLine and LastLine are the lowest and highest line of the code, or -1 without a line table.
	FirstLine, LastLine int
	// SourceFile is the name that the compiler recorded, "B.java", or empty.
	SourceFile string
}

// Instruction is one bytecode.
type Instruction struct {
	// Line is in the method's SourceFile, or -1 where the class names none there.
	BCI, Line int
	// InlinedFrom says where the code of a Kotlin inline function is written, as "Maps.kt:410". Line is then that of the call.
	InlinedFrom string
	// Mnemonic is as javap spells it. Operands are resolved: "HashMap.get(Object)", a quoted string, a branch's
	// target bci.
	Mnemonic, Operands string
	// Descriptor is that of the field or method that the instruction names, or empty.
	Descriptor string
}

// At returns the instruction that starts at bci, or nil.
func (m *Method) At(bci int) *Instruction {
	i, ok := slices.BinarySearchFunc(m.Code, bci, func(in Instruction, bci int) int { return cmp.Compare(in.BCI, bci) })
	if !ok {
		return nil
	}
	return &m.Code[i]
}

// Source is the text of a source file. Callers share it and must not change it.
type Source struct {
	Origin string
	// Lines holds line n at index n-1.
	Lines []string
}
