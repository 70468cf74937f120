package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/mutation"
	"github.com/hotlens/hotlens/views/figures/codefig"
	"github.com/hotlens/hotlens/views/terminal"
	"github.com/hotlens/hotlens/views/words"
)

const howToGiveClasses = "To judge mutants by their class files, give each listing a folder of its own with them, " +
	"or name them after each listing: ORIGINAL CLASSES MUTANT CLASSES..."

type codeCompareCommand struct {
	resultForm
	method    string
	ids       []int
	run       int
	byRun     bool
	showLines *bool
}

func newCodeCompareCommand(env Env) *cobra.Command {
	c := new(codeCompareCommand)
	cmd := &cobra.Command{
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
		Args: cobra.MatchAll(checkFileArgs, c.checkArgs),
		RunE: func(cmd *cobra.Command, paths []string) error {
			c.byRun = cmd.Flags().Changed("run")
			return c.report(cmd.Context(), paths[0], paths[1:])
		},
	}
	c.addFlags(cmd, env)
	c.showLines = noticeLinesFlag(cmd)
	cmd.Flags().StringVar(&c.method, "method", "", "only methods that contain `PATTERN`, in any case, with * for any text")
	cmd.Flags().IntSliceVar(&c.ids, "ids", nil, "compare the compile ids `A,B`: A of ORIGINAL, and B of OTHER or else of ORIGINAL")
	cmd.Flags().IntVar(&c.run, "run", 0, "take only JVM run `N` of ORIGINAL, or of the others, counting from 0 through all")
	return cmd
}

func (c *codeCompareCommand) checkArgs(cmd *cobra.Command, paths []string) error {
	switch byIDs := cmd.Flags().Changed("ids"); {
	case byIDs && (len(c.ids) != 2 || slices.Min(c.ids) < 0):
		return errors.New("--ids takes two compile ids, as in --ids 20,23")
	case !byIDs && len(paths) < 2:
		return errors.New("name a file or folder to compare with, or two compilations of this one with --ids A,B")
	}
	return nil
}

// report loads the original and the others separately, so that similar files are not joined into one run.
func (c *codeCompareCommand) report(ctx context.Context, originalPath string, otherPaths []string) error {
	first, err := load(ctx, c.env, []string{originalPath}, *c.showLines, analysis.Options{})
	if err != nil {
		return err
	}
	defer func() { _ = first.Close() }()
	rest, err := load(ctx, c.env, otherPaths, *c.showLines, analysis.Options{})
	if err != nil {
		return err
	}
	defer func() { _ = rest.Close() }()

	originals := sidesOf(first.Runs, 0)
	others := sidesOf(withoutOriginal(rest.Runs, originals, otherPaths), len(first.Runs))
	others = append(others, silentSides(rest, slices.Concat(originals, others), otherPaths)...)
	paths := append([]string{originalPath}, otherPaths...)
	if places := classPlaces(paths, slices.Concat(originals, others)); len(places) > 0 && !pairClasses(paths, places, originals, others) {
		c.env.tell("there is no listing in %s. %s", strings.Join(places, ", "), howToGiveClasses)
	}
	if c.byRun {
		if originals, others, err = pickRun(c.run, originals, others); err != nil {
			return err
		}
	}
	original, err := c.pickOriginal(originals)
	if err != nil {
		return err
	}
	if len(otherPaths) == 0 {
		if others = sidesWhere(originals, hasID(c.ids[1])); hasID(c.ids[1])(original) {
			others = []side{original}
		}
	}
	v, err := c.compare(ctx, original, others)
	if err != nil {
		return err
	}
	files := slices.Concat(first.Files, rest.Files)
	if err := c.write(ctx, files, original, v); err != nil {
		return err
	}
	if slices.ContainsFunc(files, (*analysis.File).Failed) {
		return exitStatus(exitError)
	}
	return [...]error{asm.Inconclusive: exitStatus(exitInconclusive), asm.Different: exitStatus(exitDifferent)}[worst(v.results).Verdict]
}

func (c *codeCompareCommand) pickOriginal(originals []side) (side, error) {
	if originals = sidesWhere(originals, side.hasListings); len(originals) == 0 {
		return side{}, errors.New("nothing to compare: the original holds no listings; " + howToPrintCode)
	}
	if c.ids != nil {
		if originals = sidesWhere(originals, hasID(c.ids[0])); len(originals) == 0 {
			return side{}, fmt.Errorf("the original has no listing with id %d", c.ids[0])
		}
	}
	if from, to := originals[0].run, originals[len(originals)-1].run; from != to {
		return side{}, fmt.Errorf("the original holds several JVM runs, from %d to %d; pick one with --run", from, to)
	}
	return originals[0], nil
}

// compare returns at least one result.
func (c *codeCompareCommand) compare(ctx context.Context, original side, others []side) (v verdicts, err error) {
	v.others = others
	pattern := jvm.NewPattern(c.method)
	switch {
	case c.ids != nil && !slices.ContainsFunc(others, hasID(c.ids[1])):
		return v, fmt.Errorf("nothing to compare with: there is no listing with id %d", c.ids[1])
	case !slices.ContainsFunc(others, side.hasListings):
		return v, errors.New("nothing to compare with: the other files hold no listings; " + howToPrintCode)
	case c.ids == nil:
		err = c.compareMethods(ctx, original, pattern, &v)
	case matchesMethod(pattern, original.withID(c.ids[0])[0].Method):
		v.results, err = compareIDs(ctx, original.withID(c.ids[0]), others, c.ids[1])
	}
	if err == nil && len(v.results) == 0 {
		err = fmt.Errorf("nothing to compare: no listed method matches %q; a method is written like java.util.HashMap::get", c.method)
	}
	return v, err
}

// compareMethods compares those that match --method, or else those that class files show to differ, or else all.
func (c *codeCompareCommand) compareMethods(ctx context.Context, original side, pattern jvm.Pattern, v *verdicts) error {
	asSide := func(s side) mutation.Side {
		return mutation.Side{Path: s.path, Listings: s.listings, Classes: s.classes}
	}
	judged, err := mutation.Judge(ctx, asSide(original), listOf(v.others, asSide))
	if c.method == "" && judged.Note != "" {
		c.env.tell("%s", judged.Note)
	}
	if err != nil || c.method == "" && judged.Mutants != nil {
		v.mutants, v.results = judged.Mutants, slices.Concat(listOf(judged.Mutants, func(m mutation.Mutant) []asm.Result { return m.Results })...)
		return err
	}
	v.results, err = asm.CompareAll(ctx, original.listings, listOf(v.others, func(s side) []*asm.Listing { return s.listings }), pattern)
	judged.Temper(v.results)
	return err
}

// compareIDs compares a compilation, given in all its forms, with one compile id of each of the others.
func compareIDs(ctx context.Context, forms []*asm.Listing, others []side, id int) ([]asm.Result, error) {
	results := make([]asm.Result, len(others))
	for i, other := range others {
		theirs := other.withID(id)
		r := asm.Result{Other: i, Method: forms[0].Method, Original: forms[0], Listing: cmp.Or(theirs...), Group: asm.Unknown}
		for _, ours := range slices.Backward(forms) {
			if j := slices.IndexFunc(theirs, func(l *asm.Listing) bool { return l.Form == ours.Form }); j >= 0 {
				r.Original, r.Listing = ours, theirs[j]
			}
		}
		a, b, err := normalsOf(ctx, r)
		if err != nil {
			return nil, err
		}
		r.Comparison = asm.Compare(a, b)
		results[i] = r
	}
	return results, nil
}

// normalsOf returns the normalized code of both sides, or nil for one that lacks the method.
func normalsOf(ctx context.Context, r asm.Result) (original, other *asm.Normal, _ error) {
	var normals [2]*asm.Normal
	for i, l := range [...]*asm.Listing{r.Original, r.Listing} {
		if l == nil {
			continue
		}
		code, err := loadCode(ctx, l)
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

func (c *codeCompareCommand) write(ctx context.Context, inputs []*analysis.File, original side, v verdicts) error {
	switch {
	case c.asCSV:
		return writeCSV(ctx, c.env.Stdout, rowEach(v.results, v.resultJSON))
	case c.asJSON:
		return v.writeJSON(ctx, c.env.Stdout)
	case !c.picture.wanted() && v.mutants != nil:
		return v.printMutants(terminal.NewPrinter(c.env.Stdout))
	case !c.picture.wanted():
		return v.print(terminal.NewPrinter(c.env.Stdout))
	}
	r := worst(v.results)
	if len(v.results) > 1 {
		c.env.tell("of %d comparisons, drawing %s in %s (%s). --method and --run pick another.",
			len(v.results), words.WholeName(r.Method), v.label(r.Other), r.Verdict)
	}
	a, b, err := normalsOf(ctx, r)
	if err != nil {
		return err
	}
	if a == nil || b == nil {
		return errors.New("nothing to draw. " + r.Why)
	}
	notes := words.ComparedJVMNotes("Left", original.vm, "Right", v.others[r.Other].vm)
	return c.picture.drawUnlessInput(ctx, c.env, inputs, codefig.Comparison(a, b, r.Comparison).WithNotes(notes))
}
