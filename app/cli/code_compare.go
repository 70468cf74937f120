package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/mutation"
	"github.com/hotlens/hotlens/views/figures/codefig"
	"github.com/hotlens/hotlens/views/words"
)

const howToGiveClasses = "To judge mutants by their class files, give each listing a folder of its own with them, " +
	"or name them after each listing: ORIGINAL CLASSES MUTANT CLASSES..."

type codeCompareCommand struct {
	*command
	ids []int
	run int
}

func newCodeCompareCommand(env Env) *cobra.Command {
	c := &codeCompareCommand{command: newCommand(env, &cobra.Command{
		Use:   "compare ORIGINAL OTHER...",
		Short: "Say whether the compiled code is the same",
		Long: `Compares each method's last optimized listing that is not OSR. An OTHER can be a folder of mutants.
Given each side's class files, a mutant is judged by the methods whose bytecode differs, unless --method or --ids
says what to compare. They can be in a folder with the one listing, in a folder or jar of the listing's name,
on the class path of a recording, or named after each listing.

The exit status is 1 if anything is different, else 3 if anything is inconclusive, else 0.`,
		Example: `  hotlens code compare original/listing.txt mutants/
  hotlens code compare original.txt original/classes mutant.txt mutant.jar
  hotlens code compare original.txt mutants/ --method Subject::twice
  hotlens code compare out.txt --ids 20,23 -o difference.svg`,
	})}
	c.drawsOrWritesData()
	c.takesPaths()
	c.Args = cobra.MatchAll(c.Args, c.checkArgs)
	c.choosesMethods("methods")
	c.Flags().IntSliceVar(&c.ids, "ids", nil, "compare the compile ids `A,B`: A of ORIGINAL, and B of OTHER or else of ORIGINAL")
	c.Flags().IntVar(&c.run, "run", 0, "take only JVM run `N` of ORIGINAL, or of the others, counting from 0 through all")
	return c.does(c.report)
}

func (c *codeCompareCommand) checkArgs(_ *cobra.Command, paths []string) error {
	switch byIDs := c.has("ids"); {
	case byIDs && (len(c.ids) != 2 || slices.Min(c.ids) < 0):
		return errors.New("--ids takes two compile ids, as in --ids 20,23")
	case !byIDs && len(paths) < 2:
		return errors.New("name a file or folder to compare with, or two compilations of this one with --ids A,B")
	}
	return nil
}

// report loads the original and the others separately, so that similar files are not joined into one run.
func (c *codeCompareCommand) report(paths []string) error {
	first, err := c.load(c.inputsFor(paths[0]))
	if err != nil {
		return err
	}
	otherPaths := paths[1:]
	rest, err := c.load(c.inputsFor(otherPaths...))
	if err != nil {
		return err
	}
	originals := sidesOf(first.Runs, 0)
	others := sidesOf(withoutOriginal(rest.Runs, originals, otherPaths), len(first.Runs))
	others = append(others, silentSides(rest, slices.Concat(originals, others), otherPaths)...)
	if places := classPlaces(paths, slices.Concat(originals, others)); len(places) > 0 && !pairClasses(paths, places, originals, others) {
		c.tell("there is no listing in %s. %s", strings.Join(places, ", "), howToGiveClasses)
	}
	if c.has("run") {
		if originals, others, err = pickRun(c.run, originals, others); err != nil {
			return err
		}
	}
	original, err := c.pickOriginal(originals)
	if err != nil {
		return err
	}
	if len(otherPaths) == 0 {
		if others = lists.Filter(originals, hasID(c.ids[1])); hasID(c.ids[1])(original) {
			others = []side{original}
		}
	}
	v, err := c.compare(original, others)
	if err != nil {
		return err
	}
	if err := c.write(original, v); err != nil {
		return err
	}
	if c.readingFailed() {
		return exitStatus(exitError)
	}
	return [...]error{asm.Inconclusive: exitStatus(exitInconclusive), asm.Different: exitStatus(exitDifferent)}[worst(v.results).Verdict]
}

func (c *codeCompareCommand) pickOriginal(originals []side) (side, error) {
	if originals = lists.Filter(originals, side.hasListings); len(originals) == 0 {
		return side{}, errors.New("nothing to compare: the original holds no listings; " + howToPrintCode)
	}
	if c.ids != nil {
		if originals = lists.Filter(originals, hasID(c.ids[0])); len(originals) == 0 {
			return side{}, fmt.Errorf("the original has no listing with id %d", c.ids[0])
		}
	}
	if from, to := originals[0].run, originals[len(originals)-1].run; from != to {
		return side{}, fmt.Errorf("the original holds several JVM runs, from %d to %d; pick one with --run", from, to)
	}
	return originals[0], nil
}

// compare returns at least one result.
func (c *codeCompareCommand) compare(original side, others []side) (v verdicts, err error) {
	v.others = others
	switch {
	case c.ids != nil && !slices.ContainsFunc(others, hasID(c.ids[1])):
		return v, fmt.Errorf("nothing to compare with: there is no listing with id %d", c.ids[1])
	case !slices.ContainsFunc(others, side.hasListings):
		return v, errors.New("nothing to compare with: the other files hold no listings; " + howToPrintCode)
	case c.ids == nil:
		err = c.compareMethods(original, &v)
	case c.matches(original.withID(c.ids[0])[0].Method):
		v.results, err = c.compareIDs(original.withID(c.ids[0]), others, c.ids[1])
	}
	if err == nil && len(v.results) == 0 {
		err = fmt.Errorf("nothing to compare: %w", noMethodMatches("listed", c.method))
	}
	return v, err
}

// compareMethods compares those that match --method, or else those that class files show to differ, or else all.
func (c *codeCompareCommand) compareMethods(original side, v *verdicts) error {
	asSide := func(s side) mutation.Side {
		return mutation.Side{Path: s.path, Listings: s.listings, Classes: s.classes}
	}
	judged, err := mutation.Judge(c.Context(), asSide(original), lists.Map(v.others, asSide))
	if c.method == "" && judged.Note != "" {
		c.tell("%s", judged.Note)
	}
	if err != nil || c.method == "" && judged.Mutants != nil {
		v.mutants, v.results = judged.Mutants, slices.Concat(lists.Map(judged.Mutants, func(m mutation.Mutant) []asm.Result { return m.Results })...)
		return err
	}
	v.results, err = asm.CompareAll(c.Context(), original.listings, lists.Map(v.others, func(s side) []*asm.Listing { return s.listings }), c.pattern)
	judged.Temper(v.results)
	return err
}

// compareIDs compares a compilation, given in all its forms, with one compile id of each of the others.
func (c *command) compareIDs(forms []*asm.Listing, others []side, id int) ([]asm.Result, error) {
	results := make([]asm.Result, len(others))
	for i, other := range others {
		theirs := other.withID(id)
		r := asm.Result{Other: i, Method: forms[0].Method, Original: forms[0], Listing: cmp.Or(theirs...), Group: asm.Unknown}
		for _, ours := range slices.Backward(forms) {
			if j := slices.IndexFunc(theirs, func(l *asm.Listing) bool { return l.Form == ours.Form }); j >= 0 {
				r.Original, r.Listing = ours, theirs[j]
			}
		}
		a, b, err := c.normalsOf(r)
		if err != nil {
			return nil, err
		}
		r.Comparison = asm.Compare(a, b)
		results[i] = r
	}
	return results, nil
}

// normalsOf returns the normalized code of both sides, or nil for one that lacks the method.
func (c *command) normalsOf(r asm.Result) (original, other *asm.Normal, _ error) {
	var normals [2]*asm.Normal
	for i, l := range [...]*asm.Listing{r.Original, r.Listing} {
		if l == nil {
			continue
		}
		code, err := c.loadCode(l)
		if err != nil {
			return nil, nil, err
		}
		normals[i] = asm.Normalize(code)
	}
	return normals[0], normals[1], nil
}

// worst returns the first result that is different, or else inconclusive.
func worst(results []asm.Result) asm.Result {
	return slices.MaxFunc(results, func(a, b asm.Result) int { return cmp.Compare(a.Verdict, b.Verdict) })
}

func (c *codeCompareCommand) write(original side, v verdicts) error {
	switch {
	case c.asData():
		return c.writeLists(v.dataLists()...)
	case c.asPicture():
		return c.drawWorst(original, v)
	case v.mutants != nil:
		c.show(v.describeMutants()...)
	default:
		c.show(v.describe(func(r asm.Result) string { return words.WholeName(r.Method) })...)
	}
	return nil
}

func (c *codeCompareCommand) drawWorst(original side, v verdicts) error {
	r := worst(v.results)
	if len(v.results) > 1 {
		c.tell("of %d comparisons, drawing %s in %s (%s). --method and --run pick another.",
			len(v.results), words.WholeName(r.Method), v.label(r.Other), r.Verdict)
	}
	a, b, err := c.normalsOf(r)
	if err != nil {
		return err
	}
	if a == nil || b == nil {
		return errors.New("nothing to draw. " + r.Why)
	}
	notes := words.ComparedJVMNotes("Left", original.vm, "Right", v.others[r.Other].vm)
	return c.draw(codefig.Comparison(a, b, r.Comparison).WithNotes(notes))
}
