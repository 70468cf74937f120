// Package mutation judges mutants by the compiled code of the methods whose bytecode differs from the original's.
package mutation

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// Side is the original or a mutant.
type Side struct {
	// Path is that of the file with the listings, by which the class files are found.
	Path     string
	Listings []*asm.Listing
	// Classes is the folder or jar of the class files, if they are not to be looked for.
	Classes string
}

// Judgement is what the class files and the listings say about all the mutants.
type Judgement struct {
	// Mutants is in the order given. It is nil if there are no class files to go by.
	Mutants []Mutant
	// Note then says why, if some were found.
	Note string
}

// Mutant is the verdict on one mutant.
type Mutant struct {
	Verdict asm.Verdict
	Why     string
	// Unconfirmed is set if it is the same, but a JVM didn't print the bytecode that it ran.
	Unconfirmed bool
	// Classes holds the folders and jars in which its class files were found.
	Classes []string
	// Changed holds the methods whose bytecode differs from the original's.
	Changed []jvm.Method
	// Results holds at least one, and first the one that gives the verdict. They are those of the changed methods
	// and, where these can't settle it, of the other methods whose code differs. One that is about the mutant as a
	// whole has no method.
	Results []asm.Result
}

// Unconfirmed says what such a Mutant takes on trust.
const Unconfirmed = "That the class files are those that ran was checked by the sizes of their methods; " +
	"-XX:+UnlockDiagnosticVMOptions -XX:+PrintMethodData has the JVM print their bytecode."

// Judge finds the class files of each side on disk, and judges each mutant by the methods that it changes.
func Judge(ctx context.Context, original Side, mutants []Side) (j Judgement, err error) {
	defer fault.Catch(&err)
	find := newFinder(append([]Side{original}, mutants...))
	sides := lists.Map(mutants, func(m Side) *side { return &side{Side: m, program: find.find(ctx, m)} })
	hasClasses := func(s *side) bool { return s.program != nil }
	if !slices.ContainsFunc(sides, hasClasses) {
		return j, ctx.Err()
	}
	base := &side{Side: original, program: find.find(ctx, original)}
	if base.program == nil {
		j.Note = "There are class files of the mutants but none of the original, so every method is compared. " + whereClassesGo
		return j, ctx.Err()
	}
	for _, s := range sides {
		if hasClasses(s) && slices.Equal(s.places, base.places) {
			s.program = nil // two recordings of one class path, whose files can't be told apart any more
		} else if hasClasses(s) && s.overlay {
			whole := maps.Clone(base.Build)
			maps.Copy(whole, s.Build)
			s.Build = whole
		}
	}
	if slices.ContainsFunc(sides, hasClasses) {
		j.Mutants, err = judgeAll(ctx, base, sides)
	} else {
		j.Note = "The runs had one class path, so every method is compared. To judge a mutant by those that it changes, " +
			"build it into a folder of its own, or copy each side's class files into its recording."
	}
	return j, cmp.Or(ctx.Err(), err)
}

// Temper applies the class files' doubts to results of asm.CompareAll for the same mutants, which go by the code alone.
func (j Judgement) Temper(results []asm.Result) {
	for i, r := range results {
		if r.Verdict != asm.Same || r.Other >= len(j.Mutants) {
			continue
		}
		for _, judged := range j.Mutants[r.Other].Results {
			if judged.Listing == r.Listing && judged.Verdict == asm.Inconclusive {
				results[i].Verdict, results[i].Why = judged.Verdict, judged.Why
			}
		}
	}
}

const whereClassesGo = "Give each listing a folder of its own, with its class files or its jar."

// side is a Side with its class files, if it has any.
type side struct {
	Side
	*program
	printed printout
	// unfit says why the class files can't be taken for those that ran, or is empty.
	unfit string
	// identified holds copies of the listings with the descriptor that the class files give them, and unidentified
	// the listings that can be of several overloads, or whose class has no file.
	identified, unidentified []*asm.Listing
}

// prepare checks the class files against the listings. It notes in originals which listing each copy is of.
func (s *side) prepare(whose string, originals map[*asm.Listing]*asm.Listing) (err error) {
	if s.program == nil {
		s.program = new(program)
		if s.unfit = "The mutant has no class files of its own. " + whereClassesGo; len(s.Listings) == 0 {
			s.unfit = "There is no listing in " + s.Path + "."
		}
		return nil
	}
	if s.printed, err = readPrintout(s.Listings[0].At.File); err != nil {
		return err
	}
	if s.flaw != nil {
		s.unfit = fmt.Sprintf("The %s's class files can't be relied on: %s.", whose, s.flaw)
	} else if why := s.misfit(); why != "" {
		s.unfit = notThoseThatRan(whose, why)
	}
	s.printed.methods = slices.DeleteFunc(s.printed.methods, func(m printedMethod) bool { return s.Build[m.Class] == nil })
	for _, l := range s.Listings {
		if l.Method == nil {
			continue
		}
		fitting := candidates(s.Build, l)
		if len(fitting) != 1 {
			s.unidentified = append(s.unidentified, l)
			continue
		}
		named := *l
		named.Method = &jvm.Method{Class: l.Method.Class, Name: l.Method.Name, Descriptor: fitting[0].Descriptor}
		s.identified, originals[&named] = append(s.identified, &named), l
	}
	return nil
}

func notThoseThatRan(whose, why string) string {
	return fmt.Sprintf("The %s's class files are not those that ran: %s. Check the class path, and list it again.", whose, why)
}

func judgeAll(ctx context.Context, base *side, sides []*side) ([]Mutant, error) {
	originals := map[*asm.Listing]*asm.Listing{nil: nil}
	if err := base.prepare("original", originals); err != nil {
		return nil, err
	}
	cases := make([]trial, len(sides))
	identified, unidentified := make([][]*asm.Listing, len(sides)), make([][]*asm.Listing, len(sides))
	for i, s := range sides {
		if err := cmp.Or(ctx.Err(), s.prepare("mutant", originals)); err != nil {
			return nil, err
		}
		cases[i] = trial{index: i, original: base, mutant: s}
		identified[i], unidentified[i] = s.identified, s.unidentified
	}
	named, err := asm.CompareAll(ctx, base.identified, identified, jvm.Pattern{})
	if err != nil {
		return nil, err
	}
	for _, r := range named {
		r.Original, r.Listing = originals[r.Original], originals[r.Listing]
		cases[r.Other].identified = append(cases[r.Other].identified, r)
	}
	rest, err := asm.CompareAll(ctx, base.unidentified, unidentified, jvm.Pattern{})
	if err != nil {
		return nil, err
	}
	for _, r := range rest {
		cases[r.Other].unidentified = append(cases[r.Other].unidentified, r)
	}
	mutants := make([]Mutant, len(cases))
	for i := range cases {
		if mutants[i], err = cases[i].judge(ctx); err != nil {
			return nil, err
		}
	}
	return mutants, nil
}
